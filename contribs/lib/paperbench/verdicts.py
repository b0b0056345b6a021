# SPDX-License-Identifier: GPL-2.0-or-later
"""Confidence intervals over seeds, and what they say of a claim."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from .claims import Claim, Form

RESAMPLES = 4000
TAIL = 0.025


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def estimate(form: Form, subject: Sequence[float], rival: Sequence[float]) -> Estimate:
    """Compares the means. The interval is a 95% percentile bootstrap over the
    seeds, which keeps each seed's two figures together."""

    def on(seeds: Sequence[int]) -> float:
        ours = sum(subject[seed] for seed in seeds)
        if form is Form.AT_MOST:
            return ours / len(seeds)
        theirs = sum(rival[seed] for seed in seeds)
        return theirs / ours if form is Form.TIMES else 1 - ours / theirs

    seeds, rng = range(len(subject)), random.Random(1)
    values = sorted(on(rng.choices(seeds, k=len(seeds))) for _ in range(RESAMPLES))
    cut = int(TAIL * RESAMPLES)
    return Estimate(on(seeds), values[cut], values[-1 - cut])


def verdict(claim: Claim, found: Estimate) -> str:
    if claim.form is Form.AT_MOST:
        assert claim.size is not None
        if found.high <= claim.size:
            return "holds"
        return "fails" if found.low > claim.size else "not shown"
    level = 1 if claim.form is Form.TIMES else 0
    if found.high < level:
        return "reversed" if claim.claimed else "behind"
    if found.low <= level:
        return "not shown" if claim.claimed else "level"
    if not claim.claimed:
        return "ahead"
    return "smaller" if claim.size and found.high < claim.size else "holds"
