# SPDX-License-Identifier: GPL-2.0-or-later
"""The command contribs/bench/throughput."""

import argparse
from collections.abc import Mapping

from arraybench import console

from . import stream

SPECS = {
    "stock": stream.SPEC.stock(),
    "stock again": stream.SPEC.stock(),
    "lbhoa": stream.SPEC,
}
# The flag, its type, default, least and greatest value, and its meaning.
OPTIONS = (
    ("repeats", int, 3, 1, 100, "runs, each with other job lengths"),
    ("waves", int, 6, 1, 100, "waves of 24 one-core and 3 whole-node jobs"),
    ("seconds", float, 6, 0.1, 120, "the mean length of a job"),
)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="contribs/bench/throughput",
        description="Times one stream of jobs under stock Slurm and under lbhoa, on"
        " real daemons. See doc/benchmarks.md.",
    )
    for name, kind, default, _, _, text in OPTIONS:
        text += f" (default: {default})"
        parser.add_argument(f"--{name}", type=kind, default=default, help=text)
    args = parser.parse_args()
    for name, _, _, low, high, _ in OPTIONS:
        if not low <= getattr(args, name) <= high:
            parser.error(f"--{name} must be from {low} to {high}")
    return args


def _print_row(label: str, times_sec: Mapping[str, float], load: str) -> None:
    cells = [
        f"{times_sec[name]:.1f} s"
        + ("" if name == "stock" else f" ({times_sec[name] / times_sec['stock']:.3f})")
        for name in SPECS
    ]
    print("|", " | ".join([label, *cells, load]), "|", flush=True)


def _benchmark(args: argparse.Namespace) -> int:
    print("| Run |", " | ".join(SPECS), "| Last `cpu_load` |")
    print("|---" * (len(SPECS) + 2) + "|")
    total_sec = dict.fromkeys(SPECS, 0.0)
    names = list(SPECS)
    for seed in range(1, args.repeats + 1):
        # Each takes its turn to start first.
        names.append(names.pop(0))
        jobs = stream.waves(args.waves, args.seconds, seed)
        ended = stream.side_by_side([SPECS[name] for name in names], jobs)
        results = dict(zip(names, ended, strict=True))
        times_sec = {name: result.makespan_sec for name, result in results.items()}
        _print_row(str(seed), times_sec, f"{results['lbhoa'].load:.2f}")
        for name, sec in times_sec.items():
            total_sec[name] += sec
    _print_row("All", total_sec, "")
    return 0


def main() -> int:
    args = _arguments()
    return console.run_command("throughput", lambda: _benchmark(args))
