# SPDX-License-Identifier: GPL-2.0-or-later
"""The command contribs/bench/papers."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from arraybench import console
from localcluster import STAGE

from . import report
from .claims import EXPERIMENTS, Claim
from .findings import Finding, Samples, judge, simulate

JSON_VERSION = 1
# With fewer, a bootstrap's interval is much too narrow.
LEAST_SEEDS = 10


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="contribs/bench/papers",
        description="Repeats the papers' experiments in the simulator, and prints"
        " their figures beside ours. See doc/papers.md.",
    )
    parser.add_argument(
        "experiments",
        nargs="*",
        metavar="EXPERIMENT",
        help=f"{', '.join(EXPERIMENTS)} (default: all)",
    )
    parser.add_argument(
        "--seeds", type=int, default=50, help="runs of each workload (default: 50)"
    )
    parser.add_argument(
        "--first-seed", type=int, default=1, help="the first run's seed (default: 1)"
    )
    parser.add_argument(
        "--lbhoa",
        type=Path,
        default=STAGE / "bin/lbhoa",
        metavar="FILE",
        help="the command (default: the one from contribs/build)",
    )
    parser.add_argument("--conf", metavar="FILE", help="an lbhoa.conf to simulate with")
    parser.add_argument("--json", action="store_true", help="print JSON")
    args = parser.parse_args()
    for name in args.experiments:
        if name not in EXPERIMENTS:
            parser.error(f"unknown experiment {name!r}: use {', '.join(EXPERIMENTS)}")
    if args.seeds < LEAST_SEEDS:
        parser.error(f"an interval needs at least {LEAST_SEEDS} seeds")
    return args


def _test(
    claims: Sequence[Claim], command: Sequence[str], seeds: Sequence[int]
) -> list[Finding]:
    policies: dict[str, set[str]] = {}
    for claim in claims:
        names = filter(None, (claim.subject, claim.rival))
        policies.setdefault(claim.workload, set()).update(names)
    status = console.Status(sys.stderr)
    samples: dict[str, Samples] = {}
    for workload, wanted in policies.items():
        status.show([f"simulating {workload}, {len(samples) + 1} of {len(policies)}"])
        samples[workload] = simulate(command, workload, sorted(wanted), seeds)
    status.show([])
    return [judge(claim, samples[claim.workload]) for claim in claims]


def _benchmark(args: argparse.Namespace) -> int:
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    command = [str(args.lbhoa), "simulate"]
    if args.conf:
        command.append(f"--conf={args.conf}")
    results = {}
    for name in args.experiments or EXPERIMENTS:
        findings = _test(EXPERIMENTS[name].claims, command, seeds)
        results[name] = [report.as_json(finding) for finding in findings]
        if not args.json:
            print(report.markdown(EXPERIMENTS[name].title, findings) + "\n", flush=True)
    if args.json:
        about = {"version": JSON_VERSION, "seeds": list(seeds)}
        print(json.dumps({**about, "experiments": results}))
    return 0


def main() -> int:
    args = _arguments()
    return console.run_command("papers", lambda: _benchmark(args))
