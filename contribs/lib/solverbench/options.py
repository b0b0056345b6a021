# SPDX-License-Identifier: GPL-2.0-or-later
"""The arguments of contribs/bench/solver."""

import argparse
import re
from pathlib import Path

from . import cpsat, install, peers

_UNIT_SEC = {"us": 1e-6, "ms": 1e-3, "": 1, "s": 1, "m": 60, "h": 3600}
_ABOUT = """\
Measures `lbhoa plan`, and prints Markdown. Every plan is costed again here and
every bound is checked against every known plan; a wrong one ends the run with
exit status 1. See doc/benchmarks.md."""
_FORMATS = f"""\
FOLDER may have a reference.json, in which every key is optional:
  {{"FILE": {{"best": SECONDS, "proven": false, "lower_bound": SECONDS,
            "peers": {{"NAME": SECONDS}}}}}}
Without "best", excess is over the best lower bound. An instance's class is the
word none, light or heavy in its name. Otherwise it is heavy if cutting every
pair would cost as much as all the work, and light if there are any pair costs.

The --pcmax folder has an optima.txt with lines of `FAMILY/FILE OPTIMUM`.

Peers run on one core, one at a time; our baselines get the largest budget.
METIS and Scotch are installed from Debian, and OR-Tools under build/. CP-SAT is
skipped where (tasks + pairs) x lanes is above {cpsat.MAX_VARIABLES:,}."""


def _seconds(text: str) -> float:
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+) *([a-z]*)", text.strip().lower())
    if not found or found[2] not in _UNIT_SEC:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 100ms or 2s")
    return round(float(found[1]) * _UNIT_SEC[found[2]], 6)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="contribs/bench/solver",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        description=_ABOUT,
        epilog=_FORMATS,
    )
    add = parser.add_argument
    add("folder", type=Path, nargs="?", metavar="FOLDER", help="of instances (*.json)")
    add(
        "budgets",
        type=_seconds,
        nargs="*",
        default=[0.01, 0.1, 1.0],
        metavar="BUDGET",
        help="default: 10ms 100ms 1s",
    )
    add("--seeds", type=int, default=3, metavar="N", help="at each budget (default: 3)")
    add(
        "--only",
        action="append",
        metavar="PATTERN",
        help="instances with this in their name, such as 'large*4elt'; may be repeated",
    )
    add("--peers", action="store_true", help="run all peers too")
    add(
        "--peer",
        action="append",
        type=str.lower,
        choices=peers.NAMES,
        metavar="NAME",
        help=f"run one of {', '.join(peers.NAMES)}; may be repeated",
    )
    add("--pcmax", type=Path, metavar="FOLDER", help="solve published P||Cmax files")
    for flag, default in ("--cpsat-limit", "10s"), ("--pcmax-budget", "1s"):
        text = f"for each instance (default: {default})"
        add(flag, type=_seconds, default=default, metavar="TIME", help=text)
    add("--scale", action="store_true", help="plan 10,000 and 100,000 generated tasks")
    add(
        "--output",
        type=Path,
        metavar="DIR",
        help="write results.json, results.md and the plot quality.svg there",
    )
    add(
        "--lbhoa",
        type=Path,
        default=install.BUILD / "stage/bin/lbhoa",
        metavar="FILE",
        help="the command to measure",
    )
    return parser


def parse() -> argparse.Namespace:
    parser = _parser()
    args = parser.parse_intermixed_args()
    args.budgets = sorted(set(args.budgets))
    args.peers = [
        name for name in peers.NAMES if args.peers or name in (args.peer or ())
    ]
    if not (args.folder or args.pcmax or args.scale):
        parser.error("give a FOLDER, --pcmax or --scale")
    if args.peers and not args.folder:
        parser.error("peers need a FOLDER")
    if args.folder and not instance_paths(args.folder):
        parser.error(f"{args.folder} has no instance files (*.json)")
    if args.seeds < 1:
        parser.error("--seeds must be at least 1")
    if not args.lbhoa.is_file():
        parser.error(f"{args.lbhoa} is missing: run contribs/build")
    return args


def instance_paths(folder: Path) -> list[Path]:
    """Not results.json either, as the folder may also be the --output."""
    others = "reference.json", "results.json"
    return sorted(path for path in folder.glob("*.json") if path.name not in others)
