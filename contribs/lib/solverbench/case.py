# SPDX-License-Identifier: GPL-2.0-or-later
"""An instance, what was known of it, and the answers of this run."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from .errors import BenchError, reading
from .instance import Instance

OURS = "lbhoa"
CLASSES = "none", "light", "heavy"
HEAVY_RATIO = 1
TOLERANCE = 1e-9


def is_above(a_sec: float, b_sec: float) -> bool:
    """By more than rounding explains."""
    return a_sec > b_sec * (1 + TOLERANCE)


def excess(value_sec: float, base_sec: float) -> float:
    return value_sec / base_sec - 1 if base_sec else 0


@dataclass(frozen=True)
class Attempt:
    seconds: float
    makespan_sec: float


@dataclass(frozen=True)
class Run:
    solver: str
    seconds: float  # in the solver alone
    makespan_sec: float  # by Instance.makespan_sec()
    lower_bound_sec: float = 0
    proven: bool = False
    budget_sec: float | None = None
    seed: int | None = None
    command_sec: float | None = None
    # Each better plan, and when it was found.
    incumbents: list[Attempt] = field(default_factory=list)
    # Each setting's own time and plan, where the run is the best of several.
    settings: dict[str, Attempt] = field(default_factory=dict)


@dataclass(frozen=True)
class Reference:
    best_sec: float | None = None
    lower_bound_sec: float = 0
    peers_sec: dict[str, float] = field(default_factory=dict)


def read_references(path: Path) -> dict[str, Reference]:
    if not path.exists():
        return {}
    references = {}
    with reading(path):
        for name, entry in json.loads(path.read_bytes()).items():
            best = entry.get("best")
            bound = best if entry.get("proven") else entry.get("lower_bound")
            peers = (entry.get("peers") or {}).items()
            references[name] = Reference(
                None if best is None else float(best),
                float(bound or 0),
                {peer: float(value) for peer, value in peers if value is not None},
            )
    return references


@dataclass
class Case:
    name: str
    instance: Instance
    reference: Reference = field(default_factory=Reference)
    runs: list[Run] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # why, by peer

    @property
    def communication(self) -> str:
        """One of CLASSES: a word of the name, or else by the instance's ratio."""
        for word in re.split(r"[\W_]+", self.name.lower()):
            if word in CLASSES:
                return word
        ratio = self.instance.communication_ratio()
        return "none" if not ratio else "light" if ratio < HEAVY_RATIO else "heavy"

    def best_plan(self) -> tuple[float, str]:
        """The least makespan, recorded or of this run, and whose it is."""
        plans = [(run.makespan_sec, run.solver) for run in self.runs]
        recorded = [self.reference.best_sec, *self.reference.peers_sec.values()]
        plans += [(each, "the reference") for each in recorded if each is not None]
        return min(plans)

    def best_bound(self) -> tuple[float, str]:
        return max(
            (self.instance.work_bound_sec(), "the work alone"),
            (self.reference.lower_bound_sec, "the reference"),
            *((run.lower_bound_sec, run.solver) for run in self.runs),
        )

    @property
    def base_sec(self) -> float:
        """What excess is measured over: the recorded best, or else the best bound."""
        best_sec = self.reference.best_sec
        return self.best_bound()[0] if best_sec is None else best_sec

    def add(self, run: Run) -> None:
        """Checks every bound so far against every plan so far."""
        self.runs.append(run)
        (plan_sec, planner), (bound_sec, prover) = self.best_plan(), self.best_bound()
        if is_above(bound_sec, plan_sec):
            raise BenchError(
                f"{self.name}: a plan of {plan_sec} s from {planner} beats"
                f" the lower bound of {bound_sec} s from {prover}"
            )
