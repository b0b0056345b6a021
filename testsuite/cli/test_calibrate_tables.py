# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa calibrate`: the CPU thresholds, from tables and saved measurements."""

import json
import random

import pytest

# Yuan and Xu's tables 1 and 2.
LIGHT = [
    ["CPU", 10, 20, 30],
    ["IS. B. 1", 0.35, 10.8, 17.45],
    ["IS. B. 2", 5.1, 18.39, 23.45],
    ["IS. C. 8", 11.49, 27.83, 39.01],
    ["EP. A. 1", 9.53, 20.47, 29.68],
    ["EP. B. 4", 10.79, 21.46, 29.42],
    ["EP. C. 4", 10.59, 21.22, 29.45],
    ["EP. B. 9", 9.5, 20.96, 29.74],
]
HEAVY = [
    ["CPU", 50, 60, 70, 80],
    ["IS. B. 1", 0, 9.35, 20.57, 33.79],
    ["IS. B. 4", 0, 8.89, 17.38, 33.34],
    ["IS. C. 8", 0, 16.5, 33, 48.53],
    ["EP. B. 1", 0, 10.07, 22.88, 32.11],
    ["EP. A. 4", 1.1, 11.1, 25.55, 32.22],
    ["EP. B. 4", 2.5, 10.28, 21.67, 31.47],
    ["EP. C. 9", 0.04, 9.9, 22.26, 30.55],
]


def typed(rows, separator=",", unit="", mark="."):
    def cell(value):
        return value if isinstance(value, str) else f"{value}{unit}".replace(".", mark)

    return "".join(separator.join(map(cell, row)) + "\n" for row in rows)


def turned(rows):
    return list(zip(*rows, strict=True))


FORMS = {
    "csv": typed,
    "printed": lambda t: (
        "表1 时间增加值\n\n"
        + typed([t[0], ["基准", "", ""], *t[1:]], "\t", "%").replace("CPU", "CPU%")
    ),
    "european": lambda t: "\ufeff" + typed(t, ";", " %", ",").replace("\n", "\r\n"),
    "spaces": lambda t: "Table 1 from 2004\n" + typed(t, "   ", "%"),
    "no corner": lambda t: typed(t, " ").removeprefix("CPU"),
    "markdown": lambda t: typed(
        [["", *row, ""] for row in [t[0], ["---"] * len(t[0]), *t[1:]]], " | "
    ),
    "margins": lambda t: ",,\n" + typed([["", *row] for row in t]) + ",,\nSource: us\n",
    "loads down": lambda t: "Slowdowns\n" + typed(turned(t), "\t", "%"),
    "remarks": lambda t: typed([[*row, "seen" * (len(row[0]) < 8)] for row in t]),
    "names last": lambda t: typed([row[::-1] for row in t]),
    "spanning heading": lambda t: ",Load,,\n" + typed(t),
    "loads down last": lambda t: typed([[*row[::-1], "seen"] for row in turned(t)]),
    "units": lambda t: typed([turned(t)[0], ["-"] * len(t), *turned(t)[1:]]),
    "long": lambda t: (
        "Program,Load (%),Slowdown\n"
        + typed(
            [
                [row[0], *pair]
                for row in t[1:]
                for pair in zip(t[0][1:], row[1:], strict=True)
            ]
        )
    ),
    "bare": lambda t: typed(turned(t)[1:], " "),
}


def derive(lbhoa, *words, status=0, stdin=""):
    result = lbhoa("calibrate", "--json", *words, status=status, stdin=stdin)
    return json.loads(result.stdout)


def saved(*curves, **fields):
    series = [{"kind": k, "name": "x", "points": p, **fields} for k, p in curves]
    return json.dumps({"version": 1, "series": series})


@pytest.fixture
def tables(tmp_path):
    def write(form=typed):
        (tmp_path / "1").write_text(form(LIGHT))
        (tmp_path / "2").write_text(form(HEAVY))
        return "--light-table", "1", "--heavy-table", "2"

    return write


@pytest.mark.parametrize("form", FORMS)
def test_the_papers_tables_give_10_and_60(lbhoa, tables, form):
    report = derive(lbhoa, *tables(FORMS[form]))
    assert report["conf"].startswith("CpuLight=10\nCpuHeavy=60\n")
    assert report["all_cpus"]["crossing"] == pytest.approx(11.51, abs=0.01)
    assert report["half_cpus"]["crossing"] == pytest.approx(59.16, abs=0.01)
    assert len(report["series"]) == 14


def test_all_but_the_settings_is_comment(lbhoa, tables):
    text = lbhoa("calibrate", *tables()).stdout
    lines = [line for line in text.splitlines() if line[:1] not in "#"]
    assert lines == ["CpuLight=10", "CpuHeavy=60"]
    assert "IS. C. 8 11.5% 27.8% 39.0%" in " ".join(text.split())


def test_a_table_given_twice_is_a_repeat(lbhoa, tables):
    report = derive(lbhoa, *tables(), *tables())
    assert report["conf"].startswith("CpuLight=10\nCpuHeavy=60\n")


def test_tolerance_moves_both(lbhoa, tables):
    settings = derive(lbhoa, *tables(), "--tolerance=25%")["settings"]
    assert (settings["CpuLight"], settings["CpuHeavy"]) == (25, 70)


def test_any_knee_is_found_under_noise(lbhoa):
    draw = random.Random(1)
    for _ in range(20):
        knee, slope = draw.uniform(20, 65), draw.uniform(0.7, 1.5)
        points = [
            [load, max(load - knee, 0) * slope + draw.gauss(0, 0.5)]
            for load in [*range(5, 100, 5)] * 5
        ]
        report = derive(lbhoa, "--from=-", stdin=saved(("half_cpus", points)))
        assert abs(report["settings"]["CpuHeavy"] - knee - 10 / slope) <= 3.5


