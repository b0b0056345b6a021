# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa why` and `lbhoa nodes`, against real daemons."""

import json
import re
from datetime import date, datetime, time, timedelta

import pytest

from localcluster import Node, nodes_with_speeds

SLEEP = "--wrap=sleep 600"


def why(slurm, job):
    return slurm.run("lbhoa", "why", job).stdout


def records(slurm, job):
    return json.loads(slurm.run("lbhoa", "why", "--json", job).stdout)["jobs"]


def record(slurm, job):
    (only,) = records(slurm, job)
    return only


def failure(slurm, *words):
    result = slurm.run("lbhoa", *words, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    return result.stderr


def start(slurm, *options):
    job = slurm.sbatch(*options, SLEEP)
    slurm.wait_for(lambda: "RUNNING" in slurm.states(job).values())
    return job


def test_stock_cluster(cluster):
    slurm = cluster(
        stock=True, nodes=[Node("n1")], slurm_conf=["SchedulerParameters=bf_interval=1"]
    )
    running = start(slurm, "--comment=type:mem", "-J", "a\x1b[2J%s\nb", "-t10")
    text = why(slurm, running)
    assert f"Job {running} (a?[2J%s?b): RUNNING on n1\n" in text
    assert "as stock Slurm does" in text
    assert "mem, from its comment, but not used" in text
    assert "select/adaptive is not configured" in text

    waiting = slurm.sbatch("--comment=TYPE:band", "-t10", SLEEP)
    slurm.wait_for(lambda: record(slurm, waiting)["expected_start"])
    slurm.wait_for(lambda: record(slurm, waiting)["reason"])
    text = why(slurm, waiting)
    assert "net, from its comment\n" in text
    assert "Slurm's reason Resources" in text
    assert f"expected by Slurm at {slurm.job(waiting)['StartTime']}" in text

    misspelt = slurm.sbatch("--hold", "--comment=type:memory", SLEEP)
    assert "use type:cpu" in record(slurm, misspelt)["problem"]
    slurm.run("scancel", misspelt)
    assert "never started" in why(slurm, misspelt)

    assert "no such job" in failure(slurm, "why", 999)
    assert "select/adaptive is not configured" in failure(slurm, "nodes")


def test_tasks_and_components_are_found(cluster):
    slurm = cluster(nodes=[Node("n1", cpus=2)])
    # Longer than the 64 bytes at which Slurm cuts a list of tasks.
    squares = [n * n for n in range(1, 32)]
    array = slurm.sbatch("-H", "-a" + ",".join(map(str, squares)), SLEEP)
    stepped = slurm.sbatch("-H", "-a1-100:3%2", SLEEP)
    for task in f"{array}_1", f"{array}_961", f"{stepped}_97":
        found = record(slurm, task)
        assert (found["id"], found["reason"]) == (task, "JobHeldUser")
    for task in f"{array}_960", f"{stepped}_2", f"{stepped}+0":
        assert "no such job" in failure(slurm, "why", task)
    assert record(slurm, stepped)["id"] == f"{stepped}_[1-100:3%2]"

    script = "#!/bin/sh\n#SBATCH -H\n#SBATCH hetjob\n#SBATCH --comment=type:cpu\ntrue\n"
    het = slurm.sbatch(script=script)
    assert [each["id"] for each in records(slurm, het)] == [f"{het}+0", f"{het}+1"]
    assert record(slurm, f"{het}+1")["type"] == "cpu"
    assert record(slurm, het + 1)["id"] == f"{het}+1"


def test_planned_array(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 2]))
    work = [600, 900, 700, 800]
    job = slurm.submit_tasks(work, hints=work)
    slurm.wait_for(lambda: len(slurm.runs(job)) == 2)
    pending, *running = records(slurm, job)
    assert pending["state"] == "PENDING"
    assert pending["plan"].startswith("plan ")
    assert {each["nodes"] for each in running} == {"n1", "n2"}
    assert "Planner    plan " in why(slurm, job)


