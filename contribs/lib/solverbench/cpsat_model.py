# SPDX-License-Identifier: GPL-2.0-or-later
"""The problem for CP-SAT: `python -m solverbench.cpsat_model FILE SECONDS`.

Times are rounded down to about a millionth of the makespan. So its bound holds
for the true times, and its proof holds to that precision. Building the model
is not timed.
"""

import json
import math
import sys
import threading
from pathlib import Path
from typing import Any

from ortools.sat.python import cp_model

from .instance import Instance

DIGITS = 6


def _lpt(instance: Instance) -> list[int]:
    """Each task's index in instance.lanes: longest first, where it ends first."""
    free_sec = [instance.ready_sec(lane) for lane in instance.lanes]
    plan = [0] * len(instance.work_sec)
    for task in sorted(range(len(plan)), key=lambda task: -instance.work_sec[task]):
        end_sec, lane = min(
            (free_sec[lane] + instance.alone_sec(task, node), lane)
            for lane, (node, _) in enumerate(instance.lanes)
            if instance.may_use(task, node)
        )
        free_sec[lane], plan[task] = end_sec, lane
    return plan


class Model:
    """A Boolean for each task and lane, and one for each pair and lane.

    A task is charged all of its pair costs, and refunded those whose other task
    is on its node. Every variable has a hint, so the LPT plan is taken as it is.
    """

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.hint = _lpt(instance)
        self.is_exact = self._has_whole_times()
        hinted_sec = instance.makespan_sec([instance.lanes[k] for k in self.hint])
        digits = DIGITS - math.floor(math.log10(hinted_sec or 1))
        self.per_sec = 1 if self.is_exact else 10.0**digits
        self.model = cp_model.CpModel()
        self.on = [self._task(task) for task in range(len(self.hint))]
        ends = [self._end(lane) for lane in range(len(instance.lanes))]
        ceiling = max(hinted for _, hinted in ends)
        makespan = self.model.new_int_var(0, ceiling, "")
        self.model.add_hint(makespan, ceiling)
        for end, _ in ends:
            self.model.add(end <= makespan)
        self._bound_by_work(makespan)
        self.model.minimize(makespan)

    def _has_whole_times(self) -> bool:
        instance = self.instance
        times = [*instance.pairs.values(), *map(instance.ready_sec, instance.lanes)]
        times += [
            instance.alone_sec(task, node)
            for task in range(len(self.hint))
            for node in range(len(instance.nodes))
        ]
        return all(time_sec == int(time_sec) for time_sec in times)

    def _units(self, time_sec: float) -> int:
        return math.floor(time_sec * self.per_sec * (1 + 1e-12))

    def _flag(self, hint: bool) -> Any:
        flag = self.model.new_bool_var("")
        self.model.add_hint(flag, hint)
        return flag

    def _task(self, task: int) -> dict[int, Any]:
        on = {
            lane: self._flag(self.hint[task] == lane)
            for lane, (node, _) in enumerate(self.instance.lanes)
            if self.instance.may_use(task, node)
        }
        self.model.add_exactly_one(on.values())
        return on

    def _together(self, a: int, b: int, lane: int, siblings: range) -> tuple[Any, bool]:
        """May be true when a is on the lane, and b on any lane of its node."""
        hint = self.hint[a] == lane and self.hint[b] in siblings
        flag = self._flag(hint)
        places = [self.on[b][each] for each in siblings]
        self.model.add_implication(flag, self.on[a][lane])
        self.model.add_bool_or([~flag, *places])
        for place in places:
            self.model.add_bool_or([flag, ~self.on[a][lane], ~place])
        return flag, hint

    def _end(self, lane: int) -> tuple[Any, int]:
        """When the lane ends, and that time in the hinted plan."""
        instance = self.instance
        node, slot = instance.lanes[lane]
        siblings = range(lane - slot, lane - slot + len(instance.nodes[node].ready_sec))
        charge = {
            task: self._units(instance.alone_sec(task, node))
            for task, on in enumerate(self.on)
            if lane in on
        }
        terms: list[tuple[Any, bool, int]] = []
        for (a, b), cost_sec in instance.pairs.items():
            cost = self._units(cost_sec)
            for task in charge.keys() & (a, b):
                charge[task] += cost
            if a not in charge or b not in charge:
                continue
            if len(siblings) == 1:
                terms.append((*self._together(a, b, lane, siblings), -2 * cost))
            else:
                terms.append((*self._together(a, b, lane, siblings), -cost))
                terms.append((*self._together(b, a, lane, siblings), -cost))
        terms += [(self.on[k][lane], self.hint[k] == lane, charge[k]) for k in charge]
        if ready := self._units(instance.ready_sec((node, slot))):
            used = self._flag(lane in self.hint)  # an empty lane does not count
            for task in charge:
                self.model.add_implication(self.on[task][lane], used)
            terms.append((used, lane in self.hint, ready))
        end = cp_model.LinearExpr.weighted_sum(
            [flag for flag, _, _ in terms], [weight for _, _, weight in terms]
        )
        return end, sum(weight for _, hint, weight in terms if hint)

    def _bound_by_work(self, makespan: Any) -> None:
        """Rounding takes less than a unit from each task."""
        lost = 0 if self.is_exact else len(self.hint)
        floor = self.instance.work_bound_sec() * self.per_sec * (1 - 1e-12) - lost
        self.model.add(makespan >= math.ceil(floor))


class Recorder(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._on = model.on
        self.incumbents = [(0.0, model.hint)]

    def on_solution_callback(self) -> None:
        # A task seldom moves, so looking where it was keeps this short.
        plan = [
            lane
            if self.boolean_value(on[lane])
            else next(other for other in on if self.boolean_value(on[other]))
            for on, lane in zip(self._on, self.incumbents[-1][1], strict=True)
        ]
        self.incumbents.append((self.wall_time, plan))


def main() -> None:
    model = Model(Instance(Path(sys.argv[1])))
    solver, recorder = cp_model.CpSolver(), Recorder(model)
    # One worker alone runs only the tree search. Interleaved, it runs the
    # neighbourhood and local searches too, which find the better plans here.
    solver.parameters.num_workers = 1
    solver.parameters.interleave_search = True
    solver.parameters.interleave_batch_size = 1
    solver.parameters.cp_model_probing_level = 0
    # Given the limit itself, the interleaved search stops well before it.
    limit_sec = float(sys.argv[2])
    solver.parameters.max_time_in_seconds = 2 * limit_sec + 1
    timer = threading.Timer(limit_sec, solver.stop_search)
    timer.start()
    try:
        status = solver.solve(model.model, recorder)
    finally:
        timer.cancel()
    if status in (cp_model.MODEL_INVALID, cp_model.INFEASIBLE):
        sys.exit(f"CP-SAT: {solver.status_name(status)} {solver.solution_info()}")
    answer = {
        "seconds": solver.wall_time,
        "lower_bound": solver.best_objective_bound / model.per_sec,
        "optimal": status == cp_model.OPTIMAL,
        "incumbents": recorder.incumbents,
    }
    print(json.dumps(answer))


if __name__ == "__main__":
    main()
