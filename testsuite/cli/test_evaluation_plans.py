# SPDX-License-Identifier: GPL-2.0-or-later
"""What the Docker evaluation would submit and accept; no engine is needed."""

import subprocess
from collections import Counter

import pytest

from dockercluster import ClusterError, Setup
from dockercluster.engine import TOP
from evaluation.command import in_turn
from evaluation.inputs import Input
from evaluation.scenarios import BEST, FULL, LBHOA, QUICK, QUOTAS, SCENARIOS, STOCK
from evaluation.trial import Outcome, granted_share, read_output
from evaluation.workloads import Array, Job, Stream
from evaluation.workspace import SCRIPTS


class Sizes:
    """In place of files, notes the CPU time asked for."""

    def __init__(self):
        self.cpu_sec = {}

    def proteins(self, path, cpu_sec):
        self.cpu_sec[path] = cpu_sec
        return Input(path, [])

    def contigs(self, cpu_sec):
        return self.proteins("mem.fa", cpu_sec)

    def reads(self, cpu_sec):
        return self.proteins("net.fa", cpu_sec)


@pytest.mark.parametrize("size", [FULL, QUICK])
def test_all_setups_get_the_same_array(size):
    sizes = Sizes()
    array = Array(sizes, size)

    def work(contender, seed):
        (arrival,) = array.arrivals(contender, seed)
        files = [job.input.path for job in arrival.jobs]
        assert arrival.command[-27:] == files
        assert (arrival.command[3:30] == files) == contender.ours
        return [sizes.cpu_sec[file] for file in files]

    assert work(STOCK, 1) == work(LBHOA, 1) != work(LBHOA, 2)
    assert work(BEST, 1) == sorted(work(STOCK, 1), reverse=True)
    assert sum(work(STOCK, 1)) / sum(QUOTAS.values()) == pytest.approx(size.ideal_sec)
    units = [round(48 * each / work(BEST, 1)[0]) for each in work(BEST, 1)]
    assert units[:3] == [48, 36, 28]
    assert set(units[3:]) <= set(range(3, 11))


def test_only_the_second_run_learns_and_it_has_no_hints():
    array, contenders = Array(Sizes(), QUICK), SCENARIOS["learn"].contenders
    first, hinted, second = (array.arrivals(c, 1)[0].command for c in contenders)
    assert first == second
    assert (first[0], hinted[2]) == ("sbatch", "--work-from-sizes")
    assert contenders[-1].setup(QUOTAS) == Setup(lbhoa_conf=[])
    others = {c for s in SCENARIOS.values() for c in s.contenders} - {contenders[-1]}
    assert all("Learn=none" in each.setup(QUOTAS).lbhoa_conf for each in others)


def test_all_setups_get_the_same_stream_at_the_stated_load():
    stream, gaps = Stream(Sizes(), FULL), []
    for seed in range(1, 50):
        ours, stock = (stream.arrivals(each, seed) for each in (LBHOA, STOCK))
        for a, b in zip(ours, stock, strict=True):
            assert (a.offset_sec, a.jobs) == (b.offset_sec, b.jobs)
            assert {*a.command} ^ {*b.command} == {f"--comment=type:{a.jobs[0].type}"}
        assert [*Counter(a.jobs[0].type for a in ours).values()] == [10] * 4
        gaps.append(ours[-1].offset_sec / 39)
    offered = FULL.job_cpu_sec * len(gaps) / sum(gaps) / sum(QUOTAS.values())
    assert offered == pytest.approx(0.35, rel=0.08)


def test_each_setup_goes_first_in_turn():
    turns = [(r, c.name) for _, r, c in in_turn([SCENARIOS["array"]], 3)]
    assert len(set(turns)) == 9
    assert turns[::3] == [(1, "stock"), (2, "best"), (3, "lbhoa")]


def test_an_idle_node_is_not_taken_for_a_starved_one():
    jobs = [{"nodes": [n], "start": 0, "end": end} for n, end in (("a", 2), ("b", 8))]
    for a, b, granted in (0.25, 1, 1), (0.1, 0.4, 0.4):
        outcome = Outcome(jobs, [], {"a": a, "b": b}, False)
        assert granted_share(outcome, {"a": 0.6, "b": 0.1}) == pytest.approx(granted)


JOB = Job("j", "cpu", 1, Input("in.fa", ["a 1", "a 1", "b 2"]))


def test_hits_may_come_in_any_order():
    assert read_output(JOB, "7", "n1 1.5\na 1\nb 2\na 1\n9.5\n") == ("n1", 1.5, 9.5)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "n1 1.5\n",
        "n1 1.5\na 1\nb 2\na 1\n",
        "n1 1.5\na 1\nb 2\n9.5\n",
        "n1 1.5\na 1\nb 3\na 1\n9.5\n",
        "n1 1.5\na 1\nb 2\na 1\nError: out of memory\n9.5\n",
    ],
)
def test_a_short_or_wrong_output_is_refused(text):
    with pytest.raises(ClusterError, match=r"job 7 \(cpu, in\.fa\)"):
        read_output(JOB, "7", text)


def test_the_feeder_weighs_nodes_by_what_load_leaves(tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "load").write_text(
        "lbhoa load format 1 nodes=3\nn1 jobs=1,5,9 other=0,5,9\n"
        "n2 other=1,5,9\nn4 other=0.75,5,9 speed=2,5,9\nend\n"
    )
    # This scontrol refuses, which ends the script after one round.
    (tmp_path / "scontrol").write_text("#!/bin/sh\ncat; exit 1\n")
    (tmp_path / "scontrol").chmod(0o755)
    command = SCRIPTS / "feeder", "load", "n1=0.2", "n2=0.1", "n4=0.5"
    subprocess.run(command, cwd=tmp_path, env={"PATH": f"{tmp_path}:/usr/bin:/bin"})
    assert (tmp_path / "run/weights").read_text().splitlines() == [
        "update nodename=n1 weight=500",
        "update nodename=n2 weight=100000",
        "update nodename=n4 weight=800",
    ]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--scenarios", "array,strem"], "some of array,load,stream,equal"),
        (["--scenarios", ","], "some of array"),
        (["--repeats", "0"], "from 1 to 100"),
        (["--quick", "--smoke"], "not allowed with"),
    ],
)
def test_bad_options_are_explained(words, message):
    command = TOP / "contribs/docker/cluster", "evaluate", *words
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert message in result.stderr