def test_forgotten_jobs_come_from_accounting(cluster):
    slurm = cluster(
        nodes=[Node("n1", cpus=8)],
        accounting=True,
        slurm_conf=["MinJobAge=2", "SchedulerParameters=batch_sched_delay=0"],
    )
    array = slurm.sbatch("-a0-21", "--wrap=true")
    cancelled = slurm.sbatch("-H", "-a1,4-9", SLEEP)
    noted, later = (slurm.sbatch("--wrap=true") for _ in range(2))
    note = "type cpu by partition rule, chose n1 with speed 2 by config"
    slurm.wait_for(lambda: str(cancelled) in slurm.run("sacct", "-nX").stdout)
    slurm.run("scancel", cancelled)
    slurm.wait_for(lambda: not slurm.states(), 180, "slurmctld to forget all jobs")

    found = records(slurm, array)
    assert [each["id"] for each in found] == [f"{array}_{n}" for n in range(22)]
    assert {(each["from"], each["nodes"]) for each in found} == {("accounting", "n1")}
    assert f"2 more are not shown: name one, such as {array}_20" in why(slurm, array)
    assert record(slurm, f"{array}_3")["id"] == f"{array}_3"
    assert record(slurm, cancelled)["id"] == f"{cancelled}_[1,4-9]"
    assert "never started" in why(slurm, f"{cancelled}_5")
    assert "nor accounting" in failure(slurm, "why", f"{cancelled}_2")

    # A missing note is not taken to mean that the job was placed as stock does.
    assert record(slurm, f"{array}_3")["placed"] is None
    for job, field, text in (noted, "Admin", note), (later, "System", "format 2, x"):
        value = f"{field}Comment=a lbhoa: {text}; b"
        slurm.sacctmgr("modify", "job", "where", f"jobid={job}", "set", value)
    assert "n1 with speed 2 (from lbhoa.conf)" in why(slurm, noted)
    assert "Note       format 2, x\n" in why(slurm, later)


def test_explanations_reach_accounting_as_text(cluster):
    slurm = cluster(nodes=[Node("n1", cpus=4)], accounting=True)
    typed = slurm.sbatch("--comment=type:mem", "--wrap=true")
    quoted = slurm.sbatch("--comment=type:mem'o\\", "--wrap=true")
    used = slurm.sbatch("-H", "--comment=type:mem", "--wrap=true")
    slurm.scontrol("update", f"job={used}", "AdminComment=the site")
    slurm.scontrol("release", used)

    def stored():
        rows = slurm.run("sacct", "-nXP", "-oJobID,State,AdminComment").stdout
        rows = [row.split("|") for row in rows.splitlines()]
        done = {int(job): text for job, state, text in rows if state == "COMPLETED"}
        return len(done) == 3 and done

    comments = slurm.wait_for(stored, what="three ended jobs in accounting")
    assert comments[typed].startswith("lbhoa: type mem from comment, chose n1")
    assert 'type:mem"o?' in comments[quoted]
    assert comments[used] == "the site"


def busy(node, percent):
    return f"NodeName={node} Busy=Mon-Sun/00:00-24:00/{percent}\n"


def nodes(slurm, *hostlist):
    result = slurm.run("lbhoa", "nodes", "--json", *hostlist, check=False)
    table = json.loads(result.stdout or '{"nodes": []}')["nodes"]
    return {node["name"]: node for node in table}


def test_ranked_jobs(cluster):
    slurm = cluster(
        nodes=[Node(f"n{n}", cpus=4, memory_mb=n * 1000) for n in (1, 2, 3)],
        lbhoa_conf="LoadSources=none\nDefaultType=cpu JobName=hmm*\n"
        "NodeName=n1 Speed=2.5\nNodeName=n2 Speed=1.5 Bandwidth=25G\n",
    )
    job = start(slurm, "--comment=type:mem", "--mem=10")
    text = why(slurm, job)
    assert "RUNNING on n3\n  Placed     by its type\n" in text
    assert "mem, from its comment\n" in text
    assert "n3 with 3000 MB available (by Slurm's allocations)" in text
    assert "Runner-up  n2 with 2000 MB available" in text
    slurm.run("scancel", job)
    slurm.wait_for_jobs(job)
    assert why(slurm, job) == text.replace("RUNNING", "CANCELLED")

    found = record(slurm, start(slurm, "-Jhmmsearch", "--mem=10"))
    assert (found["type"], found["origin"]) == ("cpu", "job_name_rule")
    assert found["runner_up"] == {"node": "n2", "value": 1.5, "unit": "speed"}
    assert (found["chosen"]["value"], found["chosen"]["source"]) == (2.5, "config")

    job = start(slurm, "--comment=type:net", "--mem=10")
    assert "n2 with 25 Gbit/s free" in why(slurm, job)
    assert record(slurm, start(slurm, "--mem=10"))["placed"] == "stock"
    job = start(slurm, "--comment=type:memory", "--mem=10")
    assert 'Ignored    comment: bad hint "type:memory"' in why(slurm, job)


