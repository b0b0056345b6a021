# SPDX-License-Identifier: GPL-2.0-or-later
"""What the benchmark and the demo share as commands."""

import os
import shutil
import signal
import sys
from collections.abc import Callable, Sequence
from typing import TextIO

from localcluster import ClusterError

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM", "dumb") != "dumb"


class Status:
    """Lines that are redrawn in place on a terminal, and left out elsewhere."""

    def __init__(self, stream: TextIO) -> None:
        self.live = is_terminal(stream)
        self._stream = stream
        self._height = 0

    def show(self, lines: Sequence[str]) -> None:
        if not self.live:
            return
        width = shutil.get_terminal_size().columns - 1
        up = f"\x1b[{self._height}A" if self._height else ""
        text = "".join(f"{line[:width]}\x1b[K\n" for line in lines)
        print(f"\r{up}{text}\x1b[J", end="", file=self._stream, flush=True)
        self._height = len(lines)

    def log(self, line: str) -> None:
        """Prints a line that stays."""
        self.show([])
        print(line, file=self._stream, flush=True)


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first column is aligned left, and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
        for row in rows
    )


def _leave(number: int, _: object) -> None:
    # A second Ctrl-C must not cut the clearing up short.
    for each in _SIGNALS:
        signal.signal(each, signal.SIG_IGN)
    sys.exit(128 + number)


def run_command(name: str, body: Callable[[], int]) -> int:
    """Turns signals into an orderly exit, and failures into a message."""
    for number in _SIGNALS:
        signal.signal(number, _leave)
    try:
        return body()
    except (ClusterError, OSError) as error:
        print(f"{name}: {error}", file=sys.stderr)
        return 1
