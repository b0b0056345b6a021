# SPDX-License-Identifier: GPL-2.0-or-later
"""The package's exceptions. Their texts are for users."""

import contextlib
from collections.abc import Iterator


class BenchError(Exception):
    """Bad input or a wrong answer, which ends the benchmark."""


class Skipped(Exception):
    """A peer has no answer for one instance, and the benchmark goes on."""


@contextlib.contextmanager
def reading(source: object) -> Iterator[None]:
    """Names the source in what goes wrong while its data is taken apart."""
    try:
        yield
    except KeyError as error:
        raise BenchError(f"{source}: {error} is missing") from error
    except (BenchError, ValueError, TypeError, IndexError, AttributeError) as error:
        raise BenchError(f"{source}: {error}") from error
