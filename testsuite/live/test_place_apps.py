# SPDX-License-Identifier: GPL-2.0-or-later
"""What the plugins make of app: hints, given the file that lbhoad writes."""

import itertools
import json
import time

import pytest
from learned_support import learned_dir
from place_support import (
    PROMPT,
    PROMPT_ONCE,
    SLEEP,
    cancel,
    lands_on,
    nodes_of,
    set_conf,
    start,
    start_cluster,
    try_job,
    wait_for_nodes,
)
from plan_support import note, wait_for_note

from localcluster import Node, host

NODES = ["n3", "gone", "n1", "n2"]
SERIAL = itertools.count()
BLAST = "--comment=app:blast"


def write(slurm, text):
    state = learned_dir(slurm).parent
    (state / "draft").write_text(text)
    (state / "draft").replace(state / "lbhoa.apps")


def deploy(slurm, apps):
    """`apps` maps a key to its type and nodes. Returns once that is in force."""
    marker = f"marker{next(SERIAL)}"
    apps = {**apps, marker: ("none", "")}
    lines = [f"lbhoa apps format 1 nodes={len(NODES)} apps={len(apps)}", *NODES]
    for key, (kind, nodes) in sorted(apps.items()):
        bits = sum(1 << NODES.index(node) for node in nodes.split())
        lines.append(f"{key} {kind} {bits:x}")
    write(slurm, "\n".join([*lines, "end\n"]))

    def in_force():
        job = slurm.sbatch(f"--comment=app:{marker}", "--wrap=true")
        text = note(slurm, job)
        cancel(slurm, job)
        return "is healthy" in text

    slurm.wait_for(in_force, what="the new catalogue")


def filed_tasks(slurm, array):
    """By index, as planned and as run, once the only planned array has ended."""
    path = learned_dir(slurm).parent / "lbhoa.plans"
    _, _, plan, *tasks, _ = map(str.split, path.read_text().splitlines())
    ended = plan[1] == str(array) and plan[-1] != "0"
    return ended and {int(index): stays for index, *stays in tasks}


def why(slurm, job):
    return json.loads(slurm.run("lbhoa", "why", "--json", job).stdout)["jobs"][0]


def test_job_takes_its_applications_type_and_nodes(cluster):
    speeds = "NodeName=n1 Speed=4\nNodeName=n2 Speed=2\n"
    nodes = [Node("n1"), Node("n2"), Node("n3", memory_mb=9000)]
    slurm = start_cluster(cluster, nodes, speeds)
    deploy(slurm, {"blast": ("mem", "n2 n3 gone"), "blast/1": ("cpu", "n2 n3")})
    job = try_job(slurm, "--comment=App:BLAST")
    assert job["NodeList"] == "n3"
    told = why(slurm, job["JobId"])
    assert (told["type"], told["origin"]) == ("mem", "catalogue")
    assert "blast: it asks for" in slurm.run("lbhoa", "why", job["JobId"]).stdout
    assert lands_on(slurm, "--comment=app:blast/1") == "n2"
    assert lands_on(slurm, "--comment=app:blast type:cpu") == "n2"
    assert lands_on(slurm, BLAST, "-N2") == "n[2-3]"

    job = try_job(slurm, "--comment=app:blats")
    assert job["NodeList"] == "n1"
    assert why(slurm, job["JobId"])["problem"] == "app:blats is not in the catalogue"

    array = slurm.submit_tasks([0.4] * 6, "--comment=app:blast/1 work:0-5=0.4")
    slurm.wait_for_jobs(array)
    assert {run.node for run in slurm.runs(array)} == {"n2", "n3"}
    tasks = slurm.wait_for(lambda: filed_tasks(slurm, array), what="the plan file")
    ran = {index: stays[1].split(",")[0] for index, stays in tasks.items()}
    assert ran == {run.index: run.node for run in slurm.runs(array)}
    assert {stays[0].split(",")[0] for stays in tasks.values()} == {"n2", "n3"}

    write(slurm, "lbhoa apps format 1 nodes=4")
    slurm.wait_for(lambda: "lbhoa.apps: cut short" in slurm.log(), what="a complaint")
    assert lands_on(slurm, "--comment=app:blast/1") == "n2"

    deploy(slurm, {"blast": ("cpu", "n3")})
    start(slurm, "-wn3")
    job = slurm.sbatch(BLAST, SLEEP)
    slurm.restart_controller()
    wait_for_nodes(slurm)
    cancel(slurm, job - 1)
    assert nodes_of(slurm, job) == "n3"
    set_conf(slurm, speeds + "Mode=advise\n")
    assert lands_on(slurm, BLAST) == "n1"


