# SPDX-License-Identifier: GPL-2.0-or-later
"""Loaded nodes take only what they can bear, and no job waits for ever."""

import re
import time

import pytest
from place_support import (
    PROMPT_ONCE,
    SLEEP,
    always_busy,
    cancel,
    cpus_in_use,
    epoch_sec,
    equal_nodes,
    held,
    lands_on,
    nodes_of,
    running,
    set_conf,
    start,
    start_cluster,
    try_job,
    wait_for_belief,
    wait_for_nodes,
    wait_until_held,
)

from localcluster import Node

STEPS = always_busy(n1=0, n2=10, n3=11, n4=60, n5=61)


@pytest.mark.parametrize("scheduler", ["sched/lbhoa", "sched/backfill"])
def test_burst_keeps_to_the_cpu_rule(cluster, scheduler):
    slurm = start_cluster(cluster, equal_nodes(5, cpus=2), STEPS, scheduler=scheduler)
    for options in [], ["--comment=type:cpu"]:
        jobs = [slurm.sbatch(*options, SLEEP) for _ in range(8)]
        wait_until_held(slurm, jobs[6])
        assert running(slurm, 6) == {"n1": 2, "n2": 2, "n3": 1, "n4": 1}
        if not options:
            cancel(slurm)

    set_conf(slurm, STEPS + "CpuLight=11\nCpuHeavy=61\n")
    assert running(slurm, 8) == {"n1": 2, "n2": 2, "n3": 2, "n4": 1, "n5": 1}


def test_held_job_has_a_forecast_and_starts_when_load_falls(cluster):
    slurm = start_cluster(cluster, [Node("n1", cpus=2)], always_busy(n1=100))
    job = held(slurm, "-t5")
    assert "n1 is 100% busy by calendar" in slurm.job(job)["SystemComment"]
    forecast = slurm.wait_for(lambda: epoch_sec(slurm, job, "StartTime"))
    assert 3600 <= forecast - epoch_sec(slurm, job, "SubmitTime") <= 3660
    assert str(job) in slurm.run("squeue", "--start").stdout
    assert "on nodes n1" in slurm.run("sbatch", "--test-only", SLEEP).stderr

    set_conf(slurm, always_busy(n1=100) + "MaxLoadDelay=UNLIMITED\n")
    assert "on nodes n1" in slurm.run("sbatch", "--test-only", SLEEP).stderr
    slurm.wait_for(lambda: "until it falls" in wait_until_held(slurm, job))

    set_conf(slurm, always_busy(n1=5))
    assert nodes_of(slurm, job) == "n1"
    assert "was held by load" in slurm.job(job)["SystemComment"]


def test_delay_ends_on_the_least_loaded_node(cluster):
    conf = always_busy(n1=100, n2=70, n3=90) + "MaxLoadDelay=0:04\n"
    slurm = start_cluster(cluster, equal_nodes(3, cpus=2), conf, passes=PROMPT_ONCE)
    job = slurm.sbatch(SLEEP)
    assert nodes_of(slurm, job) == "n2"
    assert "started despite it" in slurm.job(job)["SystemComment"]
    assert epoch_sec(slurm, job, "StartTime") >= epoch_sec(slurm, job, "SubmitTime") + 4

    slurm.sbatch("-a1-5", SLEEP)
    assert running(slurm, 6) == {"n1": 2, "n2": 2, "n3": 2}


def test_delay_survives_a_restart(cluster):
    slurm = start_cluster(cluster, [Node("n1")], always_busy(n1=100))
    job = held(slurm)
    since = re.search(r"since \S+", wait_until_held(slurm, job))[0]
    later_sec = time.time() + 1
    slurm.wait_for(lambda: time.time() > later_sec)
    assert slurm.stop_controller() == 0
    slurm.configure(lbhoa_conf="MaxLoadDelay=UNLIMITED\n" + always_busy(n1=100))
    slurm.start_controller()
    wait_for_nodes(slurm)
    slurm.wait_for(lambda: "until it falls" in wait_until_held(slurm, job))
    assert since in wait_until_held(slurm, job)


def test_wide_jobs_get_only_the_allowed_cores(cluster):
    nodes = [*equal_nodes(2, cpus=4), Node("n3", cpus=8, threads=2)]
    slurm = start_cluster(cluster, nodes, always_busy(n1=60, n2=30, n3=45))
    for options in ["-n9"], ["-n9", "--comment=type:parallel"], ["-N3", "-n9"]:
        job = start(slurm, *options)
        assert cpus_in_use(slurm) == {"n1": 2, "n2": 3, "n3": 4}
        cancel(slurm, job)
    for options in ["-n10"], ["-N3", "--ntasks-per-node=3"], ["-c5"]:
        cancel(slurm, held(slurm, *options))

    # n3 allows 5 CPUs, and each job takes a core with two.
    jobs = [slurm.sbatch("-wn3", SLEEP) for _ in range(3)]
    wait_until_held(slurm, jobs[2])
    assert cpus_in_use(slurm)["n3"] == 4


