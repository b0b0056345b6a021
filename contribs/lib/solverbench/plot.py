# SPDX-License-Identifier: GPL-2.0-or-later
"""Quality against time, as a self-contained SVG."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from statistics import fmean

from . import cpsat, figures
from .case import CLASSES, OURS, Case, excess
from .peers import NAMES

Point = tuple[float, float]  # seconds, excess

PANEL_WIDTH, PANEL_HEIGHT = 300, 250
LEFT, TOP, GAP_X, GAP_Y = 75, 125, 70, 85
LEAST_SEC = 1e-5
# The excess axis is linear within about this of 0, and logarithmic beyond.
LINEAR_EXCESS = 1e-4

_CIRCLE = "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0"
_SQUARE = "M-4-4h8v8h-8z"
_DIAMOND = "M0-6 6 0 0 6-6 0z"
_UP = "M0-5.5 5.5 4.5h-11z"
_DOWN = "M0 5.5 5.5-4.5h-11z"
# Outline, fill and shape. Our baselines are hollow.
_MARKS = {
    OURS: ("#0072b2", "#0072b2", _CIRCLE),
    "cp-sat": ("#d55e00", "#d55e00", _SQUARE),
    "metis": ("#009e73", "#009e73", _UP),
    "scotch": ("#cc79a7", "#cc79a7", _DOWN),
    "greedy": ("#0072b2", "none", _CIRCLE),
    "lpt": ("#444", "none", _SQUARE),
    "min-min": ("#444", "none", _UP),
    "wlca": ("#444", "none", _DOWN),
    "ltga": ("#b07d00", "none", _DIAMOND),
    "paper": ("#444", "none", _DIAMOND),
}


def _staircase(cases: Sequence[Case]) -> list[Point]:
    """The mean over the instances of CP-SAT's best plan so far."""
    runs = [(r, c.base_sec) for c in cases for r in c.runs if r.solver == cpsat.NAME]
    times = {each.seconds for run, _ in runs for each in run.incumbents}
    points: list[Point] = []
    for now in sorted({*times, max(run.seconds for run, _ in runs)}):
        mean = fmean(
            excess(min(i.makespan_sec for i in r.incumbents if i.seconds <= now), base)
            for r, base in runs
        )
        points += [(now, before) for _, before in points[-1:]] + [(now, mean)]
    # Until it has a plan of its own, there is only the hint that we gave it.
    return points[1:] or points


def curves(cases: Sequence[Case]) -> dict[str, list[Point]]:
    """Only of solvers that ran on all the cases, so that their means compare."""
    found: dict[str, list[Point]] = {}
    for entrant in figures.entrants(cases):
        if not all(map(entrant.runs, cases)):
            continue
        if entrant.solver == cpsat.NAME:
            found[entrant.solver] = _staircase(cases)
        else:
            point = max(map(entrant.seconds, cases)), fmean(map(entrant.excess, cases))
            found.setdefault(entrant.solver, []).append(point)
    return found


def _height(share: float) -> float:
    return math.asinh(share / LINEAR_EXCESS)


def _decade(seconds: float) -> float:
    return math.log10(max(seconds, LEAST_SEC))


@dataclass(frozen=True)
class Axes:
    first_decade: int
    last_decade: int
    least: float
    most: float

    @classmethod
    def around(cls, points: Sequence[Point]) -> "Axes":
        decades = [_decade(seconds) for seconds, _ in points]
        heights = [0, _height(0.01), *(_height(share) for _, share in points)]
        first = math.floor(min(decades))
        last = max(first + 1, math.ceil(max(decades) - 0.05))
        return cls(first, last, min(heights) - 0.7, max(heights) + 0.7)

    def x(self, seconds: float) -> float:
        along = _decade(seconds) - self.first_decade + 0.25
        return PANEL_WIDTH * along / (self.last_decade - self.first_decade + 0.5)

    def y(self, share: float) -> float:
        return PANEL_HEIGHT * (self.most - _height(share)) / (self.most - self.least)


