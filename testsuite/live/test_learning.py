# SPDX-License-Identifier: GPL-2.0-or-later
"""From slurmdbd through lbhoad to the plugins, with nothing written by hand."""

import json

from daemon_support import Lbhoad
from plan_support import note, placement

from localcluster import nodes_with_speeds, speed_lines

NO_GAPS = ["SchedulerParameters=batch_sched_delay=0", "Epilog=/bin/true"]


def learning_cluster(cluster, speeds):
    nodes = nodes_with_speeds(speeds)
    slurm = cluster(nodes=nodes, accounting=True, slurm_conf=NO_GAPS)
    return slurm, Lbhoad(slurm, "LoadSources=none\n" + speed_lines(nodes)).start()


def nodes_shown(slurm):
    shown = slurm.run(slurm.spec.stage / "bin/lbhoa", "nodes", "--json").stdout
    return json.loads(shown)["nodes"]


def test_a_second_run_starts_its_longest_task_on_the_fastest_node(cluster):
    slurm, daemon = learning_cluster(cluster, [1, 1, 3])
    work = [3, 3, 3, 3, 3, 24]
    first = slurm.submit_tasks(work, "-Jsweep")
    slurm.wait_for_jobs(first)
    assert slurm.runs(first)[0].index != 5
    daemon.wait_for_recorded(len(work))

    second = slurm.submit_tasks(work, "-Jsweep")
    slurm.wait_for_jobs(second)
    assert next(run.index for run in slurm.runs(second) if run.node == "n3") == 5
    assert "by work from history" in note(slurm, f"{second}_5")


def test_a_node_slowed_to_40_percent_is_flagged_and_avoided(cluster):
    slurm, daemon = learning_cluster(cluster, [1, 1, 1, 1])
    slurm.set_speed("n1", 0.4)
    # Stock's first choice, until the history says otherwise.
    job = slurm.submit_tasks([3] * 200, "-Jsteady")

    def tasks_ended_on_n1():
        return sum(run.node == "n1" and bool(run.end) for run in slurm.runs(job))

    def flagged_or_late():
        count = tasks_ended_on_n1()
        daemon.study()
        return daemon.events("slow_node") or count >= 10

    slurm.wait_for(flagged_or_late, 300, interval_sec=2)
    assert [e["message"].split()[0] for e in daemon.events("slow_node")] == ["n1"]
    slurm.run("scancel", job)
    slurm.wait_for(lambda: not slurm.run("squeue", "-h").stdout)
    slurm.wait_for(lambda: any(node["slow"] for node in nodes_shown(slurm)))

    single = slurm.submit_tasks(1, "-Jother")
    slurm.wait_for_jobs(single)
    assert slurm.runs(single)[0].node != "n1"
    array = slurm.submit_tasks([2] * 3, "-Janother")
    slurm.wait_for_jobs(array)
    assert "n1" not in placement(slurm.runs(array)).values()
