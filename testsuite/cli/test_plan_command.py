# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa plan`, and what all subcommands share."""

import json
import random
import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"
SMALL = json.dumps(
    {
        "nodes": [{"name": "slow", "speed": 1}, {"name": "fast", "speed": 3}],
        "tasks": [{"work": 1, "name": "short"}, {"work": 4, "name": "long"}],
    }
)


def problem(tasks, nodes, slots):
    rng = random.Random(1)
    return {
        "nodes": [
            {
                "name": f"n{i}",
                "speed": rng.uniform(0.5, 2),
                "slots": slots,
                "ready": [rng.uniform(0, 5) for _ in range(slots)],
            }
            for i in range(nodes)
        ],
        "tasks": [{"work": rng.lognormvariate(2, 1)} for _ in range(tasks)],
        "comm": [[k, k + 1, rng.random()] for k in range(tasks - 1)],
    }


def test_json_has_the_fixed_fields_and_exact_numbers(lbhoa):
    plan = json.loads(lbhoa("plan", "-", "--json", "--budget=9s", stdin=SMALL).stdout)
    assert plan.pop("seconds") > 0
    assert plan == {
        "version": 1,
        "makespan": 4 / 3,
        "lower_bound": pytest.approx(4 / 3),
        "optimal": True,
        "algorithm": "lbhoa",
        "assignment": [0, 1],
        "lane": [0, 0],
        "start": [0, 0],
        "end": [1, 4 / 3],
    }


def whole_model():
    given = problem(24, 4, 2)
    for i, node in enumerate(given["nodes"]):
        node["group"] = f"rack{i // 2}"
    given["tasks"][0]["only"] = ["n1"]
    for task in given["tasks"][1:12]:
        task["avoid"] = [0, "n3"]
    links = [["*", "*", 0.25], ["rack0", "rack0", 2], ["rack1", "rack1", 2]]
    return {**given, "links": links, "anchors": [[3, 0, 2], [20, 2, 1]], "setup": 0.5}


def solve(lbhoa, given, *words):
    return json.loads(
        lbhoa("plan", "-", "--json", *words, stdin=json.dumps(given)).stdout
    )


