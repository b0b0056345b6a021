# SPDX-License-Identifier: GPL-2.0-or-later
"""make distcheck, and the rpm packages that the tarball's spec gives."""

import os
import re
import subprocess

import pytest

from dockercluster.engine import TOP

OBJECTS = TOP / "build/obj"
# Debian has rpmbuild, but neither Slurm's rpm nor systemd's macros.
MACROS = {
    "slurm_version": "1.2.3",
    "systemd_preun()": "true",
    "systemd_postun_with_restart()": "true",
    "_buildshell": "/bin/bash",
    "optflags": "-O0",
}


def output(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert not result.returncode, (result.stdout + result.stderr)[-4000:]
    return result.stdout


def variable(name):
    return re.search(f"^{name} = (.*)", (OBJECTS / "Makefile").read_text(), re.M)[1]


@pytest.fixture(scope="module")
def tarball():
    output("make", "-C", OBJECTS, f"-j{os.cpu_count()}", "distcheck")
    return OBJECTS / f"slurm-lbhoa-{variable('VERSION')}.tar.gz"


def test_the_tarball_has_the_whole_project(tarball):
    packed = {n.partition("/")[2] for n in output("tar", "-tf", tarball).splitlines()}
    assert set(output("git", "-C", TOP, "ls-files").splitlines()) - packed == set()


def test_the_rpm_packages(tarball, tmp_path):
    macros = {**MACROS, "_topdir": tmp_path, "slurm_source": variable("slurm_source")}
    defines = [f"--define={name} {value}" for name, value in macros.items()]
    # It fails on a file that is in no package, and on one that is missing.
    output("rpmbuild", "-tb", "--nodeps", "--nocheck", *defines, tarball)

    def query(package, option):
        (path,) = tmp_path.glob(f"RPMS/*/slurm-lbhoa-{package}-[0-9]*.rpm")
        return output("rpm", "-qp", option, path)

    assert "/slurm-lbhoa/select_adaptive.so\n" in query("plugins", "--list")
    assert "/lbhoad.service\n" in query("tools", "--list")
    for package in ("plugins", "tools"):
        assert "slurm = 1.2.3\n" in query(package, "--requires")
    assert "slurm" not in query("agent", "--requires")
