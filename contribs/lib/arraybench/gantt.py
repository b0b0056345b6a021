# SPDX-License-Identifier: GPL-2.0-or-later
"""Draws what ran as a chart for the terminal."""

import itertools
from collections.abc import Iterator, Sequence

from localcluster import Node

from .timeline import Span

LABEL_WIDTH = 10
# Black on two light backgrounds in turn, and on yellow for the marked tasks.
_COLOURS = ("30;46", "30;47")
_MARKED_COLOUR = "30;43"


def _bar(index: int, width: int, fill: str) -> str:
    """Its left edge, then the task's index if there is room."""
    label = f"|{index}"
    return (label if len(label) <= width else "|").ljust(width, fill)


def _lane(
    spans: Sequence[Span], sec_per_column: float, marked: Sequence[int], colour: bool
) -> str:
    line, column = "", 0
    for span, shade in zip(spans, itertools.cycle(_COLOURS)):
        start = max(column, round(span.start_sec / sec_per_column))
        end = round(span.end_sec / sec_per_column)
        if end <= start:
            continue
        if span.index in marked:
            bar, shade = _bar(span.index, end - start, "#"), _MARKED_COLOUR
        else:
            bar = _bar(span.index, end - start, "=")
        line += " " * (start - column) + (
            f"\x1b[{shade}m{bar}\x1b[0m" if colour else bar
        )
        column = end
    return line


def _axis(end_sec: float, sec_per_column: float) -> str:
    steps = (m * 10**power for power in itertools.count() for m in (1, 2, 5))
    step_sec = next(step for step in steps if step / sec_per_column >= 8)
    line = ""
    for sec in range(0, int(end_sec) + 1, step_sec):
        longer = line.ljust(round(sec / sec_per_column)) + f"{sec} s"
        if len(longer) <= end_sec / sec_per_column:
            line = longer
    return line


def chart(
    nodes: Sequence[Node],
    spans: Sequence[Span],
    *,
    end_sec: float,
    width: int,
    marked: Sequence[int] = (),
    colour: bool = False,
) -> Iterator[str]:
    """A row for each lane, fastest node first, over the time from 0 to end_sec."""
    sec_per_column = end_sec / max(width - LABEL_WIDTH, 10)
    for node in sorted(nodes, key=lambda node: -node.speed):
        for lane in range(node.cpus):
            own = [s for s in spans if (s.node, s.lane) == (node.name, lane)]
            label = f"{node.name} x{node.speed:g}".ljust(LABEL_WIDTH)
            yield (label + _lane(own, sec_per_column, marked, colour)).rstrip()
    yield " " * LABEL_WIDTH + _axis(end_sec, sec_per_column)