def _text(x: float, y: float, text: str, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {more}>{escape(text)}</text>'


def _mark(solver: str, x: float, y: float) -> str:
    stroke, fill, shape = _MARKS[solver]
    return (
        f'<path transform="translate({x:.1f} {y:.1f})" d="{shape}" stroke="{stroke}"'
        f' stroke-width="1.4" fill="{fill}"><title>{solver}</title></path>'
    )


def _grid(axes: Axes) -> Iterator[str]:
    for decade in range(axes.first_decade, axes.last_decade + 1):
        x = axes.x(10.0**decade)
        yield f'<path d="M{x:.1f} 0v{PANEL_HEIGHT}" stroke="#e4e4e4"/>'
        label = figures.duration(10.0**decade)
        if decade < -3:
            label = f"{10 ** (decade + 6)}us"
        yield _text(x, PANEL_HEIGHT + 16, label, 'text-anchor="middle" font-size="11"')
    for share in 0, *(sign * 10.0**k for k in range(-3, 5) for sign in (1, -1)):
        if 0 <= (y := axes.y(share)) <= PANEL_HEIGHT:
            colour = "#e4e4e4" if share else "#888"
            yield f'<path d="M0 {y:.1f}h{PANEL_WIDTH}" stroke="{colour}"/>'
            yield _text(-6, y + 4, f"{100 * share:g}%", 'text-anchor="end"')
    size = f'width="{PANEL_WIDTH}" height="{PANEL_HEIGHT}"'
    yield f'<rect {size} fill="none" stroke="#888"/>'


def _panel(title: str, series: dict[str, list[Point]], axes: Axes) -> Iterator[str]:
    yield _text(0, -9, title, 'font-weight="bold"')
    yield from _grid(axes)
    label = "Time in the solver"
    yield _text(PANEL_WIDTH / 2, PANEL_HEIGHT + 35, label, 'text-anchor="middle"')
    for solver, points in reversed(series.items()):  # ours on top
        places = [(axes.x(seconds), axes.y(share)) for seconds, share in points]
        if len(places) > 1:
            line = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
            style = f'fill="none" stroke="{_MARKS[solver][0]}" stroke-width="2"'
            yield f'<polyline points="{line}" {style}/>'
        for x, y in places[-1:] if solver == cpsat.NAME else places:
            yield _mark(solver, x, y)


def _rows(cases: Sequence[Case]) -> dict[str, list[Case]]:
    """Instances that CP-SAT skipped get their own row, to keep it in the other."""
    rows: dict[str, list[Case]] = {"": [], ", beyond CP-SAT": []}
    for case in cases:
        rows[", beyond CP-SAT" if cpsat.NAME in case.skipped else ""].append(case)
    return {suffix: own for suffix, own in rows.items() if own}


def svg(cases: Sequence[Case]) -> str:
    rows = _rows(cases)
    columns = [name for name in CLASSES if figures.of_class(cases, name)]
    panels = [
        (column, row, f"{name.capitalize()}{suffix} ({len(own)})", curves(own))
        for row, (suffix, in_row) in enumerate(rows.items())
        for column, name in enumerate(columns)
        if (own := figures.of_class(in_row, name))
    ]
    series = [each for *_, found in panels for each in found.items()]
    axes = Axes.around([point for _, points in series for point in points])
    width = LEFT + len(CLASSES) * (PANEL_WIDTH + GAP_X) - GAP_X + 25
    height = TOP + len(rows) * (PANEL_HEIGHT + GAP_Y) - GAP_Y + 50
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        _text(LEFT, 28, "Quality against time", 'font-size="17" font-weight="bold"'),
        _text(
            LEFT,
            49,
            "Mean excess over the best known makespan, by weight of communication"
            " (instances). Time is that of the slowest instance. Lower left is better.",
        ),
    ]
    drawn = [name for name in (OURS, *NAMES) if name in dict(series)]
    for place, solver in enumerate(drawn):
        x = LEFT + 6 + 100 * place
        parts += [_mark(solver, x, 76), _text(x + 12, 80, solver)]
    for column, row, title, found in panels:
        x, y = LEFT + column * (PANEL_WIDTH + GAP_X), TOP + row * (PANEL_HEIGHT + GAP_Y)
        parts += [f'<g transform="translate({x} {y})">', *_panel(title, found, axes)]
        parts.append("</g>")
    return "\n".join([*parts, "</svg>", ""])
