# SPDX-License-Identifier: GPL-2.0-or-later
"""Placement respects the site's weights, topology and power saving."""

import re
import time

from place_support import (
    POWER_SAVING,
    SLEEP,
    always_busy,
    equal_nodes,
    held,
    lands_on,
    needs,
    nodes_of,
    power_down,
    set_conf,
    start,
    start_cluster,
    try_job,
    wait_for_belief,
)
from plan_support import started

from localcluster import Node, host

# Stock is shown the best ten nodes first.
MORE_THAN_A_WINDOW = 12


def test_untyped_jobs_keep_stocks_order(cluster):
    nodes = [
        Node("gpu", cpus=8, gres="gpu:1", weight=100),
        Node("n1", cpus=4),
        Node("n2", cpus=2),
        Node("n3", cpus=3, weight=2),
    ]
    # Load that limits none of these jobs, but keeps the caps at work.
    conf = "NodeName=gpu Speed=9\n" + always_busy(gpu=30)
    placements = []
    for stock in True, False:
        slurm = start_cluster(cluster, nodes, conf, stock=stock)
        jobs = [slurm.sbatch(f"-c{cpus}", SLEEP) for cpus in (1, 2, 1, 3, 1, 1, 1)]
        placements.append([nodes_of(slurm, job) for job in jobs])
    assert placements[0] == placements[1]
    assert "gpu" not in placements[1][:5]


def test_untyped_jobs_get_the_best_pace_and_waste_no_faster_node(cluster):
    nodes = [Node(f"n{i}", cpus=2, gres="gpu:1" * (i < 4)) for i in range(1, 6)]
    speeds = "NodeName=n[2,4] Speed=2\nNodeName=n5 Speed=4\nNodeName=heavy Speed=9\n"
    slurm = start_cluster(cluster, [*nodes, Node("heavy", weight=2)], speeds)
    job = try_job(slurm)
    assert job["NodeList"] == "n5"
    assert "type cpu as speeds differ, chose n5" in job["SystemComment"]
    assert lands_on(slurm, "-N2") == lands_on(slurm, "-n4") == "n[2,4]"
    assert lands_on(slurm, "-n5") == "n[2,4-5]"
    assert lands_on(slurm, "--gres=gpu:1") == "n2"
    assert lands_on(slurm, "-wn1") == "n1"
    # The ranking does not know that n2's GPU is taken.
    start(slurm, "--gres=gpu:1")
    assert lands_on(slurm, "--gres=gpu:1") in ("n1", "n3")
    set_conf(slurm, speeds + "PreferFaster=no\n")
    assert try_job(slurm, "-xn2").get("SystemComment") is None
    assert lands_on(slurm, "-xn2") == "n1"


def test_topology_and_switches_are_kept(cluster):
    topology = """
        SwitchName=a Nodes=n[1-2]
        SwitchName=b Nodes=n[3-4]
        SwitchName=top Switches=a,b
    """
    slurm = start_cluster(
        cluster,
        equal_nodes(4, gres="gpu:2"),
        "NodeName=n2 Speed=2\nNodeName=n4 Speed=3\n",
        "TopologyPlugin=topology/tree",
        files={"topology.conf": topology},
    )
    assert lands_on(slurm, "--comment=type:cpu") == "n4"
    for options in ["-N2"], ["-n2"], ["-N2", "--switches=1"], ["--gpus=4"]:
        job = try_job(slurm, "--comment=type:cpu", *options)
        assert job["NodeList"] in ("n[1-2]", "n[3-4]")
        assert "placed by topology" in job["SystemComment"]
    for node, others in ("n1", "n[3-4]"), ("n4", "n[1-2]"):
        slurm.reconfigure(lbhoa_conf=always_busy(**{node: 100}))
        assert lands_on(slurm, "-N2", "--switches=1") == others


def test_powered_down_node_comes_last_and_is_woken(cluster):
    slurm = start_cluster(
        cluster,
        equal_nodes(3),
        "NodeName=n1 Speed=9\n" + always_busy(n3=100),
        *POWER_SAVING,
    )
    power_down(slurm, "n1")
    assert nodes_of(slurm, start(slurm, "--comment=type:cpu")) == "n2"
    assert nodes_of(slurm, start(slurm, "--comment=type:cpu")) == "n1"
    slurm.wait_for(lambda: "POWERING_UP" in slurm.scontrol("show", "node", "n1"))


