# SPDX-License-Identifier: GPL-2.0-or-later
"""A task is kept off nodes on which it would pass its time limit."""

import pytest
from plan_support import DECLINING, UNTIL_RELEASED, nodes_of, wait_for_note
from stock_support import ended

from localcluster import nodes_with_speeds

# Task 0 runs on n1 and gives the unit. The others take 15 s on n2, 120 s on n3.
WORK = [0.1] + [120] * 40
ALL_BUT_THE_FIRST_WAIT = f"if ((SLURM_ARRAY_TASK_ID)); then {UNTIL_RELEASED} fi"


@pytest.mark.parametrize(
    "remedy",
    [
        ("job={job}_[2-39]", "TimeLimit=10"),
        ("node=n2", "state=drain", "reason=test"),
    ],
    ids=["longer limit", "no faster node"],
)
def test_node_too_slow_for_the_time_limit_is_declined(cluster, remedy):
    slurm = cluster(nodes=nodes_with_speeds([0.05, 8, 1]))
    slurm.scontrol("update", "node=n3", "state=drain", "reason=test")
    job = slurm.submit_tasks(
        WORK, "--time=1", hints=WORK, header=ALL_BUT_THE_FIRST_WAIT
    )
    slurm.wait_for(lambda: ended(slurm, job) == [0], what="the short task to end")
    wait_for_note(slurm, job, DECLINING)

    slurm.scontrol("update", "node=n3", "state=resume")
    slurm.wait_for(
        lambda: slurm.run("sinfo", "-hn", "n3", "-o%t").stdout.strip() == "idle",
        what="n3 to return",
    )
    # The count tells a plan that was made since.
    slurm.run("scancel", f"{job}_40")
    wait_for_note(slurm, job, "38 tasks on 1 node")
    assert nodes_of(slurm.runs(job)) == ["n1", "n2"]

    slurm.scontrol("update", *(word.format(job=job) for word in remedy))
    slurm.wait_for(lambda: "n3" in nodes_of(slurm.runs(job)), what="a task on n3")
