# SPDX-License-Identifier: GPL-2.0-or-later
"""The procedures of doc/admin.md, step by step, with jobs running."""

import pytest
from admin_support import (
    SELECT_IS_EVERYWHERE,
    STOCK,
    doctor,
    draft,
    faults,
    install,
    outdate,
    restart_all,
)
from place_support import wait_for_belief
from plan_support import (
    THREE_LONG,
    nodes_of,
    release,
    started,
    submit_blocked,
    wait_for_note,
)
from stock_support import finish, output

from localcluster import ClusterError, Node
from localcluster.host import stock_plugin_dir
from localcluster.spec import speed_lines

NODES = [Node("n1"), Node("n2", speed=20), Node("n3", cpus=2), Node("n4", cpus=2)]
PARTITIONS = ["main Nodes=n[1-2] Default=YES", "wide Nodes=n[3-4]"]
SPEEDS = "LoadSources=none\n" + speed_lines(NODES)
ADVISE = "Mode=advise\n" + SPEEDS
# One step spans the procedure, and another starts after it. That one may ask before
# the controller has heard of the first one's end, and srun would then say so.
STEPS = """#!/bin/bash
set -e
srun bash -c 'echo before; until [[ -e go ]]; do sleep 0.1; done'
srun --quiet echo after
"""


class Users:
    """Jobs that run, and jobs that wait, all through a procedure."""

    def __init__(self, slurm):
        self.slurm = slurm
        wide = "-pwide", "-N2", "-n4"
        self.running = slurm.sbatch(*wide, script=STEPS)
        self.waiting = slurm.sbatch(*wide, script=STEPS)
        self.array = submit_blocked(slurm, [1] * 4, "-pwide")
        out = slurm.work_dir / f"slurm-{self.running}.out"
        slurm.wait_for(lambda: out.exists() and len(out.read_text().split()) == 4)

    def notice_nothing(self):
        slurm = self.slurm
        assert slurm.job(self.running)["JobState"] == "RUNNING"
        # A step that asks before its nodes have registered waits two minutes.
        slurm.wait_for_nodes(*(node.name for node in NODES))
        release(slurm)
        finish(slurm, self.array, range(4))
        for job in self.running, self.waiting:
            slurm.wait_for_jobs(job)
            fields = slurm.job(job)
            assert (fields["JobState"], fields["Restarts"]) == ("COMPLETED", "0")
            assert output(slurm, job) == ["before"] * 4 + ["after"] * 4
        assert slurm.run("sinfo", "-hR").stdout == ""


@pytest.fixture
def site(cluster, tmp_path):
    return lambda **fields: cluster(
        nodes=NODES, partitions=PARTITIONS, stage=install(tmp_path), **fields
    )


def plugin_dir(slurm):
    return f"{slurm.spec.stage}/lib/slurm:{stock_plugin_dir()}"


def assert_placed(slurm, nodes, words=""):
    """Stock takes both nodes for these tasks, and a plan only the fast one."""
    job = submit_blocked(slurm, THREE_LONG)
    started(slurm, job, len(nodes))
    if words:
        wait_for_note(slurm, job, words)
    assert nodes_of(slurm.runs(job)) == nodes
    release(slurm, job)
    finish(slurm, job, range(3))


def assert_enforced(slurm):
    assert_placed(slurm, ["n2"], "leaves a free node")


def assert_advised(slurm):
    assert_placed(slurm, ["n1", "n2"], "advice, not enforced")


def test_guide_trying_it_restarts_only_the_controller(site):
    slurm = site(stock=True)
    users = Users(slurm)
    assert faults(slurm) == []
    trial = draft(slurm, SchedulerType="sched/lbhoa", PluginDir=plugin_dir(slurm))
    assert faults(slurm, *trial, "--nodes") == []

    slurm.configure(scheduler="sched/lbhoa")
    slurm.restart_controller()
    assert faults(slurm) == []
    assert_advised(slurm)
    users.notice_nothing()


