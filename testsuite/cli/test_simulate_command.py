# SPDX-License-Identifier: GPL-2.0-or-later
"""What `lbhoa simulate` reads and prints."""

import gzip
import json
import os
import pty
import subprocess

import pytest
from conftest import COMMAND

NODES = {"nodes": [{"name": "slow", "speed": 0.5}, {"name": "fast", "speed": 2}]}
SACCT = """JobID|User|State|Submit|Start|End|AllocCPUS|NodeList
1|<b>ann|COMPLETED|2024-01-01T00:00:00|2024-01-01T00:00:00|2024-01-01T00:03:20|1|slow
2|bob|COMPLETED|2024-01-01T00:00:10|2024-01-01T00:00:10|2024-01-01T00:00:30|1|fast
3|bob|PENDING|2024-01-01T00:00:20|Unknown|Unknown|1|None assigned
4|bob|FAILED|2024-01-01T00:00:20|2024-01-01T00:01:00|2024-01-01T00:02:00|9|other
"""


def swf(*jobs):
    return "".join(
        f"{n} {submit} 0 {run} {cpus} -1 -1 {cpus} -1 -1 1 1 1 1 1 1 -1 -1\n"
        for n, (submit, run, cpus) in enumerate(jobs, 1)
    )


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    (tmp_path / "nodes.json").write_text(json.dumps(NODES))
    (tmp_path / "jobs.txt").write_text(SACCT)


def figures(lbhoa, *words, **more):
    return json.loads(lbhoa("simulate", *words, "--json", **more).stdout)


def test_swf_plain_gzipped_or_piped(lbhoa, tmp_path):
    text = swf((100, 100, 1), (110, 40, 1), (120, -1, 1), (130, 5, 3))
    (tmp_path / "t.swf").write_text(text)
    (tmp_path / "t.gz").write_bytes(gzip.compress(text.encode()))
    for path in "t.swf", "t.gz", "-":
        report = figures(
            lbhoa, path, "--nodes=nodes.json", "--policy=stock", stdin=text
        )
        assert (report["jobs"], report["skipped"]) == (2, 2)
        assert report["skipped_by_reason"] == {"no_run_time": 1, "too_many_cpus": 1}
        assert (report["makespan"], report["mean_response"]) == (200, 110)


def test_figures_and_who_got_slower(lbhoa):
    # The jobs' work is 100 and 40. They swap nodes.
    report = figures(lbhoa, "jobs.txt", "--nodes=nodes.json", "--policy=lbhoa, Stock")
    ours, stock = report["policies"]
    assert (ours["makespan"], ours["mean_response"], ours["p95_response"]) == (
        90,
        65,
        80,
    )
    assert ours["mean_slowdown"] == (50 / 100 + 80 / 40) / 2
    assert ours["utilisation"] == pytest.approx(130 / 180)
    assert ours["utilisation_spread"] == pytest.approx(30 / 90)
    assert ours["against_first"] is None
    user = {"user": "<b>ann", "jobs": 1, "mean_response": 200, "before": 50}
    changes = {"faster": 1, "slower": 1, "worst_loss": 150, "slower_users": [user]}
    assert stock["against_first"] == report["against_first"] == changes


def test_table_and_page(lbhoa, tmp_path):
    words = ["jobs.txt", "--nodes=nodes.json", "--policy=lbhoa,stock", "-o", "r.html"]
    result = lbhoa("simulate", *words)
    rows = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert "stock 200.0 s 110.0 s +69.2% 200.0 s 1.25 55% 90" in rows
    assert "stock 1 1 150.0 s <b>ann (+150.0 s)" in rows
    assert "Skipped 1 with more CPUs or nodes than there are" in rows
    assert not result.stderr
    page = (tmp_path / "r.html").read_text()
    for part in (
        "Utilisation of each node",
        "Mean slowdown",
        "Who got slower",
        "&#60;b&#62;ann",
    ):
        assert part in page
    assert "<b>ann" not in page


def test_slurm_conf_brings_its_lbhoa_conf(lbhoa, tmp_path):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/slurm.conf").write_text("ClusterName=c\nInclude nodes.conf\n")
    (tmp_path / "etc/nodes.conf").write_text(
        "NodeName=slow,fast Sockets=1 State=UNKNOWN\n"
    )
    assert (
        "Speed= in lbhoa.conf"
        in lbhoa("simulate", "jobs.txt", "--nodes=etc/slurm.conf").stdout
    )
    (tmp_path / "etc/lbhoa.conf").write_text(
        "NodeName=slow Speed=0.5\nNodeName=fast Speed=2\n"
    )
    expected = figures(lbhoa, "jobs.txt", "--nodes=nodes.json")
    assert figures(lbhoa, "jobs.txt", "--nodes=etc/slurm.conf") == expected


