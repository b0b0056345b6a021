# SPDX-License-Identifier: GPL-2.0-or-later
"""Slurm's own cpu_load and free_mem, as each node's slurmd reports them."""

import time

from place_support import (
    PROMPT,
    PROMPT_ONCE,
    SLEEP,
    believed,
    cancel,
    held,
    lands_on,
    nodes_of,
    running,
    start,
    wait_for_belief,
    wait_for_nodes,
    wait_until_held,
)

from localcluster import Node

# Slurm then asks each node for its load every few seconds.
FREQUENT_SAMPLES = "SlurmdTimeout=9"


def wait_for_sample(slurm, node):
    """Until the plugin has seen a load average that was taken after now."""
    since = time.time()

    def sampled():
        age_sec = believed(slurm, node).get("busy", {}).get("age")
        return age_sec is not None and age_sec + 2 < time.time() - since

    slurm.wait_for(sampled, what=f"a sample of {node}")


def test_loaded_node_is_avoided_until_its_load_falls(cluster):
    nodes = [Node("n1", cpus=2, host=1, load=16), Node("n2", cpus=2, host=2, load=0.3)]
    slurm = cluster(
        nodes=nodes, lbhoa_conf="", slurm_conf=[PROMPT_ONCE, FREQUENT_SAMPLES]
    )
    wait_for_belief(slurm, "n1", allowed_cpus=0)
    jobs = [slurm.sbatch(SLEEP) for _ in range(3)]
    assert "n1 is 100% busy by slurm" in wait_until_held(slurm, jobs[2])
    assert running(slurm, 2) == {"n2": 2}
    slurm.set_load("n1", 0.2)
    assert nodes_of(slurm, jobs[2]) == "n1"


def test_load_holds_through_a_reconfigure_and_a_restart(cluster):
    nodes = [Node("n1", cpus=2, host=1, load=16)]
    slurm = cluster(nodes=nodes, lbhoa_conf="", slurm_conf=[PROMPT])
    wait_for_belief(slurm, "n1", allowed_cpus=0)
    job = held(slurm)
    for step in slurm.reconfigure, slurm.restart_controller:
        step()
        wait_for_nodes(slurm)
        cancel(slurm, held(slurm, "-t1"))
        wait_until_held(slurm, job)

    # The file from which a new controller takes the load.
    for text in "", "lbhoa\0 nodes\n":
        assert slurm.stop_controller() == 0
        (slurm.root / "state/lbhoa.nodes").write_text(text)
        slurm.start_controller()
        wait_for_belief(slurm, "n1", cpus=2)


def test_backup_takes_over_the_load_and_gives_it_back(cluster):
    nodes = [Node("n1", cpus=2, host=1, load=16)]
    slurm = cluster(nodes=nodes, lbhoa_conf="", slurm_conf=[PROMPT], backup=True)
    wait_for_belief(slurm, "n1", allowed_cpus=0)
    job = held(slurm)
    slurm.start_backup()
    assert slurm.stop_controller() == 0
    slurm.scontrol("takeover")
    slurm.wait_for(lambda: "Running as primary" in slurm.log("backup"))
    cancel(slurm, held(slurm, "-t1"))
    wait_until_held(slurm, job)

    slurm.start_controller()
    slurm.wait_for(lambda: slurm.log("backup").count("background mode") > 1)
    wait_for_nodes(slurm)
    cancel(slurm, held(slurm, "-t1"))
    wait_until_held(slurm, job)


def test_moderate_load_is_not_forgotten(cluster):
    nodes = [Node("n1", cpus=10, host=1, load=5)]
    slurm = cluster(nodes=nodes, lbhoa_conf="", slurm_conf=[PROMPT, FREQUENT_SAMPLES])
    wait_for_belief(slurm, "n1", allowed_cpus=6)
    job = held(slurm, "-c7")
    slurm.scontrol("update", "partition=main", "maxtime=UNLIMITED")
    slurm.scontrol("setdebugflags", "+steps")
    cancel(slurm, held(slurm, "-c7", "-t1"))
    wait_until_held(slurm, job)

    slurm.restart_controller()
    wait_for_sample(slurm, "n1")
    assert believed(slurm, "n1")["allowed_cpus"] == 6
    wait_until_held(slurm, job)


def test_slurms_own_jobs_close_no_node(cluster):
    nodes = [Node("n1", cpus=4, host=1, load=0.3)]
    slurm = cluster(nodes=nodes, lbhoa_conf="", slurm_conf=[PROMPT, FREQUENT_SAMPLES])
    first = start(slurm, "-c3")
    slurm.set_load("n1", 3.3)
    wait_for_sample(slurm, "n1")
    last = start(slurm)
    slurm.set_load("n1", 4.3)
    wait_for_sample(slurm, "n1")

    cancel(slurm, first, last)
    slurm.set_load("n1", 4)
    assert lands_on(slurm, "--exclusive") == "n1"
    wait_for_sample(slurm, "n1")
    wait_for_sample(slurm, "n1")
    assert believed(slurm, "n1")["allowed_cpus"] == 4
    slurm.sbatch("-a1-4", SLEEP)
    assert running(slurm, 4) == {"n1": 4}


def test_free_memory_ranks_and_a_shared_hosts_load_is_ignored(cluster):
    nodes = [
        Node("n1", cpus=4, memory_mb=8000, host=1, load=16, free_mb=200),
        Node("n2", cpus=4, memory_mb=4000, host=1, load=16, free_mb=3000),
        Node("n3", cpus=4, memory_mb=2000, host=2, free_mb=9000),
    ]
    slurm = cluster(nodes=nodes, lbhoa_conf="", slurm_conf=[PROMPT])
    for node in "n1", "n2":
        slurm.wait_for(
            lambda node=node: (
                believed(slurm, node).get("available_mb", {}).get("source") == "slurm"
            )
        )
    first = start(slurm, "--comment=type:mem", "--mem=1500")
    note = slurm.job(first)["SystemComment"]
    assert "chose n2 with 3000 MB available by slurm" in note
    assert "next n3 with 2000 MB" in note
    assert lands_on(slurm, "--comment=type:mem") == "n3"
    assert lands_on(slurm, "--mem=6000", "-c4") == "n1"
