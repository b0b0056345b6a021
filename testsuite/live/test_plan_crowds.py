# SPDX-License-Identifier: GPL-2.0-or-later
"""Many jobs, many arrays and many users before one planner."""

import os
import random
import re

import pytest
from daemon_support import NOBODY
from plan_support import note, restart_with, started, submit_blocked, wait_for_note

from localcluster import host, nodes_with_speeds
from scalebench import large, queues

NO_GAPS = ["SchedulerParameters=batch_sched_delay=0", "Epilog=/bin/true"]
MOST_PLANNED = 100


def test_every_task_runs_once_while_jobs_change_under_a_snapshot(cluster):
    rng = random.Random(1)
    slurm = cluster(
        nodes=nodes_with_speeds([1, 2, 4]), slurm_conf=[*NO_GAPS, "MinJobAge=2"]
    )
    restart_with(slurm, "dawdle.c")
    works = [[rng.uniform(0.2, 1.5) for _ in range(15)] for _ in range(3)]
    jobs = [slurm.submit_tasks(work, hints=work) for work in works]
    wait_for_note(slurm, jobs[-1], "lbhoa: plan")
    for count in range(1, 15, 3):
        doomed = slurm.submit_tasks([1] * 5, "--nice=100", hints=[1] * 5)
        started(slurm, jobs[count // 5], count)
        slurm.run("scancel", doomed)
    slurm.wait_for(lambda: not slurm.run("squeue", "-h").stdout, 120)
    for job in jobs:
        assert sorted(run.index for run in slurm.runs(job)) == list(range(15))


@pytest.mark.skipif(os.getuid() != 0, reason="only root can submit for another user")
def test_one_user_cannot_take_all_the_plans(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 2]))
    started(slurm, submit_blocked(slurm, [1, 1]), 2)
    jobs = [slurm.submit_tasks([2, 1], hints=[2, 1]) for _ in range(MOST_PLANNED + 1)]
    theirs = slurm.submit_tasks([2, 1], f"--uid={NOBODY}", "--chdir=/", hints=[2, 1])
    wait_for_note(slurm, theirs, "lbhoa: plan")
    wait_for_note(slurm, jobs[-2], "busy with")
    wait_for_note(slurm, jobs[-3], "lbhoa: plan")


@pytest.mark.skipif(
    host.slurm_version() >= (25, 5),
    reason="the stand-in for slurmd builds only up to Slurm 24.11",
)
def test_a_huge_array_goes_on_between_its_plans():
    """Planning it costs more than its share, so it mostly keeps the last plan."""
    large.build_tools()
    with large.LargeCluster(50, stock=False) as slurm:
        huge = queues.array(random.Random(1), 100_000).submit(slurm)
        slurm.set_partition("UP")
        slurm.wait_for(lambda: len(slurm.events("start")) >= 600, 300)

        def planned_anew():
            found = re.search(r"plan puts (\d+)", note(slurm, huge))
            return found and int(found[1]) <= 100_000 - 600

        slurm.wait_for(planned_anew, 120)
        slurm.check_alive()
