# SPDX-License-Identifier: GPL-2.0-or-later
"""Published P||Cmax instances: equal nodes, no communication, known optima."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePath

from . import figures
from .case import Case, Reference, excess, is_above
from .errors import BenchError, reading
from .instance import write_independent
from .markdown import percent, plain, section

MAX_MACHINES = 10**6


def _optima(path: Path) -> dict[str, float]:
    """Its lines are `FAMILY/FILE OPTIMUM`."""
    optima = {}
    with reading(path):
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    for number, line in enumerate(lines, 1):
        if line.strip():
            with reading(f"{path}:{number}: expected FAMILY/FILE OPTIMUM"):
                name, optimum = line.strip().rsplit(maxsplit=1)
                optima[name] = float(optimum)
    return optima


def _parse(text: str) -> tuple[int, list[int]]:
    """`p p_cmax TASKS MACHINES`, then each task's size, then 0."""
    words = text.split()
    if words[:2] != ["p", "p_cmax"] or len(words) < 4:
        raise BenchError("it does not start with `p p_cmax TASKS MACHINES`")
    tasks, machines, *sizes = map(int, words[2:])
    if sizes[tasks:] != [0]:
        raise BenchError(f"expected {tasks} sizes and then 0")
    if machines > MAX_MACHINES:
        raise BenchError(f"more than {MAX_MACHINES:,} machines")
    return machines, sizes[:tasks]


def convert(folder: Path, scratch: Path, wanted: Callable[[str], bool]) -> list[Case]:
    """The files that optima.txt lists, as files for `lbhoa plan` in scratch."""
    cases: list[Case] = []
    for name, optimum in _optima(folder / "optima.txt").items():
        if wanted(name):
            with reading(folder / name):
                machines, sizes = _parse((folder / name).read_text("utf-8-sig"))
                path = scratch / f"{len(cases)}-{PurePath(name).stem}.json"
                instance = write_independent(path, [1] * machines, sizes)
            cases.append(Case(name, instance, Reference(optimum, optimum)))
    return cases


def _row(family: str, cases: Sequence[Case]) -> list[str]:
    runs = [(case.runs[0], case.base_sec) for case in cases]
    return [
        family,
        str(len(runs)),
        str(sum(not is_above(run.makespan_sec, best) for run, best in runs)),
        str(sum(run.proven for run, _ in runs)),
        percent(max(excess(run.makespan_sec, best) for run, best in runs), 3),
    ]


def sections(cases: Sequence[Case]) -> Iterator[str]:
    families = defaultdict(list)
    for case in cases:
        families[plain(str(PurePath(case.name).parent))].append(case)
    yield section(
        "Published P||Cmax optima",
        f"By {figures.entrants(cases)[0]}."
        " No bound is above a published optimum, and no plan below one.",
        ["Family", "Instances", "Reached", "Proven", "Worst excess"],
        [*(_row(*family) for family in families.items()), _row("All", cases)],
    )
