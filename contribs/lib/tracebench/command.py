# SPDX-License-Identifier: GPL-2.0-or-later
"""The command contribs/bench/simulate."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

from arraybench import console
from forecastbench.command import LAYOUTS

from . import scale, traces


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="contribs/bench/simulate",
        description="Simulates public traces, and times the simulator."
        " See doc/benchmarks.md.",
    )
    parts = parser.add_subparsers(dest="part", required=True)
    part = parts.add_parser("traces", help="mean response under three policies")
    part.add_argument("data", type=Path, help="a folder with sacct/ or swf/ in it")
    part.add_argument(
        "--fields",
        nargs=2,
        action="append",
        default=[],
        metavar=("PATTERN", "LIST"),
        help="the columns of headerless files whose names match",
    )
    part.add_argument(
        "--least-jobs", type=int, default=1000, help="leave out shorter traces"
    )
    part = parts.add_parser("scale", help="the simulator's time and memory")
    part.add_argument("--jobs", type=int, nargs="+", default=[250_000, 1_000_000])
    part.add_argument("--nodes", type=int, default=1000)
    part.add_argument(
        "--loads", type=float, nargs="+", default=[0.6, 1.2], help="shares of capacity"
    )
    part.add_argument("--policies", nargs="+", default=["stock", "lbhoa"])
    part.add_argument("--tasks", type=int, default=0, help="in arrays of so many")
    args = parser.parse_args()
    if args.part == "scale" and min(args.nodes, *args.jobs, *args.loads) <= 0:
        parser.error("--jobs, --nodes and --loads must be above 0")
    return args


def _print_table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> int:
    print("|", " | ".join(head), "|")
    print("|---" * len(head) + "|")
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    return 0


def _benchmark(args: argparse.Namespace) -> int:
    if args.part == "traces":
        layouts = LAYOUTS | dict(args.fields)
        return _print_table(
            traces.HEAD, traces.rows(args.data, layouts, args.least_jobs)
        )
    return _print_table(
        scale.HEAD,
        scale.rows(args.jobs, args.nodes, args.loads, args.policies, args.tasks),
    )


def main() -> int:
    args = _arguments()
    return console.run_command("simulate", lambda: _benchmark(args))
