# SPDX-License-Identifier: GPL-2.0-or-later
"""Plain ./configure && make install, against the installed Slurm."""

import os
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from localcluster import host, nodes_with_speeds

TOP = Path(__file__).resolve().parents[2]
INSTALLED = host.slurm_version()


def dotted(version):
    return "{}.{:02}.{}".format(*version)


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def configure(folder, *options):
    prefix = os.environ.get("LBHOA_SLURM", "no")
    return run(folder, TOP / "configure", f"--with-slurm={prefix}", *options)


def source_of_version(folder, version):
    """Enough of a source tree to tell its version."""
    (folder / "src/slurmctld").mkdir(parents=True)
    (folder / "src/slurmctld/slurmctld.h").touch()
    fields = zip(("Major", "Minor", "Micro"), dotted(version).split("."), strict=True)
    (folder / "META").write_text("".join(f"  {k}:\t{v}\n" for k, v in fields))
    return f"--with-slurm-source={folder}"


@pytest.mark.parametrize(
    "version",
    [
        (*INSTALLED[:2], INSTALLED[2] + 1),
        (*INSTALLED[:2], INSTALLED[2] * 10),
        (24, 11, 5) if INSTALLED[0] == 22 else (22, 5, 8),
    ],
)
def test_source_of_another_version_is_refused(tmp_path, version):
    result = configure(tmp_path, source_of_version(tmp_path / "slurm", version))
    assert result.returncode == 1
    assert f"is Slurm {dotted(version)}, but" in result.stderr
    assert f"is Slurm {dotted(INSTALLED)}." in result.stderr
    assert not (tmp_path / "Makefile").exists()


@pytest.mark.parametrize(
    "version", [(21, 8, 8), (23, 2, 7), (26, 11, 0), (27, 5, 1), (122, 5, 8)]
)
def test_unknown_release_is_refused_with_those_of_the_manual(tmp_path, version):
    result = configure(tmp_path, source_of_version(tmp_path / "slurm", version))
    assert result.returncode == 1
    _, said, rest = result.stderr.partition(f"{dotted(version)} is not supported")
    assert said, result.stderr
    manual = (TOP / "doc/versions.md").read_text().partition("\n## ")[0]
    listed = re.findall(r"^\| (\d\d\.\d\d) \|", manual, re.MULTILINE)
    assert re.findall(r"\d\d\.\d\d", rest) == listed
    assert not (tmp_path / "Makefile").exists()


def test_folder_that_is_no_installation_is_refused(tmp_path):
    source = source_of_version(tmp_path / "slurm", INSTALLED)
    result = configure(tmp_path, source, f"--with-slurm={tmp_path}")
    assert result.returncode == 1
    assert "is not the prefix of a Slurm installation" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "give --with-slurm-source=DIR"),
        (["--with-slurm-source=."], "is not a Slurm source tree"),
    ],
)
def test_missing_source_is_refused(tmp_path, options, message):
    result = configure(tmp_path, *options)
    assert result.returncode == 1
    assert message in result.stderr


def configured_source(folder):
    """The project's Slurm source as it would be if configured in place."""
    flags = run(TOP / "build/obj", "make", "-s", "print-lint-flags").stdout.split()
    (folder / "slurm").mkdir(parents=True)
    for flag, path in pairwise(flags):
        tree = Path(path)
        if flag == "-isystem":
            for entry in [*tree.iterdir(), *(tree / "slurm").iterdir()]:
                link = folder / entry.relative_to(tree)
                if not link.exists():
                    link.symlink_to(entry)
    return f"--with-slurm-source={folder}"


def test_hardened_install_from_a_configured_tree_runs_a_job(cluster, tmp_path):
    stage = tmp_path / "stage"
    result = configure(
        tmp_path,
        configured_source(tmp_path / "slurm"),
        f"--prefix={stage}",
        "CFLAGS=-O0 -fno-plt",
        "LDFLAGS=-Wl,-z,relro,-z,now",
    )
    assert f"built for Slurm {dotted(INSTALLED)}" in result.stdout, result.stderr
    assert not (tmp_path / "slurm-config").exists()
    result = run(tmp_path, "make", "install")
    assert result.returncode == 0, result.stderr
    assert {path.suffix for path in (stage / "lib/slurm").iterdir()} == {".so"}
    assert "BIND_NOW" in run(stage, "readelf", "-d", "bin/lbhoa").stdout

    slurm = cluster(stage=stage, nodes=nodes_with_speeds([1]))
    assert slurm.run("srun", "printenv", "SLURMD_NODENAME").stdout == "n1\n"
    slurm.stop()

    assert run(tmp_path, "make", "uninstall").returncode == 0
    assert [path for path in stage.rglob("*") if path.is_file()] == []
