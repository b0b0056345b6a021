# SPDX-License-Identifier: GPL-2.0-or-later
"""The command contribs/bench/solver."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from arraybench import console

from . import install, options, pcmax, peers, scale
from .case import Case, Reference, read_references
from .errors import BenchError, Skipped, reading
from .instance import Instance
from .planner import Planner
from .results import Results


def _load(args: argparse.Namespace, scratch: Path) -> Results:
    """Reads all input first, so that a bad file does not end a long run."""

    def wanted(name: str) -> bool:
        return any(fnmatchcase(name, f"*{each}*") for each in args.only or [""])

    results = Results()
    if args.folder:
        references = read_references(args.folder / "reference.json")
        results.instances = [
            Case(path.stem, Instance(path), references.get(path.name, Reference()))
            for path in options.instance_paths(args.folder)
            if wanted(path.name)
        ]
    if args.pcmax:
        results.published = pcmax.convert(args.pcmax, scratch, wanted)
    if (args.folder or args.pcmax) and not (results.instances or results.published):
        raise BenchError("no instance matches --only" if args.only else "no instances")
    return results


def _with_progress(cases: Sequence[Case]) -> Iterator[Case]:
    status = console.Status(sys.stderr)
    for number, case in enumerate(cases, 1):
        status.show([f"[{number}/{len(cases)}] {case.name}"])
        yield case
    status.show([])


def _compare(args: argparse.Namespace, planner: Planner, cases: Sequence[Case]) -> None:
    others = {
        name: peers.prepare(name, planner, max(args.budgets), args.cpsat_limit)
        for name in args.peers
    }
    if others:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for case in _with_progress(cases):
        for budget_sec in args.budgets:
            for seed in range(1, args.seeds + 1):
                case.add(planner.run(case.instance, budget_sec, seed=seed))
        for name, solve in others.items():
            try:
                with reading(f"{name} on {case.name}"):
                    run = solve(case.instance)
            except Skipped as reason:
                case.skipped[name] = str(reason)
            else:
                case.add(run)


def _measure(args: argparse.Namespace, scratch: Path) -> Results:
    planner = Planner([str(args.lbhoa.absolute())])
    results = _load(args, scratch)
    if args.output:
        args.output.mkdir(parents=True, exist_ok=True)
    if args.scale:
        install.program("time", "time")
    _compare(args, planner, results.instances)
    for case in _with_progress(results.published):
        case.add(planner.run(case.instance, args.pcmax_budget))
    if args.scale:
        results.large = [scale.measure(planner, scratch, *size) for size in scale.SIZES]
    return results


def _benchmark(args: argparse.Namespace) -> int:
    try:
        with tempfile.TemporaryDirectory() as scratch:
            results = _measure(args, Path(scratch))
    except BenchError as error:
        print(f"solver: {error}", file=sys.stderr)
        return 1
    print(results.markdown(), end="")
    if args.output:
        results.save(args.output)
    return 0


def main() -> int:
    args = options.parse()
    return console.run_command("solver", lambda: _benchmark(args))
