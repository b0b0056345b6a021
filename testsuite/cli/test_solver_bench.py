# SPDX-License-Identifier: GPL-2.0-or-later
"""contribs/bench/solver, on tiny instances and without the outside peers."""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from solverbench import plot, scale
from solverbench.case import Attempt, Case, Reference, Run
from solverbench.instance import Instance
from solverbench.planner import Planner

TOP = Path(__file__).parents[2]
BENCH = TOP / "contribs/bench/solver"
COMMAND = Path(
    os.environ.get("LBHOA_STAGE", TOP / "build/stage"), "bin/lbhoa"
).resolve()
# Tiny instances are proven at once, so this is never waited for.
LONG = "9s"
# The optimum is 6, and LPT gives 7.
FIVE = {"nodes": [{"speed": 1}] * 2, "tasks": [{"work": w} for w in (3, 3, 2, 2, 2)]}
WHOLE = {
    "nodes": [
        {"name": "a", "speed": 2, "slots": 2, "ready": [1, 90], "group": "x"},
        {"name": "b", "speed": 1, "group": "x"},
        {"name": "c", "speed": 4, "ready": 3, "group": "y"},
        {"name": "d", "speed": 1},
    ],
    "tasks": [{"work": 8, "only": 0}, {"work": 4, "avoid": ["a"]}, {"work": 8}],
    "comm": [[0, 1, 1], [1, 0, 1], [1, 2, 3]],
    "links": [["x", "x", 4], ["*", "x", 0.5], ["*", "*", 2]],
    "anchors": [[2, "d", 5]],
    "setup": 0.25,
}


def script(path, body):
    path.write_text(f"#!{sys.executable}\nimport json, subprocess, sys\n{body}\n")
    path.chmod(0o755)
    return path


def row(text, first):
    """The other cells of the first table row that starts with this one."""
    line = next(line for line in text.splitlines() if line.startswith(f"| {first} |"))
    return line[2:-2].split(" | ")[1:]


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    return write


