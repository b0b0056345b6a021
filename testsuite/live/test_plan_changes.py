# SPDX-License-Identifier: GPL-2.0-or-later
"""Nodes, the configuration and the controller change under a waiting array."""

import os
import signal

import pytest
from plan_support import (
    RARE_PASSES,
    SLOW_AND_FAST,
    THREE_LONG,
    nodes_of,
    note,
    release,
    started,
    submit_blocked,
    wait_for_log,
    wait_for_note,
    waiting_array,
)
from stock_support import finish

BAD_CONF = "Mode=enforce\n\nNodeName=n1 Speed=1,5\n"
BAD_CAUSE = 'lbhoa.conf:3: bad Speed "1,5"'


@pytest.fixture
def slurm(cluster):
    return cluster(nodes=SLOW_AND_FAST, slurm_conf=[RARE_PASSES])


def test_drain_moves_the_plan_and_resume_moves_it_back(slurm):
    job = waiting_array(slurm)
    slurm.scontrol("update", "node=n2", "state=drain", "reason=test")
    assert nodes_of(started(slurm, job, 2)) == ["n1", "n2"]
    wait_for_note(slurm, job, ">n1")
    slurm.scontrol("update", "node=n2", "state=resume")
    wait_for_note(slurm, job, ">n2")
    release(slurm)
    finish(slurm, job, range(3))


def test_dead_slurmd_strands_nothing_and_is_used_on_return(cluster):
    slurm = cluster(
        nodes=SLOW_AND_FAST,
        slurm_conf=[RARE_PASSES, "SlurmdTimeout=6", "MessageTimeout=2"],
    )
    job = waiting_array(slurm)
    slurm.stop_slurmd("n2", signal.SIGKILL)
    lost, moved = started(slurm, job, 2)
    assert (lost.node, moved.node) == ("n2", "n1")
    wait_for_log(slurm, "setting DOWN")
    slurm.start_slurmd("n2")
    returned = started(slurm, job, 3)[2]
    assert returned.node == "n2"
    assert {lost.index, moved.index, returned.index} == {0, 1, 2}
    # Slurm keeps a requeued job waiting for two minutes.
    assert slurm.states(job)[f"{job}_{lost.index}"] == "PENDING"


def test_reconfigure_changes_speeds(slurm):
    job = waiting_array(slurm)
    slurm.reconfigure(lbhoa_conf="NodeName=n1 Speed=2000\nNodeName=n2 Speed=20\n")
    assert nodes_of(started(slurm, job, 2)) == ["n1", "n2"]
    wait_for_note(slurm, job, ">n1")


def test_bad_config_on_reconfigure_keeps_the_last_good_one(slurm):
    wait_for_log(slurm, "2 nodes configured")
    slurm.reconfigure(lbhoa_conf=BAD_CONF)
    wait_for_log(slurm, f"{slurm.root}/{BAD_CAUSE}")
    job = waiting_array(slurm)
    assert nodes_of(slurm.runs(job)) == ["n2"]

    count = slurm.log().count("using the last good")
    slurm.restart_controller()
    wait_for_log(slurm, "using the last good", count + 1)
    assert_still_enforced(slurm, job)


def test_bad_config_at_start_is_stock_until_mended(cluster):
    slurm = cluster(nodes=SLOW_AND_FAST, lbhoa_conf=BAD_CONF)
    wait_for_log(slurm, f"{slurm.root}/{BAD_CAUSE}")
    job = submit_blocked(slurm, THREE_LONG)
    assert nodes_of(started(slurm, job, 2)) == ["n1", "n2"]
    assert note(slurm, job) == ""
    release(slurm, job)
    finish(slurm, job, range(3))

    slurm.reconfigure(lbhoa_conf=None)
    wait_for_log(slurm, "2 nodes configured")
    assert nodes_of(slurm.runs(waiting_array(slurm))) == ["n2"]


def assert_still_enforced(slurm, job):
    """A job behind the array gets n1 only if the array has declined it."""
    assert nodes_of(started(slurm, slurm.submit_tasks(0.1))) == ["n1"]
    assert nodes_of(slurm.runs(job)) == ["n2"]
    assert "lbhoa: plan puts 2 tasks" in note(slurm, job)


def test_plan_holds_over_a_reconfigure(slurm):
    job = waiting_array(slurm)
    slurm.reconfigure()
    assert_still_enforced(slurm, job)


@pytest.mark.parametrize("killed", [False, True], ids=["restart", "kill"])
def test_plan_is_rebuilt_after_a_restart(slurm, killed):
    job = waiting_array(slurm, "--job-name=to-save")
    if killed:
        # Stock too repeats a start that it had not yet saved.
        state = slurm.root / "state" / "job_state"
        slurm.wait_for(
            lambda: state.exists() and state.read_bytes().count(b"to-save\0") >= 2,
            what="both of the array's records to be saved",
        )
        slurm.kill_controller()
        slurm.start_controller()
    else:
        slurm.restart_controller()
    assert_still_enforced(slurm, job)
    release(slurm)
    finish(slurm, job, range(3))


def restart_without_n2(slurm):
    slurm.stop_slurmd("n1")
    slurm.restart_controller()
    slurm.start_slurmd("n1")


def test_plan_waits_for_a_node_that_has_yet_to_register(slurm):
    os.kill(slurm.pid("n2"), signal.SIGSTOP)
    restart_without_n2(slurm)
    job = submit_blocked(slurm, THREE_LONG)
    wait_for_note(slurm, job, "plan puts")
    slurm.stop_slurmd("n2", signal.SIGKILL)
    slurm.start_slurmd("n2")
    assert nodes_of(started(slurm, job)) == ["n2"]


def test_node_that_never_registers_strands_nothing(slurm):
    slurm.stop_slurmd("n2")
    restart_without_n2(slurm)
    assert nodes_of(started(slurm, submit_blocked(slurm, THREE_LONG))) == ["n1"]


def test_going_back_to_stock_loses_no_job(slurm):
    job = waiting_array(slurm)
    behind = submit_blocked(slurm, 1)
    started(slurm, behind)
    assert slurm.stop_controller() == 0
    slurm.configure(scheduler="sched/backfill", select="select/cons_tres")
    for node in ("n1", "n2"):
        slurm.stop_slurmd(node)
    slurm.start_controller()
    slurm.start_slurmd("n1", "n2")
    release(slurm, behind)
    assert nodes_of(started(slurm, job, 2)) == ["n1", "n2"]
    release(slurm)
    finish(slurm, job, range(3))
