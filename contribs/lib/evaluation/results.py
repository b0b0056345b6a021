# SPDX-License-Identifier: GPL-2.0-or-later
"""results.json, and the report that `lbhoa report` makes of it."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arraybench.console import table
from dockercluster import NODES, Cluster

from .scenarios import Contender, Scenario
from .trial import Outcome

ROLES = "baseline", "rival", "subject"


def _rate(mbps: int) -> str:
    return f"{mbps}M" if mbps < 1000 else f"{mbps / 1000:g}G"


class Results:
    def __init__(self, cluster: Cluster, folder: Path) -> None:
        self._cluster = cluster
        self.json_path = folder / "results.json"
        self.page_path = folder / "report.html"
        self.notes: list[str] = []
        self.runs: list[dict[str, Any]] = []
        self._scenarios: list[dict[str, Any]] = []
        self._jobs: list[dict[str, Any]] = []

    def add_scenario(self, scenario: Scenario, ideal_sec: float | None) -> None:
        nodes = [
            {
                "name": node.name,
                "cpus": node.cpus,
                "description": f"{scenario.quotas[node.name]:.2f} cores"
                + (f", {_rate(node.bandwidth_mbps)}" if scenario.is_stream else ""),
            }
            for node in NODES
        ]
        setups = [
            {"name": each.name, "description": each.description, "role": role}
            for each, role in zip(scenario.contenders, ROLES, strict=True)
        ]
        targets = [
            {"setup": scenario.contenders[-1].name, "against": other.name, "gain": gain}
            for other, gain in scenario.targets.items()
        ]
        self._scenarios.append(
            {
                "name": scenario.name,
                "description": scenario.description,
                "measure": "mean_response" if scenario.is_stream else "makespan",
                "ideal": None if scenario.has_outside_load else ideal_sec,
                "nodes": nodes,
                "setups": setups,
                "targets": targets,
            }
        )

    def add_run(
        self,
        scenario: Scenario,
        contender: Contender,
        repeat: int,
        outcome: Outcome,
        speeds: Mapping[str, float],
    ) -> None:
        self._jobs += [{"run": len(self.runs)} | job for job in outcome.jobs]
        self.runs.append(
            {
                "scenario": scenario.name,
                "setup": contender.name,
                "repeat": repeat,
                "outside_load": outcome.outside_load,
                "cpu_used": outcome.cpu_used,
                "measured_speeds": speeds,
            }
        )

    def _text(self) -> str:
        document = {
            "version": 1,
            "title": "slurm-lbhoa against stock Slurm, on HMMER and EMBOSS",
            "notes": self.notes,
            "scenarios": self._scenarios,
            "runs": self.runs,
            "jobs": self._jobs,
        }
        return json.dumps(document, indent=1) + "\n"

    def _report(self, *options: str) -> str:
        """The cluster's lbhoa, so that this machine needs none."""
        command = "lbhoa", "report", "-", *options
        return self._cluster.run("login", *command, stdin=self._text()).stdout

    def save(self) -> None:
        """Each file is whole, whenever the evaluation is stopped."""
        for path, make in (self.json_path, self._text), (self.page_path, self._report):
            new = path.with_name(f"{path.name}.new")
            new.write_text(make(), encoding="utf-8")
            new.replace(path)

    def figures(self) -> Any:
        return json.loads(self._report("--json"))["scenarios"]


def summary(figures: Any) -> str:
    rows, verdicts = [["Scenario, set-up", "Mean", "Least", "Most"]], []
    for scenario in figures:
        name, measure = scenario["name"], scenario["measure"]
        rows.append([f"{name}: {measure.replace('_', ' ')}", "", "", ""])
        for setup in scenario["setups"]:
            times = (f"{setup[measure][k]:.1f} s" for k in ("mean", "min", "max"))
            rows.append([f"  {setup['name']}", *times])
        for target in scenario["targets"]:
            gain, goal = target["gain"]["mean"], target["target"]
            wish = f"{goal:.0%} sooner" if goal >= 0 else f"{-goal:.0%} later at most"
            verdicts.append(
                f"{name}: {abs(gain):.1%} {'sooner' if gain >= 0 else 'later'} than"
                f" {target['against']}; the target of {wish} was {target['outcome']}"
            )
    lines = [*map(str.rstrip, table(rows).splitlines()), "", *verdicts]
    return "\n".join(lines).rstrip()
