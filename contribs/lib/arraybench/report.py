# SPDX-License-Identifier: GPL-2.0-or-later
"""The benchmark's figures, as JSON and as tables."""

import statistics
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from . import console, timeline
from .trial import Trial

RIVAL = "weights"
Json = dict[str, Any]


def _spread(values: Sequence[float]) -> Json | None:
    if not values:
        return None
    return {
        "mean": statistics.mean(values),
        "sd": statistics.stdev(values) if len(values) > 1 else None,
        "min": min(values),
        "max": max(values),
    }


def _run(trial: Trial) -> Json:
    if not trial.result:
        return {"seed": trial.seed, "error": trial.error}
    return {
        "seed": trial.seed,
        "bound_sec": trial.workload.bound_sec,
        "bound_is_optimum": trial.workload.proven,
        "makespan_sec": trial.result.makespan_sec,
        "from_submission_sec": trial.result.from_submission_sec,
        "ratio": trial.ratio,
        "gap_sec": timeline.median_gap_sec(trial.result.spans),
        "load": trial.result.load,
        "speeds": {node.name: node.speed for node in trial.workload.nodes},
        "work_sec": trial.workload.work_sec,
        "tasks": [asdict(span) for span in trial.result.spans],
    }


def _setup(name: str, trials: Sequence[Trial]) -> Json:
    runs = [_run(trial) for trial in trials if trial.setup.name == name]
    good = [run for run in runs if "error" not in run]
    rival = {t.seed: t.ratio for t in trials if t.setup.name == RIVAL and t.result}
    shared = [run for run in good if run["seed"] in rival]
    figures = ("makespan_sec", "from_submission_sec", "ratio", "gap_sec")
    return {
        "name": name,
        "completed": len(good),
        **{key: _spread([run[key] for run in good]) for key in figures},
        # A ratio of means, over the seeds that both completed.
        "to_weights": sum(run["ratio"] for run in shared)
        / sum(rival[run["seed"]] for run in shared)
        if shared
        else None,
        "runs": runs,
    }


def summarise(trials: Sequence[Trial]) -> Json:
    """Takes the trials of one instance."""
    names = dict.fromkeys(trial.setup.name for trial in trials)
    workload = trials[0].workload
    return {
        "name": workload.name,
        "nodes": len(workload.nodes),
        "tasks": len(workload.work_sec),
        "pairs": len(workload.pairs),
        "bound_sec": workload.bound_sec,
        "bound_is_optimum": all(trial.workload.proven for trial in trials),
        "setups": [_setup(name, trials) for name in names],
    }


def _row(setup: Json) -> list[str]:
    head = [setup["name"], f"{setup['completed']}/{len(setup['runs'])}"]
    if not (ratio := setup["ratio"]):
        return head + ["-"] * 7
    return [
        *head,
        f"{setup['makespan_sec']['mean']:.1f} s",
        f"{setup['from_submission_sec']['mean']:.1f} s",
        f"{ratio['mean']:.3f}",
        "-" if ratio["sd"] is None else f"{ratio['sd']:.3f}",
        f"{ratio['min']:.2f}-{ratio['max']:.2f}",
        "-" if setup["to_weights"] is None else f"{setup['to_weights']:.2f}",
        f"{setup['gap_sec']['mean']:.2f} s",
    ]


def text(summary: Json) -> str:
    proven = summary["bound_is_optimum"]
    title = "{name}: {tasks} tasks, {pairs} pairs, {nodes} nodes, ".format(**summary)
    title += "optimum" if proven else "optimum not proven, lower bound"
    header = ["set-up", "runs", "makespan", "submitted"]
    header += ["x optimum" if proven else "x bound", "sd", "range", "x weights", "gap"]
    rows = [header, *map(_row, summary["setups"])]
    return f"{title} {summary['bound_sec']:g} s\n{console.table(rows)}"