@pytest.fixture
def bench(tmp_path):
    """Returns the output, or the message of a failure. `lie` alters each plan."""

    def run(*words, status=0, lie=None):
        command = COMMAND
        if lie:
            ask = f"subprocess.check_output([{str(COMMAND)!r}, *sys.argv[1:]])"
            body = f"plan = json.loads({ask})\n{lie}\nprint(json.dumps(plan))"
            command = script(tmp_path / "liar", body)
        result = subprocess.run(
            [sys.executable, BENCH, "--seeds=1", "--lbhoa", command, *words],
            cwd=tmp_path,
            env={**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
        )
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result.stderr if status else result.stdout

    return run


@pytest.mark.parametrize(
    "plan, makespan_sec",
    [
        ([(0, 0), (1, 0), (2, 0)], 3 + 0.25 + 2 + 3 / 0.5 + 5 / 2),
        ([(0, 0), (1, 0), (3, 0)], 0.25 + 8 + 3 / 0.5),
        ([(0, 1), (1, 0), (1, 0)], 90 + 0.25 + 4 + 2 / 4),
    ],
)
def test_the_cost_function_has_the_whole_model(save, plan, makespan_sec):
    assert Instance(save("w.json", WHOLE)).makespan_sec(plan) == makespan_sec


def test_the_solver_and_its_baselines_agree_with_the_cost_function(bench, save):
    for seed in range(3):
        rng = random.Random(seed)
        more = [{"work": rng.uniform(1, 20)} for _ in range(4)]
        pairs = [[*rng.sample(range(7), 2), rng.random()] for _ in range(6)]
        given = WHOLE | {"tasks": WHOLE["tasks"] + more, "comm": pairs}
        save(f"in/{seed}.json", given)
    names = "greedy", "lpt", "min-min", "wlca", "ltga", "paper"
    text = bench("in", "20ms", *(f"--peer={name}" for name in names))
    assert [len(row(text, f"{seed} (bound)")) for seed in range(3)] == [1] * 3
    for name in (*names[:4], "ltga 20ms", "paper 20ms"):
        assert row(text, name)[0].endswith("%")


@pytest.mark.parametrize(
    "lie, message",
    [
        ("plan['makespan'] = 5.9", "costs 6.0 s, not 5.9 s"),
        ("plan['assignment'] = [0] * 5", "costs 12.0 s, not 6"),
        ("plan['assignment'][0] = -1", "task 0 may not use node -1"),
        ("plan['lane'][0] = 1", "has no lane 1"),
        ("plan['lane'].pop(); plan['assignment'].pop()", "4 of 5 tasks placed"),
        ("plan['start'][:2] = 0, 0; plan['end'][:2] = 3, 3", "task 1 cannot run"),
        ("plan['end'][0] -= 1", "task 0 cannot run"),
        ("plan['lower_bound'] = 6.001", "beats the lower bound of 6.001 s from lbhoa"),
        ("plan['lower_bound'] = float('nan')", "the lower bound is nan"),
        ("del plan['seconds']", "'seconds' is missing"),
        ("sys.exit('no memory')", "no memory"),
    ],
)
def test_a_wrong_answer_is_caught(bench, save, lie, message):
    save("in/five.json", FIVE)
    assert message in bench("in", LONG, lie=lie, status=1)


def test_a_task_on_a_forbidden_node_is_caught(bench, save):
    save("in/whole.json", WHOLE)
    message = bench("in", LONG, lie="plan['assignment'][1] = 0", status=1)
    assert "task 1 may not use node 0" in message


LPT_PLAN = (
    "plan.update(makespan=7, assignment=[0, 1, 0, 1, 0], start=[0, 0, 3, 3, 5],"
    " end=[3, 3, 5, 5, 7], lower_bound=6, optimal={})"
)


def test_a_false_proof_is_caught_by_a_recorded_or_a_later_plan(bench, save):
    save("in/five.json", FIVE)
    lie = "if '--seed=1' in sys.argv: " + LPT_PLAN.format(True)
    message = bench("in", LONG, "--seeds=2", lie=lie, status=1)
    assert "6.0 s from lbhoa beats the lower bound of 7.0 s from lbhoa" in message
    save("in/reference.json", {"five.json": {"peers": {"other": 6.5}}})
    assert "6.5 s from the reference beats" in bench("in", LONG, lie=lie, status=1)


def test_the_figures(bench, save, tmp_path):
    save("in/five.json", FIVE)
    peers = {"other": 6.25, "absent": None}
    save("in/reference.json", {"five.json": {"best": 6, "peers": peers}})
    lie = (
        "plan['seconds'] = 0.5\n"
        "if {'--seed=2', '--budget=8.000000s'} <= set(sys.argv):\n"
        f" {LPT_PLAN.format(False)}; plan['seconds'] = 8.002"
    )
    text = bench("in", LONG, "8s", "--seeds=2", "--peer=lpt", "--output=out", lie=lie)
    assert row(text, "five") == ["8.33%", "0.00%*"]
    assert row(text, "Solver") == ["none (1)"]
    assert row(text, "lpt") == ["16.667%"]
    assert row(text, "Mean gap, none") == ["8.333%", "0.000%"]
    assert row(text, "Worst overrun") == ["2.00 ms, five", "none"]
    assert row(text, "Small, at the best value") == ["0 of 1", "1 of 1"]
    assert row(text, "Small, proven") == ["0 of 1", "1 of 1"]
    behind = text.split("## Behind a peer")[1]
    assert row(behind, "lbhoa 8s") == ["five", "recorded other", "4%"]
    assert "lbhoa 9s" not in behind

    assert (tmp_path / "out/results.md").read_text() == text
    results = json.loads((tmp_path / "out/results.json").read_text())
    assert results["version"] == 1
    runs = results["instances"][0]["runs"]
    assert [run["makespan_sec"] for run in runs] == [6, 7, 6, 6, 7]
    drawing = ElementTree.parse(tmp_path / "out/quality.svg")
    marks = [title.text for title in drawing.findall(".//{*}g//{*}title")]
    assert sorted(marks) == ["lbhoa", "lbhoa", "lpt"]


def test_classes_come_from_the_name_or_the_ratio(bench, save):
    for name, cost in ("a", 0), ("b", 5), ("c", 6), ("d_Heavy", 1), ("e", 1):
        save(f"in/{name}.json", FIVE | {"comm": [[0, 1, cost]]})
    text = bench("in", LONG, "--only=[a-d].json", "--only=d_")
    assert row(text, "Solver") == ["none (1)", "light (1)", "heavy (2)"]


def test_a_partitioner_gets_shares_by_speed_and_keeps_its_best(bench, save, tmp_path):
    nodes = [{"speed": 1}, {"speed": 1.5, "slots": 2}]
    save("in/pair.json", FIVE | {"nodes": nodes, "comm": [[0, 1, 9]]})
    save("in/five.json", FIVE)
    script(
        tmp_path / "gpmetis",
        "assert open('shares').read().split() == ['0=0.250000000', '1=0.750000000']\n"
        "assert open('graph').read().startswith('5 1 011\\n2500000 2 10000000\\n')\n"
        "parts = '1 1 1 1 0' if '-ptype=rb' in sys.argv else '0 1 1 1 1'\n"
        "open('graph.part.2', 'w').write(parts)\n"
        "print('Partitioning: 0.002 sec')",
    )
    text = bench("in", LONG, "--peer=metis")
    assert row(text.split("## Peers")[1], "pair (bound)") == ["0.00% (8 ms)"]
    assert "| metis | there are no pairs to cut | five |" in text


def test_a_baseline_may_refuse_a_size_but_not_fail(bench, save):
    save("in/big.json", {"nodes": [{"speed": 1}] * 1500, "tasks": [{"work": 1}] * 1500})
    assert "| paper | it refuses" in bench("in", "0", "--peer=paper")
    lie = "if '--algorithm=lpt' in sys.argv: sys.exit('broken')"
    assert "broken" in bench("in", "0", "--peer=lpt", lie=lie, status=1)


def test_the_plot_averages_incumbents_over_the_same_instances(save):
    instance = Instance(save("five.json", FIVE))

    def case(*incumbents):
        attempts = [Attempt(*each) for each in incumbents]
        run = Run("cp-sat", 10, attempts[-1].makespan_sec, incumbents=attempts)
        return Case("five", instance, Reference(6), [run])

    cases = [case((0, 12), (1, 6)), case((0, 9), (2, 6))]
    cases[0].add(Run("metis", 1, 6))
    steps = [(1, 0.75), (1, 0.25), (2, 0.25), (2, 0), (10, 0), (10, 0)]
    assert plot.curves(cases) == {"cp-sat": steps}


@pytest.mark.parametrize(
    "optimum, sizes, message",
    [
        ("6", "3 3 2\r\n2 2 0", None),
        ("5", "3 3 2 2 2 0", "a plan of 5.0 s from the reference beats"),
        ("7", "3 3 2 2 2 0", "the lower bound of 7.0 s from the reference"),
        ("6", "3 3 2", "five.txt: expected 5 sizes"),
        ("six", "3 3 2 2 2 0", "optima.txt:2: expected FAMILY/FILE OPTIMUM"),
    ],
)
def test_published_optima(bench, save, optimum, sizes, message):
    save("p/optima.txt", f"\nf/five.txt {optimum}\ng/one.txt 4\n")
    save("p/f/five.txt", f"p p_cmax 5 2\n{sizes}\n")
    save("p/g/one.txt", "p p_cmax 1 3\n4 0\n")
    words = "--pcmax=p", f"--pcmax-budget={LONG}"
    if message:
        assert message in bench(*words, status=1)
    else:
        lie = "if len(plan['lane']) == 5: " + LPT_PLAN.format(False)
        text = bench(*words, lie=lie)
        assert row(text, "f") == ["1", "0", "0", "16.667%"]
        assert row(text, "All") == ["2", "1", "1", "16.667%"]


@pytest.mark.skipif(not shutil.which("time"), reason="needs GNU time")
def test_scale_measures_the_command_and_not_its_parent(tmp_path):
    ballast = b"x" * (100 << 20)
    result = scale.measure(Planner([str(COMMAND)]), tmp_path, 8, 2)
    assert 0.5 < result.peak_mb < len(ballast) >> 20
    instance = result.case.instance
    spread_sec = sum(instance.work_sec) / sum(node.speed for node in instance.nodes)
    assert instance.work_bound_sec() == pytest.approx(spread_sec)
    assert "| 8 tasks on 2 nodes |" in next(scale.sections([result]))


@pytest.mark.parametrize(
    "words, status, message",
    [
        ("", 2, "give a FOLDER"),
        ("nowhere", 2, "no instance files"),
        ("in soon", 2, "not a time"),
        ("in --seeds=0", 2, "at least 1"),
        ("in --peer=x", 2, "invalid choice"),
        ("in --only=zzz", 1, "no instance matches"),
        ("in --only=cut", 1, "cut.json: Expecting"),
        ("in --only=bare", 1, "bare.json: 'nodes' is missing"),
        ("--pcmax=in", 1, "optima.txt"),
    ],
)
def test_bad_input(bench, save, words, status, message):
    save("in/cut.json", '{"nodes": [')
    save("in/bare.json", {})
    assert message in bench(*words.split(), status=status)
