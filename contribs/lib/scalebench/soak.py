# SPDX-License-Identifier: GPL-2.0-or-later
"""The command contribs/bench/soak."""

import argparse
import random
import statistics
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from arraybench import console
from localcluster import ClusterError

from . import large
from .queues import TYPES, Job

NODES = 100
TASKS = 45
SINGLES = 20
CHECKPOINTS = 10
WARM_UP_CHECKPOINTS = 2
# Half of malloc's smallest block, so one block lost for each job is caught.
LIMIT_BYTES_PER_JOB = 16
TIMEOUT_SEC = 1800
SETTINGS = (
    "MinJobAge=2",
    "SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=5",
)


@dataclass(frozen=True)
class Reading:
    jobs: int
    heap_bytes: int
    resident_bytes: int


class SoakedCluster(large.LargeCluster):
    def __init__(self, stock: bool) -> None:
        submit = () if stock else ("JobSubmitPlugins=lbhoa",)
        super().__init__(NODES, stock, settings=(*SETTINGS, *submit))

    def spawn(
        self, name: str, argv: list[str], env: dict[str, str] | None = None
    ) -> None:
        if name == "slurmctld" and env:
            probe = large.OBJECTS / ".libs/bench_heap_probe.so"
            env = env | {
                "LD_PRELOAD": f"{env['LD_PRELOAD']} {probe}",
                "LBHOA_HEAP_FILE": str(self.root / "heap"),
            }
        super().spawn(name, argv, env)

    def ended(self) -> int:
        return self.log("nodes").count("\nend ")

    def wait_for_ends(self, count: int) -> None:
        self.wait_for(lambda: self.ended() >= count, TIMEOUT_SEC, f"{count} ends", 1)

    def _heap_bytes(self) -> list[int]:
        return list(map(int, (self.root / "heap").read_text().split("\n")[:-1]))

    def read_at_rest(self) -> Reading:
        """Once Slurm has purged every job's record."""
        self.wait_for(lambda: not self.states(), TIMEOUT_SEC, "the purge", 2)
        before = len(self._heap_bytes())
        self.wait_for(lambda: len(self._heap_bytes()) > before + 6, what="the probe")
        status = Path(f"/proc/{self.pid()}/status").read_text()
        resident_kb = int(status.partition("VmRSS:")[2].split()[0])
        return Reading(self.ended(), min(self._heap_bytes()[-3:]), resident_kb * 1024)


def _batch(rng: random.Random) -> list[Job]:
    """Each way through the plugins, under names that never come again."""

    def job(tasks: int, comment: str = "", hinted: bool = False, more: str = "") -> Job:
        work = tuple(round(rng.uniform(0.05, 0.5), 2) for _ in range(tasks))
        options = [f"-J{rng.getrandbits(48):x}", f"--comment={comment}"]
        if tasks > 1:
            options.append(f"--array=0-{tasks - 1}{more}")
        table = ",".join(f"{task}={sec}" for task, sec in enumerate(work))
        return Job(work, tuple(options), f"#LBHOA work:{table}\n" if hinted else "")

    comments = ("", "move:yes", *(f"type:{name}" for name in TYPES))
    return [
        *(job(TASKS * 4, hinted=True) for _ in range(2)),
        job(TASKS * 4, f"type:{rng.choice(TYPES)}"),
        job(TASKS * 4),
        job(TASKS * 2, hinted=True, more="%60"),
        job(TASKS, "comm:ring=0.01", hinted=True),
        job(TASKS, "comm:groups5=0.01 app:soak", hinted=True),
        job(TASKS + 35, "work:misspelt"),
        *(job(1, rng.choice(comments)) for _ in range(SINGLES)),
    ]


def _submit(cluster: SoakedCluster, batch: Sequence[Job]) -> None:
    for job in batch:
        job.submit(cluster)
    # One more array is read and then changed, and goes without having run.
    held = Job((1,), ("--array=0-99", "--begin=now+1hour"), "#LBHOA work:0-99=5\n")
    number = held.submit(cluster)
    cluster.scontrol("update", f"JobId={number}", "Comment=comm:chain=1")
    cluster.run("scancel", number)


def _growth(readings: Sequence[Reading]) -> float:
    """Bytes for each job."""
    later = readings[WARM_UP_CHECKPOINTS - 1 :]
    jobs, heaps = [r.jobs for r in later], [r.heap_bytes for r in later]
    return statistics.linear_regression(jobs, heaps).slope


def _row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def _run(clusters: Sequence[SoakedCluster], jobs: int) -> Iterator[list[Reading]]:
    """Gives all the same jobs, and yields their readings at each checkpoint."""
    rng, submitted = random.Random(1), 0
    for cluster in clusters:
        cluster.set_partition("UP")
    for checkpoint in range(1, CHECKPOINTS + 1):
        while submitted < jobs * checkpoint / CHECKPOINTS:
            batch = _batch(rng)
            size = sum(len(job.work_sec) for job in batch)
            for cluster in clusters:
                cluster.wait_for_ends(submitted - size // 2)
                _submit(cluster, batch)
            submitted += size
        for cluster in clusters:
            cluster.wait_for_ends(submitted)
        readings = [cluster.read_at_rest() for cluster in clusters]
        if any(reading.jobs != submitted for reading in readings):
            raise ClusterError(f"more than the {submitted} submitted jobs have run")
        yield readings


def _soak(jobs: int, names: Sequence[str]) -> int:
    large.build_tools("bench_heap_probe.la")
    rows = []
    with ExitStack() as stack:
        clusters = [stack.enter_context(SoakedCluster(n == "stock")) for n in names]
        _row(["Jobs", *(f"{name}: heap, MB | Resident, MB" for name in names)])
        print("|---" * (1 + 2 * len(names)) + "|")
        for row in _run(clusters, jobs):
            rows.append(row)
            sizes = (
                f"{r.heap_bytes / 2**20:.2f} | {r.resident_bytes / 2**20:.0f}"
                for r in row
            )
            _row([f"{row[0].jobs:,}", *sizes])
    growth = dict(zip(names, map(_growth, zip(*rows, strict=True)), strict=True))
    for name, each in growth.items():
        print(f"{name}: the heap grows by {each:.1f} bytes for each job")
    if growth["lbhoa"] - growth.get("stock", 0) <= LIMIT_BYTES_PER_JOB:
        return 0
    print("soak: the heap is not flat under lbhoa", file=sys.stderr)
    return 1


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="contribs/bench/soak",
        description="Runs many jobs through a real slurmctld with emulated nodes, under"
        " stock Slurm and under lbhoa, and fails if memory grows more under lbhoa."
        " See doc/benchmarks.md.",
    )
    add = parser.add_argument
    add("--jobs", type=int, default=100_000, help="default: 100000")
    add("--alone", action="store_true", help="leave out stock; any growth is ours")
    args = parser.parse_args()
    if not 50_000 <= args.jobs <= 10_000_000:
        parser.error("--jobs must be from 50000 to 10000000: fewer show only warm-up")
    names = ("lbhoa",) if args.alone else ("stock", "lbhoa")
    return console.run_command("soak", lambda: _soak(args.jobs, names))
