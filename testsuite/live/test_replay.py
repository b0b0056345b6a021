# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa replay` on real daemons."""

import json
import os
import signal
import subprocess

import pytest

from localcluster import Node, host

PROMPT = ["SchedulerParameters=batch_sched_delay=0", "Epilog=/bin/true"]


def replay(slurm, text, *options, status=0):
    (slurm.work_dir / "w.jobs").write_text(text)
    result = slurm.run("lbhoa", "replay", "w.jobs", "--json", *options, check=False)
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout), result.stderr


def test_jobs_arrive_on_time_in_order_and_with_their_hints(cluster):
    slurm = cluster(nodes=[Node("n1"), Node("n2", speed=4)], slurm_conf=PROMPT)
    report, _ = replay(
        slurm,
        "NodeName=n1\nNodeName=n2 Speed=4\n"
        "Job=array Tasks=2 Work=10,120\n"
        "Job=wide Work=30 Nodes=2 After=array\n"
        "Job=late At=40 Work=1 After=wide Type=cpu\n",
        "--speedup=10",
    )
    assert (report["jobs"], report["skipped"], report["failed"]) == (4, 0, 0)
    runs = {(run["name"], run["index"]): run for run in report["runs"]}
    long, wide = runs["replay-array", 1], runs["replay-wide", None]
    late = runs["replay-late", None]
    assert (long["nodes"], wide["nodes"], late["nodes"]) == ("n2", "n[1-2]", "n2")
    assert late["submit"] >= 40
    assert long["end"] <= wide["start"] and wide["end"] <= late["start"]
    assert wide["end"] - wide["start"] >= 20
    assert report["makespan"] == pytest.approx(late["end"] - long["submit"], abs=0.01)
    responses = [run["end"] - run["submit"] for run in report["runs"]]
    assert report["mean_response"] == pytest.approx(sum(responses) / 4, abs=0.01)
    assert slurm.job(late["job_id"])["Comment"] == "type:cpu"


def test_jobs_that_cannot_run_are_counted_and_leave_nothing(cluster):
    slurm = cluster(
        nodes=[Node("n1"), Node("n2")],
        partitions=["main Nodes=ALL Default=YES", "short Nodes=ALL MaxTime=5"],
        slurm_conf=PROMPT,
    )
    report, said = replay(
        slurm,
        "Job=good Work=0\nJob=bad Work=1\n"
        "Job=fat Work=0 MemoryMB=99999\nJob=a Work=0 After=fat\n"
        "Job=long Work=0 LimitSec=600 Tasks=2\nJob=b Work=0 After=long\n",
        "--command",
        'touch "ran.$LBHOA_NAME"; [ "$LBHOA_WORK" = 0.000 ]',
        "--",
        "--partition=short",
        status=1,
    )
    assert (report["jobs"], report["failed"], report["skipped"]) == (2, 1, 5)
    assert report["skipped_by_reason"] == {
        "refused": 1,
        "unfit": 2,
        "follows_skipped": 2,
    }
    assert "replay-fat: sbatch: error: Memory" in said
    assert "replay-long: its time limit is above the partition's" in said
    assert {path.name for path in slurm.work_dir.glob("ran.*")} == {
        "ran.good",
        "ran.bad",
    }
    slurm.wait_for_jobs(timeout_sec=20)

    report, said = replay(slurm, "Job=a Count=50 Work=1", "--", "-pnone", status=1)
    assert "Slurm refused the first 10 jobs" in said
    assert report["skipped_by_reason"] == {"refused": 10, "stopped": 40}


def test_a_limit_is_named_before_the_scheduler_has_seen_the_job(cluster):
    slurm = cluster(
        nodes=[Node("n1"), Node("n2")],
        partitions=["main Nodes=ALL Default=YES MaxTime=5 MaxNodes=1"],
        slurm_conf=["SchedulerParameters=sched_interval=-1,bf_interval=-1"],
    )
    report, said = replay(slurm, "Job=wide Work=0 Nodes=2\n", status=1)
    assert report["skipped_by_reason"] == {"unfit": 1}
    assert "replay-wide: its nodes are outside the partition's limits" in said
    # Newer releases give a job that is too long no reason before a pass.
    if host.slurm_version() >= (23, 11):
        slurm.reconfigure(slurm_conf=["SchedulerParameters=sched_interval=1"])
    report, said = replay(slurm, "Job=long Work=0 LimitSec=600\n", status=1)
    assert report["skipped_by_reason"] == {"unfit": 1}
    assert "replay-long: its time limit is above the partition's" in said


def test_ctrl_c_cancels_its_own_jobs_and_no_others(cluster):
    slurm = cluster(nodes=[Node("n1", cpus=2)], slurm_conf=PROMPT)
    other = slurm.sbatch("--job-name=replay-a", "--wrap=sleep 600")
    (slurm.work_dir / "w.jobs").write_text(
        "Job=a Tasks=3 Work=600\nJob=b At=600 Work=1"
    )
    with subprocess.Popen(
        ["lbhoa", "replay", "w.jobs"],
        env=slurm.env,
        cwd=slurm.work_dir,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            slurm.wait_for(lambda: list(slurm.states().values()).count("RUNNING") == 2)
        finally:
            os.killpg(process.pid, signal.SIGINT)
        printed = process.communicate(timeout=60)[0]
    assert process.returncode == 1
    assert "4 that had not ended when the replay stopped" in printed
    slurm.wait_for_jobs(other + 1, timeout_sec=20)
    assert slurm.states(other) == {str(other): "RUNNING"}