def test_job_held_by_load(cluster):
    slurm = cluster(
        nodes=[Node("n1", cpus=2)],
        lbhoa_conf="LoadSources=calendar\nMaxLoadDelay=30\n" + busy("n1", 61),
    )
    job = slurm.sbatch("-t10", SLEEP)
    slurm.wait_for(lambda: record(slurm, job)["held_by_load"])
    hold = record(slurm, job)["hold"]
    assert hold["until"] - hold["since"] == pytest.approx(30 * 60, abs=2)
    text = why(slurm, job)
    assert re.search(r"Held +by load since \S+, until \S+ at most\n", text)
    assert "n1 is 61% busy (by its calendar) and allows 0 of 2 CPUs" in text
    assert "Waits" not in text

    slurm.scontrol("hold", job)
    assert not record(slurm, job)["held_by_load"]
    assert "Slurm's reason JobHeld" in why(slurm, job)

    slurm.reconfigure(lbhoa_conf="LoadSources=none\n")
    slurm.scontrol("release", job)
    slurm.wait_for(lambda: record(slurm, job)["state"] == "RUNNING")
    assert record(slurm, job)["hold"] == {**hold, "state": "earlier", "until": None}


def test_advice_is_told_from_what_was_done(cluster):
    slurm = cluster(
        nodes=nodes_with_speeds([1, 2]),
        lbhoa_conf="Mode=advise\nLoadSources=none\nNodeName=n2 Speed=2\n",
    )
    text = why(slurm, start(slurm, "--comment=type:cpu"))
    assert "on n1\n  Placed     as stock Slurm does, because Mode=advise" in text
    assert "Advised    n2 with speed 2" in text
    slurm.wait_for(lambda: nodes(slurm))
    assert "not enforced" in slurm.run("lbhoa", "nodes").stdout


def test_nodes(cluster):
    rise = datetime.combine(date.today() + timedelta(days=2), time(9))
    slurm = cluster(
        nodes=[Node(f"n{n}", cpus=2) for n in (1, 2, 3)],
        lbhoa_conf="LoadSources=calendar\nNodeName=n1 Speed=2 Bandwidth=10G\n"
        + busy("n1", 50)
        + busy("n2", 61)
        + f"NodeName=n3 Busy={rise:%F}/09:00-18:00/70\n",
    )
    start(slurm, "-wn1", "--mem=100", "-t10")
    slurm.wait_for(lambda: nodes(slurm).get("n1", {}).get("held_cpus"))
    table = nodes(slurm)
    assert [
        (node["class"], node["allowed_cpus"], node["held_cpus"])
        for node in table.values()
    ] == [("medium", 1, 1), ("heavy", 0, 0), ("light", 2, 0)]
    assert table["n3"]["next_rise"] == {"at": rise.timestamp(), "busy": 0.7}
    assert list(nodes(slurm, "n3,n[1,3]")) == ["n3", "n1"]
    assert "no node 'n4'" in failure(slurm, "nodes", "n[3-4]")

    lines = slurm.run("lbhoa", "nodes", "n1").stdout.splitlines()
    shown = dict(zip(*(re.split("  +", line) for line in lines), strict=True))
    assert shown == {
        "NODE": "n1",
        "SPEED": "2",
        "EFFECTIVE": "1",
        "LOAD": "50%",
        "CLASS": "medium",
        "SOURCE": "calendar",
        "CPUS": "2",
        "ALLOWED": "1",
        "HELD": "1",
        "MEMORY": "900 MB (allocations)",
        "NETWORK": "10 Gbit/s",
        "NEXT RISE": "-",
    }


def frozen_table(slurm):
    """The path of the plugin's table, which it will not write again."""
    slurm.wait_for(lambda: nodes(slurm))
    path = slurm.root / "state/lbhoa.nodes"
    # The plugin drafts each table under this name, and now cannot.
    slurm.wait_for(
        lambda: not slurm.run("mkdir", f"{path}.new", check=False).returncode
    )
    return path


def test_nodes_tells_what_was_learned(cluster):
    slurm = cluster(nodes=[Node("n1")])
    path = frozen_table(slurm)
    good = path.read_text()
    for source, shown in ("slowdown", "0.4 (slow)"), ("history", "0.4 (history)"):
        text = re.sub(r"speed=[^, ]+,\w+", f"speed=0.4,{source}", good)
        path.write_text(re.sub(r"busy=[^, ]+,\w+", "busy=0.5,week", text))
        row = slurm.run("lbhoa", "nodes").stdout.splitlines()[1]
        _, speed, _, load, _, load_source, *_ = re.split("  +", row)
        assert (speed, load, load_source) == (shown, "50%", "week")
        node = nodes(slurm)["n1"]
        assert (node["speed"]["source"], node["slow"]) == (source, "slow" in shown)


def test_nodes_refuses_a_table_that_it_cannot_trust(cluster):
    slurm = cluster(nodes=[Node("n1")])
    path = frozen_table(slurm)
    good = path.read_text()
    for text, message in [
        (re.sub(r"written=\S+", "written=1000", good), "is stale"),
        (good[:-10], "cut short"),
        (good.replace("format 1", "format 2"), "has format 2"),
    ]:
        path.write_text(text)
        assert message in failure(slurm, "nodes")
    path.unlink()
    assert f"cannot read {path}" in failure(slurm, "nodes")