def test_job_with_no_healthy_node_waits_and_holds_up_no_other(cluster):
    odd = Node("n2", features="odd", gres="gpu:1", memory_mb=9000)
    slurm = start_cluster(cluster, [Node("n1"), odd, Node("n3")], passes=PROMPT_ONCE)
    for name in "fat", "fatter":
        slurm.scontrol(
            "create", f"PartitionName={name}", "Nodes=ALL", "DefMemPerNode=8000"
        )
    slurm.scontrol("create", "PartitionName=more", "Nodes=ALL")
    deploy(slurm, {"blast": ("cpu", ""), "rare": ("none", "n3")})
    rare = "--comment=app:rare"
    wishes = [[BLAST], [BLAST, "-a0-1"], [rare, "-N2"], [rare, "-wn1"]]
    wishes += [[rare, "-xn3"], [rare, "-Codd"], [rare, "--gres=gpu:1"], [rare, "-n2"]]
    wishes += [[rare, "--gres=gpu:1", "-pmain,more"]]
    jobs = [slurm.sbatch(*wish, "--mem=10", "--wrap=true") for wish in wishes]
    jobs.append(slurm.sbatch(rare, "-pfat,fatter", "--wrap=true"))
    for job in jobs:
        wait_for_note(slurm, job, "waits for a node where")
    assert lands_on(slurm, rare) == "n3"
    assert why(slurm, jobs[0])["waits_for_app"] == "blast"
    assert "where blast is healthy" in slurm.run("lbhoa", "why", jobs[0]).stdout
    assert set(slurm.states(*jobs).values()) == {"PENDING"}

    deploy(slurm, {"blast": ("cpu", "n2"), "rare": ("none", "n1 n2 n3")})
    slurm.wait_for_jobs(*jobs)
    assert set(slurm.states(*jobs).values()) == {"COMPLETED"}
    assert why(slurm, jobs[0])["waits_for_app"] is None

    deploy(slurm, {"blast": ("cpu", "")})
    job = slurm.sbatch(BLAST, "--wrap=true")
    wait_for_note(slurm, job, "waits for a node where")
    (learned_dir(slurm).parent / "lbhoa.apps").unlink()
    slurm.wait_for_jobs(job)
    assert "not in the catalogue" in why(slurm, job)["problem"]


def test_long_queue_and_other_parts_of_a_job_hold_up_no_other(cluster):
    slurm = start_cluster(
        cluster, [Node("n1"), Node("n2"), Node("n3")], passes=PROMPT_ONCE
    )
    deploy(slurm, {"blast": ("cpu", "n3")})
    slurm.scontrol("update", "NodeName=n3", "State=DRAIN", "Reason=test")
    slurm.sbatch("-n1", ":", "-n1", "--comment=app:blast", SLEEP)
    # One each second would outlast the wait.
    jobs = [slurm.sbatch(BLAST, SLEEP) for _ in range(80)]
    assert lands_on(slurm) == "n1"
    assert set(slurm.states(*jobs).values()) == {"PENDING"}


