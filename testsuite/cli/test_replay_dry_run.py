# SPDX-License-Identifier: GPL-2.0-or-later
"""The scripts that `lbhoa replay` would submit, read and run without Slurm."""

import gzip
import json
import os
import re
import subprocess

import pytest

# Number, submit, wait, run, CPUs, -, -, CPUs asked, limit, KB for each CPU, status.
SWF = "".join(
    f"{head} 1 1 1 1 1 1 -1 -1\n"
    for head in (
        "7 1000 5 600 64 -1 -1 64 7200 102400 1",
        "8 1300 5 60 1 -1 -1 1 100 -1 1",
        "9 1900 5 30 20 -1 -1 20 -1 -1 1",
    )
)


@pytest.fixture
def plan(lbhoa, tmp_path):
    def run(text, *options, name="w.jobs"):
        (tmp_path / name).write_bytes(text if type(text) is bytes else text.encode())
        printed = lbhoa("replay", name, "--dry-run", "--json", *options).stdout
        return json.loads(printed)["submissions"]

    return run


def asked(submission):
    lines = re.findall(r"^#SBATCH (.*)", submission["script"], re.M)
    return dict(word[2:].split("=", 1) for line in lines for word in line.split())


def hints(submission):
    return re.findall(r"^#LBHOA (.*)", submission["script"], re.M)


@pytest.fixture
def execute(tmp_path):
    """Runs a script with a `sleep` that prints its argument."""
    for name, body in ("sleep", 'echo "$1"'), ("scontrol", 'echo "$HOSTS"'):
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)

    def run(submission, *nodes, index=0):
        env = {
            "PATH": f"{tmp_path}:{os.environ['PATH']}",
            "SLURMD_NODENAME": nodes[0],
            "SLURM_JOB_NUM_NODES": str(len(nodes)),
            "SLURM_ARRAY_TASK_ID": str(index),
            "HOSTS": "\n".join(nodes),
        }
        command = ["sh", "-c", submission["script"]]
        return subprocess.check_output(command, env=env, cwd=tmp_path, text=True)

    return run


@pytest.mark.parametrize("packed", [SWF, gzip.compress(SWF.encode())], ids="tz")
def test_trace_is_scaled_in_time_and_size(plan, execute, packed):
    jobs = plan(packed, "--speedup=60", "--shrink=16", name="trace.swf")
    assert [job["at"] for job in jobs] == [0, 5, 15]
    assert [float(execute(job, "n1")) for job in jobs] == [10, 1, 0.5]
    assert [
        [asked(job).get(key) for key in ("job-name", "ntasks", "time", "mem-per-cpu")]
        for job in jobs
    ] == [
        ["replay-7", "4", "2", "100M"],
        ["replay-8", "1", "1", None],
        ["replay-9", "2", None, None],
    ]
    assert len(plan(packed, "--jobs=2", name="trace.swf")) == 2


def test_ordering_becomes_dependencies(plan):
    jobs = plan(
        "Job=merge0 At=9 Work=1\n"
        "Job=split Work=1\n"
        "Job=part Count=2 After=split Work=1\n"
        "Job=step Count=2 After=part Sequential=yes Work=1\n"
    )
    assert {asked(job)["job-name"]: asked(job).get("dependency") for job in jobs} == {
        "replay-split": None,
        "replay-part.1": "afterany:1",
        "replay-part.2": "afterany:1",
        "replay-step.1": "afterany:2:3",
        "replay-step.2": "afterany:4",
        "replay-merge0": None,
    }


def test_array_carries_its_hints_unless_told_not_to(plan, execute):
    text = "Job=a Tasks=3 Work=8,4,2 Comm=chain=1 Throttle=2 Type=mem Move=yes\n"
    (job,) = plan(text, "--speedup=2")
    assert (asked(job)["array"], asked(job)["comment"]) == ("0-2%2", "type:mem")
    assert hints(job) == ["move:yes", "work:0=4,1=2,2=1", "comm:0+1=0.5,1+2=0.5"]
    assert [float(execute(job, "n1", index=i)) for i in range(3)] == [4, 2, 1]
    (bare,) = plan(text, "--no-hints")
    assert (hints(bare), "comment" in asked(bare)) == (["move:yes"], False)
    (noisy,) = plan(text, "--error=0.5", "--speedup=2")
    assert hints(noisy)[1] != hints(job)[1]
    assert float(execute(noisy, "n1")) == 4


def test_slowest_node_sets_the_pace(plan, execute):
    (job,) = plan(
        "NodeName=fast[1-2] Speed=4\nNodeName=slow Speed=0.5\n"
        "Job=a Work=10 Nodes=2 CPUs=4 MemoryMB=300\n"
    )
    assert [asked(job)[key] for key in ("nodes", "ntasks", "mem")] == ["2", "4", "150M"]
    assert asked(job)["ntasks-per-node"] == "2"
    for nodes, sec in {"fast2": 2.5, "fast1 slow": 20, "fast1 other": 10}.items():
        assert float(execute(job, *nodes.split())) == sec


def test_names_stay_text(plan, execute, tmp_path):
    name = "a b'$(touch hit)`touch hit`;*"
    nodes = [{"name": "*", "speed": 5}, {"name": "$(touch hit)'", "speed": 2}]
    (tmp_path / "nodes.json").write_text(json.dumps({"nodes": nodes}))
    text = f'Job="{name}" Work=10\n'
    (job,) = plan(text, "--nodes=nodes.json")
    assert re.fullmatch(r"replay-a_b\w+", asked(job)["job-name"])
    assert float(execute(job, "n1")) == 10
    (job,) = plan(text, "--command", "printenv LBHOA_NAME LBHOA_WORK")
    assert execute(job, "n1") == f"{name}\n10.000\n"
    assert "output" not in asked(job)
    assert not (tmp_path / "hit").exists()


def test_what_is_not_replayed_is_said(lbhoa, tmp_path):
    text = "NodeName=n1\nLoad=n1 Percent=50\nJob=a At=3 Work=1 TransferMB=5\n"
    (tmp_path / "w.jobs").write_text(text)
    result = lbhoa("replay", "-n", "w.jobs")
    assert "load on the nodes is not replayed" in result.stderr
    assert "pay nothing" in result.stderr
    assert result.stdout.startswith("# Job 1, after 0.0 s\n#!/bin/sh\n")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("", 2, "expected a WORKLOAD"),
        ("w.jobs other.jobs", 2, "expected one workload"),
        ("w.jobs --partition=a", 2, "sbatch's go after --"),
        ("w.jobs --speedup=0", 2, "--speedup 0: expected a number"),
        ("w.jobs --shrink=0.5", 2, "--shrink 0.5: expected a number"),
        ("w.jobs --jobs=0", 2, "--jobs 0"),
        ("w.jobs --seed=x", 2, "--seed x"),
        ("missing.swf", 1, "missing.swf"),
        ("w.jobs", 1, "w.jobs:2"),
        ("empty.jobs", 1, "no job to replay"),
    ],
)
def test_mistake_is_named_before_slurm_is_asked(lbhoa, tmp_path, words, status, cause):
    (tmp_path / "w.jobs").write_text("Job=a Work=1\nJob=b Work=1 After=c\n")
    (tmp_path / "empty.jobs").write_text("NodeName=n1\n")
    env = {"SLURM_CONF": str(tmp_path / "absent.conf")}
    assert cause in lbhoa("replay", *words.split(), status=status, env=env).stderr
