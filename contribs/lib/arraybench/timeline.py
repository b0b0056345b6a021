# SPDX-License-Identifier: GPL-2.0-or-later
"""What really ran: the tasks' own records, checked and laid out on lanes."""

import itertools
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from localcluster import ClusterError, Run


@dataclass(frozen=True)
class Span:
    """One task. Times count from the first task's start."""

    index: int
    node: str
    lane: int
    start_sec: float
    end_sec: float


def check_ran_once(runs: Sequence[Run], task_count: int) -> None:
    starts = Counter(run.index for run in runs)
    faults: dict[str, list[int | None]] = {
        "never ran": [k for k in range(task_count) if not starts[k]],
        "ran more than once": [k for k, count in starts.items() if count > 1],
        "did not finish": [run.index for run in runs if run.end is None],
    }
    if found := [f"tasks {ks[:10]} {what}" for what, ks in faults.items() if ks]:
        raise ClusterError("; ".join(found))


def lay_out(runs: Sequence[Run], owed_sec: Sequence[float]) -> list[Span]:
    """Takes ended runs in order of starting. What a task owes makes it longer
    and delays the rest of its lane."""
    origin = runs[0].start
    free_at: dict[tuple[str, int], float] = {}
    delay_sec: dict[tuple[str, int], float] = {}
    spans = []
    for run in runs:
        assert run.index is not None and run.end is not None
        lanes = ((run.node, lane) for lane in itertools.count())
        lane = next(each for each in lanes if free_at.get(each, origin) <= run.start)
        free_at[lane] = run.end
        before = delay_sec.get(lane, 0)
        after = delay_sec[lane] = before + owed_sec[run.index]
        start, end = run.start - origin + before, run.end - origin + after
        spans.append(Span(run.index, *lane, start, end))
    return spans


def median_gap_sec(spans: Sequence[Span]) -> float:
    """How long a lane stands idle between two tasks. Load shows here first."""
    ordered = sorted(spans, key=lambda span: (span.node, span.lane, span.start_sec))
    gaps = [
        b.start_sec - a.end_sec
        for a, b in itertools.pairwise(ordered)
        if (a.node, a.lane) == (b.node, b.lane)
    ]
    return statistics.median(gaps or [0])