@pytest.mark.parametrize(
    ("reservation", "wish"),
    [
        (["StartTime=now", "Flags=MAGNETIC", f"Users={host.user()}"], ["-t5"]),
        (["StartTime=now+2hours", "Users=daemon"], ["-t600", "--time-min=5"]),
        (["StartTime=now", "Users=daemon", "MaxStartDelay=9"], ["--signal=R:USR1@60"]),
        (["StartTime=now", f"Users={host.user()}"], ["--reservation=kept,other"]),
        (None, ["-Cold", "--prefer=new"]),
        (None, ["-pmain,fat"]),
    ],
    ids=["magnetic", "time-min", "signal", "listed", "prefer", "partitions"],
)
def test_job_that_slurm_could_start_is_not_put_off(cluster, reservation, wish):
    nodes = [Node("n1", features="old", memory_mb=9000), Node("n2", features="new")]
    parts = [
        "main Nodes=ALL Default=YES PriorityTier=2 DefMemPerNode=100",
        "fat Nodes=n1 DefMemPerNode=8000",
    ]
    # Later releases take --signal=R only with these.
    preempting = "PreemptType=preempt/partition_prio", "PreemptMode=CANCEL"
    slurm = start_cluster(cluster, nodes, "", *preempting, partitions=parts)
    deploy(slurm, {"blast": ("cpu", "n2"), "none": ("cpu", "")})
    create = "create", "reservation", "Duration=600"
    if reservation:
        slurm.scontrol(*create, "Reservation=kept", "Nodes=n2", *reservation)
    if "--reservation" in wish[0]:
        slurm.scontrol(*create, "Reservation=other", "Nodes=n1", *reservation)
    first = start(slurm, BLAST, *wish, "-t5")
    job = slurm.sbatch(BLAST, *wish, "--wrap=true")
    slurm.wait_for(lambda: slurm.job(job)["Reason"] != "None")
    # Its leases show that the jobs have been reviewed since.
    witness = slurm.sbatch("--comment=app:none", SLEEP)
    for _ in range(3):
        lease = slurm.job(witness)["EligibleTime"]
        slurm.wait_for(lambda was=lease: slurm.job(witness)["EligibleTime"] != was)
        assert "healthy" not in note(slurm, job)
    cancel(slurm, first)
    assert nodes_of(slurm, job) == "n2"


def test_planned_array_keeps_its_cause_while_it_waits(cluster):
    slurm = start_cluster(cluster, [Node("n1"), Node("n2")], "NodeName=n1 Speed=2\n")
    deploy(slurm, {"blast": ("cpu", "n2")})
    start(slurm, "-wn2")
    job = slurm.sbatch("-a0-9", "--comment=app:blast work:0-9=60", SLEEP)
    wait_for_note(slurm, job, "lbhoa: ")
    slurm.scontrol("update", "NodeName=n2", "State=DRAIN", "Reason=test")
    wait_for_note(slurm, job, "waits for a node where")
    for _ in range(4):
        lease = slurm.job(job)["EligibleTime"]
        slurm.wait_for(lambda was=lease: slurm.job(job)["EligibleTime"] != was)
        assert "waits for a node where" in note(slurm, job)
    slurm.scontrol("update", "NodeName=n2", "State=RESUME")
    wait_for_note(slurm, job, "lbhoa: plan")


def test_waiting_job_keeps_its_age(cluster):
    limits = "AccountingStorageEnforce=associations,limits"
    slurm = start_cluster(cluster, [Node("n1", cpus=2)], "", limits, accounting=True)
    slurm.sacctmgr("add", "account", "lab")
    slurm.sacctmgr("add", "user", host.user(), "account=lab")
    slurm.wait_for(lambda: "Account=lab" in slurm.scontrol("show", "assoc_mgr"))
    deploy(slurm, {"blast": ("cpu", "n1")})
    start(slurm, "-Alab", "-c2")
    job = slurm.sbatch(BLAST, "-Alab", SLEEP)
    parts = slurm.sbatch("-Alab", "-n1", ":", "-Alab", "-n1", BLAST, SLEEP)

    def times(field):
        argv = "env", "SLURM_TIME_FORMAT=%s", "squeue", "-h", "-tPD", "-Si"
        return slurm.run(*argv, f"-O{field}").stdout.split()

    slurm.wait_for(lambda: "N/A" not in times("AccrueTime"))
    since = times("AccrueTime")
    assert len(since) == 3
    deploy(slurm, {"blast": ("cpu", "")})
    for waiting in job, parts + 1:
        wait_for_note(slurm, waiting, "waits for a node where")
    for read_state in slurm.reconfigure, slurm.restart_controller:
        slurm.wait_for(lambda: int(min(times("EligibleTime"))) > time.time() + 2)
        read_state()
        assert times("AccrueTime") == since


def test_waiting_job_ends_at_its_deadline(cluster):
    slurm = start_cluster(cluster, [Node("n1")], passes=f"{PROMPT},sched_interval=1")
    deploy(slurm, {"blast": ("cpu", "")})
    job = slurm.sbatch(BLAST, "-t1", "--deadline=now+68", SLEEP)
    wait_for_note(slurm, job, "waits for a node where")
    slurm.wait_for(lambda: slurm.job(job)["JobState"] == "DEADLINE")
