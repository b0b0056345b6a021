# SPDX-License-Identifier: GPL-2.0-or-later
"""Where the tasks of one array land."""

import re
from datetime import datetime

import pytest
from plan_support import (
    RARE_PASSES,
    SLOW_AND_FAST,
    nodes_of,
    note,
    placement,
    release,
    started,
    submit_blocked,
    wait_for_note,
    waiting_array,
)
from stock_support import finish

from localcluster import Node, nodes_with_speeds


@pytest.mark.parametrize("unit", [1, 1e-3, 1e9])
def test_long_tasks_run_on_fast_nodes(cluster, unit):
    slurm = cluster(nodes=nodes_with_speeds([1, 8, 4]), slurm_conf=[RARE_PASSES])
    work = [0.3, 0.3, 0.3, 8, 0.3, 16]
    job = slurm.submit_tasks(work, hints=[w * unit for w in work])
    where = placement(finish(slurm, job, range(6)))
    assert (where[5], where[3]) == ("n2", "n3")
    assert "n1" in where.values()


@pytest.mark.parametrize("hint", [0.001, 1e9])
def test_work_in_any_unit_becomes_seconds(cluster, hint):
    slurm = cluster(nodes=nodes_with_speeds([1]))
    job = slurm.submit_tasks([1] * 1000, hints=[hint] * 1000)
    started(slurm, job, 2)
    text = wait_for_note(slurm, job, "puts 99")
    end = datetime.fromisoformat(re.search(r"to end by ([\dT:-]+)", text)[1])
    # Unscaled, it would be 100 s or 30,000 years.
    assert 500 < (end - datetime.now()).total_seconds() < 20000


def test_unhinted_array_keeps_its_last_tasks_off_a_slow_node(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 10]), slurm_conf=[RARE_PASSES])
    runs = finish(slurm, slurm.submit_tasks([2] * 13), range(13))
    assert "n1" in nodes_of(runs[:2])
    assert nodes_of(runs[-3:]) == ["n2"] * 3


def test_equal_speeds_and_no_hints_is_stock(cluster):
    nodes = [Node("n1", weight=3), Node("n2", weight=1), Node("n3", weight=2)]
    seen = []
    for stock in (True, False):
        slurm = cluster(nodes=nodes, stock=stock)
        job = submit_blocked(slurm, [1] * 6, hinted=False)
        seen.append(placement(started(slurm, job, 3)))
    assert seen[1] == seen[0] == {0: "n2", 1: "n3", 2: "n1"}
    release(slurm)
    finish(slurm, job, range(6))
    assert "SystemComment" not in slurm.scontrol("show", "job")


@pytest.mark.parametrize("cpus", [1, 2])
def test_heavy_pairs_land_together(cluster, cpus):
    slurm = cluster(nodes=nodes_with_speeds([1, 1], cpus=cpus))
    options = "--comment=comm:0+3=60,1+2=60"
    job = slurm.submit_tasks([0.5] * 4, options, hints=[0.5] * 4)
    where = placement(finish(slurm, job, range(4)))
    assert where[0] == where[3] != where[1] == where[2]


def test_waiting_tasks_follow_on_the_fast_node(cluster):
    slurm = cluster(nodes=SLOW_AND_FAST, slurm_conf=[RARE_PASSES])
    job = slurm.submit_tasks([20] * 3, hints=[20] * 3)
    assert nodes_of(finish(slurm, job, range(3))) == ["n2"] * 3


def test_new_comment_makes_a_new_plan(cluster):
    slurm = cluster(nodes=SLOW_AND_FAST, slurm_conf=[RARE_PASSES])
    job = waiting_array(slurm)
    short = max({0, 1, 2} - set(placement(slurm.runs(job))))
    slurm.scontrol("update", f"job={job}", f"comment=work:0-2=1200,{short}=5")
    assert placement(started(slurm, job, 2))[short] == "n1"


@pytest.mark.parametrize(
    ("option", "header"),
    [("--comment=work:0=soon", ""), ("--comment=", "#LBHOA work:0=soon")],
)
def test_bad_hint_runs_with_the_cause(cluster, option, header):
    slurm = cluster(nodes=SLOW_AND_FAST)
    job = slurm.submit_tasks([0.2] * 4, option, header=header)
    finish(slurm, job, range(4))
    for index in range(4):
        assert re.fullmatch(
            r"lbhoa: not planned: .*soon.*;", note(slurm, f"{job}_{index}")
        )


def test_released_array_is_planned_and_keeps_its_comments(cluster):
    slurm = cluster(nodes=SLOW_AND_FAST)
    job = submit_blocked(slurm, [1200] * 3, "--hold")
    slurm.scontrol("update", f"job={job}", "AdminComment=theirs", "Comment=mine")
    slurm.scontrol("release", job)
    wait_for_note(slurm, job, "plan puts 2 tasks")
    fields = slurm.job(job)
    assert (fields["AdminComment"], fields["Comment"]) == ("theirs", "mine")
