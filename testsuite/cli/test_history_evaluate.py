# SPDX-License-Identifier: GPL-2.0-or-later
"""lbhoa history evaluate, and the benchmark that calls it."""

import gzip
import json
import math
import random
import subprocess
import sys
from pathlib import Path

import pytest

BENCH = Path(__file__).parents[2] / "contribs/bench/forecast"
ORIGIN = 1_700_000_000
PLAIN = {
    "User": "ann",
    "JobName": "a",
    "State": "COMPLETED",
    "TimelimitRaw": 60,
    "NCPUS": 1,
    "TotalCPU": "",
    "MaxRSS": "",
    "Comment": "",
}
FIELDS = ["JobID", "Submit", "Start", "ElapsedRaw", *PLAIN]


def job(submit, sec, wait=0, **fields):
    times = {"Submit": ORIGIN + submit, "Start": ORIGIN + submit + wait}
    return PLAIN | times | {"ElapsedRaw": sec} | fields


def sacct(jobs, header=True):
    rows = [[({"JobID": n} | j)[f] for f in FIELDS] for n, j in enumerate(jobs, 1)]
    return "".join("|".join(map(str, r)) + "\n" for r in [FIELDS] * header + rows)


def stream(seed):
    """Users who mix short and long programs, and fail now and then."""
    draw = random.Random(seed)
    jobs = []
    for n in range(400):
        user, name = draw.randrange(4), draw.randrange(3)
        sec = round(20 * 5**name * (user + 1) * draw.lognormvariate(0, 0.2))
        fails = draw.random() < 0.1
        fields = {"JobID": n + 1, "User": f"u{user}", "JobName": name}
        fields["State"] = "FAILED" if fails else "COMPLETED"
        jobs.append(job(100 * n, 2 if fails else sec, draw.randrange(900), **fields))
    return jobs


@pytest.fixture
def evaluate(lbhoa):
    def run(jobs, *words, header=True):
        text = sacct(jobs, header)
        result = lbhoa("history", "evaluate", "--json", "-", *words, stdin=text)
        return json.loads(result.stdout)

    return run


def test_errors_are_means_over_the_jobs_that_had_a_past(evaluate):
    jobs = [job(0, 100), job(1000, 100), job(2000, 400), job(3000, 100)]
    score = evaluate([*jobs, job(4000, 7, User="bob")])["run_time"]
    assert score["jobs"] == 3
    assert score["time_limit"]["mean_error"] == pytest.approx(3400)
    assert score["last_two"] == pytest.approx(
        {"mean_error": (300 + 150) / 3, "mean_log_ratio": math.log(4 * 2.5) / 3}
    )


@pytest.mark.parametrize(("end", "predicted"), [(999, 500), (1000, 10), (1500, 10)])
def test_only_jobs_that_ended_before_the_submission_count(evaluate, end, predicted):
    """The last job starts long after the second has ended."""
    past = [job(0, 10), job(20, 500, wait=end - 520, JobName="b")]
    last = job(1000, 500, wait=5000, JobName="b")
    score = evaluate([*past, last])["run_time"]
    assert score["lbhoa"]["mean_error"] == (490 + 500 - predicted) / 2


@pytest.mark.parametrize("seed", range(3))
def test_last_two_agrees_with_a_plain_count_and_is_beaten(evaluate, seed):
    jobs = stream(seed)
    by_end = sorted(jobs, key=lambda j: j["Start"] + j["ElapsedRaw"])
    errors = []
    for later in jobs:
        last = [
            j["ElapsedRaw"]
            for j in by_end
            if j["User"] == later["User"]
            and j["Start"] + j["ElapsedRaw"] < later["Submit"]
        ][-2:]
        if last:
            errors.append(abs(min(sum(last) / len(last), 3600) - later["ElapsedRaw"]))
    score = evaluate(jobs)["run_time"]
    assert score["jobs"] == len(errors)
    assert score["last_two"]["mean_error"] == pytest.approx(sum(errors) / len(errors))
    for error, ours in score["lbhoa"].items():
        assert ours < 0.7 * min(score["last_two"][error], score["time_limit"][error])


def test_order_overlap_packing_and_header_change_nothing(evaluate, lbhoa, tmp_path):
    jobs = stream(0)
    clean = evaluate(jobs)
    assert evaluate(jobs[::-1], "--fields", ",".join(FIELDS), header=False) == clean
    (tmp_path / "a").write_text(sacct(jobs[200:]))
    (tmp_path / "b.gz").write_bytes(gzip.compress(sacct(jobs[:250]).encode()))
    clean["skipped"]["duplicate"] = 50
    result = lbhoa("history", "evaluate", "a", "b.gz", "--json")
    assert json.loads(result.stdout) == clean


