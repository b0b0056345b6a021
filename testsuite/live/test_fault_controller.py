# SPDX-License-Identifier: GPL-2.0-or-later
"""slurmctld is killed, replaced and reconfigured in the middle of plans."""

import signal
import time
from contextlib import suppress
from pathlib import Path

import pytest
from fault_support import (
    NODES,
    PROMPT,
    SPEEDS,
    Workload,
    assert_plans_are_enforced,
    replace_file,
    start_now,
)
from place_support import wait_for_nodes
from plan_support import passes, restart_with, started
from stock_support import FOREVER, occupy

from localcluster import Node

GOOD = "LoadSources=none\n" + SPEEDS
CONFIGURATIONS = [
    GOOD,
    "Mode=advise\n" + GOOD,
    "LoadSources=none\nNodeName=n1 Speed=50\n",
    "LoadSources=none\nHeuristic=random\nMoves=yes\n",
]
CAPS = "LoadSources=calendar\nNodeName=n[2-3] Busy=Mon-Sun/00:00-24:00/100\n"
BAD = "NodeName=n1 Speed=1,5\n"


def wait_until_saved(slurm, work):
    """Slurm saves every few seconds. A job's name shows how far it has come."""
    name = f"saved-{len(work.tasks)}"
    work.submit_typed(f"--job-name={name}")

    def saved():
        try:
            return name.encode() in (slurm.root / "state/job_state").read_bytes()
        except FileNotFoundError:
            return False

    slurm.wait_for(saved, what="the jobs to be saved")


def test_fault_killed_controller_repeats_no_saved_start(cluster):
    slurm = cluster(nodes=NODES, slurm_conf=[PROMPT])
    work = Workload(slurm)
    for _ in range(2):
        work.advance()
        wait_until_saved(slurm, work)
        slurm.kill_controller()
        slurm.start_controller()
    work.finish()
    assert_plans_are_enforced(slurm)


@pytest.mark.parametrize("stock", [False, True], ids=["ours", "stock"])
def test_fault_killed_controller_repeats_its_unsaved_starts(cluster, stock):
    # Slurm's first pass then comes after 8 s: a slow host has time for the aborts.
    delay = "SchedulerParameters=batch_sched_delay=8,sched_interval=8"
    slurm = cluster(nodes=NODES, slurm_conf=[delay], stock=stock)
    work = Workload(slurm)
    # Until the restart, which reopens it.
    slurm.scontrol("update", "partition=main", "state=down")
    work.submit()
    state = slurm.root / "state/job_state"
    assert slurm.stop_controller() == 0
    before = state.read_bytes()
    slurm.start_controller()
    slurm.wait_for(lambda: len(work.running()) == 6, what="a full cluster")
    unsaved = work.running()

    # With the earlier file back, the kill has come just before a save.
    slurm.kill_controller()
    state.write_bytes(before)
    seen = len(slurm.log())
    slurm.start_controller()
    slurm.wait_for(lambda: "sched: Allocate" in slurm.log()[seen:], what="a start")
    log = slurm.log()[seen:]
    assert "Orphan" in log[: log.index("sched: Allocate")]

    # Slurm's own pass may still meet a task that is dying.
    def recovered():
        drained = slurm.run("sinfo", "-hN", "-tdrain", "-o%N").stdout.split()
        for node in drained:
            slurm.scontrol("update", f"node={node}", "state=resume")
        lines = slurm.run("squeue", "-hr", "-tPD", "-o%i %r").stdout.splitlines()
        for name, reason in (line.split(maxsplit=1) for line in lines):
            if "held" in reason or reason == "BeginTime":
                slurm.scontrol("release", name)
                start_now(slurm, [name])
        return len(work.running()) == 6 and len(slurm.runs()) == 12

    slurm.wait_for(recovered, what="the starts to be repeated", interval_sec=1)
    work.finish(repeated=unsaved)


