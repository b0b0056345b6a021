# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs `lbhoa simulate` for each seed, and holds the claims against the result."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from .claims import Claim, Figure, Form
from .verdicts import Estimate, estimate, verdict

WORKLOADS = Path(__file__).resolve().parents[2] / "bench/workloads/papers"
FIELDS = {
    Figure.MAKESPAN: "makespan",
    Figure.RESPONSE: "mean_response",
    Figure.SPREAD: "utilisation_spread",
}

# A figure for each seed, by policy and kind of figure.
Samples = Mapping[tuple[str, Figure], Sequence[float]]


@dataclass(frozen=True)
class Finding:
    claim: Claim
    subject_mean: float
    rival_mean: float | None
    found: Estimate
    verdict: str
    # The same comparison by mean response, for a claim about the makespan.
    by_response: Estimate | None


def simulate(
    command: Sequence[str], workload: str, policies: Sequence[str], seeds: Sequence[int]
) -> Samples:
    """command is `lbhoa simulate`, with any options."""
    samples: dict[tuple[str, Figure], list[float]] = {}
    words = [*command, str(WORKLOADS / f"{workload}.jobs"), "--json"]
    for seed in seeds:
        done = subprocess.run(
            [*words, f"--policy={','.join(policies)}", f"--seed={seed}"],
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode:
            raise OSError(f"{workload}, seed {seed}: {done.stderr.strip()}")
        report = json.loads(done.stdout)
        if report["skipped"]:
            raise OSError(f"{workload}, seed {seed}: some jobs were skipped")
        for figures in report["policies"]:
            for figure, field in FIELDS.items():
                key = figures["policy"], figure
                samples.setdefault(key, []).append(figures[field])
    return samples


def judge(claim: Claim, samples: Samples) -> Finding:
    def of(policy: str | None, figure: Figure) -> Sequence[float]:
        return samples[policy, figure] if policy else []

    def by(figure: Figure) -> Estimate:
        return estimate(claim.form, of(claim.subject, figure), of(claim.rival, figure))

    found = by(claim.figure)
    return Finding(
        claim,
        fmean(of(claim.subject, claim.figure)),
        None if claim.form is Form.AT_MOST else fmean(of(claim.rival, claim.figure)),
        found,
        verdict(claim, found),
        by(Figure.RESPONSE) if claim.figure is Figure.MAKESPAN else None,
    )
