# SPDX-License-Identifier: GPL-2.0-or-later
"""Nodes are drained, lost, added and removed in the middle of plans."""

import signal

from admin_support import STAYS_DOWN, restart_all
from fault_support import (
    NODES,
    PROMPT,
    Workload,
    assert_plans_are_enforced,
    start_now,
)
from place_support import wait_for_belief

from localcluster import Node


def set_state(slurm, node, state):
    slurm.scontrol("update", f"node={node}", f"state={state}", "reason=test")


def tasks_on(work, node):
    return [name for name, where in work.running().items() if where == node]


def test_fault_nodes_drained_and_lost(cluster):
    slurm = cluster(nodes=NODES, slurm_conf=[PROMPT, STAYS_DOWN])
    work = Workload(slurm)
    drained, lost = work.random.sample(NODES[1:], 2)
    work.advance()
    set_state(slurm, drained.name, "drain")
    work.end(tasks_on(work, drained.name))
    work.advance(cpus=6 - drained.cpus)

    victims = tasks_on(work, lost.name)
    slurm.stop_slurmd(lost.name, signal.SIGKILL)
    set_state(slurm, lost.name, "down")
    work.advance(cpus=6 - drained.cpus - lost.cpus)
    assert not tasks_on(work, drained.name)

    # Slurm kills the lost node's tasks when it returns.
    orphans = work.steps(lost.name)
    slurm.start_slurmd(lost.name)
    work.wait_until_aborted(orphans)
    set_state(slurm, lost.name, "resume")
    start_now(slurm, victims)
    work.finish(repeated=victims)
    set_state(slurm, drained.name, "resume")
    assert_plans_are_enforced(slurm)


def test_fault_nodes_added_and_removed_by_a_restart(cluster):
    slurm = cluster(nodes=NODES, slurm_conf=[PROMPT])
    work = Workload(slurm)
    work.advance()
    # It comes first, so every other node's index changes.
    restart_all(slurm, nodes=[Node("n0", speed=40), *NODES])
    work.advance(cpus=7)
    assert tasks_on(work, "n0")

    set_state(slurm, "n0", "drain")
    work.end(tasks_on(work, "n0"))
    work.fill()
    restart_all(slurm, nodes=NODES)
    work.finish()
    assert_plans_are_enforced(slurm)


def test_fault_dynamic_nodes_join_and_are_deleted(cluster):
    slurm = cluster(nodes=NODES, select="select/adaptive_cons_tres")
    dynamic = "MaxNodeCount=8", "TreeWidth=65533", f"SlurmdPort={slurm.claim_port()}"
    restart_all(slurm, slurm_conf=[PROMPT, *dynamic])
    work = Workload(slurm)
    # The second takes the first one's place in Slurm's table.
    for name in "d1", "d2":
        work.advance()
        (slurm.root / "spool" / name).mkdir()
        slurm.set_speed(name, 1)
        fields = "CPUs=1 RealMemory=1000"
        slurm.spawn(name, ["slurmd", "-D", "-Z", "-N", name, "--conf", fields])
        wait_for_belief(slurm, name, cpus=1)
        work.fill(cpus=7)
        set_state(slurm, name, "drain")
        work.end(tasks_on(work, name))
        slurm.end(name)
        slurm.scontrol("delete", f"nodename={name}")
    work.finish()
    assert_plans_are_enforced(slurm)
