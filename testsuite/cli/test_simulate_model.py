# SPDX-License-Identifier: GPL-2.0-or-later
"""The simulator's model and policies, on cases worked out by hand."""

import json
import random
from collections import Counter

import pytest

SLOW_FAST = "NodeName=slow CPUs=2\nNodeName=fast CPUs=2 Speed=2\n"


@pytest.fixture
def simulate(lbhoa, tmp_path):
    def run(text, policy, *options):
        (tmp_path / "w.jobs").write_text(text)
        words = ["w.jobs", "--policy", policy, "--runs", *options]
        return json.loads(lbhoa("simulate", *words).stdout)

    return run


def by_name(report, key):
    return {run["name"]: run[key] for run in report["runs"]}


def places(report):
    return ["+".join(sorted(run["nodes"])) for run in report["runs"]]


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("NodeName=a Speed=4\nJob=j Work=10", 2.5),
        (SLOW_FAST + "Job=j Work=10 Nodes=2", 10),
        ("StartDelay=3\nNodeName=a\nJob=j At=1 Work=10", 14),
        ("NodeName=a CPUs=2\nJob=j Work=10 Threads=4", 20),
        ("NodeName=a RealMemory=100\nJob=j Work=10 UsesMB=300", 30),
        ("NodeName=a CPUs=2 Bandwidth=8M\nJob=j Count=2 Work=1 TransferMB=5", 11),
        ("NodeName=a\nLoad=a At=4 For=8 Percent=50\nJob=j Work=10", 14),
        ("NodeName=a Busy=Mon/00:00-00:01/50\nJob=j Work=100", 130),
        ("NodeName=a[1-2]\nJob=j Tasks=2 Work=10 Comm=0+1=3", 13),
        ("NodeName=a CPUs=2\nJob=j Tasks=2 Work=10 Comm=0+1=3", 10),
        ("NodeName=a CPUs=8\nJob=j Tasks=6 Work=10 Throttle=2", 30),
        ("NodeName=a CPUs=8 RealMemory=100\nJob=j Count=3 Work=10 MemoryMB=50", 20),
        (
            "NodeName=a,b\nJob=j Count=2 Work=5 Sequential=yes\nJob=k After=j Work=1",
            11,
        ),
    ],
)
def test_what_a_job_costs(simulate, text, end):
    ends = by_name(simulate(text, "stock"), "end")
    assert max(ends.values()) == pytest.approx(end)


def test_backfill_starts_only_what_does_not_delay_the_first(simulate):
    text = """NodeName=a CPUs=2
    Job=running Work=100 LimitSec=100
    Job=wide At=1 CPUs=2 Work=10 LimitSec=10
    Job=long At=2 Work=5 LimitSec=200
    Job=short At=3 Work=5 LimitSec=50"""
    starts = by_name(simulate(text, "stock"), "start")
    assert starts == {"running": 0, "wide": 100, "long": 110, "short": 30}
    without = simulate(text, "stock", "--backfill-interval=never")
    assert by_name(without, "start")["short"] == 110


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        ("stock", "slow slow fast"),
        ("weights", "fast fast slow"),
        ("lln", "slow fast slow"),
        ("lbhoa", "fast fast slow"),
        ("cpu", "fast fast slow"),
        ("cpu-blocking", "fast fast fast"),
        ("wlca", "fast slow fast"),
    ],
)
def test_where_policies_put_jobs(simulate, policy, expected):
    report = simulate(SLOW_FAST + "Job=j Count=3 Gap=1 Work=100", policy)
    assert places(report) == expected.split()


def test_adaptive_goes_by_type(simulate):
    text = """NodeName=DEFAULT CPUs=2 RealMemory=100 Bandwidth=1G
    NodeName=plain
    NodeName=cpu Speed=3
    NodeName=parallel CPUs=16
    NodeName=mem RealMemory=900
    NodeName=net Bandwidth=10G\n"""
    kinds = ["cpu", "parallel", "mem", "net"]
    text += "".join(f"Job={kind} Type={kind} Work=9\n" for kind in kinds)
    for policy in "adaptive", "adaptive-blocking", "lbhoa":
        assert places(simulate(text, policy)) == kinds
    assert set(places(simulate(text, "adaptive", "--no-hints"))) <= {
        "cpu",
        "plain",
        "parallel",
    }


