# SPDX-License-Identifier: GPL-2.0-or-later
"""The pieces that the reports are made of."""

import re
from collections.abc import Iterable, Sequence


def plain(text: str) -> str:
    """Keeps a name from being read as mark-up."""
    return re.sub(r"([\\|*`<\[])", r"\\\1", " ".join(text.split()))


def percent(share: float, digits: int = 2) -> str:
    return f"{round(100 * share, digits) + 0:.{digits}f}%"


def section(
    title: str, legend: str, header: Sequence[str], rows: Iterable[Sequence[str]]
) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|")
    return "\n\n".join([f"## {title}", legend, "\n".join(lines)])