def test_jobs_share_the_node_that_is_being_woken(cluster):
    nodes = equal_nodes(MORE_THAN_A_WINDOW, cpus=4)
    slurm = start_cluster(cluster, nodes, "", *POWER_SAVING)
    power_down(slurm, *(node.name for node in nodes))
    jobs = [start(slurm, "--comment=type:cpu") for _ in range(3)]
    assert len({nodes_of(slurm, job) for job in jobs}) == 1


def test_the_time_that_a_node_boots_is_not_a_tasks_work(cluster):
    slurm = start_cluster(cluster, equal_nodes(2), "", *POWER_SAVING)
    power_down(slurm, "n2")
    array = slurm.submit_tasks([600] * 3, hints=[600, 599, 598])
    slurm.wait_for(lambda: "n2" in slurm.run("squeue", "-htCF", "-o%N").stdout)
    booted_sec = time.time() + 4
    slurm.wait_for(lambda: time.time() > booted_sec)
    slurm.spawn("n2", ["slurmd", "-D", "-b", "-N", "n2"], slurm.env)
    started(slurm, array, 2)

    def recorded_start_sec():
        text = (slurm.root / "state/lbhoa.plans").read_text()
        ran = re.search(r" n2,([\d.]+),\S+$", text, re.M)
        return float(ran[1]) if ran else 0

    slurm.wait_for(lambda: recorded_start_sec() > booted_sec - 1)


def test_job_stays_within_a_flexible_reservation_while_that_has_room(cluster):
    slurm = start_cluster(
        cluster, equal_nodes(MORE_THAN_A_WINDOW), "NodeName=n1 Speed=0.5\n"
    )
    when = "starttime=now", "duration=60", f"users={host.user()}"
    slurm.scontrol("create", "reservation=flex", "nodes=n1", "flags=flex", *when)
    inside = "--reservation=flex"
    assert lands_on(slurm, inside) == "n1"
    planned = inside, "--array=0", "--comment=work:0=9"
    assert lands_on(slurm, *planned) == "n1"
    assert nodes_of(slurm, start(slurm, inside, "--comment=type:cpu")) == "n1"
    assert lands_on(slurm, inside, "--comment=type:cpu") != "n1"
    assert lands_on(slurm, *planned) != "n1"


def test_dynamic_nodes_come_and_go(cluster):
    slurm = start_cluster(
        cluster,
        equal_nodes(2, cpus=2),
        always_busy(n1=60, n2=100, extra=100),
        "MaxNodeCount=8",
        "TreeWidth=65533",
        select="select/adaptive_cons_tres",
    )
    first = start(slurm, "--comment=type:mem")
    words = "create nodename=extra cpus=2 realmemory=1000 state=cloud"
    slurm.scontrol(*words.split())
    wait_for_belief(slurm, "extra", allowed_cpus=0)
    second = held(slurm, "--comment=type:mem")
    slurm.scontrol("delete", "nodename=extra")
    slurm.run("scancel", first)
    assert nodes_of(slurm, second) == "n1"


@needs(23, 11)
def test_nodes_made_by_a_command_that_then_fails_do_no_harm(cluster):
    slurm = start_cluster(
        cluster,
        equal_nodes(2),
        "NodeName=n2 Speed=2\n",
        "MaxNodeCount=4",
        "TreeWidth=65533",
        select="select/adaptive_cons_tres",
    )
    words = "scontrol create nodename=x[1-3] cpus=2 state=cloud"
    assert slurm.run(*words.split(), check=False).returncode
    assert nodes_of(slurm, start(slurm, "--comment=type:cpu")) == "n2"
    wait_for_belief(slurm, "n2", held_cpus=1)
    array = slurm.submit_tasks([1, 1], "--comment=work:0=1,1=1")
    slurm.wait_for_jobs(array)
    assert len(slurm.runs(array)) == 2


def test_builtin_scheduler_gets_stocks_forecast(cluster):
    builtin = "SchedulerType=sched/builtin"
    slurm = start_cluster(cluster, equal_nodes(2), "NodeName=n2 Speed=2\n", builtin)
    forecast = slurm.run("sbatch", "--test-only", "--comment=type:cpu", SLEEP)
    assert "on nodes n1 " in forecast.stderr
    assert nodes_of(slurm, start(slurm, "--comment=type:cpu")) == "n2"