def test_untyped_jobs_respect_weights_and_waste_no_fast_node(simulate, tmp_path):
    text = """NodeName=n1
    NodeName=n[2-3] Speed=2
    NodeName=n4 Speed=4
    NodeName=heavy Speed=9 Weight=2
    Job=pair Nodes=2 Work=9
    Job=single Work=9"""
    assert places(simulate(text, "lbhoa")) == ["n2+n3", "n4"]
    (tmp_path / "off.conf").write_text("PreferFaster=no\n")
    assert places(simulate(text, "lbhoa", "--conf=off.conf")) == ["n1+n2", "n3"]


def test_balancing_takes_jobs_from_a_full_home(simulate):
    text = "NodeName=n[1-2]\nJob=j Count=2 Work=100 Home=n1"
    assert by_name(simulate(text, "sender"), "start") == {"j.1": 0, "j.2": 0}
    assert by_name(simulate(text, "receiver"), "start") == {"j.1": 0, "j.2": 2}


def test_plans_use_hints_and_never_the_true_work(simulate):
    text = "NodeName=slow\nNodeName=fast Speed=4\nJob=j Tasks=2 Work={}"
    works = "40,4", "4,40"
    for policy in "lbhoa", "ltga":
        assert [simulate(text.format(w), policy)["makespan"] for w in works] == [10, 10]
        blind = [simulate(text.format(w), policy, "--no-hints") for w in works]
        assert places(blind[0]) == places(blind[1])
    assert simulate(text.format(works[0]), "stock")["makespan"] == 40


def test_unannounced_load_is_seen_only_from_the_next_sample(simulate):
    text = SLOW_FAST + "Load=fast At=1\nJob=j At=50 Type=cpu Work=10"
    for interval, node in ("2", "slow"), ("60", "fast"), ("never", "fast"):
        assert places(simulate(text, "lbhoa", "--sample-interval", interval)) == [node]


def test_load_holds_a_job_for_max_load_delay_at_most(simulate, lbhoa, tmp_path):
    report = simulate("NodeName=a\nLoad=a\nJob=j At=10 Work=1", "lbhoa")
    assert by_name(report, "start") == {"j": 3610}
    (tmp_path / "c").write_text("MaxLoadDelay=UNLIMITED\n")
    assert "never start" in lbhoa("simulate", "w.jobs", "--conf=c", status=1).stderr


def random_stream(draw):
    lines = [
        f"NodeName=n{i} CPUs=4 RealMemory=400 Bandwidth=1G "
        f"Weight={draw.choice([1, 1, 2])} Speed={draw.choice([0.5, 1, 2])}"
        for i in range(5)
    ]
    lines += [
        f"Seed={draw.randrange(999)}",
        "Load=n1 For=exp(50) Gap=exp(50) Count=3 Percent=70",
    ]
    extras = [
        "",
        "Type=mem MemoryMB=300",
        "Type=net TransferMB=90",
        "CPUs=7",
        "Nodes=3",
    ]
    extras += [
        "CPUs=3 LimitSec=99",
        "Tasks=6 Throttle=2",
        "Tasks=5 Comm=ring=2",
        "After=j0",
    ]
    lines.append("Job=j0 Work=20")
    lines += [
        f"Job=j{n} Count=3 Gap=exp(30) Work=exp(40) {extra}"
        for n, extra in enumerate(draw.sample(extras, len(extras)), 1)
    ]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(3))
def test_every_policy_runs_each_job_once_within_the_nodes(simulate, seed):
    text = random_stream(random.Random(seed))
    report = simulate(text, "all")
    assert report == simulate(text, "all")
    assert len(report["policies"]) == 20 and report["jobs"] == 1 + 3 * (7 + 6 + 5)
    for policy in report["policies"]:
        runs = [run for run in report["runs"] if run["policy"] == policy["policy"]]
        assert len({run["name"] for run in runs}) == len(runs) == report["jobs"]
        for run in runs:
            assert run["submit"] <= run["start"] < run["end"]
            held = Counter()
            for other in runs:
                if other["start"] <= run["start"] < other["end"]:
                    held.update(other["nodes"])
            assert max(held.values()) <= 4, policy["policy"]


def test_large_array_keeps_its_last_tasks_off_slow_nodes(simulate):
    text = "NodeName=slow CPUs=8\nNodeName=fast CPUs=120 Speed=10\n"
    report = simulate(text + "Job=j Tasks=1900 Work=1000 Hints=no", "stock,lbhoa")
    # The slow node has time for one round. A second would end after the fast one.
    assert [p["makespan"] for p in report["policies"]] == [2000, 1600]
