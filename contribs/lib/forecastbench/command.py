# SPDX-License-Identifier: GPL-2.0-or-later
"""The command contribs/bench/forecast."""

import argparse
import json
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from arraybench import console
from localcluster import STAGE

from . import programs

# The columns that two tools ask of sacct, whose output they keep without a header.
LAYOUTS = {
    "xdmod*": "1=JobID,9=User,11=Submit,13=Start,End,Elapsed,ExitCode,State,NNodes,"
    "NCPUS,ReqCPUS,ReqMem,ReqTRES,AllocTRES,Timelimit,NodeList,JobName",
    "sonar*": "1=JobID,3=User,5=State,Start,End,13=ElapsedRaw,16=MaxRSS,19=ReqCPUS,"
    "ReqMem,ReqNodes,23=Submit,Suspended,SystemCPU,TimelimitRaw,UserCPU,NodeList,"
    "30=AllocTRES,32=JobName",
}
TIME_METHODS = {"lbhoa": "lbhoa", "time_limit": "Time limit", "last_two": "Last two"}
TYPE_METHODS = {
    "lbhoa": "lbhoa",
    "request": "The request",
    "most_common": "The most common type",
    "last": "The user's last type",
}


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="contribs/bench/forecast",
        description="Scores the run times and job types that are learned, beside"
        " simple rules. See doc/benchmarks.md.",
    )
    parts = parser.add_subparsers(dest="part", required=True)
    times = parts.add_parser("times", help="run times, on traces")
    times.add_argument("data", type=Path, help="a folder with sacct/ or swf/ in it")
    times.add_argument(
        "--fields",
        nargs=2,
        action="append",
        default=[],
        metavar=("PATTERN", "LIST"),
        help="the columns of headerless files whose names match",
    )
    types = parts.add_parser("types", help="types, on real programs in a local cluster")
    types.add_argument("--repeats", type=int, default=5, help="runs of each program")
    types.add_argument("--seed", type=int, default=1, help="for their order")
    types.add_argument("--save", type=Path, help="a file for the output of sacct")
    args = parser.parse_args()
    if args.part == "types" and not 2 <= args.repeats <= 100:
        parser.error("--repeats must be from 2 to 100")
    return args


def _evaluate(*words: str, stdin: str = "") -> dict[str, Any]:
    result = subprocess.run(
        [str(STAGE / "bin/lbhoa"), "history", "evaluate", "--json", *words],
        input=stdin,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        raise OSError(result.stderr.strip())
    return dict(json.loads(result.stdout))


def _print_row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def _print_head(*cells: str) -> None:
    _print_row(cells)
    print("|---" * len(cells) + "|")


def _errors(errors: Mapping[str, float | None]) -> str:
    if errors["mean_error"] is None:
        return "-"
    return f"{errors['mean_error']:,.0f} s, {errors['mean_log_ratio']:.2f}"


def _times(data: Path, layouts: Mapping[str, str]) -> int:
    paths = [p for kind in ("sacct", "swf") for p in sorted(data.glob(f"{kind}/*"))]
    if not paths:
        raise OSError(f"{data} has no files in sacct/ or swf/")
    _print_head("Trace", "Jobs", "Scored", *TIME_METHODS.values())
    for path in paths:
        lists = [f"--fields={v}" for k, v in layouts.items() if path.match(k)]
        report = _evaluate(*lists[-1:], "--", str(path))
        score = report["run_time"]
        counts = [f"{report['jobs']:,}", f"{score['jobs']:,}"]
        _print_row([path.name, *counts, *(_errors(score[m]) for m in TIME_METHODS)])
    return 0


def _types(repeats: int, seed: int, save: Path | None) -> int:
    text = programs.account(repeats, seed)
    if save:
        save.write_text(text)
    score = _evaluate(f"--mem-per-cpu={programs.MB_PER_CPU}M", "-", stdin=text)["type"]
    _print_head(
        "Method", f"Missed of {score['jobs']} jobs", f"Of {score['repeats']} repeats"
    )
    for key, label in TYPE_METHODS.items():
        shares = (score[key]["missed"], score[key]["missed_repeats"])
        _print_row([label, *(f"{share:.0%}" for share in shares)])
    return 0


def _benchmark(args: argparse.Namespace) -> int:
    if args.part == "times":
        return _times(args.data, LAYOUTS | dict(args.fields))
    return _types(args.repeats, args.seed, args.save)


def main() -> int:
    args = _arguments()
    return console.run_command("forecast", lambda: _benchmark(args))
