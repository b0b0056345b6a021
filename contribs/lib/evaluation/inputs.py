# SPDX-License-Identifier: GPL-2.0-or-later
"""Inputs from the data in Debian's packages, sized to this machine's speed."""

import itertools
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from dockercluster import NODES, ClusterError

from .workspace import Workspace

TUTORIAL = "/usr/share/doc/hmmer/examples/tutorial"
PROTEINS = "/usr/share/EMBOSS/test/swiss/seq.dat"
# Shorter reads cost seqret more CPU time for each byte.
READ_LENGTHS = (12, 18, 27, 40, 60, 90)
CONTIG_LENGTH = 3000
NET_NODE = next(node for node in NODES if node.bandwidth_mbps == 50)


@dataclass(frozen=True)
class Input:
    path: str
    # The lines that scripts/work must print for it, sorted.
    answer: Sequence[str]


class Inputs:
    """Calibrates on login, which has no quota."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        # Only some nodes have it installed.
        space.run("cp", "/usr/bin/hmmsearch", ".")
        space.shell(f"zcat -f {TUTORIAL}/globins4.hmm* >model.hmm")
        space.shell(f"zcat -f {TUTORIAL}/dna_target.fa* >dna.fa")
        text = space.shell(f"seqret -auto -stdout {PROTEINS} | tee proteins.fa")
        self._proteins = [f">{entry}" for entry in f"\n{text}".split("\n>")[1:]]
        self._hits = {
            line.split()[0]: line for line in self._answer("cpu", "proteins.fa")
        }
        if not self._hits:
            raise ClusterError(f"hmmsearch found no globin in {PROTEINS}")
        copies = 12
        space.write("trial.fa", text * copies)
        cpu_sec = self._cpu_sec("parallel", "trial.fa")
        self.search_bytes_per_sec = len(text) * copies / cpu_sec

    def _answer(self, kind: str, path: str) -> list[str]:
        return sorted(self._space.run("./work", kind, path).splitlines())

    def _cpu_sec(self, kind: str, path: str, runs: int = 3) -> float:
        script = (
            'TIMEFORMAT="%U %S"; for _ in $(seq "$1"); do'
            ' { time ./work "$2" "$3" >/dev/null 2>&3; } 3>&2 2>&1; done'
        )
        lines = self._space.shell(script, str(runs), kind, path).splitlines()
        return statistics.median(sum(map(float, line.split())) for line in lines)

    def proteins(self, path: str, cpu_sec: float) -> Input:
        """Swiss-Prot entries, over and over."""
        entries, left = [], cpu_sec * self.search_bytes_per_sec
        for entry in itertools.cycle(self._proteins):
            entries.append(entry.rstrip("\n") + "\n")
            if (left := left - len(entry)) <= 0:
                break
        self._space.write(path, "".join(entries))
        names = (entry[1:].split()[0] for entry in entries)
        return Input(path, sorted(self._hits[n] for n in names if n in self._hits))

    def _cut_dna(self, path: str, length: int, copies: int) -> int:
        """Returns the file's size."""
        script = (
            'splitter -auto -size "$2" dna.fa pieces.fa;'
            ' for _ in $(seq "$3"); do cat pieces.fa; done | tee "$1" | wc -c'
        )
        return int(self._space.shell(script, path, str(length), str(copies)))

    def _dna(self, kind: str, length: int, cpu_sec: float) -> Input:
        path, copies = f"{kind}.fa", 6
        self._cut_dna(path, length, copies)
        copies = max(1, round(copies * cpu_sec / self._cpu_sec(kind, path)))
        self._cut_dna(path, length, copies)
        if kind != "net":
            return Input(path, self._answer(kind, path))
        direct = self._space.shell('seqret -auto -stdout "$1" | cksum', path)
        return Input(path, direct.splitlines())

    def contigs(self, cpu_sec: float) -> Input:
        return self._dna("mem", CONTIG_LENGTH, cpu_sec)

    def reads(self, cpu_sec: float) -> Input:
        """Of the length that keeps NET_NODE's link about as long as its CPU."""

        def imbalance(length: int) -> float:
            bits = 8 * self._cut_dna("trial.fa", length, 4)
            busy_sec = self._cpu_sec("net", "trial.fa", 1) / NET_NODE.quota_cores
            return abs(math.log(bits / (NET_NODE.bandwidth_mbps * 1e6) / busy_sec))

        return self._dna("net", min(READ_LENGTHS, key=imbalance), cpu_sec)
