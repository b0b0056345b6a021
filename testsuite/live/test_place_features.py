# SPDX-License-Identifier: GPL-2.0-or-later
"""No node is rebooted for a job's features just because it is faster."""

import pytest
from move_support import MOVABLE, Site
from place_support import equal_nodes, lands_on, start_cluster, wait_for_nodes
from plan_support import nodes_of

from localcluster import Node

HELPERS = "NodeFeaturesPlugins=node_features/helpers", "RebootProgram=/bin/true"
# The last word of slurmd's command line is its node.
HELPER = """#!/bin/sh
cat "${0%/*}/mode.$(tail -zn1 /proc/$PPID/cmdline)" 2>/dev/null || echo plain
"""


@pytest.fixture
def helpers(tmp_path):
    """helpers.conf, by which every node can have either mode, and is plain."""
    helper = tmp_path / "mode"
    helper.write_text(HELPER)
    helper.chmod(0o755)
    lines = (f"Feature={mode} Helper={helper}\n" for mode in ("plain", "fancy"))
    return {"helpers.conf": "".join(lines)}


def make_fancy(slurm, node, folder):
    wait_for_nodes(slurm)
    (folder / f"mode.{node}").write_text("fancy\n")
    slurm.scontrol("update", f"nodename={node}", "ActiveFeatures=fancy")


def test_jobs_and_plans_take_a_node_that_has_the_feature_now(
    cluster, helpers, tmp_path
):
    nodes = equal_nodes(12)
    conf = "NodeName=n1 Speed=0.5\n"
    slurm = start_cluster(cluster, nodes, conf, *HELPERS, files=helpers)
    make_fancy(slurm, "n1", tmp_path)
    assert lands_on(slurm, "-Cfancy") == "n1"
    assert lands_on(slurm, "-Cfancy", "--comment=type:cpu") == "n1"
    array = slurm.submit_tasks([1], "-Cfancy", "--comment=work:0=1")
    slurm.wait_for_jobs(array)
    assert nodes_of(slurm.runs(array)) == ["n1"]
    # With no such node free, one is rebooted, as under stock.
    slurm.submit_tasks([1, 2], "-Cfancy", "-xn1", "--comment=work:0=1,1=2")
    slurm.wait_for(lambda: slurm.run("squeue", "-htCF").stdout.count("\n") == 2)


def test_no_job_is_moved_to_a_node_that_must_reboot(cluster, helpers, tmp_path):
    nodes = [Node(f"n{i}", cpus=2, weight=i) for i in (1, 2)]
    site = Site(cluster, nodes, slurm_conf=HELPERS, files=helpers)
    make_fancy(site.slurm, "n1", tmp_path)
    job = site.start(MOVABLE, "-Cfancy")
    site.load(n1=100)
    site.stays(job, "no light node is free for it")
    make_fancy(site.slurm, "n2", tmp_path)
    site.slurm.wait_for(lambda: site.restarts(job) == 1)
