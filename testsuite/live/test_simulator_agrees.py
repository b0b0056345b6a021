# SPDX-License-Identifier: GPL-2.0-or-later
"""The simulator's `stock` takes the nodes that Slurm's cons_tres takes."""

import json

import pytest

from localcluster import Node, host

NODES = [
    Node("n1", cpus=4, memory_mb=4000),
    Node("n2", cpus=4, memory_mb=4000),
    Node("n3", cpus=4, memory_mb=1000),
    Node("n4", cpus=4, memory_mb=4000),
    Node("n5", cpus=4, memory_mb=4000),
]
# All fit at once, and none ends before the last has started.
JOBS = """
Kind=long Work=600
Job=tight-by-memory Kind=long MemoryMB=800
Job=three Kind=long CPUs=3 Nodes=1 MemoryMB=100
Job=evenly Kind=long CPUs=4 Nodes=2 MemoryMB=400
Job=one Kind=long MemoryMB=100
Job=anywhere Kind=long CPUs=6 MemoryMB=600
"""


@pytest.mark.skipif(
    host.slurm_version() >= (25, 5), reason="the model is that of Slurm up to 24.11"
)
def test_stock_takes_the_same_nodes(cluster):
    slurm = cluster(nodes=NODES, scheduler="sched/backfill", select="select/cons_tres")
    (slurm.work_dir / "w.jobs").write_text(JOBS)
    words = "simulate", "w.jobs", "--nodes", slurm.env["SLURM_CONF"], "--policy=stock"
    runs = json.loads(slurm.run("lbhoa", *words, "--runs").stdout)["runs"]
    plan = json.loads(slurm.run("lbhoa", "replay", "w.jobs", "-n", "--json").stdout)
    jobs = [slurm.sbatch(script=job["script"]) for job in plan["submissions"]]
    slurm.wait_for(lambda: set(slurm.states().values()) == {"RUNNING"})
    taken = [
        slurm.scontrol("show", "hostnames", slurm.job(job)["NodeList"]).split()
        for job in jobs
    ]
    assert taken == [sorted(run["nodes"]) for run in runs]
