# SPDX-License-Identifier: GPL-2.0-or-later
"""The benchmark, and the code that it shares with the demo."""

import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from arraybench import demo, gantt, timeline, workload
from arraybench.setups import SETUPS
from arraybench.timeline import Span
from localcluster import ClusterError, Node, Run

ARRAYS = Path(__file__).resolve().parents[2] / "contribs/bench/arrays"
SMALL = {
    "nodes": [{"speed": 2, "slots": 2}, {"speed": 1}],
    "tasks": [{"work": work} for work in (8, 4, 2, 2, 1)],
}


def arrays(tmp_path, instance, *options):
    path = tmp_path / "instance.json"
    path.write_text(json.dumps(instance))
    command = [ARRAYS, path, "--seeds=1", "--optimum=2", *options]
    return subprocess.run(command, capture_output=True, text=True)


def measured(tmp_path, instance, setups):
    done = arrays(tmp_path, instance, "--json", f"--setups={setups}")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["instances"][0]


def test_every_setup_runs_every_task_for_its_time(tmp_path):
    report = measured(tmp_path, SMALL, ",".join(SETUPS))
    assert report["bound_is_optimum"]
    assert [setup["name"] for setup in report["setups"]] == list(SETUPS)
    for setup in report["setups"]:
        (run,) = setup["runs"]
        assert sorted(run["work_sec"]) == [0.5, 1, 1, 2, 4]
        assert sorted(task["index"] for task in run["tasks"]) == list(range(5))
        for task in run["tasks"]:
            sleep_sec = run["work_sec"][task["index"]] / run["speeds"][task["node"]]
            assert task["end_sec"] - task["start_sec"] >= sleep_sec
        assert run["from_submission_sec"] > run["makespan_sec"] >= run["bound_sec"]


def test_both_tasks_of_a_split_pair_pay(tmp_path):
    instance = {
        "nodes": [{"speed": 1}] * 2,
        "tasks": [{"work": 1}] * 2,
        "comm": [[0, 1, 1], [1, 0, 2]],
    }
    (run,) = measured(tmp_path, instance, "weights")["setups"][0]["runs"]
    assert len({task["node"] for task in run["tasks"]}) == 2
    assert all(task["end_sec"] - task["start_sec"] >= 4 for task in run["tasks"])


@pytest.mark.parametrize(
    ("instance", "option", "status", "message"),
    [
        ({"nodes": [{"speed": 1}]}, "--json", 1, "tasks"),
        ({**SMALL, "tasks": [{"work": 0}]}, "--json", 1, "no work"),
        ({**SMALL, "nodes": [{"speed": 1}] * 257}, "--json", 1, "at most 256"),
        (SMALL, "--setups=fastest", 2, "not one of stock"),
        (SMALL, "--parallel=0", 2, "from 1 to"),
    ],
)
def test_bad_input_is_explained(tmp_path, instance, option, status, message):
    done = arrays(tmp_path, instance, option)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


def test_ctrl_c_leaves_nothing():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        with subprocess.Popen(
            [ARRAYS, "--setups=exact,stock", "--optimum=3", "--parallel=2"],
            env={**os.environ, "TMPDIR": folder},
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as bench:
            assert any(line.startswith("[1/6]") for line in bench.stderr)
            assert os.listdir(folder)
            os.killpg(bench.pid, signal.SIGINT)
            assert "Traceback" not in bench.stderr.read()
        assert bench.returncode == 128 + signal.SIGINT
        assert not os.listdir(folder)
        assert folder not in subprocess.check_output(["ps", "axeww"], errors="replace")


@pytest.mark.parametrize(
    ("ends", "message"),
    [
        ([(0, 1)], r"\[1\] never ran"),
        ([(0, 1), (1, 1), (1, 2)], r"\[1\] ran more than once"),
        ([(0, None), (1, 1)], r"\[0\] did not finish"),
    ],
)
def test_a_task_must_run_exactly_once(ends, message):
    with pytest.raises(ClusterError, match=message):
        timeline.check_ran_once([Run(1, k, "n1", 0, end) for k, end in ends], 2)


def test_owed_costs_delay_only_their_lane():
    runs = [Run(1, 0, "a", 10, 12), Run(1, 1, "a", 11, 15), Run(1, 2, "a", 13, 14)]
    assert timeline.lay_out(runs, [5, 0, 1]) == [
        Span(0, "a", 0, 0, 7),
        Span(1, "a", 1, 1, 5),
        Span(2, "a", 0, 8, 10),
    ]


def test_reordering_keeps_pairs_with_their_tasks():
    array = workload.Workload("", [Node("")], [1, 2, 3, 4], [(0, 2, 9)], 10, True)
    for other in [array.longest_first(), *map(array.shuffled, range(10))]:
        ((a, b, cost),) = other.pairs
        assert (other.work_sec[a], other.work_sec[b], cost) == (1, 3, 9)


def test_chart_is_to_scale():
    nodes = [Node("a"), Node("b", speed=2)]
    spans = [Span(7, "a", 0, 0, 5), Span(12, "a", 0, 6, 7), Span(3, "b", 0, 2, 10)]
    assert list(gantt.chart(nodes, spans, end_sec=10, width=30, marked=[3])) == [
        "b x2          |3##############",
        "a x1      |7========  |=",
        "          0 s       5 s",
    ]


def test_demo_shows_three_charts_without_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(demo, "OPTIMUM_SEC", 2)
    assert demo.show() == 0
    output = capsys.readouterr().out
    assert "speed is emulated" in " ".join(output.split())
    assert output.count(" x0.5") == 3
    assert "From submission" in output
    assert "\x1b" not in output
