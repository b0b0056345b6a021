# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa plan` on tables, graphs and lists of speeds."""

import json
import os
import subprocess

import pytest
from conftest import COMMAND

NODES = [{"speed": 1}, {"speed": 2}]
TASKS = [{"work": 8}, {"work": 4}, {"work": 2}, {"work": 6}]
COMM = [[0, 1, 0.5], [1, 2, 2], [2, 3, 1]]
FILES = {
    "all.json": json.dumps({"nodes": NODES, "tasks": TASKS, "comm": COMM}),
    "nodes.json": json.dumps({"nodes": NODES}),
    "tasks.json": json.dumps({"tasks": TASKS}),
    "work.csv": "name,work\na,8\nb,4\nc,2\nd,6\n",
    "indexed.csv": "Index;Work\n40;6\n10;8\n20;4\n30;2\n",
    "edges.csv": "from,to,cost\na,b,0.5\nc,b,2\nc,d,1\n",
    "bytes.csv": "from,to,bytes\n10,20,512\n20,30,2048\n30,40,1024\n",
    "matrix.csv": "0,.5,0,0\n.5,0,2,0\n0,2,0,1\n0,0,1,0\n",
    "g.graph": "4 3 11\n8 2 .5\n4 1 .5 3 2\n2 2 2 4 1\n6 3 1\n",
    "light.graph": "4 3 11\n1 2 .5\n1 1 .5 3 2\n1 2 2 4 1\n1 3 1\n",
    "g.mtx": "%%MatrixMarket matrix coordinate real symmetric\n"
    "4 4 3\n2 1 .5\n3 2 2\n4 3 1\n",
    "cut.graph": "4 3\n2\n1 3\n",
    "nan.csv": "work\n1\nNaN\n2\n",
}


@pytest.fixture
def plan(lbhoa, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def run(line, **how):
        result = lbhoa("plan", "--json", "--steps=1000", *line.split(), **how)
        return result.stderr if result.returncode else json.loads(result.stdout)

    return run


@pytest.mark.parametrize(
    "line",
    [
        "work.csv --comm edges.csv --speeds 1,2",
        "edges.csv --work work.csv --nodes nodes.json",
        "nodes.json --work work.csv --comm g.mtx",
        "--work work.csv --comm matrix.csv --speeds 1,2",
        "indexed.csv --comm bytes.csv --comm-scale 0.0009765625 --speeds 1,2",
        "light.graph --work indexed.csv --speeds 1,2",
        "tasks.json --nodes nodes.json --comm light.graph",
        "tasks.json --speeds 1,2 --comm matrix.csv",
        "g.graph --speeds 1,2",
        "- --speeds 1,2",
    ],
)
def test_every_way_to_say_it_gives_one_plan(plan, line):
    got, wanted = plan(line, stdin=FILES["g.graph"]), plan("all.json")
    assert (got["assignment"], got["end"]) == (wanted["assignment"], wanted["end"])


@pytest.mark.parametrize("name", ["edges.csv", "matrix.csv", "g.mtx"])
def test_pair_costs_alone_mean_work_1(plan, name):
    got = plan(f"{name} --speeds 1x2 --comm-scale 0.25")
    assert got["makespan"] == 2 + (0.5 + 1) / 4  # the two ends share a node
    assert len(got["assignment"]) == 4


def test_the_output_says_which_task_is_which(plan, lbhoa):
    assert plan("indexed.csv --speeds 1")["index"] == [10, 20, 30, 40]
    assert plan("- --speeds 1", stdin='work,name\n1,"x""\\"\n2,\n')["name"] == [
        'x"\\',
        None,
    ]
    assert "\n40 " in lbhoa("plan", "indexed.csv", "--speeds=1").stdout


def test_anchors_are_scaled_too(plan):
    given = {"tasks": [{"work": 1, "only": [0]}], "anchors": [[0, 1, 8]]}
    got = plan("- --speeds 1,1 --comm-scale .5", stdin=json.dumps(given))
    assert got["makespan"] == 5


def test_svg_goes_to_its_file_without_a_file_to_plan(plan, tmp_path):
    plan("--work work.csv --speeds 1 --svg p.svg")
    assert "<svg" in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("work.csv", 1, "work.csv: is not JSON, so it has no nodes; add --speeds"),
        ("tasks.json", 1, 'tasks.json: the list "nodes" is missing'),
        ("nodes.json", 1, 'nodes.json: the list "tasks" is missing'),
        ("--speeds 1", 2, "expected a FILE"),
        ("work.csv --speeds 1,0", 2, "--speeds: item 2"),
        ("work.csv --speeds 1 --nodes nodes.json", 2, "not both"),
        ("all.json --speeds 1", 1, 'all.json: "nodes" is given twice'),
        ("all.json --work work.csv", 1, 'work.csv: the JSON has "tasks"'),
        ("all.json --comm g.mtx", 1, 'g.mtx: the JSON has "comm"'),
        ("g.graph --comm g.mtx --speeds 1", 1, "gives the pair costs already"),
        ("--work - --comm - --speeds 1", 2, "only one file"),
        ("--work a --work b", 2, "--work is given twice"),
        ("nodes.json --work work.csv --svg work.csv", 2, "overwrite the input"),
        ("all.json --comm-scale -1", 2, "--comm-scale: expected"),
        ("all.json --comm-scale 1e30", 1, "above the limit"),
        ("cut.graph --speeds 1", 1, "cut.graph: line 3: the file ends"),
        ("nan.csv --speeds 1", 1, 'nan.csv: line 3, column 1: "NaN"'),
        ("nan.csv --speeds 1", 1, "(read as work;"),
        ("work.csv --comm bytes.csv --speeds 1", 1, "bytes.csv: line 2, column 1"),
    ],
)
def test_mistakes_are_named(plan, line, status, message):
    assert message in plan(line, status=status)


@pytest.mark.parametrize("output", ["", "--json"])
def test_a_large_array_fits_in_256_mb(tmp_path, output):
    tasks = [{"work": 1 + k % 977, "avoid": [k % 7]} for k in range(100_000)]
    (tmp_path / "p").write_text(json.dumps({"tasks": tasks}))
    words = [
        COMMAND,
        "plan",
        "p",
        "--speeds=1x2500,2x2500",
        "--steps=1",
        *output.split(),
    ]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert b"makespan" in process.stdout.read()
        assert os.wait4(process.pid, 0)[2].ru_maxrss * 1024 < 256e6
