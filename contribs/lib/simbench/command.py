# SPDX-License-Identifier: GPL-2.0-or-later
"""The command contribs/bench/fidelity."""

import argparse
import json
import os
import sys
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from statistics import fmean

from arraybench import console

from .trial import POLICIES, WORKLOADS, Report, Trial

FIGURES = {"makespan": "Makespan", "mean_response": "Mean response"}
TARGET = 0.10

Reports = Mapping[Trial, Report]


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="contribs/bench/fidelity",
        description="Runs workloads on local clusters and in the simulator, under"
        " stock Slurm and under lbhoa. It fails if their means differ by more than"
        " 10%. See doc/benchmarks.md.",
    )
    parser.add_argument(
        "workloads",
        nargs="*",
        type=Path,
        default=sorted(WORKLOADS.glob("*.jobs")),
        metavar="NAME.jobs",
        help="a job stream, with its nodes in NAME.json (default: three built in)",
    )
    for name, default, text in (
        ("seeds", 4, "runs of each, with other jobs"),
        ("first-seed", 1, "the first run's seed"),
        ("parallel", 24, "clusters at a time"),
    ):
        text += f" (default: {default})"
        parser.add_argument(f"--{name}", type=int, default=default, help=text)
    parser.add_argument(
        "--output", type=Path, metavar="DIR", help="keeps each run's reports there"
    )
    args = parser.parse_args()
    if min(args.seeds, args.first_seed, args.parallel) < 1:
        parser.error("--seeds, --first-seed and --parallel must be at least 1")
    return args


def _keep(folder: Path | None, name: str, report: Report) -> None:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.json").write_text(json.dumps(report))


def _replay_all(trials: Sequence[Trial], args: argparse.Namespace) -> Reports:
    cancel, reports = threading.Event(), {}
    with ThreadPoolExecutor(args.parallel) as pool:
        try:
            running = {pool.submit(trial.replay, cancel): trial for trial in trials}
            for future in as_completed(running):
                trial = running[future]
                reports[trial] = future.result()
                _keep(args.output, f"{trial.name}-live", reports[trial])
                print(
                    f"{len(reports)} of {len(trials)}: {trial.name}, with a load"
                    f" average of {os.getloadavg()[0]:.1f}",
                    file=sys.stderr,
                )
        finally:
            cancel.set()
    return reports


def _print_table(live: Reports, delayed: Reports, prompt: Reports) -> bool:
    groups: dict[tuple[Path, str], list[Trial]] = {}
    for trial in prompt:
        groups.setdefault((trial.workload, trial.policy), []).append(trial)
    print(
        "| Workload | Policy | Figure | Live | Simulated | Off by | Single runs"
        " | With no start delay |\n" + "|---" * 8 + "|"
    )
    met = True
    for (workload, policy), trials in groups.items():
        for key, label in FIGURES.items():
            real, model, bare = (
                fmean(reports[trial][key] for trial in trials)
                for reports in (live, delayed, prompt)
            )
            each = [delayed[trial][key] / live[trial][key] - 1 for trial in trials]
            off = model / real - 1
            met &= abs(off) <= TARGET
            print(
                f"| `{workload.stem}` | `{policy}` | {label} | {real:.0f} s"
                f" | {model:.0f} s | {off:+.1%}{', missed' * (abs(off) > TARGET)}"
                f" | {min(each):+.0%} to {max(each):+.0%} | {bare / real - 1:+.1%} |"
            )
    return met


def compare(live: Reports, prompt: Reports, folder: Path | None = None) -> bool:
    """prompt has the simulations with no start delay. Returns whether those with
    the measured one are within the target."""
    times_sec = [s for t in prompt for s in t.launch_times_sec(live[t], prompt[t])]
    delay_sec = max(fmean(times_sec or [0]), 0)
    print(f"Launching and ending a job took {delay_sec:.2f} s on average.\n")
    delayed = {trial: trial.simulate(delay_sec) for trial in prompt}
    for trial, report in delayed.items():
        _keep(folder, f"{trial.name}-simulated", report)
    return _print_table(live, delayed, prompt)


def _benchmark(args: argparse.Namespace) -> int:
    trials = [
        Trial(workload.resolve(), policy, seed)
        for seed in range(args.first_seed, args.first_seed + args.seeds)
        for workload in args.workloads
        for policy in POLICIES
    ]
    # First, so that a bad file is found before any cluster starts.
    prompt = {trial: trial.simulate() for trial in trials}
    return 0 if compare(_replay_all(trials, args), prompt, args.output) else 1


def main() -> int:
    args = _arguments()
    return console.run_command("fidelity", lambda: _benchmark(args))
