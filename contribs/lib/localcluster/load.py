# SPDX-License-Identifier: GPL-2.0-or-later
"""Makes a slurmd pass for a host of its own, with its own load."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

from . import host
from .spec import Node


def report(root: Path, node: Node, load: float, free_mb: int | None) -> None:
    """Sets what the node's slurmd says from now on. None: all memory is free."""
    draft = root / "spool" / f"{node.name}.load.new"
    draft.write_text(f"{load} {node.memory_mb if free_mb is None else free_mb}\n")
    draft.replace(draft.with_suffix(""))


def report_power(root: Path, node: Node, watts: int) -> None:
    """Sets what acct_gather_energy/pm_counters reads there. 0: no reading."""
    draft = root / "spool" / f"{node.name}.power.new"
    draft.write_text(f"{watts}\n")
    draft.replace(draft.with_suffix(""))


def environment(root: Path, node: Node, env: Mapping[str, str]) -> dict[str, str]:
    """For the slurmd of a node that has a `host`."""
    library = root / "reported_load.so"
    if not library.exists():
        source = Path(__file__).with_name("reported_load.c")
        command = [host.program("cc"), "-D_GNU_SOURCE", "-shared", "-fPIC"]
        subprocess.run([*command, "-o", str(library), str(source)], check=True)
    load_file = root / "spool" / f"{node.name}.load"
    if not load_file.exists():
        report(root, node, node.load, node.free_mb)
        report_power(root, node, 0)
    return {
        **env,
        # It listens on the address of its host's name.
        "NSS_WRAPPER_HOSTNAME": node.address,
        "LD_PRELOAD": f"{env['LD_PRELOAD']} {library}",
        "LBHOA_LOAD_FILE": str(load_file),
        "LBHOA_POWER_FILE": str(load_file.with_suffix(".power")),
    }
