# SPDX-License-Identifier: GPL-2.0-or-later
"""Everything that one run measured, and the files that are made of it."""

import json
import os
import platform
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from . import pcmax, plot, report, scale
from .case import Case

JSON_VERSION = 1


def _case(case: Case) -> dict[str, Any]:
    return {
        "name": case.name,
        "communication": case.communication,
        "tasks": len(case.instance.work_sec),
        "nodes": len(case.instance.nodes),
        "pairs": len(case.instance.pairs),
        "work_bound_sec": case.instance.work_bound_sec(),
        "base_sec": case.base_sec,
        "reference": asdict(case.reference),
        "runs": [asdict(run) for run in case.runs],
        "skipped": case.skipped,
    }


@dataclass
class Results:
    instances: list[Case] = field(default_factory=list)
    published: list[Case] = field(default_factory=list)
    large: list[scale.Result] = field(default_factory=list)

    def _sections(self) -> Iterator[str]:
        if self.instances:
            yield from report.sections(self.instances)
        if self.published:
            yield from pcmax.sections(self.published)
        if self.large:
            yield from scale.sections(self.large)

    def markdown(self) -> str:
        return "\n\n".join(self._sections()) + "\n"

    def save(self, folder: Path) -> None:
        document = {
            "version": JSON_VERSION,
            "machine": platform.machine(),
            "cpus": os.cpu_count(),
            "instances": [_case(case) for case in self.instances],
            "pcmax": [_case(case) for case in self.published],
            "scale": [_case(r.case) | {"peak_mb": r.peak_mb} for r in self.large],
        }
        (folder / "results.json").write_text(json.dumps(document, indent=1) + "\n")
        (folder / "results.md").write_text(self.markdown(), encoding="utf-8")
        if self.instances:
            (folder / "quality.svg").write_text(plot.svg(self.instances))
