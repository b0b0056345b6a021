# SPDX-License-Identifier: GPL-2.0-or-later
"""What sched/lbhoa makes of learned work and of applications' speeds."""

import os
import re

import pytest
from learned_support import key, publish, teach_work
from move_support import MOVABLE, Site
from plan_support import (
    note,
    placement,
    release,
    started,
    submit_blocked,
    wait_for_note,
)

from localcluster import Node, nodes_with_speeds

LAST_IS_LONG = [100, 100, 100, 400]
USUAL_SEC = {"short": 3, "long": 2000}


def first_on(slurm, node, *options, hinted=False, work=LAST_IS_LONG):
    """The index of the first task on that node, and that task's note."""
    job = submit_blocked(slurm, work, *options, hinted=hinted)
    index = (
        slurm.wait_for(
            lambda: [run.index + 1 for run in slurm.runs(job) if run.node == node]
        )[0]
        - 1
    )
    text = note(slurm, f"{job}_{index}")
    release(slurm, job)
    slurm.wait_for_jobs(job)
    return index, text


def test_learned_work_plans_only_its_own_array(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 2]))
    teach_work(slurm, "sweep", LAST_IS_LONG)
    teach_work(slurm, "theirs", LAST_IS_LONG, uid=os.getuid() + 1)
    index, text = first_on(slurm, "n2", "-Jsweep")
    assert index == 3
    assert "by work from history" in text

    index, text = first_on(slurm, "n2", "-Jsweep", hinted=True, work=[1, 400, 1, 1])
    assert index == 1
    assert "by work from hints" in text
    for options in ["-Jtheirs"], ["-Jsweep", "--array=0-3%1"]:
        index, text = first_on(slurm, "n2", *options)
        assert index != 3
        assert "history" not in text
    assert "history" not in first_on(slurm, "n2", "-Jsweep", work=[1] * 9)[1]


@pytest.mark.parametrize(
    ("conf", "learned", "first"),
    [
        ("", LAST_IS_LONG, 3),
        ("", [100, 101, 100, 104], 0),
        ("Learn=speed", LAST_IS_LONG, 0),
    ],
)
def test_on_equal_nodes_only_uneven_work_changes_the_order(
    cluster, conf, learned, first
):
    slurm = cluster(
        nodes=nodes_with_speeds([1, 1]), lbhoa_conf="LoadSources=none\n" + conf
    )
    teach_work(slurm, "sweep", learned)
    job = submit_blocked(slurm, LAST_IS_LONG, "-Jsweep", hinted=False)
    indices = set(placement(started(slurm, job, 2)))
    assert first in indices
    assert (3 in indices) == (first == 3)


def test_waiting_array_takes_a_later_lesson(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 2]))
    blocker = submit_blocked(slurm, 1, "-N2")
    started(slurm, blocker)
    job = submit_blocked(slurm, LAST_IS_LONG, "-Jsweep", hinted=False)
    wait_for_note(slurm, job, "plan ")
    teach_work(slurm, "sweep", LAST_IS_LONG)
    wait_for_note(slurm, job, "from history")
    release(slurm, blocker)
    assert placement(started(slurm, job, 2))[3] == "n2"


def test_work_of_a_reused_name_is_dropped(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 1, 1, 1.1]))
    teach_work(slurm, "sweep", [round(20 * 1.6**k) for k in range(20)])
    job = slurm.submit_tasks([1] * 20, "-Jsweep")
    slurm.wait_for_jobs(job)
    runs = slurm.runs(job)
    assert sorted(run.index for run in runs) == list(range(20))
    assert "from history" in note(slurm, f"{job}_{runs[0].index}")
    assert "from history" not in note(slurm, f"{job}_{runs[-1].index}")


def test_application_takes_the_node_that_suits_it(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 1]))
    publish(slurm, "apps", [f"app {key('blast')} {key('n2')} 4"])
    assert first_on(slurm, "n2", "--comment=app:BLAST", hinted=True)[0] == 3
    assert first_on(slurm, "n1", "--comment=app:other", hinted=True)[0] == 3


def test_history_tells_which_job_is_worth_moving(cluster):
    nodes = [Node("n1", cpus=2), Node("n2", cpus=2, weight=2)]
    site = Site(cluster, nodes)
    slurm = site.slurm
    past = [f"job {key(name)} 0 3600 0 1 {sec} 1" for name, sec in USUAL_SEC.items()]
    site.daemon.study()  # its first study removes the files that it did not write
    publish(slurm, f"user.{os.getuid()}", past)
    jobs = {name: site.start(MOVABLE, "-J", name) for name in USUAL_SEC}
    site.load(n1=65)
    site.logged(f"moving JobId={jobs['long']} from n1")
    gain = re.search(r"gain (\d+) s", slurm.log())[1]
    assert int(gain) > USUAL_SEC["long"]
    site.logged(f"moved JobId={jobs['long']} is RUNNING")
    assert site.restarts(jobs["short"]) == 0