@pytest.mark.parametrize(
    ("lines", "nodes", "cpus"),
    [
        ("", 3, 12),
        ("NodeName=f[1-9] State=future", 3, 12),
        ("NodeName=DEFAULT State=FUTURE;NodeName=f;NodeName=c State=CLOUD", 4, 13),
        ("PartitionName=p Nodes=a[1-2]", 2, 8),
        ('PartitionName=DEFAULT Nodes=a1;partitionname=p nodes="a2"', 2, 8),
        ('PartitionName=p Nodes=a1;PartitionName=empty Nodes=""', 1, 4),
        ("PartitionName=p Nodes=a1;PartitionName=q Nodes=ALL", 3, 12),
        ("NodeSet=s Nodes=a2;PartitionName=p Nodes=a1,s", 2, 8),
        ("NodeSet=s Feature=x;PartitionName=p Nodes=a1,s", 3, 12),
        ("NodeName=b CoresPerSocket=8 ThreadsPerCore=2 CoreSpecCount=2", 4, 24),
        ("NodeName=b CPUs=8 CoresPerSocket=8 ThreadsPerCore=2 CoreSpecCount=2", 4, 18),
    ],
)
def test_only_what_jobs_can_have_is_simulated(lbhoa, tmp_path, lines, nodes, cpus):
    (tmp_path / "slurm.conf").write_text(
        "NodeName=login,a[1-2] CPUs=4\n" + lines.replace(";", "\n")
    )
    result = lbhoa("simulate", "jobs.txt", "--nodes=slurm.conf")
    assert f"Nodes    {nodes}, with {cpus} CPUs" in result.stdout
    assert not result.stderr


def test_the_systems_memory_is_not_for_jobs(lbhoa, tmp_path):
    (tmp_path / "slurm.conf").write_text("NodeName=a RealMemory=900 MemSpecLimit=100")
    (tmp_path / "w.jobs").write_text(
        "Job=a Work=1 MemoryMB=800\nJob=b Work=1 MemoryMB=801"
    )
    report = figures(lbhoa, "w.jobs", "--nodes=slurm.conf")
    assert (report["jobs"], report["skipped_by_reason"]) == (1, {"too_much_memory": 1})


@pytest.mark.parametrize(
    ("line", "speeds", "remark"),
    [
        ("NodeName=b", "b,typo[1-2]", "not among those used: typo1 (2 in all)"),
        ("NodeName=b Weight=9", "b", "Weights  put slower nodes first"),
        ("SelectTypeParameters=CR_Core,CR_LLN", "a", "--policy lln,lbhoa"),
        ("PartitionName=p Nodes=a LLN=YES", "a", "--policy lln,lbhoa"),
    ],
)
def test_a_misleading_comparison_is_remarked(lbhoa, tmp_path, line, speeds, remark):
    def said(line, speeds):
        (tmp_path / "slurm.conf").write_text(f"NodeName=a\n{line}\n")
        (tmp_path / "lbhoa.conf").write_text(f"NodeName={speeds} Speed=2\n")
        result = lbhoa("simulate", "jobs.txt", "--nodes=slurm.conf")
        return result.stdout + result.stderr

    assert remark in said(line, speeds)
    assert remark not in said("NodeName=b Weight=9", "a")


def test_workflow_keeps_its_order(lbhoa, tmp_path):
    tasks = [
        {"name": "last", "runtime": 20, "parents": ["first"]},
        {"name": "first", "runtime": 10, "parents": []},
    ]
    (tmp_path / "w.json").write_text(json.dumps({"workflow": {"tasks": tasks}}))
    report = figures(lbhoa, "w.json", "--nodes=nodes.json")
    assert [p["makespan"] for p in report["policies"]] == [60, 15, 15]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("", 2, "expected a WORKLOAD"),
        ("jobs.txt", 2, "expected --nodes"),
        ("jobs.txt --nodes=nodes.json --policy=stock,best", 2, "unknown policy 'best'"),
        ("jobs.txt --nodes=nodes.json --policy=", 2, "unknown policy"),
        ("jobs.txt --nodes=nodes.json --seed=x", 2, "--seed x: expected a whole"),
        ("jobs.txt --nodes=nodes.json -o jobs.txt", 2, "would overwrite"),
        ("jobs.txt --nodes=nodes.json -o no/r.html", 1, "no/r.html: No such file"),
        ("jobs.txt --nodes=jobs.txt", 1, "expected JSON, or a slurm.conf"),
        ("jobs.txt --nodes=nodes.json --conf=none", 1, "none: No such file"),
        ("none.swf --nodes=nodes.json", 1, "none.swf: No such file"),
        ("- --nodes=nodes.json", 1, "skipped 1 with more CPUs"),
    ],
)
def test_mistakes(lbhoa, tmp_path, words, status, message):
    result = lbhoa("simulate", *words.split(), status=status, stdin=swf((0, 1, 99)))
    assert message in result.stderr
    assert (tmp_path / "jobs.txt").read_text() == SACCT


def test_long_run_shows_progress_on_a_terminal(tmp_path):
    (tmp_path / "w.jobs").write_text(
        "NodeName=n[1-9999]\nJob=j Count=200000 Gap=1 Work=9"
    )
    ours, theirs = pty.openpty()
    words = [COMMAND, "simulate", "w.jobs", "--policy=all"]
    with subprocess.Popen(words, cwd=tmp_path, stderr=theirs) as process:
        os.close(theirs)
        try:
            shown = b""
            while b"%" not in shown:
                shown += os.read(ours, 99)
        finally:
            process.kill()
            os.close(ours)
    assert shown.startswith(b"\r[")
