# SPDX-License-Identifier: GPL-2.0-or-later
"""The command contribs/bench/scale."""

import argparse
import statistics
from collections.abc import Callable, Sequence
from functools import partial

from arraybench import console

from . import large, queues, trials
from .trials import Cost

SETUPS = ("stock", "lbhoa", "stock again")
CASES = (*queues.QUEUES, "backfill", "alone", "crowded")
COLUMNS = (
    "Nodes",
    "Case",
    "Stock, ms",
    "lbhoa / stock",
    "Stock / stock",
    "Planner's share",
    "Locks, ms: 99%, longest",
    "More memory, MB",
)


def _number(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return int(text)

    return number


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="contribs/bench/scale",
        description="Measures a real slurmctld with thousands of emulated nodes, under"
        " stock Slurm and under lbhoa. See doc/benchmarks.md.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("--nodes", type=_number(50, 20000), nargs="+", default=[500, 5000], help=" ")
    add("--cases", choices=CASES, nargs="+", default=CASES, help=" ")
    add("--repeats", type=_number(1, 100), default=10, help="runs of each setup")
    add(
        "--starts", type=_number(1, 10000), default=3000, help="jobs to start, at least"
    )
    return parser.parse_args()


def _trial(case: str, nodes: int, starts: int) -> Callable[[bool], Cost]:
    if case == "backfill":
        return partial(trials.backfill, nodes)
    if case in queues.QUEUES:
        return partial(trials.placing, case, nodes, starts=starts)
    return partial(trials.neighbour, nodes, crowded=case == "crowded")


def _ratio(costs: Sequence[Cost], stock: Sequence[Cost]) -> str:
    ratios = [a.each_ms / b.each_ms for a, b in zip(costs, stock, strict=True)]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def _cells(stock: list[Cost], ours: list[Cost], again: list[Cost]) -> list[str]:
    holds_ms = sorted(ms for cost in ours for ms in cost.holds_ms)
    more_mb = [a.peak_mb - b.peak_mb for a, b in zip(ours, stock, strict=True)]
    return [
        f"{statistics.median(cost.each_ms for cost in stock):.2f}",
        _ratio(ours, stock),
        _ratio(again, stock),
        f"{max(cost.planner_share for cost in ours):.0%}",
        f"{holds_ms[len(holds_ms) * 99 // 100]:.1f}, {holds_ms[-1]:.1f}",
        f"{statistics.median(more_mb):.0f}",
    ]


def _benchmark(args: argparse.Namespace) -> int:
    large.build_tools()
    print("|", " | ".join(COLUMNS), "|")
    print("|---" * len(COLUMNS) + "|", flush=True)
    for nodes in args.nodes:
        for case in args.cases:
            trial = _trial(case, nodes, args.starts)
            costs: dict[str, list[Cost]] = {setup: [] for setup in SETUPS}
            for repeat in range(args.repeats):
                # Each takes its turn to go first.
                for turn in range(len(SETUPS)):
                    setup = SETUPS[(repeat + turn) % len(SETUPS)]
                    costs[setup].append(trial(setup != "lbhoa"))
            cells = [f"{nodes:,}", case, *_cells(*costs.values())]
            print("|", " | ".join(cells), "|", flush=True)
    return 0


def main() -> int:
    args = _arguments()
    return console.run_command("scale", lambda: _benchmark(args))
