# SPDX-License-Identifier: GPL-2.0-or-later
"""What each paper claims, and the workloads on which that is tested."""

from dataclasses import dataclass
from enum import Enum


class Figure(Enum):
    MAKESPAN = "Makespan"
    RESPONSE = "Mean response"
    SPREAD = "Utilisation spread"


class Form(Enum):
    """How a claim is stated."""

    LESS = "the subject takes this share less than the rival"
    TIMES = "the rival takes this many times as long"
    AT_MOST = "the subject's own figure is at most this"


@dataclass(frozen=True)
class Claim:
    workload: str
    figure: Figure
    subject: str
    rival: str | None
    form: Form = Form.LESS
    # Without a size, the paper says only that the subject is ahead.
    size: float | None = None
    # False for a comparison that the paper does not make, or concedes.
    claimed: bool = True


@dataclass(frozen=True)
class Experiment:
    title: str
    claims: list[Claim]


_BATCHES = ["lbhoa-12", "lbhoa-48", "lbhoa-192"]
_STREAMS = [f"biolab-{gap}" for gap in (10, 20, 30, 40)]
_LOADS = ["knowledge-light", "knowledge-uneven", "knowledge-heavy"]

EXPERIMENTS = {
    "lbhoa": Experiment(
        "LBHOA against WLCA and LTGA",
        [
            Claim(workload, figure, "lbhoa", rival, size=size)
            for figure, size, workloads in (
                (Figure.MAKESPAN, 0.15, _BATCHES),
                (Figure.RESPONSE, 0.10, [*_BATCHES, "lbhoa-clients"]),
            )
            for rival in ("wlca", "ltga")
            for workload in workloads
        ]
        + [
            Claim(workload, Figure.SPREAD, "lbhoa", None, Form.AT_MOST, 0.22)
            for workload in [*_BATCHES, "lbhoa-clients"]
        ],
    ),
    "adaptive": Experiment(
        "BioLab's adaptive choice against each heuristic",
        [
            Claim(workload, Figure.MAKESPAN, "adaptive", rival, size=size)
            for rival, size in (
                ("random", 0.1216),
                ("cpu", None),
                ("parallel", None),
                ("mem", None),
                ("net", None),
            )
            for workload in _STREAMS
        ],
    ),
    "blocking": Experiment(
        "BioLab's non-blocking against blocking",
        [
            Claim(workload, Figure.MAKESPAN, rule, f"{rule}-blocking", Form.TIMES, size)
            for workload in ("biolab-20", "biolab-four")
            for rule, size in (("cpu", 2.87), ("mem", 1.97), ("random", 1.24))
        ],
    ),
    "knowledge": Experiment(
        "Knowledge against sender-initiated and receiver-initiated balancing",
        [
            Claim(
                workload,
                Figure.MAKESPAN,
                "lbhoa",
                rival,
                # The paper is a little behind there. Stock shows what a single
                # queue gives without any knowledge.
                claimed=rival != "stock"
                and (workload, rival) != ("knowledge-heavy", "receiver"),
            )
            for rival in ("sender", "receiver", "stock")
            for workload in _LOADS
        ],
    ),
}