def test_every_method_is_scored_on_the_same_jobs(evaluate):
    jobs = [job(0, 10), job(100, 30), job(200, 5, State="NODE_FAIL")]
    score = evaluate([*jobs, job(300, 99, TimelimitRaw="UNLIMITED")])["run_time"]
    assert (score["jobs"], score["last_two"]["mean_error"]) == (1, 20)
    score = evaluate([j | {"TimelimitRaw": ""} for j in jobs])["run_time"]
    assert (score["jobs"], score["time_limit"]["mean_error"]) == (1, None)


USES = {
    "cpu": {"NCPUS": 4, "TotalCPU": "01:39", "MaxRSS": "50M"},
    "parallel": {"NCPUS": 4, "TotalCPU": "06:30", "MaxRSS": "50M"},
    "mem": {"NCPUS": 1, "TotalCPU": "01:30", "MaxRSS": "9G"},
}


def typed(kinds):
    return [
        job(200 * n, 100, JobName=kind, Comment=f"type:{kind}", **USES[kind])
        for n, kind in enumerate(kinds)
    ]


def test_a_type_comes_from_the_usage_of_earlier_jobs(evaluate):
    jobs = typed(["cpu", "parallel", "mem"] * 3)
    score = evaluate(jobs)["type"]
    assert (score["jobs"], score["repeats"]) == (8, 6)
    assert score["lbhoa"] == {"missed": 2 / 8, "missed_repeats": 0, "untyped": 2}
    assert score["request"]["missed"] == 5 / 8
    assert score["most_common"]["missed"] == 6 / 8
    assert score["last"]["missed"] == 1
    roomy = evaluate(jobs, "--mem-per-cpu", "64G")["type"]
    assert roomy["lbhoa"]["missed_repeats"] == pytest.approx(2 / 6)


def test_the_known_type_is_not_shown_to_the_inference(evaluate):
    jobs = [j | {"Comment": "type:net"} for j in typed(["cpu"] * 3)]
    score = evaluate(jobs)["type"]
    assert (score["lbhoa"]["missed"], score["last"]["missed"]) == (1, 0)


def test_the_text_gives_the_figures_and_what_was_left_out(lbhoa):
    jobs = [*typed(["cpu"] * 2), job(0, 5, State="RUNNING"), job(0, "soon")]
    result = lbhoa("history", "evaluate", "-", stdin=sacct(jobs))
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert lines[0] == "Jobs: 2 replayed; 1 not yet ended; 1 damaged"
    assert {"time limit 3500.0 3.584", "request 100.0 100.0 0"} <= set(lines)
    assert "line 5" in result.stderr
    empty = lbhoa("history", "evaluate", "-", stdin=sacct([]))
    assert "Run time: no job" in empty.stdout


@pytest.mark.parametrize(
    ("words", "stdin", "status", "cause"),
    [
        ([], "", 2, "no FILE"),
        (["-", "--fields"], "", 2, "needs a value"),
        (["-", "--mem-per-cpu=lots"], "", 2, "'lots' is not a size"),
        (["-", "--bandwidth=0"], "", 2, "'0' is not a rate"),
        (["absent"], "", 1, "absent"),
        (["-"], sacct([job(0, 1)], header=False), 1, "--fields"),
        (["-"], sacct([job(0, 1, User="")]), 1, "no job has a user"),
    ],
)
def test_a_refusal_names_its_cause(lbhoa, words, stdin, status, cause):
    result = lbhoa("history", "evaluate", *words, stdin=stdin, status=status)
    assert cause in result.stderr
    assert not result.stdout


def test_the_benchmark_tabulates_a_data_folder(tmp_path):
    for kind in ("sacct", "swf"):
        (tmp_path / kind).mkdir()
    (tmp_path / "sacct/a.txt").write_text(sacct([job(0, 10), job(50, 20)], False))
    rows = [f"{n} {n}00 0 {n}0 1 -1 -1 1 -1 -1 1 7 1 1 1 1 -1 -1\n" for n in (1, 2)]
    (tmp_path / "swf/b.swf").write_text("".join(rows))
    words = ["times", tmp_path, "--fields", "*.txt", ",".join(FIELDS)]
    output = subprocess.check_output([sys.executable, BENCH, *words], text=True)
    assert output.splitlines()[2:] == [
        "| a.txt | 2 | 1 | 10 s, 0.69 | 3,580 s, 5.19 | 10 s, 0.69 |",
        "| b.swf | 2 | 1 | 10 s, 0.69 | - | 10 s, 0.69 |",
    ]
