# SPDX-License-Identifier: GPL-2.0-or-later
"""The solvers that run beside ours."""

import functools
from collections.abc import Callable
from dataclasses import replace

from . import cpsat, install
from .case import Run
from .instance import Instance
from .partitioners import PARTITIONERS
from .planner import BASELINES, Planner

NAMES = *BASELINES, cpsat.NAME, *PARTITIONERS
# The other baselines end by themselves, so their budget is not shown.
_SEARCHES = "ltga", "paper"


def prepare(
    name: str, planner: Planner, budget_sec: float, cpsat_limit_sec: float
) -> Callable[[Instance], Run]:
    """Installs the peer if need be. What is returned may raise Skipped."""
    if name == cpsat.NAME:
        return functools.partial(
            cpsat.run, install.ortools(), limit_sec=cpsat_limit_sec
        )
    if partitioner := PARTITIONERS.get(name):
        install.program(partitioner.program, partitioner.name)
        return partitioner.run

    def baseline(instance: Instance) -> Run:
        run = planner.run(instance, budget_sec, name)
        return run if name in _SEARCHES else replace(run, budget_sec=None)

    return baseline
