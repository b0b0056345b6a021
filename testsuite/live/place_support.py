# SPDX-License-Identifier: GPL-2.0-or-later
"""For the test_place_* files, which check placement by type and load."""

import json
import time
from collections import Counter
from datetime import UTC, datetime

import pytest

from localcluster import Node, host

SLEEP = "--wrap=sleep 3000"
HELD = "held by load since"
PROMPT = "SchedulerParameters=batch_sched_delay=0,bf_interval=1"
# With these, no periodic pass can do the work of one that we should ask for.
PROMPT_ONCE = (
    "SchedulerParameters=batch_sched_delay=0,bf_interval=600,sched_interval=600"
)
POWER_SAVING = (
    "SuspendProgram=/bin/true",
    "ResumeProgram=/bin/true",
    "SuspendTime=3000",
    "SuspendTimeout=1",
    "ResumeTimeout=600",
)


def needs(year, month):
    return pytest.mark.skipif(
        host.slurm_version() < (year, month), reason=f"needs Slurm {year}.{month:02}"
    )


def equal_nodes(count, **common):
    return [Node(f"n{i}", **common) for i in range(1, count + 1)]


def always_busy(**percents):
    """Lines of lbhoa.conf that give nodes a load that never ends."""
    return "".join(
        f"NodeName={node} Busy=Mon-Sun/00:00-24:00/{percent}\n"
        for node, percent in percents.items()
    )


def start_cluster(cluster, nodes, conf="", *slurm_conf, passes=PROMPT, **fields):
    """Its only load is what `conf` says, unless that names other sources."""
    return cluster(
        nodes=nodes,
        lbhoa_conf="LoadSources=calendar\n" + conf,
        slurm_conf=[passes, *slurm_conf],
        **fields,
    )


def set_conf(slurm, conf):
    slurm.reconfigure(lbhoa_conf="LoadSources=calendar\n" + conf)
    wait_for_nodes(slurm)


def wait_for_nodes(slurm):
    """Until all have registered, after the controller's start."""

    def registered():
        states = slurm.run("sinfo", "-h", "-o%T").stdout
        return "unknown" not in states and "*" not in states

    slurm.wait_for(registered, what="the nodes to register")


def set_clock(slurm, clock):
    """Restarts the controller in a time zone where it is now that time of day.

    Returns that moment in seconds since the epoch, and the date there.
    """
    assert slurm.stop_controller() == 0
    now = int(time.time())
    hours, minutes, seconds = map(int, clock.split(":"))
    ahead = (hours * 3600 + minutes * 60 + seconds - now) % 86400
    slurm.env["TZ"] = time.strftime("LOC-%H:%M:%S", time.gmtime(ahead))
    slurm.start_controller()
    wait_for_nodes(slurm)
    return now, datetime.fromtimestamp(now + ahead, UTC).date()


def nodes_of(slurm, job):
    """Waits for a job to start, and gives its host list."""

    def started():
        fields = slurm.job(job)
        return fields["JobState"] != "PENDING" and fields["NodeList"]

    return slurm.wait_for(started, what=f"job {job} to start")


def start(slurm, *options):
    """A job that runs until it is cancelled."""
    job = slurm.sbatch(*options, SLEEP)
    nodes_of(slurm, job)
    return job


def try_job(slurm, *options):
    """Runs a job that ends at once, and gives its fields."""
    job = slurm.sbatch(*options, "--wrap=true")

    def ended():
        fields = slurm.job(job)
        return fields["JobState"] == "COMPLETED" and fields

    return slurm.wait_for(ended, what=f"job {job} to end")


def lands_on(slurm, *options):
    return try_job(slurm, *options)["NodeList"]


def held(slurm, *options):
    """Submits a job, and waits until it says that load holds it back."""
    job = slurm.sbatch(*options, SLEEP)
    wait_until_held(slurm, job)
    return job


def wait_until_held(slurm, job):
    def found():
        fields = slurm.job(job)
        assert fields["JobState"] == "PENDING", fields
        return HELD in fields.get("SystemComment", "") and fields["SystemComment"]

    return slurm.wait_for(found, what=f"load to hold job {job}")


def cancel(slurm, *jobs):
    """With no ids, all jobs."""
    slurm.run("scancel", *(jobs or ["--me"]))
    slurm.wait_for_jobs(*jobs)


def running(slurm, count):
    """Waits until that many jobs run, and counts them by node."""

    def enough():
        nodes = slurm.run("squeue", "-h", "-tR", "-o%N").stdout.split()
        return len(nodes) >= count and Counter(nodes)

    return slurm.wait_for(enough, what=f"{count} jobs to run")


def cpus_in_use(slurm):
    lines = slurm.run("sinfo", "-hN", "-o%N %C").stdout.splitlines()
    return {node: int(cpus.split("/")[0]) for node, cpus in map(str.split, lines)}


def believed(slurm, node):
    """The node's entry in `lbhoa nodes`; empty before the first is written."""
    result = slurm.run("lbhoa", "nodes", "--json", check=False)
    entries = [] if result.returncode else json.loads(result.stdout)["nodes"]
    return next((entry for entry in entries if entry["name"] == node), {})


def wait_for_belief(slurm, node, **fields):
    slurm.wait_for(
        lambda: fields.items() <= believed(slurm, node).items(),
        what=f"{fields} for {node}",
    )


def epoch_sec(slurm, job, field):
    """A time such as StartTime, or None while there is none."""
    argv = ["env", "SLURM_TIME_FORMAT=%s", "squeue", "-h", "-tall", f"-j{job}"]
    text = slurm.run(*argv, f"-O{field}").stdout.strip()
    return int(text) if text.isdigit() else None


def power_down(slurm, *nodes):
    """On a cluster with POWER_SAVING."""
    slurm.scontrol("update", f"nodename={','.join(nodes)}", "state=power_down")
    for node in nodes:
        slurm.stop_slurmd(node)
    for node in nodes:
        slurm.wait_for(
            lambda n=node: "POWERED_DOWN" in slurm.scontrol("show", "node", n)
        )
        wait_for_belief(slurm, node, asleep=True)
