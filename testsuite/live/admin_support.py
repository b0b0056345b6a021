# SPDX-License-Identifier: GPL-2.0-or-later
"""What an admin does, for the tests of `lbhoa doctor` and of doc/admin.md."""

import json
import re
import shutil
import subprocess

from localcluster.host import slurm_version
from localcluster.spec import STAGE

SELECT_IS_EVERYWHERE = slurm_version() < (25, 5)
STOCK = {"scheduler": "sched/backfill", "select": "select/cons_tres"}
# Or the late answer to a ping brings back a node that a test has set down.
STAYS_DOWN = "ReturnToService=0"


def install(prefix):
    """An installation that the test may change. Gives it, for Spec.stage."""
    shutil.rmtree(prefix / "lib", ignore_errors=True)
    shutil.copytree(STAGE / "lib/slurm", prefix / "lib/slurm")
    if not (prefix / "bin").exists():
        (prefix / "bin").symlink_to(STAGE / "bin")
    return prefix


def outdate(plugin):
    """Replaces a plugin's file with one for another point release of Slurm."""
    listing = subprocess.check_output(["nm", "--dynamic", plugin], text=True)
    offset = int(re.search(r"(\w+) R plugin_version$", listing, re.M)[1], 16)
    data = bytearray(plugin.read_bytes())
    assert tuple(reversed(data[offset : offset + 3])) == slurm_version()
    data[offset] += 1
    plugin.unlink()
    plugin.write_bytes(data)


def doctor(slurm, *options, prefix=()):
    """Its findings, but for one that pytest's private folders bring about."""
    result = slurm.run(*prefix, "lbhoa", "doctor", "--json", *options, check=False)
    report = json.loads(result.stdout)
    assert result.returncode == (report["errors"] > 0), result.stderr
    return [f for f in report["findings"] if "chmod" not in (f["remedy"] or "")]


def faults(slurm, *options):
    found = doctor(slurm, *options)
    return [each for each in found if each["level"] in ("warning", "error")]


def only_fault(slurm, level, check, *options):
    """Checks that this is the one fault, and gives its message and remedy."""
    found = faults(slurm, *options)
    assert [(f["level"], f["check"]) for f in found] == [(level, check)], found
    return f"{found[0]['message']} -> {found[0]['remedy']}"


def draft(slurm, **settings):
    """A copy of slurm.conf with these keys changed, as options for doctor."""
    lines = (slurm.root / "slurm.conf").read_text().splitlines()
    kept = [line for line in lines if line.partition("=")[0] not in settings]
    path = slurm.root / "slurm.conf.new"
    path.write_text("\n".join([*kept, *(f"{k}={v}" for k, v in settings.items()), ""]))
    return "--conf", path


def restart_all(slurm, **changes):
    """The guide's order: the controller is down while the nodes change."""
    assert slurm.stop_controller() == 0
    for node in slurm.spec.nodes:
        slurm.stop_slurmd(node.name)
    slurm.configure(**changes)
    names = [node.name for node in slurm.spec.nodes]
    slurm.launch_slurmd(*names)
    slurm.start_controller()
    slurm.wait_for_nodes(*names)
