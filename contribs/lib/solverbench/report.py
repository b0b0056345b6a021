# SPDX-License-Identifier: GPL-2.0-or-later
"""The tables of a folder of instances."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from . import figures
from .case import CLASSES, OURS, Case, excess
from .figures import Entrant
from .markdown import percent, plain, section


def _cell(entrant: Entrant, case: Case) -> str:
    if not entrant.runs(case):
        return "-"
    text = percent(entrant.excess(case)) + ("*" if entrant.proves(case) else "")
    if entrant.solver == OURS:
        return text
    return f"{text} ({1000 * entrant.seconds(case):.0f} ms)"


def _instances(
    title: str, legend: str, cases: Sequence[Case], columns: Sequence[Entrant]
) -> str:
    rows = (
        [
            plain(case.name) + (" (bound)" if case.reference.best_sec is None else ""),
            *(_cell(entrant, case) for entrant in columns),
        ]
        for case in cases
    )
    return section(title, legend, ["Instance", *map(str, columns)], rows)


def _mean_cell(entrant: Entrant, cases: Sequence[Case]) -> str:
    ran = [case for case in cases if entrant.runs(case)]
    if not ran:
        return "-"
    text = percent(fmean(map(entrant.excess, ran)), 3)
    return text if len(ran) == len(cases) else f"{text} (on {len(ran)})"


def _overrun_cell(entrant: Entrant, cases: Sequence[Case]) -> str:
    overrun_sec, name = entrant.worst_overrun(cases)
    return f"{1000 * overrun_sec:.2f} ms, {plain(name)}" if overrun_sec > 0 else "none"


def _summaries(cases: Sequence[Case], ours: Sequence[Entrant]) -> Iterator[str]:
    classes = {name: own for name in CLASSES if (own := figures.of_class(cases, name))}
    yield section(
        "Mean excess",
        "By the weight of communication, with the number of instances.",
        ["Solver", *(f"{name} ({len(own)})" for name, own in classes.items())],
        (
            [str(entrant), *(_mean_cell(entrant, own) for own in classes.values())]
            for entrant in figures.entrants(cases)
        ),
    )
    rows = [
        [f"Mean gap, {name}", *(percent(fmean(map(e.gap, own)), 3) for e in ours)]
        for name, own in classes.items()
    ]
    rows.append(["Worst overrun", *(_overrun_cell(e, cases) for e in ours)])
    if small := figures.small(cases):
        for label, test in (
            ("Small, at the best value", Entrant.reaches_best),
            ("Small, proven", Entrant.proves),
        ):
            counts = (sum(test(entrant, case) for case in small) for entrant in ours)
            rows.append([label, *(f"{count} of {len(small)}" for count in counts)])
    yield section(
        "Bounds and budgets",
        "A gap is to the plan's own lower bound. A small instance has at most"
        f" {figures.SMALL_TASKS} tasks, and counts only if every seed succeeds.",
        ["Figure", *map(str, ours)],
        rows,
    )


def _behind(cases: Sequence[Case], ours: Sequence[Entrant]) -> str:
    rows = [
        [
            str(entrant),
            plain(case.name),
            plain(peer[1]),
            f"{100 * excess(entrant.makespan_sec(case), peer[0]):.3g}%",
        ]
        for entrant in ours
        for case in cases
        if (peer := entrant.ahead(case))
    ]
    if not rows:
        return "## Behind a peer\n\nOn no instance, at any budget."
    return section(
        "Behind a peer",
        "Our mean against the best peer, of this run or recorded.",
        ["Solver", "Instance", "Peer", "Behind by"],
        rows,
    )


def _skipped(cases: Sequence[Case]) -> Iterator[str]:
    names = defaultdict(list)
    for case in cases:
        for peer_and_reason in case.skipped.items():
            names[peer_and_reason].append(plain(case.name))
    if names:
        rows = ([*key, ", ".join(own)] for key, own in names.items())
        header = "Peer", "Reason", "Instances"
        yield section("Skipped", "These are left out of the means.", header, rows)


def sections(cases: Sequence[Case]) -> Iterator[str]:
    everyone = figures.entrants(cases)
    ours = [entrant for entrant in everyone if entrant.solver == OURS]
    peers = [entrant for entrant in everyone if entrant.solver != OURS]
    legend = (
        "Mean excess over the best known value or, where marked, over the best lower"
        " bound. A star means proven optimal with every seed."
    )
    yield _instances("Instances", legend, cases, ours)
    if peers:
        legend = (
            "Excess, and time in the solver: for METIS and Scotch, of all settings."
        )
        yield _instances("Peers", legend, cases, peers)
    yield from _summaries(cases, ours)
    if peers or any(case.reference.peers_sec for case in cases):
        yield _behind(cases, ours)
    yield from _skipped(cases)
