# SPDX-License-Identifier: GPL-2.0-or-later
"""Advice only, and each plugin without the other."""

import re
from pathlib import Path

from plan_support import (
    SLOW_AND_FAST,
    THREE_LONG,
    note,
    placement,
    release,
    started,
    submit_blocked,
    wait_for_note,
)
from stock_support import finish

from localcluster import host
from localcluster.spec import STAGE, speed_lines

SELECT_PLUGIN = STAGE / "lib/slurm/select_adaptive.so"


def run_as_stock(slurm):
    job = submit_blocked(slurm, THREE_LONG)
    assert placement(started(slurm, job, 2)) == {0: "n1", 1: "n2"}
    return job


def test_advise_reports_and_places_as_stock(cluster):
    conf = "Mode=advise\n" + speed_lines(SLOW_AND_FAST)
    slurm = cluster(nodes=SLOW_AND_FAST, lbhoa_conf=conf)
    job = run_as_stock(slurm)
    assert "advice, not enforced" in wait_for_note(slurm, job, "2>n2")
    release(slurm)
    finish(slurm, job, range(3))


def test_scheduler_alone_says_that_it_does_not_enforce(cluster):
    slurm = cluster(nodes=SLOW_AND_FAST, select="select/cons_tres")
    job = run_as_stock(slurm)
    assert "advice, not enforced" in wait_for_note(slurm, job, "2>n2")
    assert "plans are reported, not enforced" in slurm.log()
    release(slurm)
    finish(slurm, job, range(3))


def test_select_plugin_alone_follows_no_plan(cluster):
    conf = "PreferFaster=no\n" + speed_lines(SLOW_AND_FAST)
    slurm = cluster(nodes=SLOW_AND_FAST, scheduler="sched/backfill", lbhoa_conf=conf)
    job = run_as_stock(slurm)
    release(slurm)
    finish(slurm, job, range(3))
    assert note(slurm, job) == ""


def test_clients_load_the_select_plugin_with_only_libc(cluster):
    slurm = cluster(nodes=SLOW_AND_FAST)
    dynamic = slurm.run("readelf", "--dynamic", SELECT_PLUGIN).stdout
    needed = set(re.findall(r"\(NEEDED\).*\[(lib[^.]+)", dynamic))
    assert {"libc"} <= needed <= {"libc", "libm"}

    assert slurm.run("sinfo").stderr == ""
    traced = slurm.run("env", "LD_DEBUG=files", "sinfo", "-hNo%N %C")
    loaded = f"calling init: {SELECT_PLUGIN}" in traced.stderr
    assert loaded == (host.slurm_version() < (25, 5))
    assert traced.stdout.splitlines() == ["n1 0/1/0/1", "n2 0/1/0/1"]


def test_controller_has_every_symbol_that_the_plugins_use(cluster):
    """They are bound lazily, so a missing one would kill it at the first call."""
    slurm = cluster(nodes=SLOW_AND_FAST)
    maps = Path(f"/proc/{slurm.pid()}/maps").read_text()
    mapped = set(re.findall(r" r-xp .* (/\S+)$", maps, re.MULTILINE))

    def symbols(which, files):
        listing = slurm.run("nm", "--dynamic", which, *files).stdout
        return set(re.findall(r" [A-Zi] ([^@\s]+)", listing))

    used = symbols("--undefined-only", slurm.spec.our_plugins())
    # Other plugins' symbols are out of reach.
    shared = [name for name in mapped if not re.search(r"/(?!lib)\w+\.so$", name)]
    assert "lock_slurmctld" in used
    assert used - symbols("--defined-only", shared) == set()
