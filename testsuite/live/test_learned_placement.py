# SPDX-License-Identifier: GPL-2.0-or-later
"""What select/adaptive makes of learned speeds, types and weeks."""

import json
import os

import pytest
from learned_support import habit, learned_dir, publish, publish_text, speed, week
from place_support import (
    PROMPT,
    believed,
    cancel,
    equal_nodes,
    lands_on,
    running,
    set_clock,
    set_conf,
    start,
    start_cluster,
    try_job,
)

from localcluster import Node


def wait_for_speed(slurm, node, value, source):
    def found():
        figure = believed(slurm, node).get("speed") or {}
        return (figure.get("value"), figure.get("source")) == (value, source)

    slurm.wait_for(found, what=f"speed {value} by {source} for {node}")


def why(slurm, fields):
    text = slurm.run("lbhoa", "why", "--json", fields["JobId"]).stdout
    return json.loads(text)["jobs"][0]


def test_learned_speed_yields_to_the_admin_and_lapses(cluster):
    slurm = start_cluster(cluster, equal_nodes(4), "NodeName=n3 Speed=1.5\n")
    lessons = [speed("n2", 2), speed("n3", 9, base=1.5), speed("n4", 9, base=4)]
    publish(slurm, "speeds", lessons)
    wait_for_speed(slurm, "n2", 2, "history")
    job = try_job(slurm, "--comment=type:cpu")
    assert job["NodeList"] == "n2"
    assert "learned from run times" in slurm.run("lbhoa", "why", job["JobId"]).stdout
    assert lands_on(slurm) == "n2"

    set_conf(slurm, "NodeName=n3 Speed=1.5\n")
    assert lands_on(slurm, "--comment=type:cpu") == "n2"
    set_conf(slurm, "NodeName=n3 Speed=1.5\nLearn=work,type\n")
    assert lands_on(slurm, "--comment=type:cpu") == "n3"
    set_conf(slurm, "")

    def spoilers():
        yield publish(slurm, "speeds", lessons, life_sec=1)
        yield (learned_dir(slurm) / "speeds").unlink()
        yield publish_text(slurm, "speeds", "lbhoa learned format 1 0\nspeed 00")
        yield publish_text(slurm, "speeds", "lbhoa learned format 2 0\nend\n")

    wait_for_speed(slurm, "n2", 2, "history")
    for _ in spoilers():
        wait_for_speed(slurm, "n2", 1, None)
        publish(slurm, "speeds", lessons)
        wait_for_speed(slurm, "n2", 2, "history")
    assert slurm.log().count("lbhoa: ignoring") == 2


def test_slow_node_is_the_last_resort(cluster):
    slurm = start_cluster(cluster, equal_nodes(3), "NodeName=n[1-3] Speed=1\n")
    publish(slurm, "speeds", [speed("n1", 0.4, slow=True)])
    wait_for_speed(slurm, "n1", 0.4, "slowdown")
    job = try_job(slurm)
    assert job["NodeList"] == "n2"
    assert why(slurm, job)["origin"] == "slow_node"
    assert lands_on(slurm, "-N2") == "n[2-3]"
    assert lands_on(slurm, "-N3") == "n[1-3]"
    assert lands_on(slurm, "-wn1") == "n1"
    start(slurm, "-N2")
    assert lands_on(slurm) == "n1"
    cancel(slurm)


@pytest.mark.parametrize("slow", [True, False], ids=["flagged", "slower"])
def test_owner_who_is_led_past_a_slow_node_closes_only_one_other(cluster, slow):
    nodes = [Node("small", cpus=4), *equal_nodes(3, cpus=8)]
    own = "main Nodes=ALL Default=YES ExclusiveUser=YES"
    slurm = start_cluster(cluster, nodes, partitions=[own])
    publish(slurm, "speeds", [speed("small", 0.4, slow=slow)])
    slurm.wait_for(lambda: lands_on(slurm) != "small", what="the lesson")
    for _ in range(3):
        start(slurm)
    assert running(slurm, 3) == {"n1": 3}


def test_learned_type_comes_after_the_user_and_the_admin(cluster):
    nodes = [Node("base"), Node("fast"), Node("roomy", memory_mb=4000)]
    conf = "NodeName=fast Speed=2\nDefaultType=cpu JobName=ruled\n"
    slurm = start_cluster(cluster, nodes, conf)
    other = habit("theirs", "mem", uid=os.getuid() + 1)
    publish(slurm, "types", [habit("hog", "mem"), habit("ruled", "mem"), other])
    slurm.wait_for(lambda: lands_on(slurm, "-Jhog") == "roomy", what="the lesson")
    assert why(slurm, try_job(slurm, "-Jhog"))["origin"] == "history"
    assert lands_on(slurm, "-Jhog", "--comment=type:cpu") == "fast"
    assert lands_on(slurm, "-Jruled") == "fast"
    stock = lands_on(slurm, "-Jnew")
    assert stock != "roomy"
    assert lands_on(slurm, "-Jtheirs") == stock
    set_conf(slurm, conf + "Learn=none\n")
    assert lands_on(slurm, "-Jhog") == stock


def test_learned_wish_for_speed_does_not_scatter_jobs_on_equal_nodes(cluster):
    slurm = start_cluster(cluster, equal_nodes(3, cpus=4))
    publish(slurm, "types", [habit("hog", "mem"), habit("crunch", "cpu")])
    slurm.wait_for(lambda: "SystemComment" in try_job(slurm, "-Jhog"))
    jobs = [start(slurm, "-Jcrunch") for _ in range(3)]
    assert {slurm.job(job)["NodeList"] for job in jobs} == {"n1"}


def test_learned_wish_for_speed_wastes_no_fast_node_on_a_wide_job(cluster):
    conf = "NodeName=n[2-3] Speed=2\nNodeName=n4 Speed=4\n"
    slurm = start_cluster(cluster, equal_nodes(4, cpus=2), conf)
    publish(slurm, "types", [habit("crunch", "cpu"), habit("wide", "parallel")])
    slurm.wait_for(
        lambda: why(slurm, try_job(slurm, "-Jcrunch"))["origin"] == "history"
    )
    for name in "crunch", "wide":
        assert lands_on(slurm, "-J", name, "-N2") == "n[2-3]"
        assert lands_on(slurm, "-J", name, "-n4") == "n[2-3]"


def test_learned_week_steers_like_a_calendar_but_delays_no_job(cluster):
    nodes = [Node("desk", cpus=2), Node("server", cpus=2, weight=2)]
    conf = "LoadSources=agent,calendar,week\n"
    slurm = cluster(nodes=nodes, lbhoa_conf=conf, slurm_conf=[PROMPT])
    publish(slurm, "weeks", [week("desk", dict.fromkeys(range(9, 18), 70))])
    set_clock(slurm, "08:30:00")
    slurm.wait_for(lambda: lands_on(slurm, "-t4:00:00") == "server", what="the week")
    assert lands_on(slurm, "-t10") == "desk"
    assert lands_on(slurm, "-t4:00:00", "-wdesk") == "desk"

    set_clock(slurm, "09:30:00")
    slurm.wait_for(lambda: lands_on(slurm, "-t10") == "server", what="the week")
    job = try_job(slurm, "-t10")
    assert "by its learned week" in slurm.run("lbhoa", "why", job["JobId"]).stdout
    slurm.reconfigure(lbhoa_conf=conf + "NodeName=desk Busy=Mon-Sun/09:00-18:00/0\n")
    slurm.wait_for(lambda: lands_on(slurm, "-t10") == "desk", what="the calendar")