@pytest.mark.parametrize(
    "algorithm", ["lbhoa", "greedy", "paper", "LPT", "min-min", "wlca", "ltga"]
)
def test_the_plan_obeys_the_model(lbhoa, algorithm):
    given = whole_model()
    plan = solve(lbhoa, given, "--algorithm", algorithm, "--steps=2000")
    node = plan["assignment"]
    assert plan["algorithm"] == algorithm.lower()
    assert node[0] == 1
    assert set(node[1:12]) <= {1, 2}
    lanes = {}
    for k, task in enumerate(given["tasks"]):
        host = given["nodes"][node[k]]
        ties = [(node[a + b - k], c) for a, b, c in given["comm"] if k in (a, b)]
        ties += [(at, c) for t, at, c in given["anchors"] if t == k]
        remote = sum(
            c / (2 if at // 2 == node[k] // 2 else 0.25)
            for at, c in ties
            if at != node[k]
        )
        start, end = plan["start"][k], plan["end"][k]
        assert end - start == pytest.approx(0.5 + task["work"] / host["speed"] + remote)
        assert start >= host["ready"][plan["lane"][k]]
        lanes.setdefault((node[k], plan["lane"][k]), []).append((start, end))
    for runs in lanes.values():
        assert all(a[1] <= b[0] for a, b in pairwise(sorted(runs)))
    assert plan["lower_bound"] <= plan["makespan"] == max(plan["end"])


@pytest.mark.parametrize("name", ["MinMin", "min_min"])
def test_min_min_has_other_spellings(lbhoa, name):
    assert solve(lbhoa, problem(3, 2, 1), "--algorithm", name)["algorithm"] == "min-min"


def test_steps_and_a_seed_repeat_a_plan(lbhoa):
    given = problem(200, 8, 1)
    first, again, other = (
        solve(lbhoa, given, "--steps=20000", "--seed", seed)["end"]
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_an_earlier_plan_is_a_warm_start(lbhoa):
    given = problem(60, 6, 1)
    cold = solve(lbhoa, given, "--algorithm=greedy")
    good = solve(lbhoa, given, "--steps=100000")
    for task, node in zip(given["tasks"], good["assignment"], strict=True):
        task["planned"] = node
    warm = solve(lbhoa, given, "--algorithm=greedy")
    assert warm["makespan"] <= good["makespan"] * (1 + 1e-9) < cold["makespan"]


def test_text_has_a_table_a_chart_and_a_verdict(lbhoa):
    text = lbhoa("plan", "-", "--budget=9s", stdin=SMALL).stdout
    assert re.search(r"^long +4 fast +0 +0.000 +1.333$", text, re.M)
    assert re.search(r"^slow .*\|\[short=+ +\|$", text, re.M)
    assert re.search(r"^fast .*\|\[long=+\|$", text, re.M)
    assert text.endswith("makespan 1.333 s, proven optimal\n")


@pytest.mark.parametrize(
    "size", [(0, 1, 1), (60, 4, 12), (900, 2, 1), (900, 6, 64), (3000, 500, 2)]
)
def test_any_size_fits_a_terminal_and_is_drawn_whole(lbhoa, tmp_path, size):
    given = json.dumps(problem(*size))
    lines = lbhoa("plan", "-", "--svg", "p.svg", stdin=given).stdout.splitlines()
    assert len(lines) <= 120
    assert max(map(len, lines)) <= 80
    assert len({len(line) for line in lines if line.endswith("|")}) == 1
    picture = ElementTree.parse(tmp_path / "p.svg")
    assert len(picture.findall(f"{SVG}g[@class='task']")) == size[0]


def test_names_stay_text(lbhoa, tmp_path):
    name = "<b>&\x1b[2J\n\x9b\uffffé"
    given = {
        "nodes": [{"name": name, "speed": 1}],
        "tasks": [{"name": name, "work": 1}],
    }
    saved = json.dumps(given, ensure_ascii=False)
    text = lbhoa("plan", "-", "--svg=p.svg", stdin=saved).stdout
    assert lbhoa("plan", "-", stdin=json.dumps(given)).stdout.count("é") == 4
    shown = "<b>&?[2J???é"
    assert text.count(shown) == 4
    labels = ElementTree.parse(tmp_path / "p.svg").iter(f"{SVG}text")
    assert [label.text for label in labels].count(shown) == 2


@pytest.mark.parametrize("words", ["p --svg", "p --svg -", "--svg p"])
def test_svg_without_a_file_is_printed(lbhoa, tmp_path, words):
    (tmp_path / "p").write_text(SMALL)
    picture = ElementTree.fromstring(lbhoa("plan", *words.split()).stdout)
    assert picture.tag == f"{SVG}svg"
    assert (tmp_path / "p").read_text() == SMALL


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("", 2, "Usage"),
        ("plot", 2, "unknown command 'plot'"),
        ("plan", 2, "expected a FILE"),
        ("plan p p", 2, "expected one FILE"),
        ("plan p --fast", 2, "'--fast'"),
        ("plan p --budget", 2, "needs a value"),
        ("plan p --budget -1s", 2, "like 100ms"),
        ("plan p --budget 1week", 2, "like 100ms"),
        ("plan p --budget nan", 2, "like 100ms"),
        ("plan p --algorithm x", 2, "lbhoa, greedy, paper"),
        ("plan p --steps 0", 2, "--steps: expected a whole number of 1"),
        ("plan p --seed -1", 2, "--seed: expected a whole number of 0"),
        ("plan p --svg --json", 2, "give --svg a file"),
        ("plan p --svg ./p", 2, "overwrite the input"),
        ("plan p --svg /dev/full", 1, "/dev/full: No space"),
        ("plan none", 1, "none: No such file"),
        ("plan .", 1, "Is a directory"),
        ("plan -", 1, "standard input: the file is empty"),
    ],
)
def test_mistakes_are_named(lbhoa, tmp_path, words, status, message):
    (tmp_path / "p").write_text(SMALL)
    result = lbhoa(*words.split(), status=status)
    assert message in result.stderr
    assert not result.stdout


def test_limits(lbhoa, tmp_path):
    endless = '{"tasks":[' + '{"work":1},' * 1_000_001
    assert "limit of 1000000" in lbhoa("plan", "-", stdin=endless, status=1).stderr
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(1 << 30)
    assert "limit of 512 MiB" in lbhoa("plan", "huge", status=1).stderr


@pytest.mark.parametrize("words", ["--version", "plan -", "plan - --json"])
def test_a_failed_write_is_a_failure(lbhoa, words):
    with open("/dev/full", "w") as full:
        result = lbhoa(*words.split(), stdin=SMALL, stdout=full, status=1)
    assert "cannot write to standard output" in result.stderr


def test_every_subcommand_has_help_and_json(lbhoa):
    commands = re.findall(r"^  (\w+) ", lbhoa("--help").stdout, re.M)
    assert {"plan", "sbatch"} <= set(commands)
    for command in commands:
        assert "--json" in lbhoa(command, "--help").stdout
    assert re.fullmatch(r"lbhoa \d+\.\d+\.\d+\n", lbhoa("--version").stdout)
