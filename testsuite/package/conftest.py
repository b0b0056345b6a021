# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds the working tree in a clean Debian, as packages and by make install."""

import contextlib
import os
import subprocess

import pytest
from package_support import Container, Host

from dockercluster import engine, image

SLURM = os.environ.get("LBHOA_TEST_SLURM", "22.05")
BUILDER = image.Builder(SLURM, print)
# Images of the last run to use again, such as "site deb source".
KEPT = os.environ.get("LBHOA_TEST_REUSE", "").split()
PREPARE = """
printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
chmod +x /usr/sbin/policy-rc.d
echo force-unsafe-io >/etc/dpkg/dpkg.cfg.d/quick
rm -f /etc/dpkg/dpkg.cfg.d/docker /etc/apt/apt.conf.d/docker-clean
if [[ -s /tmp/sources ]]; then
    rm -f /etc/apt/sources.list.d/*
    mv /tmp/sources /etc/apt/sources.list
fi
apt-get -q update
apt-get -qy install --no-install-recommends systemd slurmctld slurmd slurm-client
systemctl disable slurmctld slurmd
"""


def online(name, *options):
    """No daemon starts in it: it is only for apt and the compiler."""
    proxies = [f"--env={key}={value}" for key, value in BUILDER.proxies().items()]
    return Container(name, "--network=host", "--init", *proxies, *options)


def save(container, kind):
    """Each run replaces the image; it is kept so that a failure can be studied."""
    engine.docker("commit", container.id, image_name(kind))


def image_name(kind):
    return f"lbhoa-package-{kind}:{SLURM}"


def is_kept(kind):
    return kind in KEPT and engine.inspect("image", image_name(kind))


@pytest.fixture(scope="session")
def site_image():
    """Debian with Slurm and systemd, and nothing of ours."""
    if not is_kept("site"):
        with online(BUILDER.base()) as container:
            container.write("/tmp/sources", BUILDER.apt_sources())
            container.run(PREPARE)
            save(container, "site")
    return image_name("site")


@pytest.fixture(scope="session")
def workshop(site_image):
    """It has in /srv/lbhoa what a clone of the working tree would. No image
    that is made of it has /srv."""
    flags = ("--env=CFLAGS", "--env=DEB_BUILD_OPTIONS")
    with online(site_image, "--tmpfs=/srv:exec", "--tmpfs=/tmp:exec", *flags) as box:
        copy = (
            "git ls-files -zco --exclude-standard | tar -c --null --ignore-failed-read"
            f" -T - --transform=s,^,lbhoa/, | docker exec -i {box.id} tar -xC /srv"
        )
        subprocess.run(copy, shell=True, cwd=engine.TOP, check=True)
        box.run("/srv/lbhoa/contribs/build --configure-only")
        yield box


@pytest.fixture(scope="session")
def deb_image(request, site_image):
    """The site, with our packages in /packages and what they need at hand."""
    if not is_kept("deb"):
        workshop = request.getfixturevalue("workshop")
        workshop.run("""
            export DEB_BUILD_OPTIONS="nocheck ${DEB_BUILD_OPTIONS-}"
            /srv/lbhoa/contribs/packaging/build-deb
        """)
        packages = workshop.out("tar -cC /srv/lbhoa/build packages | base64")
        with online(site_image) as container:
            container.run("base64 -d | tar -xC /", stdin=packages)
            container.run(
                "rm /packages/*dbgsym*; apt-get -qy install --download-only /packages/*"
            )
            save(container, "deb")
    return image_name("deb")


@pytest.fixture(scope="session")
def source_image(request):
    """The site after make install, with no source or build left."""
    if not is_kept("source"):
        workshop = request.getfixturevalue("workshop")
        workshop.run("""
            cd /srv/lbhoa
            autoreconf --install
            ./configure --with-slurm-source="$(echo "$PWD"/build/slurm-source/*)"
            make -j"$(nproc)" install
        """)
        save(workshop, "source")
    return image_name("source")


@pytest.fixture
def host(request):
    """host("deb") or host("source") boots that image."""
    with contextlib.ExitStack() as stack:

        def boot(kind):
            name = request.getfixturevalue(f"{kind}_image")
            return stack.enter_context(Host(name)).start()

        yield boot
