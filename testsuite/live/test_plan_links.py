# SPDX-License-Identifier: GPL-2.0-or-later
"""Plans mind the rates of the links between nodes."""

import pytest
from plan_support import placement, release, started, submit_blocked, wait_for_log
from stock_support import finish

from localcluster import nodes_with_speeds

NODES = nodes_with_speeds([1] * 4)
TREE = ["TopologyPlugin=topology/tree"]
# Two partners take 2000 s on one node, and 1100 s on two nodes of one group.
WORK, COST = 1000, 100


def groups_conf(*racks):
    lines = [f"NodeName={nodes} Group=rack{i}" for i, nodes in enumerate(racks)]
    return "\n".join(["LoadSources=none", *lines, "Link=rack0,rack1 Rate=0.25"])


def leaves(*racks):
    lines = [f"SwitchName=s{i} Nodes={nodes}" for i, nodes in enumerate(racks)]
    top = f"SwitchName=top Switches=s[0-{len(racks) - 1}]"
    return {"topology.conf": "\n".join([*lines, top, ""])}


def wired(source, *racks):
    if source == "lbhoa.conf":
        return {"lbhoa_conf": groups_conf(*racks)}
    return {"slurm_conf": TREE, "files": leaves(*racks)}


def partners_nodes(slurm, *pairs):
    """Runs one task on each of as many nodes, and gives each pair's nodes."""
    count = 2 * len(pairs)
    comm = ",".join(f"{a}+{b}={COST}" for a, b in pairs)
    job = submit_blocked(slurm, [WORK] * count, f"--comment=comm:{comm}")
    where = placement(started(slurm, job, count))
    release(slurm, job)
    finish(slurm, job, range(count))
    return {",".join(sorted([where[a], where[b]])) for a, b in pairs}


@pytest.mark.parametrize("source", ["lbhoa.conf", "topology.conf"])
def test_partners_land_in_one_group(cluster, source):
    racks = {"n1,n3", "n2,n4"}
    slurm = cluster(nodes=NODES, **wired(source, *sorted(racks)))
    assert partners_nodes(slurm, (0, 1), (2, 3)) == racks
    assert partners_nodes(slurm, (0, 3), (1, 2)) == racks

    racks = {"n1,n4", "n2,n3"}
    slurm.reconfigure(**wired(source, *sorted(racks)))
    assert partners_nodes(slurm, (0, 1), (2, 3)) == racks


def test_groups_come_before_switches(cluster):
    slurm = cluster(
        nodes=NODES,
        **wired("topology.conf", "n1,n3", "n2,n4"),
        **wired("lbhoa.conf", "n1,n4", "n2,n3"),
    )
    assert partners_nodes(slurm, (0, 1), (2, 3)) == {"n1,n4", "n2,n3"}


def test_nodes_under_several_switches_or_none(cluster):
    """n1 has no switch. Only n4, which has two, is near both n2 and n3."""
    slurm = cluster(nodes=NODES, **wired("topology.conf", "n2,n4", "n3,n4"))
    wait_for_log(slurm, "3 switches put the nodes in 4 groups")
    job = submit_blocked(slurm, [WORK] * 3, f"--comment=comm:chain={COST}")
    where = placement(started(slurm, job, 3))
    assert (where[1], {where[0], where[2]}) == ("n4", {"n2", "n3"})
    release(slurm)
    finish(slurm, job, range(3))


def test_more_leaves_than_groups_leaves_the_level_above(cluster):
    spare = 1100
    lines = [f"SwitchName=s{i} Nodes=n{i}" for i in range(1, 5)]
    lines += [f"SwitchName=t{i} Nodes=x{i}" for i in range(1, spare + 1)]
    lines += [
        "SwitchName=a Switches=s1,s4",
        "SwitchName=b Switches=s2,s3",
        f"SwitchName=c Switches=t[1-{spare}]",
        "SwitchName=top Switches=a,b,c\n",
    ]
    slurm = cluster(
        nodes=NODES,
        slurm_conf=[*TREE, f"NodeName=x[1-{spare}] State=FUTURE"],
        files={"topology.conf": "\n".join(lines)},
    )
    wait_for_log(slurm, "plans ignore the switches below level 1")
    assert partners_nodes(slurm, (0, 1), (2, 3)) == {"n1,n4", "n2,n3"}


def test_a_bad_link_leaves_the_last_good_ones(cluster):
    slurm = cluster(nodes=NODES, **wired("lbhoa.conf", "n1,n4", "n2,n3"))
    slurm.reconfigure(lbhoa_conf=groups_conf("n[1-4]"))
    wait_for_log(slurm, 'unknown group "rack1"')
    assert partners_nodes(slurm, (0, 1), (2, 3)) == {"n1,n4", "n2,n3"}


@pytest.mark.parametrize("source", ["lbhoa.conf", "topology.conf"])
def test_task_goes_near_a_partner_on_a_drained_node(cluster, source):
    """By the links that hold now, not those from when the partner started."""
    slurm = cluster(nodes=NODES, **wired(source, "n1,n3", "n2", "n4"))
    slurm.scontrol("update", "node=n[2-4]", "state=drain", "reason=test")
    job = submit_blocked(slurm, [WORK] * 2, f"--comment=comm:0+1={COST}")
    started(slurm, job)
    slurm.scontrol("hold", job)
    slurm.scontrol("update", "node=n[2-4]", "state=resume")
    slurm.reconfigure(**wired(source, "n2,n3", "n1,n4"))
    slurm.scontrol("update", "node=n1", "state=drain", "reason=test")
    slurm.wait_for(
        lambda: (
            slurm.run("sinfo", "-hNn", "n[2-4]", "-o%t").stdout.split() == ["idle"] * 3
        ),
        what="the nodes to return",
    )
    slurm.scontrol("release", job)
    assert [run.node for run in started(slurm, job, 2)] == ["n1", "n4"]
