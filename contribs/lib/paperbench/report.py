# SPDX-License-Identifier: GPL-2.0-or-later
"""Findings as Markdown or JSON."""

from collections.abc import Sequence
from dataclasses import asdict

from .claims import Claim, Figure, Form
from .findings import FIELDS, Finding
from .verdicts import Estimate


def _interval(form: Form, found: Estimate) -> str:
    if form is Form.TIMES:
        return f"{found.value:.2f} times ({found.low:.2f} to {found.high:.2f})"
    value, low, high = (round(100 * x, 1) + 0.0 for x in asdict(found).values())
    return f"{value}{'%' if form is Form.LESS else ' points'} ({low} to {high})"


def _stated(claim: Claim) -> str:
    if claim.size is None:
        return "Ahead" if claim.claimed else ""
    if claim.form is Form.TIMES:
        return f"{claim.size:g} times"
    if claim.form is Form.AT_MOST:
        return f"At most {100 * claim.size:g}"
    return f"{100 * claim.size:g}%"


def _cells(finding: Finding, with_response: bool) -> dict[str, str]:
    claim = finding.claim
    cells = {"Workload": f"`{claim.workload}`"}
    if claim.rival:
        cells[claim.figure.value] = f"`{claim.subject}` {finding.subject_mean:.0f} s"
        cells["Against"] = f"`{claim.rival}` {finding.rival_mean:.0f} s"
    label = "Sooner by" if claim.rival else f"{claim.figure.value} of `{claim.subject}`"
    cells[label] = _interval(claim.form, finding.found)
    cells["Paper"] = _stated(claim)
    cells["Verdict"] = finding.verdict
    if with_response and finding.by_response:
        cells["By mean response"] = _interval(claim.form, finding.by_response)
    return cells


def markdown(title: str, findings: Sequence[Finding]) -> str:
    """A table for each kind of figure."""
    figures = dict.fromkeys(finding.claim.figure for finding in findings)
    parts = [f"### {title}"]
    for figure in figures:
        rows = [
            _cells(finding, Figure.RESPONSE not in figures)
            for finding in findings
            if finding.claim.figure is figure
        ]
        lines = [f"| {' | '.join(row)} |" for row in (rows[0], *map(dict.values, rows))]
        lines.insert(1, "|---" * len(rows[0]) + "|")
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def as_json(finding: Finding) -> dict[str, object]:
    fields = asdict(finding)
    claim = finding.claim
    names = {"figure": FIELDS[claim.figure], "form": claim.form.name.lower()}
    return {**fields.pop("claim"), **names, **fields}
