# SPDX-License-Identifier: GPL-2.0-or-later
"""What users do with arrays and their single tasks works under a plan."""

import pytest
from stock_support import (
    FOREVER,
    FREQUENT_PASSES,
    SPEEDS,
    WORK,
    ended,
    finish,
    most_at_once,
    occupy,
    output,
    submit,
    wait_for_state,
)

from localcluster import nodes_with_speeds

NODES = nodes_with_speeds(SPEEDS)
ALL = list(range(len(WORK)))
# The index that stock starts next, and the one that a plan does.
either_end = pytest.mark.parametrize("index", [ALL[0], ALL[-1]])


def without(index):
    return [other for other in ALL if other != index]


@pytest.mark.parametrize(
    ("expression", "indices"),
    [
        ("0,3,4,17,64,65,500,1000", [0, 3, 4, 17, 64, 65, 500, 1000]),
        ("5-40:5", range(5, 41, 5)),
        ("7", [7]),
    ],
)
def test_sparse_and_stepped_indices(cluster, expression, indices):
    slurm = cluster(nodes=NODES)
    job = submit(
        slurm,
        f"--array={expression}",
        work=dict(zip(indices, WORK, strict=False)),
        header="printenv SLURM_ARRAY_TASK_{ID,COUNT,MAX}",
    )
    for run in finish(slurm, job, indices):
        expected = [run.index, len(indices), max(indices)]
        assert output(slurm, job, run.index) == list(map(str, expected))
        assert slurm.job(f"{job}_{run.index}")["NodeList"] == run.node


@pytest.mark.parametrize("limit", [1, 2])
def test_throttle_is_kept_and_used(cluster, limit):
    slurm = cluster(nodes=NODES)
    job = submit(slurm, f"--array=0-{ALL[-1]}%{limit}")
    assert most_at_once(finish(slurm, job)) == limit


def test_aftercorr_follows_the_same_index(cluster):
    slurm = cluster(nodes=NODES)
    first = submit(slurm)
    second = submit(slurm, f"--dependency=aftercorr:{first}", work=WORK[::-1])
    ends = {run.index: run.end for run in finish(slurm, first)}
    assert all(run.start >= ends[run.index] for run in finish(slurm, second))


@either_end
def test_aftercorr_waits_only_for_its_own_task(cluster, index):
    slurm = cluster(nodes=NODES, slurm_conf=[FREQUENT_PASSES])
    blocker = occupy(slurm, "-N3")
    first = submit(slurm)
    second = submit(slurm, f"--dependency=aftercorr:{first}")
    slurm.scontrol("hold", f"{first}_{index}")
    slurm.run("scancel", blocker)
    slurm.wait_for(lambda: ended(slurm, second) == without(index), what="the others")
    slurm.scontrol("release", f"{first}_{index}")
    finish(slurm, first)
    finish(slurm, second)


@either_end
def test_hold_and_release_one_task(cluster, index):
    slurm = cluster(nodes=NODES)
    blocker = occupy(slurm, "-N3")
    job = submit(slurm)
    slurm.scontrol("hold", f"{job}_{index}")
    slurm.run("scancel", blocker)
    slurm.wait_for(lambda: ended(slurm, job) == without(index), what="the others")
    assert slurm.states(job)[f"{job}_{index}"] == "PENDING"
    slurm.scontrol("release", f"{job}_{index}")
    assert finish(slurm, job)[-1].index == index


def test_release_of_an_array_submitted_on_hold(cluster):
    slurm = cluster(nodes=NODES)
    held = submit(slurm, "--hold")
    finish(slurm, submit(slurm))
    assert slurm.runs(held) == []
    slurm.scontrol("release", held)
    finish(slurm, held)


@either_end
def test_cancel_one_pending_task(cluster, index):
    slurm = cluster(nodes=NODES)
    blocker = occupy(slurm, "-N3")
    job = submit(slurm)
    slurm.run("scancel", f"{job}_{index}")
    slurm.run("scancel", blocker)
    finish(slurm, job, without(index))


def start_endless_task(slurm):
    """Submits an array whose last task overruns its hint without end."""
    job = slurm.submit_tasks([*WORK[:-1], FOREVER], hints=WORK)
    slurm.wait_for(lambda: ALL[-1] in [run.index for run in slurm.runs(job)])
    return job, f"{job}_{ALL[-1]}"


def test_cancel_one_running_task(cluster):
    slurm = cluster(nodes=NODES)
    job, task = start_endless_task(slurm)
    slurm.run("scancel", task)
    slurm.wait_for_jobs(job)
    assert ended(slurm, job) == ALL[:-1]
    assert slurm.states(job)[task] == "CANCELLED"


def test_requeue_one_running_task(cluster):
    slurm = cluster(nodes=NODES, slurm_conf=[FREQUENT_PASSES])
    job, task = start_endless_task(slurm)
    slurm.scontrol("requeue", task)
    wait_for_state(slurm, task, "PENDING")
    for node in NODES:
        slurm.set_speed(node.name, node.speed * FOREVER)
    # Slurm would keep a requeued job waiting for two minutes.
    slurm.scontrol("update", f"job={task}", "StartTime=now+2")
    slurm.wait_for_jobs(job)
    assert ended(slurm, job) == ALL
    assert sorted(run.index for run in slurm.runs(job)) == [*ALL, ALL[-1]]
    assert slurm.job(task)["Restarts"] == "1"
