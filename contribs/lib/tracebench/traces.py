# SPDX-License-Identifier: GPL-2.0-or-later
"""lbhoa against stock on traces. Stock's result depends on the nodes' order."""

import random
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean

from .simulator import simulate

NODES = 32
SPEEDS = {
    "4 speeds": sorted([0.5, 1, 1.5, 2] * (NODES // 4)),
    "32 speeds": [0.5 + 1.5 * i / (NODES - 1) for i in range(NODES)],
}
HEAD: tuple[str, ...] = ("Trace", "Jobs", "Nodes", "Stock", "Weights", "lbhoa")
HEAD += ("Against stock", "Against weights")
# In a saturated queue small changes move the mean by a tenth, so runs repeat.
BACKFILL_INTERVALS_SEC = (30, 20, 40, 25, 35)


def _orders(speeds: list[float]) -> dict[str, list[list[float]]]:
    """The speeds in each repeat."""
    repeats = range(len(BACKFILL_INTERVALS_SEC))
    return {
        "mixed": [random.Random(r).sample(speeds, NODES) for r in repeats],
        "slowest first": [speeds for _ in repeats],
        "fastest first": [speeds[::-1] for _ in repeats],
    }


def _row(
    path: Path, label: str, orders: list[list[float]], fields: list[str]
) -> list[str]:
    options = ["--no-hints", "--policy=stock,weights,lbhoa", *fields]
    reports = [
        simulate(path, speeds, *options, f"--backfill-interval={sec}").report
        for speeds, sec in zip(orders, BACKFILL_INTERVALS_SEC, strict=True)
    ]
    hours = [
        fmean(report["policies"][p]["mean_response"] for report in reports) / 3600
        for p in range(3)
    ]
    changes = [f"{hours[2] / other - 1:+.0%}" if other else "-" for other in hours[:2]]
    times = [f"{h:,.{0 if h >= 100 else 2}f} h" for h in hours]
    return [path.name, f"{reports[0]['jobs']:,}", label, *times, *changes]


def rows(
    data: Path, layouts: Mapping[str, str], least_jobs: int
) -> Iterator[list[str]]:
    paths = [p for kind in ("swf", "sacct") for p in sorted(data.glob(f"{kind}/*"))]
    if not paths:
        raise OSError(f"{data} has no files in sacct/ or swf/")
    for path in paths:
        fields = [f"--fields={v}" for k, v in layouts.items() if path.match(k)][-1:]
        trial = simulate(path, [1] * NODES, "--policy=stock", *fields)
        if trial.report["jobs"] < least_jobs:
            continue
        for kinds, speeds in SPEEDS.items():
            for order, repeats in _orders(speeds).items():
                yield _row(path, f"{kinds}, {order}", repeats, fields)