@pytest.mark.parametrize("thread", ["lbhoa", "lbhoa-load"])
def test_fault_shutdown_that_finds_our_lock_held_still_saves(cluster, thread):
    slurm = cluster(nodes=NODES[:1])
    flag = slurm.root / "linger"
    # Only a save of everything writes this file.
    state = slurm.root / "state/part_state"

    # Slurm's own thread may be waiting for that lock, and then finds none held.
    def skipped_its_save():
        restart_with(slurm, "linger.c", LINGER_THREAD=thread, LINGER_FLAG=str(flag))
        state.unlink()
        flag.touch()
        assert slurm.end("slurmctld", 0) == 0
        assert state.exists()
        return "Locks left set" in slurm.log()

    slurm.wait_for(skipped_its_save, what="a shutdown that meets the lock")


@pytest.mark.parametrize("scheduler", ["sched/backfill", "sched/lbhoa"])
def test_fault_start_by_backfill_needs_no_last_save(cluster, scheduler):
    often = "SchedulerParameters=batch_sched_delay=0,bf_interval=1"
    slurm = cluster(nodes=[Node("n1", cpus=2)], scheduler=scheduler, slurm_conf=[often])
    state = slurm.root / "state/job_state"
    occupy(slurm, "-t60")
    slurm.sbatch("-c2", "--wrap=true")
    # By then the saves that these submissions ask for are done.
    quiet_sec = time.time() + 7
    job = slurm.submit_tasks(FOREVER, "-t5", "--begin=now+9")
    started(slurm, job)
    assert slurm.job(job)["Scheduler"] == "Backfill"

    def saved():
        with suppress(FileNotFoundError):
            return state.stat().st_mtime > quiet_sec

    slurm.wait_for(saved, what="the start to be saved")


def test_fault_failover_and_back(cluster):
    # At its second takeover, 22.05 starts jobs only by backfill: stock too.
    slurm = cluster(nodes=NODES, slurm_conf=[PROMPT + ",bf_interval=1"], backup=True)
    slurm.start_backup()
    work = Workload(slurm)

    def take_over(turn):
        work.advance()
        wait_until_saved(slurm, work)
        slurm.kill_controller()
        slurm.scontrol("takeover")
        slurm.wait_for(
            lambda: slurm.log("backup").count("Running as primary") == turn,
            what="the backup to take over",
        )

    take_over(1)
    work.advance()
    # Stock 26.05 can return to a state older than the backup's last.
    wait_until_saved(slurm, work)
    slurm.start_controller()
    slurm.wait_for(lambda: slurm.log("backup").count("background mode") > 1)
    # A command that finds only the backup, in standby, sleeps for a minute.
    listening = f"0100007F:{slurm.ports['slurmctld']:04X} 00000000:0000 0A "
    slurm.wait_for(lambda: listening in Path("/proc/net/tcp").read_text())
    wait_for_nodes(slurm)
    take_over(2)
    work.finish()
    assert_plans_are_enforced(slurm)
    slurm.end("backup", signal.SIGKILL)


def test_fault_storm_of_reconfigures(cluster):
    slurm = cluster(nodes=NODES, slurm_conf=[PROMPT])
    work = Workload(slurm)
    work.fill()
    # Stock drops some of the requests that come during a reconfigure, so tasks
    # end and start between the bursts.
    for last in *work.random.sample(CONFIGURATIONS[1:], 2), GOOD:
        for text in *work.random.choices([*CONFIGURATIONS, CAPS, BAD], k=8), last:
            replace_file(slurm.root / "lbhoa.conf", text)
            slurm.reconfigure()
        work.advance()
    work.finish()
    assert_plans_are_enforced(slurm)


def test_news_at_the_start_brings_no_pass_before_the_nodes_register(cluster):
    never = "SchedulerParameters=batch_sched_delay=600,sched_interval=600"
    slurm = cluster(nodes=NODES, slurm_conf=[never])
    assert slurm.stop_controller() == 0
    # As lbhoad leaves it.
    apps = slurm.root / "state/lbhoa.apps"
    apps.write_text("lbhoa apps format 1 nodes=0 apps=0\nend\n")
    began = time.monotonic()
    slurm.start_controller()
    slurm.run("sinfo")  # In 24.05, sdiag fails until it has a request to report.
    slurm.wait_for(lambda: passes(slurm), what="the pass that the news asks for")
    assert time.monotonic() - began > 3
