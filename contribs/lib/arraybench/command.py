# SPDX-License-Identifier: GPL-2.0-or-later
"""The command contribs/bench/arrays."""

import argparse
import contextlib
import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from localcluster import host

from . import console, report, workload
from .setups import FAST_SETTINGS, SETUPS, Setup
from .trial import Trial, run_all

JSON_VERSION = 1


def _whole(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        with contextlib.suppress(ValueError):
            if low <= int(text) <= high:
                return int(text)
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a whole number from {low} to {high}"
        )

    return parse


def _setups(text: str) -> list[Setup]:
    names = dict.fromkeys(name.strip().lower() for name in text.split(","))
    for name in names:
        if name not in SETUPS:
            raise argparse.ArgumentTypeError(
                f"{name!r} is not one of {', '.join(SETUPS)}"
            )
    return [SETUPS[name] for name in names]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="contribs/bench/arrays",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        description="Times a job array on real Slurm daemons, with emulated node"
        " speeds.\nSee doc/benchmarks.md.",
        epilog="set-ups:\n"
        + "".join(f"  {s.name:10}{s.description}\n" for s in SETUPS.values())
        + f"\nfast settings: {' '.join(FAST_SETTINGS)}",
    )
    add = parser.add_argument
    add(
        "instances",
        nargs="*",
        default=[workload.BUILT_IN],
        metavar="INSTANCE",
        help=f"a file for lbhoa plan, or {workload.BUILT_IN} for the built-in array"
        " (the default)",
    )
    add(
        "--setups",
        type=_setups,
        default=list(SETUPS.values()),
        metavar="LIST",
        help="such as weights,exact (default: all)",
    )
    for flag, metavar, high, default, text in (
        ("--seeds", "N", 1000, 3, "runs of each set-up"),
        ("--optimum", "SECONDS", 86400, 30, "scale the work to this optimum"),
        ("--parallel", "N", 64, 4, "clusters side by side"),
    ):
        text += f" (default: {default})"
        add(flag, type=_whole(1, high), default=default, metavar=metavar, help=text)
    add("--json", action="store_true", help="print JSON, with every task's times")
    return parser


def _trials(instance: str, args: argparse.Namespace) -> list[Trial]:
    """Seed by seed, so that a change in the machine's load hits all set-ups."""
    given = None if instance == workload.BUILT_IN else workload.read(Path(instance))
    trials = []
    for seed in range(1, args.seeds + 1):
        array = (given or workload.mixed(seed)).scaled(args.optimum).shuffled(seed)
        trials += [Trial(array, setup, seed) for setup in args.setups]
    return trials


def _progress(trials: Sequence[Trial]) -> Callable[[], None]:
    status = console.Status(sys.stderr)
    status.log(f"Trials to run: {len(trials)}")
    left = list(trials)

    def tick() -> None:
        for trial in [trial for trial in left if trial.over]:
            left.remove(trial)
            outcome = f"x {trial.ratio:.3f}" if trial.result else trial.error
            status.log(
                f"[{len(trials) - len(left)}/{len(trials)}] {trial.workload.name}"
                f" {trial.setup.name} seed {trial.seed}: {outcome}"
            )
        running = " ".join(
            f"{trial.tasks_ended}/{len(trial.workload.work_sec)}"
            for trial in left
            if trial.elapsed_sec is not None
        )
        status.show([f"tasks ended: {running or 'none yet'}"] if left else [])

    return tick


def _benchmark(args: argparse.Namespace) -> int:
    groups = [_trials(instance, args) for instance in args.instances]
    trials = [trial for group in groups for trial in group]
    run_all(trials, args.parallel, _progress(trials))
    summaries = [report.summarise(group) for group in groups]
    if args.json:
        document = {
            "version": JSON_VERSION,
            "slurm": "{}.{:02}.{}".format(*host.slurm_version()),
            "cpus": os.cpu_count(),
            "parallel": args.parallel,
            "instances": summaries,
        }
        print(json.dumps(document))
    else:
        print("\n\n".join(map(report.text, summaries)))
    return 0 if all(trial.result for trial in trials) else 1


def main() -> int:
    args = _parser().parse_intermixed_args()
    return console.run_command("arrays", lambda: _benchmark(args))
