# SPDX-License-Identifier: GPL-2.0-or-later
"""The command `contribs/docker/cluster evaluate`."""

import argparse
import functools
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from arraybench.console import Status, run_command
from dockercluster import Cluster, ClusterError, engine

from .inputs import Inputs
from .results import Results, summary
from .scenarios import (
    FULL,
    PAUSE_BETWEEN_RUNS_SEC,
    QUICK,
    SCENARIOS,
    SMOKE,
    Contender,
    Scenario,
    Size,
)
from .stage import Stage, borrow
from .trial import Outcome, granted_share, run_trial
from .workloads import Array, Stream, Workload
from .workspace import Workspace, open_workspace

MAX_REPEATS = 100  # of `lbhoa report`
LEAST_GRANTED_SHARE = 0.8


def _scenarios(text: str) -> list[Scenario]:
    names = dict.fromkeys(text.replace(",", " ").lower().split())
    if not names or names.keys() - SCENARIOS.keys():
        raise argparse.ArgumentTypeError(
            f"expected some of {','.join(SCENARIOS)}, found {text!r}"
        )
    return [SCENARIOS[name] for name in names]


def _repeats(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MAX_REPEATS):
        raise argparse.ArgumentTypeError(
            f"expected a whole number from 1 to {MAX_REPEATS}, found {text!r}"
        )
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="contribs/docker/cluster evaluate",
        description="Runs HMMER and EMBOSS under stock Slurm and under our plugins,"
        " and writes results.json and report.html. See doc/evaluation.md.",
    )
    usual = [scenario for scenario in SCENARIOS.values() if scenario.by_default]
    sizes = parser.add_mutually_exclusive_group()
    for size, text in (
        (QUICK, "smaller work and one repeat: under 15 minutes"),
        (SMOKE, "tiny work, to check that all runs; its figures mean nothing"),
    ):
        sizes.add_argument(
            f"--{size.name}", dest="size", action="store_const", const=size, help=text
        )
    parser.add_argument(
        "--scenarios",
        type=_scenarios,
        metavar="LIST",
        help=f"some of {','.join(SCENARIOS)}."
        f" Default: {','.join(scenario.name for scenario in usual)}",
    )
    parser.add_argument(
        "--repeats",
        type=_repeats,
        metavar="N",
        help=f"default: {FULL.repeats}, or {QUICK.repeats} with --quick or --smoke",
    )
    parser.add_argument(
        "--output",
        type=Path,
        metavar="DIR",
        help="default: a new folder in build/evaluation",
    )
    parser.set_defaults(size=FULL, scenarios=usual)
    return parser


def in_turn(
    scenarios: Sequence[Scenario], repeats: int
) -> Iterator[tuple[Scenario, int, Contender]]:
    """Set-ups take turns to go first, so that a drift in speed favours none."""
    for scenario in scenarios:
        contenders = scenario.contenders
        for repeat in range(repeats):
            for k in range(len(contenders)):
                yield scenario, repeat + 1, contenders[(repeat + k) % len(contenders)]


def _score(scenario: Scenario, outcome: Outcome) -> str:
    if scenario.is_stream:
        mean = statistics.mean(job["end"] - job["submit"] for job in outcome.jobs)
        return f"mean response {mean:.1f} s"
    return f"makespan {max(job['end'] for job in outcome.jobs):.1f} s"


