# SPDX-License-Identifier: GPL-2.0-or-later
"""The benchmarks of placement, re-planning and throughput print whole tables."""

import subprocess
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]
# Their wrappers would build under the other tests' clusters.
PLACEMENT = TOP / "build/obj/bench_placement"
REPLAN = TOP / "build/obj/bench_replan"
THROUGHPUT = TOP / "contribs/bench/throughput"


def rows(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [line[2:-2].split(" | ") for line in done.stdout.splitlines()[2:]]


@pytest.mark.parametrize("nodes", ["1", "300"])
def test_placement_chooses_as_sorting_does_in_every_case(nodes):
    table = rows(PLACEMENT, nodes, "200")
    assert len({tuple(row[:2]) for row in table}) == 4 * 6
    assert all(len(row) == 6 and min(map(float, row[2:])) >= 0 for row in table)


def test_replan_measures_every_event_with_and_without_pairs():
    table = rows(REPLAN, "150", "6", "4")
    assert len({tuple(row[:2]) for row in table}) == 3 * 6
    assert all(min(map(float, row[2:5])) > 0 for row in table)
    assert all(float(row[5].rstrip("%")) > -100 for row in table)


def test_throughput_runs_the_stream_on_all_three_clusters():
    run, total = rows(THROUGHPUT, "--repeats=1", "--waves=1", "--seconds=0.2")
    assert run[1:4] == total[1:4]
    # Three jobs in a row on each core, none shorter than 0.1 s.
    assert all(float(cell.split()[0]) >= 0.3 for cell in run[1:4])


@pytest.mark.parametrize(
    "command",
    [(PLACEMENT, "0"), (PLACEMENT, "5k"), (REPLAN, "0"), (THROUGHPUT, "--waves=0")],
)
def test_a_bad_number_is_refused(command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "from 1 to" in done.stderr