@pytest.mark.parametrize("select", ["select/adaptive", "select/adaptive_cons_tres"])
def test_guide_switching_on_with_jobs_running(site, select):
    slurm = site(stock=True, lbhoa_conf=ADVISE)
    users = Users(slurm)
    lines = {"SchedulerType": "sched/lbhoa", "SelectType": select}
    options = draft(slurm, **lines, PluginDir=plugin_dir(slurm))
    assert faults(slurm, *options, "--nodes") == []

    restart_all(slurm, scheduler="sched/lbhoa", select=select)
    wait_for_belief(slurm, "n1", cpus=1)
    assert faults(slurm, "--nodes") == []
    assert_advised(slurm)

    slurm.reconfigure(lbhoa_conf=SPEEDS)
    assert_enforced(slurm)
    users.notice_nothing()


def test_guide_upgrading_needs_rebuilt_plugins(site):
    slurm = site()
    users = Users(slurm)
    assert slurm.stop_controller() == 0
    # Against each other, this is how old plugins and a new Slurm stand.
    for plugin in (slurm.spec.stage / "lib/slurm").glob("*.so"):
        outdate(plugin)
    assert {(f["level"], f["check"]) for f in faults(slurm, "--local")} == {
        ("error", "version")
    }
    with pytest.raises(ClusterError, match="slurmctld exited"):
        slurm.start_controller()
        slurm.wait_for(lambda: False, what="slurmctld to give up")
    assert "Incompatible Slurm plugin" in slurm.log()

    install(slurm.spec.stage)
    assert faults(slurm, "--local") == []
    slurm.start_controller()
    for node in NODES:
        slurm.stop_slurmd(node.name)
        slurm.start_slurmd(node.name)
    assert faults(slurm, "--nodes") == []
    assert_enforced(slurm)
    users.notice_nothing()


def test_guide_updating_the_plugins_under_running_daemons(site):
    slurm = site()
    users = Users(slurm)
    install(slurm.spec.stage)
    assert_enforced(slurm)
    slurm.restart_controller()
    assert_enforced(slurm)
    users.notice_nothing()


def test_guide_advise_mode_frees_a_waiting_array_at_once(site):
    slurm = site(slurm_conf=["SchedulerParameters=bf_interval=600,sched_interval=600"])
    job = submit_blocked(slurm, THREE_LONG)
    wait_for_note(slurm, job, "leaves a free node")
    slurm.reconfigure(lbhoa_conf=ADVISE)
    assert nodes_of(started(slurm, job, 2)) == ["n1", "n2"]


def remove_plugins(slurm):
    for plugin in (slurm.spec.stage / "lib/slurm").glob("*.so"):
        plugin.unlink()


def test_guide_going_back_and_removing_the_plugins(site):
    slurm = site()
    users = Users(slurm)
    stock_lines = {"SchedulerType": "sched/backfill", "SelectType": "select/cons_tres"}
    assert faults(slurm, *draft(slurm, **stock_lines)) == []
    restart_all(slurm, **STOCK)
    assert_placed(slurm, ["n1", "n2"])

    assert faults(slurm, *draft(slurm, PluginDir=stock_plugin_dir())) == []
    assert slurm.stop_controller() == 0
    remove_plugins(slurm)
    slurm.configure(slurm_conf=[f"PluginDir={stock_plugin_dir()}"])
    slurm.run("sh", "-c", f"rm -r {slurm.root}/state/lbhoa.*")
    slurm.start_controller()
    assert "both plugins are off" in doctor(slurm)[0]["message"]
    users.notice_nothing()


@pytest.mark.skipif(not SELECT_IS_EVERYWHERE, reason="saved jobs do not name it")
def test_guide_plugins_removed_too_early_are_put_back(site):
    slurm = site()
    users = Users(slurm)
    at_once = draft(slurm, SelectType=STOCK["select"], SchedulerType=STOCK["scheduler"])
    remove_plugins(slurm)
    assert "going-back" in {f["check"] for f in faults(slurm, *at_once)}
    assert slurm.stop_controller() == 0
    slurm.configure(**STOCK)
    with pytest.raises(ClusterError, match="Incomplete job state save file"):
        slurm.start_controller()
        slurm.wait_for(lambda: False, what="slurmctld to give up")

    install(slurm.spec.stage)
    slurm.start_controller()
    restart_all(slurm)
    users.notice_nothing()