class Evaluation:
    def __init__(self, scenarios: Sequence[Scenario], size: Size, folder: Path) -> None:
        self._scenarios = scenarios
        self._size = size
        self._status = Status(sys.stderr)
        self._began = time.monotonic()
        self._cluster = Cluster(say=self._say)
        self._results = Results(self._cluster, folder)

    def _stamp(self) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
        return f"[{minutes}:{seconds:02}]"

    def _say(self, text: str) -> None:
        self._status.log(f"{self._stamp()} {text}")

    def _show(self, title: str, ended: int, count: int) -> None:
        bar = ("#" * (20 * ended // count)).ljust(20, ".")
        self._status.show([f"{self._stamp()} {title}: {bar} {ended}/{count} jobs"])

    def _warn(self, text: str) -> None:
        self._say(text)
        self._results.notes.append(text)

    def _describe(self, space: Workspace) -> None:
        slurm = space.run("sinfo", "--version").split()[-1]
        model = space.shell("sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo").strip()
        self._results.notes.append(
            f"{time.strftime('%Y-%m-%d')}, {self._size.name} size. Slurm {slurm} in"
            f" Docker, on {space.run('nproc').strip()} CPUs"
            f"{f' ({model})' if model else ''}. Every job's output was checked."
        )
        if self._size is SMOKE:
            self._warn("These jobs are too small for the figures to mean anything.")

    def _workloads(self, space: Workspace) -> dict[str, Workload]:
        self._say("sizing the inputs to this machine")
        inputs = Inputs(space)
        made: dict[bool, Workload] = {
            is_stream: (Stream if is_stream else Array)(inputs, self._size)
            for is_stream in {scenario.is_stream for scenario in self._scenarios}
        }
        return {each.name: made[each.is_stream] for each in self._scenarios}

    def _second_run(self, stage: Stage, trial: Callable[[], Outcome]) -> Outcome:
        stage.forget_jobs()
        try:
            trial()
            self._say(f"the first run has ended; waiting {PAUSE_BETWEEN_RUNS_SEC} s")
            time.sleep(PAUSE_BETWEEN_RUNS_SEC)
            return trial()
        finally:
            stage.forget_jobs()

    def _measure(self, stage: Stage, space: Workspace, repeats: int) -> None:
        workloads = self._workloads(space)
        for scenario in self._scenarios:
            ideal_sec = workloads[scenario.name].ideal_sec(scenario.quotas)
            self._results.add_scenario(scenario, ideal_sec)
        turns = list(in_turn(self._scenarios, repeats))
        for number, (scenario, repeat, contender) in enumerate(turns, 1):
            name = f"{scenario.name}, repeat {repeat}, {contender.name}"
            title = f"{number}/{len(turns)} {name}"
            self._status.show([f"{self._stamp()} {title}: restarting Slurm"])
            stage.prepare(contender.setup(scenario.quotas), scenario.quotas)
            speeds, since = stage.speeds(), time.time()
            trial = functools.partial(
                run_trial,
                space,
                scenario,
                contender,
                workloads[scenario.name].arrivals(contender, seed=repeat),
                self._size.ideal_sec / 2,
                functools.partial(self._show, title),
            )
            outcome = self._second_run(stage, trial) if contender.learns else trial()
            if failures := self._cluster.failures(since):
                raise ClusterError(f"during {name}: {'; '.join(failures)}")
            self._say(f"{title}: {_score(scenario, outcome)}")
            granted = granted_share(outcome, scenario.quotas)
            if not scenario.is_stream and granted < LEAST_GRANTED_SHARE:
                self._warn(
                    f"In {name}, busy nodes got only {granted:.0%} of their quotas:"
                    " the machine had other work, so do not trust this run."
                )
            if contender.feeds and not outcome.load_was_fed:
                self._warn(f"In {name}, the script did not see the outside load.")
            self._results.add_run(scenario, contender, repeat, outcome, speeds)
            self._results.save()

    def run(self, repeats: int) -> int:
        results = self._results
        try:
            with (
                borrow(self._cluster, self._say) as stage,
                open_workspace(self._cluster) as space,
            ):
                self._describe(space)
                try:
                    self._measure(stage, space, repeats)
                finally:
                    # While their files are still there.
                    stage.cancel_jobs()
                print(f"\n{summary(results.figures())}\n", flush=True)
        finally:
            if results.runs:
                print(f"Results: {results.json_path}\nReport:  {results.page_path}")
        return 0


def main() -> int:
    args = _parser().parse_args()
    dated = engine.TOP / "build/evaluation" / time.strftime("%Y%m%d-%H%M%S")

    def body() -> int:
        folder = args.output or dated
        folder.mkdir(parents=True, exist_ok=True)
        evaluation = Evaluation(args.scenarios, args.size, folder)
        return evaluation.run(args.repeats or args.size.repeats)

    return run_command("evaluate", body)
