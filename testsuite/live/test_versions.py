# SPDX-License-Identifier: GPL-2.0-or-later
"""What differs between Slurm's releases. A test skips those that lack its feature."""

from concurrent.futures import ThreadPoolExecutor

from move_support import MOVABLE, Site
from place_support import (
    PROMPT_ONCE,
    SLEEP,
    equal_nodes,
    lands_on,
    needs,
    nodes_of,
    start,
    start_cluster,
    try_job,
    wait_for_belief,
    wait_for_nodes,
)

from localcluster import Node, host

FIRST_AND_SPARE = [Node("n1", cpus=2), Node("n2", cpus=2, weight=2)]


@needs(23, 11)
def test_heterogeneous_jobs_that_wait_through_a_reconfigure_are_taken(cluster):
    slurm = cluster(nodes=equal_nodes(2))
    submit = "sbatch", "--hold", "-n1", ":", "-n1", "--wrap=true"
    with ThreadPoolExecutor() as pool:
        reconfigured = pool.submit(slurm.reconfigure)
        while not reconfigured.done():
            assert "not supported" not in slurm.run(*submit, check=False).stderr
        reconfigured.result()
    slurm.run(*submit)


@needs(23, 11)
def test_load_is_followed_after_a_reconfigure_that_fails(cluster):
    """The old controller stops its threads, and then has to start them again."""
    site = Site(cluster, FIRST_AND_SPARE, conf="")
    slurm = site.slurm
    # In the foreground it would replace itself, with no way back.
    assert slurm.stop_controller() == 0
    env = slurm.env | {"NOTIFY_SOCKET": str(slurm.root / "notify")}
    slurm.spawn("slurmctld", ["slurmctld", "--systemd"], env)
    slurm.wait_for(lambda: "UP" in slurm.run("scontrol", "ping", check=False).stdout)
    wait_for_nodes(slurm)
    # Clients must still be able to read the configuration.
    slurm.configure(
        slurm_conf=[*slurm.spec.slurm_conf, "PriorityType=priority/missing"]
    )
    assert slurm.run("scontrol", "reconfigure", check=False).returncode != 0
    site.load(n1=100)
    wait_for_belief(slurm, "n1", allowed_cpus=0)
    assert lands_on(slurm) == "n2"


@needs(25, 5)
def test_each_partition_follows_its_own_topology(cluster):
    topologies = """
- topology: loose
  cluster_default: true
  flat: true
- topology: racks
  cluster_default: false
  tree:
    switches:
      - {switch: a, nodes: "n[1-2]"}
      - {switch: b, nodes: "n[3-4]"}
      - {switch: top, children: "a,b"}
"""
    slurm = start_cluster(
        cluster,
        equal_nodes(4),
        "NodeName=n2 Speed=2\nNodeName=n4 Speed=3\n",
        partitions=["main Nodes=ALL Default=YES", "racked Nodes=ALL Topology=racks"],
        files={"topology.yaml": topologies},
    )
    assert lands_on(slurm, "-N2", "--comment=type:cpu") == "n[2,4]"
    job = try_job(slurm, "-N2", "--comment=type:cpu", "-pracked")
    assert job["NodeList"] in ("n[1-2]", "n[3-4]")


@needs(25, 5)
def test_job_with_a_hierarchical_resource_stays(cluster):
    resources = """
- resource: local
  mode: MODE_1
  layers:
    - {nodes: [n1], count: 1}
"""
    site = Site(cluster, FIRST_AND_SPARE, files={"resources.yaml": resources})
    job = site.start(MOVABLE, "--licenses=local:1")
    site.load(n1=100)
    site.stays(job, "it uses a hierarchical resource")


@needs(25, 11)
def test_move_counts_the_requeue_delay(cluster):
    """The job's hour would end before its deadline, but for the delay."""
    site = Site(cluster, FIRST_AND_SPARE, passes=PROMPT_ONCE + ",requeue_delay=900")
    job = site.start(MOVABLE, "--deadline=now+4200")
    site.load(n1=100)
    site.stays(job, "a new run could miss its deadline")


@needs(26, 5)
def test_memory_that_a_running_job_gives_up_counts_as_free(cluster):
    slurm = start_cluster(cluster, equal_nodes(2, cpus=2), "", "PrologFlags=Contain")
    wait_for_nodes(slurm)
    large = start(slurm, "-wn1", "--mem=800")
    start(slurm, "-wn2", "--mem=500")
    typed = "--mem=50", "--comment=type:mem"
    assert lands_on(slurm, *typed) == "n2"
    slurm.scontrol("update", f"JobId={large}", "MinMemoryNode=100")
    slurm.wait_for(lambda: "mem=100M" in slurm.job(large)["AllocTRES"])
    assert lands_on(slurm, *typed) == "n1"


@needs(23, 11)
def test_jobs_on_one_node_leave_blocks_whole(cluster):
    blocks = "BlockName=a Nodes=n[1-2]\nBlockName=b Nodes=n[3-4]\n"
    if host.slurm_version() >= (24, 5):
        blocks += "BlockSizes=2\n"
    slurm = start_cluster(
        cluster,
        equal_nodes(4),
        "NodeName=n[1-2] Speed=2\n",
        "TopologyPlugin=topology/block",
        files={"topology.conf": blocks},
    )
    start(slurm, "-wn3")
    assert lands_on(slurm) == lands_on(slurm, "--comment=type:cpu") == "n4"


@needs(26, 5)
def test_job_with_most_of_a_hierarchical_resource_is_backfilled(cluster):
    resources = """
- resource: power
  mode: MODE_3
  layers:
    - {nodes: ["n[1-3]"], count: 100}
"""
    slurm = start_cluster(
        cluster,
        equal_nodes(3),
        "NodeName=n3 Speed=2\n",
        passes="SchedulerParameters=batch_sched_delay=0,bf_interval=1,bf_licenses",
        files={"resources.yaml": resources},
    )
    start(slurm, "-wn1", "--time=60")
    head = slurm.sbatch("-N3", SLEEP)
    slurm.wait_for(lambda: slurm.job(head)["Reason"] == "Resources")
    short = "-N1", "--time=1", "--licenses=power:60", "--comment=type:cpu"
    assert nodes_of(slurm, start(slurm, *short)) == "n3"