def test_caps_add_to_reserved_cores(cluster):
    slurm = start_cluster(cluster, equal_nodes(2, cpus=4), always_busy(n1=60, n2=60))
    user = slurm.run("id", "-un").stdout.strip()
    words = "create reservation=r start=now duration=600 nodes=n1 corecnt=3"
    # 22.05's scontrol accepts CoreCnt only if it sees a stock plugin's name.
    conf = (slurm.root / "slurm.conf").read_text().replace("adaptive", "cons_tres")
    (slurm.root / "stock.conf").write_text(conf)
    stock = f"SLURM_CONF={slurm.root}/stock.conf"
    slurm.run("env", stock, "scontrol", *words.split(), f"users={user}")
    job = start(slurm, "-n3")
    assert cpus_in_use(slurm) == {"n1": 1, "n2": 2}
    cancel(slurm, job)
    cancel(slurm, held(slurm, "--reservation=r", "-n3"))
    assert lands_on(slurm, "--reservation=r", "-n2") == "n1"


def test_whole_nodes_and_all_memory(cluster):
    nodes = [Node("n1", cpus=4), Node("n2", cpus=4, memory_mb=3000, weight=2)]
    slurm = start_cluster(cluster, nodes, always_busy(n1=30, n2=10))
    assert lands_on(slurm, "--exclusive") == "n2"
    assert lands_on(slurm, "--exclusive", "--comment=type:net") == "n2"
    assert lands_on(slurm, "--mem=0") == "n1"
    # Stock's first answer is n1, whose size must not stick to the job.
    assert "mem=3000M" in str(try_job(slurm, "--mem=0", "-n4", "-N1"))
    job = start(slurm, "--mem=0", "-n7")
    assert cpus_in_use(slurm) == {"n1": 3, "n2": 4}
    cancel(slurm, job)
    held(slurm, "--exclusive", "-N2")


def test_suspended_job_gives_up_its_share(cluster):
    slurm = start_cluster(cluster, [Node("n1", cpus=4)], always_busy(n1=60))
    first = start(slurm, "-c2")
    second = held(slurm, "-c2")
    slurm.scontrol("suspend", first)
    nodes_of(slurm, second)
    cancel(slurm, second)
    slurm.scontrol("resume", first)
    third = held(slurm)

    # Each of these makes the plugin count again from Slurm's records.
    slurm.scontrol("update", "partition=main", "maxtime=UNLIMITED")
    slurm.scontrol("setdebugflags", "+steps")
    slurm.restart_controller()
    wait_for_nodes(slurm)
    cancel(slurm, third)
    last = held(slurm)
    wait_for_belief(slurm, "n1", held_cpus=2, jobs=1)
    slurm.run("scancel", first)
    nodes_of(slurm, last)


@pytest.mark.parametrize("mode", ["CANCEL", "SUSPEND,GANG"])
def test_load_causes_no_preemption(cluster, mode):
    slurm = start_cluster(
        cluster,
        equal_nodes(2),
        always_busy(n2=100),
        "PreemptType=preempt/partition_prio",
        f"PreemptMode={mode}",
        partitions=["low Nodes=ALL Default=YES", "high Nodes=ALL PriorityTier=2"],
    )
    victim = start(slurm, "-t600")
    for options in [], ["--comment=type:cpu"], ["-a0", "--comment=work:0=9"]:
        job = held(slurm, "-phigh", "-t5", *options)
        slurm.wait_for(lambda job=job: epoch_sec(slurm, job, "StartTime"))
        assert slurm.states()[str(victim)] == "RUNNING"
        wait_until_held(slurm, job)
        cancel(slurm, job)

    # Where stock would preempt, so do we.
    assert nodes_of(slurm, slurm.sbatch("-phigh", "-xn2", SLEEP)) == "n1"
    slurm.wait_for(lambda: slurm.states()[str(victim)] != "RUNNING")


def test_short_job_backfills_past_a_held_one(cluster):
    slurm = start_cluster(cluster, [Node("n1", cpus=4)], always_busy(n1=60))
    wide = held(slurm, "-c4", "-t10")
    long = slurm.sbatch("-t120", SLEEP)
    start(slurm, "-t5")
    assert slurm.states(wide, long) == {str(wide): "PENDING", str(long): "PENDING"}


def test_arrays_keep_to_the_caps(cluster):
    conf = always_busy(n1=100, n2=60) + "NodeName=n1 Speed=2\n"
    slurm = start_cluster(cluster, equal_nodes(3, cpus=2), conf)
    for options, header in (
        ([], ""),
        (["--comment=type:mem"], ""),
        (["--comment=work:0-7=3000"], ""),
        ([], "#LBHOA type:cpu\n"),
    ):
        job = slurm.submit_tasks([3000] * 8, *options, header=header)
        running(slurm, 3)
        slurm.wait_for(lambda job=job: epoch_sec(slurm, f"{job}_7", "StartTime"))
        assert running(slurm, 3) == {"n2": 1, "n3": 2}
        cancel(slurm, job)

    work = [0.2] * 8
    job = slurm.submit_tasks(work, hints=work)
    slurm.wait_for_jobs(job)
    assert sorted(run.index for run in slurm.runs(job)) == list(range(8))
    assert "n1" not in {run.node for run in slurm.runs(job)}


def test_planned_array_is_not_starved_by_load(cluster):
    conf = always_busy(n1=100, n2=90) + "MaxLoadDelay=0:03\n"
    slurm = start_cluster(cluster, equal_nodes(2), conf, passes=PROMPT_ONCE)
    work = [0.1, 0.2, 0.1]
    job = slurm.submit_tasks(work, hints=work)
    slurm.wait_for_jobs(job, timeout_sec=40)
    assert sorted(run.index for run in slurm.runs(job)) == [0, 1, 2]
