# SPDX-License-Identifier: GPL-2.0-or-later
"""contribs/bench/papers and contribs/bench/fidelity: their sums and verdicts."""

import json
import random
import subprocess
from pathlib import Path
from statistics import fmean

import pytest

from localcluster import ClusterError
from paperbench import findings, report
from paperbench.claims import EXPERIMENTS, Claim, Figure, Form
from paperbench.verdicts import Estimate, estimate, verdict
from simbench import trial
from simbench.command import compare

PAPERS = Path(__file__).parents[2] / "contribs/bench/papers"


def claim(form, size, claimed=True):
    return Claim("w", Figure.MAKESPAN, "a", "b", form, size, claimed)


@pytest.mark.parametrize(
    ("stated", "low", "high", "word"),
    [
        (claim(Form.LESS, 0.15), 0.2, 0.3, "holds"),
        (claim(Form.LESS, 0.15), 0.1, 0.2, "holds"),
        (claim(Form.LESS, 0.15), 0.01, 0.14, "smaller"),
        (claim(Form.LESS, 0.15), -0.01, 0.3, "not shown"),
        (claim(Form.LESS, 0.15), -0.2, -0.01, "reversed"),
        (claim(Form.LESS, None), 0.01, 0.02, "holds"),
        (claim(Form.LESS, None), 0, 0, "not shown"),
        (claim(Form.LESS, None, claimed=False), -0.2, -0.1, "behind"),
        (claim(Form.TIMES, 2), 1.1, 1.9, "smaller"),
        (claim(Form.TIMES, 2), 0.5, 0.9, "reversed"),
        (claim(Form.AT_MOST, 0.22), 0.1, 0.2, "holds"),
        (claim(Form.AT_MOST, 0.22), 0.2, 0.3, "not shown"),
        (claim(Form.AT_MOST, 0.22), 0.3, 0.4, "fails"),
    ],
)
def test_verdict(stated, low, high, word):
    assert verdict(stated, Estimate((low + high) / 2, low, high)) == word


def test_interval_is_the_textbook_one_and_keeps_seeds_paired():
    rng = random.Random(3)
    values = [rng.gauss(100, 10) for _ in range(100)]
    found = estimate(Form.AT_MOST, values, [])
    assert found.value == pytest.approx(fmean(values))
    assert found.high - found.low == pytest.approx(2 * 1.96, rel=0.15)
    paired = estimate(Form.LESS, values, [value * 1.25 for value in values])
    assert (paired.low, paired.high) == pytest.approx((0.2, 0.2))


def test_figures_are_those_of_lbhoa_simulate(lbhoa):
    command = lbhoa("--version").args[0]
    words = [PAPERS, "blocking", "--seeds=10", "--first-seed=7", "--json"]
    printed = subprocess.check_output([*words, "--lbhoa", command], text=True)
    first = json.loads(printed)["experiments"]["blocking"][0]

    def mean(policy):
        path = findings.WORKLOADS / f"{first['workload']}.jobs"
        words = "simulate", path, "--json", "--policy", policy, "--seed"
        runs = [json.loads(lbhoa(*words, seed).stdout) for seed in range(7, 17)]
        return fmean(run["makespan"] for run in runs)

    ratio = mean("cpu-blocking") / mean("cpu")
    assert first["found"]["value"] == pytest.approx(ratio)
    assert first["found"]["low"] < ratio < first["found"]["high"]


def test_every_experiment_has_its_workloads_and_a_row_for_each_claim(lbhoa):
    for experiment in EXPERIMENTS.values():
        claims = experiment.claims
        for name in {each.workload for each in claims}:
            path = findings.WORKLOADS / f"{name}.jobs"
            said = json.loads(lbhoa("simulate", path, "--json", "--policy=wlca").stdout)
            assert said["jobs"] >= 12 and said["skipped"] == 0
        found = Estimate(0.5, 0.25, 0.75)
        rows = [findings.Finding(each, 1, 2, found, "holds", found) for each in claims]
        assert report.markdown("", rows).count("| holds |") == len(claims)


@pytest.mark.parametrize(("factor", "met"), [(1.09, 1), (1.11, 0), (0.89, 0)])
def test_fidelity_finds_the_delay_and_misses_beyond_a_tenth(capsys, factor, met):
    trials = [trial.Trial(path, "stock", 1) for path in trial.WORKLOADS.glob("*.jobs")]
    prompt = {each: each.simulate() for each in trials}
    live = {each: each.simulate(1.5) for each in trials}
    for figures in live.values():
        figures["mean_response"] /= factor
        for run in figures["runs"]:
            run["nodes"] = ",".join(run["nodes"])
    assert compare(live, prompt) == met
    printed = capsys.readouterr().out
    assert "took 1.50 s" in printed
    assert printed.count("missed") == (0 if met else 3)
    live[trials[0]]["jobs"] -= 1
    with pytest.raises(ClusterError, match="other jobs"):
        compare(live, prompt)


def test_a_simulation_that_fails_ends_the_experiments(lbhoa, tmp_path):
    (tmp_path / "lbhoa.conf").write_text("MaxLoadDelay=soon\n")
    words = "--lbhoa", lbhoa("--version").args[0], "--conf", tmp_path / "lbhoa.conf"
    done = subprocess.run([PAPERS, *words], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "seed 1" in done.stderr and "MaxLoadDelay" in done.stderr
