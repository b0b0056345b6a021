# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa why` and `lbhoa nodes`, against real daemons."""

import json

from localcluster import Node, nodes_with_speeds

SLEEP = "--wrap=sleep 600"


def why(slurm, job):
    return slurm.run("lbhoa", "why", job).stdout


def records(slurm, job):
    return json.loads(slurm.run("lbhoa", "why", "--json", job).stdout)["jobs"]


def record(slurm, job):
    (only,) = records(slurm, job)
    return only


def failure(slurm, *words):
    result = slurm.run("lbhoa", *words, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    return result.stderr


def start(slurm, *options):
    job = slurm.sbatch(*options, SLEEP)
    slurm.wait_for(lambda: "RUNNING" in slurm.states(job).values())
    return job


def test_stock_cluster(cluster):
    slurm = cluster(
        stock=True, nodes=[Node("n1")], slurm_conf=["SchedulerParameters=bf_interval=1"]
    )
    running = start(slurm, "--comment=type:mem", "-J", "a\x1b[2J%s\nb", "-t10")
    text = why(slurm, running)
    assert f"Job {running} (a?[2J%s?b): RUNNING on n1\n" in text
    assert "as stock Slurm does" in text
    assert "mem, from its comment, but not used" in text
    assert "select/adaptive is not configured" in text

    waiting = slurm.sbatch("--comment=TYPE:band", "-t10", SLEEP)
    slurm.wait_for(lambda: record(slurm, waiting)["expected_start"])
    slurm.wait_for(lambda: record(slurm, waiting)["reason"])
    text = why(slurm, waiting)
    assert "net, from its comment\n" in text
    assert "Slurm's reason Resources" in text
    assert f"expected by Slurm at {slurm.job(waiting)['StartTime']}" in text

    misspelt = slurm.sbatch("--hold", "--comment=type:memory", SLEEP)
    assert "use type:cpu" in record(slurm, misspelt)["problem"]
    slurm.run("scancel", misspelt)
    assert "never started" in why(slurm, misspelt)

    assert "no such job" in failure(slurm, "why", 999)
    assert "select/adaptive is not configured" in failure(slurm, "nodes")


def test_tasks_and_components_are_found(cluster):
    slurm = cluster(nodes=[Node("n1", cpus=2)])
    # Longer than the 64 bytes at which Slurm cuts a list of tasks.
    squares = [n * n for n in range(1, 32)]
    array = slurm.sbatch("-H", "-a" + ",".join(map(str, squares)), SLEEP)
    stepped = slurm.sbatch("-H", "-a1-100:3%2", SLEEP)
    for task in f"{array}_1", f"{array}_961", f"{stepped}_97":
        found = record(slurm, task)
        assert (found["id"], found["reason"]) == (task, "JobHeldUser")
    for task in f"{array}_960", f"{stepped}_2", f"{stepped}+0":
        assert "no such job" in failure(slurm, "why", task)
    assert record(slurm, stepped)["id"] == f"{stepped}_[1-100:3%2]"

    script = "#!/bin/sh\n#SBATCH -H\n#SBATCH hetjob\n#SBATCH --comment=type:cpu\ntrue\n"
    het = slurm.sbatch(script=script)
    assert [each["id"] for each in records(slurm, het)] == [f"{het}+0", f"{het}+1"]
    assert record(slurm, f"{het}+1")["type"] == "cpu"
    assert record(slurm, het + 1)["id"] == f"{het}+1"


def test_planned_array(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 2]))
    work = [600, 900, 700, 800]
    job = slurm.submit_tasks(work, hints=work)
    slurm.wait_for(lambda: len(slurm.runs(job)) == 2)
    pending, *running = records(slurm, job)
    assert pending["state"] == "PENDING"
    assert pending["plan"].startswith("plan ")
    assert {each["nodes"] for each in running} == {"n1", "n2"}
    assert "Planner    plan " in why(slurm, job)


def test_forgotten_jobs_come_from_accounting(cluster):
    slurm = cluster(
        nodes=[Node("n1", cpus=8)],
        accounting=True,
        slurm_conf=["MinJobAge=2", "SchedulerParameters=batch_sched_delay=0"],
    )
    array = slurm.sbatch("-a0-21", "--wrap=true")
    cancelled = slurm.sbatch("-H", "-a1,4-9", SLEEP)
    noted, later = (slurm.sbatch("--wrap=true") for _ in range(2))
    note = "type cpu by partition rule, chose n1 with speed 2 by config"
    slurm.wait_for(lambda: str(cancelled) in slurm.run("sacct", "-nX").stdout)
    slurm.run("scancel", cancelled)
    slurm.wait_for(lambda: not slurm.states(), 180, "slurmctld to forget all jobs")

    found = records(slurm, array)
    assert [each["id"] for each in found] == [f"{array}_{n}" for n in range(22)]
    assert {(each["from"], each["nodes"]) for each in found} == {("accounting", "n1")}
    assert f"2 more are not shown: name one, such as {array}_20" in why(slurm, array)
    assert record(slurm, f"{array}_3")["id"] == f"{array}_3"
    assert record(slurm, cancelled)["id"] == f"{cancelled}_[1,4-9]"
    assert "never started" in why(slurm, f"{cancelled}_5")
    assert "nor accounting" in failure(slurm, "why", f"{cancelled}_2")

    # A missing note is not taken to mean that the job was placed as stock does.
    assert record(slurm, f"{array}_3")["placed"] is None
    for job, field, text in (noted, "Admin", note), (later, "System", "format 2, x"):
        value = f"{field}Comment=a lbhoa: {text}; b"
        slurm.sacctmgr("modify", "job", "where", f"jobid={job}", "set", value)
    assert "n1 with speed 2 (from lbhoa.conf)" in why(slurm, noted)
    assert "Note       format 2, x\n" in why(slurm, later)
