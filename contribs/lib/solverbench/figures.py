# SPDX-License-Identifier: GPL-2.0-or-later
"""What the runs add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from .case import OURS, Case, Run, excess, is_above

SMALL_TASKS = 30


def duration(seconds: float) -> str:
    if 0 < seconds < 1:
        return f"{1000 * seconds:.4g}ms"
    return f"{seconds:.4g}s"


@dataclass(frozen=True)
class Entrant:
    """A solver at one budget: a column of the tables."""

    solver: str
    budget_sec: float | None

    def __str__(self) -> str:
        budget = "" if self.budget_sec is None else f" {duration(self.budget_sec)}"
        return self.solver + budget

    def runs(self, case: Case) -> list[Run]:
        return [run for run in case.runs if Entrant(run.solver, run.budget_sec) == self]

    def makespan_sec(self, case: Case) -> float:
        return fmean(run.makespan_sec for run in self.runs(case))

    def excess(self, case: Case) -> float:
        return excess(self.makespan_sec(case), case.base_sec)

    def seconds(self, case: Case) -> float:
        return fmean(run.seconds for run in self.runs(case))

    def gap(self, case: Case) -> float:
        """To its own lower bound."""
        return fmean(excess(r.makespan_sec, r.lower_bound_sec) for r in self.runs(case))

    def proves(self, case: Case) -> bool:
        return all(run.proven for run in self.runs(case))

    def reaches_best(self, case: Case) -> bool:
        best_sec, _ = case.best_plan()
        return not any(is_above(run.makespan_sec, best_sec) for run in self.runs(case))

    def worst_overrun(self, cases: Sequence[Case]) -> tuple[float, str]:
        """Seconds past the budget, below 0 if none, and on which instance."""
        return max(
            (run.seconds - (run.budget_sec or 0), case.name)
            for case in cases
            for run in self.runs(case)
        )

    def ahead(self, case: Case) -> tuple[float, str] | None:
        """The best peer's makespan and name, if it beats this entrant's mean."""
        peers = [(r.makespan_sec, r.solver) for r in case.runs if r.solver != OURS]
        recorded = case.reference.peers_sec
        peers += [(recorded[name], f"recorded {name}") for name in recorded]
        if peers and is_above(self.makespan_sec(case), min(peers)[0]):
            return min(peers)
        return None


def entrants(cases: Sequence[Case]) -> list[Entrant]:
    runs = (run for case in cases for run in case.runs)
    return list(dict.fromkeys(Entrant(run.solver, run.budget_sec) for run in runs))


def of_class(cases: Sequence[Case], communication: str) -> list[Case]:
    return [case for case in cases if case.communication == communication]


def small(cases: Sequence[Case]) -> list[Case]:
    return [case for case in cases if len(case.instance.work_sec) <= SMALL_TASKS]