@pytest.mark.parametrize(
    ("points", "doubt"),
    [
        ([[10, 0.2], [20, -0.4], [30, 1]], "too flat"),
        ([[10, 15], [20, 2], [30, 14], [40, 3], [50, 30]], "any load from 7% to 43%"),
        ([[10, 15], [20, 2]], "may be below it at 20%"),
        ([[10, -20], [10, 30], [20, -5], [20, 45], [30, 60], [30, 62]], "too noisy"),
        ([[50, 30], [60, 40]], "between loads of 0% and 50%"),
        ([[60, 1], [70, 9], [80, 30]], "70, which is not below the 60 of CpuHeavy"),
    ],
)
def test_a_bad_curve_gives_its_cause_and_no_line(lbhoa, points, doubt):
    report = derive(lbhoa, "--from=-", stdin=saved(("all_cpus", points)), status=1)
    assert doubt in report["doubts"]["CpuLight"]
    assert all(line.startswith("# No ") for line in report["conf"].splitlines())


def test_a_busy_node_gives_no_line(lbhoa):
    text = saved(("all_cpus", [[10, 9], [20, 20]]), nodes="n7", taken=40)
    assert "n7 was not idle" in derive(lbhoa, "--from=-", stdin=text, status=1)["conf"]


def test_swapped_tables_give_no_line(lbhoa, tmp_path):
    (tmp_path / "1").write_text(typed(LIGHT))
    (tmp_path / "2").write_text(typed(HEAVY))
    report = derive(lbhoa, "--light-table=2", "--heavy-table=1", status=1)
    assert "60, which is not below the 10" in report["doubts"]["CpuHeavy"]


def test_saved_measurements_give_the_same(lbhoa, tables):
    first = lbhoa("calibrate", *tables(), "--save=m.json").stdout
    assert lbhoa("calibrate", "--from=m.json").stdout == first
    report = lbhoa("calibrate", "--from=m.json", "--json").stdout
    assert lbhoa("calibrate", "--from=-", stdin=report).stdout == first


@pytest.mark.parametrize(
    ("option", "text", "cause"),
    [
        ("light-table", "", "no table found"),
        ("light-table", "l,10,20\na,1,x\n", 'line 2, column 3: "x" is not a percent'),
        ("light-table", "l,10,20,30\na,1,,3\n", "line 2, column 3: an empty cell"),
        ("light-table", "l,10,x,30,40\na,1,2,3,4\nb,1,2,3,4\n", '"x" is not a load'),
        ("light-table", "l,10,20,x\na,1,2,3\nb,1,2,3\n", '"x" is not a load'),
        ("light-table", "l,x,20,30\na,1,2,3\n", '"x" is not a load'),
        ("light-table", "l,,20,30\na,1,2,3\n", "an empty cell is not a load"),
        ("light-table", "l,10,x\na,1,2\nb,1,2\n", '"x" is not a load'),
        ("light-table", "l,10,20\na,1,2,3\n", "column 4: an empty cell is not a load"),
        ("light-table", "l,10,20\na,1,2\nTotal,1,2\n", "line 3: a total"),
        ("light-table", "l,a,Sum\n10,1,1\n20,2,2\n", "a total is no program"),
        ("light-table", "10,20,30\n11,21,32\n", "may run across or down"),
        ("light-table", "10,20\n5,18\n9,20\n", "may run across or down"),
        ("light-table", "l,a\n10,x\n20,2\n30,3\n", "line 2, column 2"),
        ("light-table", "l 10 20\nIS 1 5\nIS 2 5 20\n", "line 3: names cannot be told"),
        ("light-table", "l,10,20\na,1,2\nl,50,60\na,1,2\n", "holds one table"),
        ("light-table", "l,0.1,0.2\na,0.09,0.2\n", "as percent"),
        ("light-table", "l,0,10\na,120,130\n", "under no load is 120"),
        ("light-table", "l,10,200\na,1,2\n", "not from 0 to 100"),
        ("from", "l,10,20\n", "not the JSON"),
        ("from", '{"version": 2, "series": []}', "reads version 1"),
        ("from", '{"series": [null]}', 'series[0]: "kind"'),
        ("from", saved(("stream", [[1]])), "two numbers"),
        ("from", saved(("stream", [[1, 1]]), nodes="n\nMode=advise"), "host list"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(lbhoa, option, text, cause):
    result = lbhoa("calibrate", f"--{option}=-", stdin=text, status=1)
    assert result.stderr.startswith("lbhoa: standard input: ")
    assert cause in result.stderr
    assert not result.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "name the nodes"),
        ("n1,n1", "twice"),
        ("n[1-999999999]", "limit of 64"),
        ("n1 --light-loads=20,10", "rising percentages"),
        ("n1 --heavy-loads=0.5,0.6", "rising percentages"),
        ("n1 --seconds=0", "--seconds: expected"),
        ("n1 --link=10GB", "bits a second"),
        ("n1 --partition=x", "unknown option"),
        ("n1 -- -p x", "--partition=short"),
        ("--light-table=1 --save=./1", "would overwrite"),
    ],
)
def test_usage(lbhoa, tables, words, cause):
    tables()
    env = {"SLURM_CONF": "missing.conf"}
    assert cause in lbhoa("calibrate", *words.split(), status=2, env=env).stderr


def test_an_unwritable_file_is_found_before_measuring(lbhoa):
    env = {"SLURM_CONF": "missing.conf"}
    result = lbhoa("calibrate", "n1", "--save=no/m.json", status=1, env=env)
    assert result.stderr.startswith("lbhoa: cannot write no/m.json")
