# SPDX-License-Identifier: GPL-2.0-or-later
"""Owners' calendars. Each test chooses the controller's time of day."""

from place_support import (
    PROMPT_ONCE,
    SLEEP,
    cancel,
    epoch_sec,
    held,
    lands_on,
    nodes_of,
    set_clock,
    set_conf,
    start_cluster,
)

from localcluster import Node

NODES = [Node("desk", cpus=2), Node("server", cpus=2, weight=2)]
OFFICE = "NodeName=desk Busy=Mon-Sun/09:00-18:00/70\n"


def test_calendar_looks_ahead(cluster):
    slurm = start_cluster(cluster, NODES, OFFICE)
    now, today = set_clock(slurm, "08:30:00")
    assert lands_on(slurm, "-t10") == "desk"
    assert lands_on(slurm, "-t4:00:00") == "server"
    # No gap is long enough for it, so waiting would gain nothing.
    assert lands_on(slurm, "-t2-0") == "server"
    assert lands_on(slurm, "-t2-0", "-wdesk") == "desk"

    job = held(slurm, "-t4:00:00", "-wdesk")
    forecast = slurm.wait_for(lambda: epoch_sec(slurm, job, "StartTime"))
    assert abs(forecast - (now + 9.5 * 3600)) <= 60
    assert lands_on(slurm, "-t10", "-wdesk") == "desk"

    set_conf(slurm, OFFICE + f"NodeName=desk Busy={today}/00:00-24:00/0\n")
    assert nodes_of(slurm, job) == "desk"
    cancel(slurm, job)

    set_conf(slurm, "NodeName=desk Busy=Mon-Sun/22:00-09:00/70\n")
    assert lands_on(slurm, "-t10") == "server"


def test_window_is_waited_out(cluster):
    conf = OFFICE + "MaxLoadDelay=0:01\n"
    slurm = start_cluster(cluster, NODES[:1], conf, passes=PROMPT_ONCE)
    now, _ = set_clock(slurm, "17:59:48")
    job = slurm.sbatch("-t10", SLEEP)
    nodes_of(slurm, job)
    assert epoch_sec(slurm, job, "StartTime") >= now + 12
    assert "despite" not in slurm.job(job).get("SystemComment", "")
