# SPDX-License-Identifier: GPL-2.0-or-later
"""A real slurmctld, with one stand-in for the slurmd of all its nodes."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from localcluster import STAGE, Cluster, ClusterError, Spec, host

OBJECTS = STAGE.parent / "obj"
CPUS = 16
MEMORY_MB = 64000
SPEEDS = (1.0, 0.5, 2.0, 0.75, 1.5)
SETTINGS = (
    "TreeWidth=65533",
    "SlurmdTimeout=0",
    "MessageTimeout=60",
    "MaxArraySize=100001",
    "MaxJobCount=500000",
    "SlurmctldDebug=error",
    "SchedulerParameters=default_queue_depth=5000,sched_interval=1",
)


def build_tools(*more: str) -> None:
    targets = ["bench_many_nodes", "bench_lock_probe.la", *more]
    plugins = f"STOCK_PLUGIN_DIR={host.stock_plugin_dir()}"
    if not OBJECTS.exists():
        raise ClusterError("nothing is built: run contribs/build")
    make = ["make", "-s", "V=0", "-C", str(OBJECTS), plugins, *targets]
    if subprocess.run(make, stdout=subprocess.DEVNULL, check=False).returncode:
        raise ClusterError("the stand-in for slurmd does not build with this Slurm")


@dataclass(frozen=True)
class Event:
    job: int
    array: int
    at_sec: float  # on the monotonic clock


class LargeCluster(Cluster):
    """Its partition starts down, and its queue as `saved_queue` has it."""

    def __init__(
        self,
        node_count: int,
        stock: bool,
        saved_queue: Path | None = None,
        settings: tuple[str, ...] = (),
    ) -> None:
        speeds = "".join(
            f"NodeName=n{n + 1} Speed={SPEEDS[n % len(SPEEDS)]}\n"
            for n in range(node_count)
        )
        given = {line.partition("=")[0] for line in settings}
        kept = [line for line in SETTINGS if line.partition("=")[0] not in given]
        spec = Spec(
            nodes=(),
            partitions=("main Nodes=ALL Default=YES State=DOWN",),
            slurm_conf=(*kept, *settings),
            lbhoa_conf=speeds,
        )
        super().__init__(spec.stock() if stock else spec)
        self.node_count = node_count
        self._saved_queue = saved_queue

    def start_controller(self, prefix: Sequence[str] = ()) -> None:
        self.ports["nodes"] = self.claim_port()
        nodes = [
            f"NodeName=n{n + 1} NodeAddr=127.0.0.1 Port={self.ports['nodes']}"
            f" Sockets=1 CoresPerSocket={CPUS} RealMemory={MEMORY_MB}"
            for n in range(self.node_count)
        ]
        self.spec = replace(self.spec, slurm_conf=(*self.spec.slurm_conf, *nodes))
        self.configure()
        if self._saved_queue:
            copy = ["cp", "-R", f"{self._saved_queue}/.", str(self.root / "state")]
            subprocess.run(copy, check=True)
        probe = OBJECTS / ".libs/bench_lock_probe.so"
        env = self.env | {
            "LD_PRELOAD": f"{self.env['LD_PRELOAD']} {probe}",
            "LBHOA_LOCK_FILE": str(self.root / "locks"),
        }
        self.spawn("slurmctld", [*prefix, host.program("slurmctld"), "-D"], env)
        self._wait_until_listening("slurmctld")

    def start_slurmd(self, *_: str) -> None:
        numbers = (self.ports["nodes"], CPUS, MEMORY_MB, self.node_count, *SPEEDS)
        self.spawn("nodes", [str(OBJECTS / "bench_many_nodes"), *map(str, numbers)])
        self.wait_for(lambda: "ready" in self.log("nodes"), 600, "the nodes")

    def set_partition(self, state: str) -> None:
        self.scontrol("update", "PartitionName=main", f"State={state}")

    def events(self, kind: str) -> list[Event]:
        """Each "start" or "end" of a job so far."""
        found = re.findall(rf"^{kind} (\d+) (\d+) (\S+)\n", self.log("nodes"), re.M)
        return [Event(int(job), int(array), float(at)) for job, array, at in found]

    def cpu_sec(self, thread: str = "") -> float:
        """The controller's CPU time, or that of its threads with one name."""
        process = Path(f"/proc/{self.pid()}")
        ticks = 0
        for path in process.glob("task/*/stat") if thread else [process / "stat"]:
            try:
                name, _, rest = path.read_text().partition("(")[2].rpartition(")")
            except (FileNotFoundError, ProcessLookupError):
                continue  # most of Slurm's threads last for one message
            if not thread or name == thread:
                ticks += sum(map(int, rest.split()[11:13]))
        return ticks / os.sysconf("SC_CLK_TCK")

    def peak_mb(self) -> float:
        status = Path(f"/proc/{self.pid()}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def holds_ms(self) -> list[float]:
        """How long our threads have held Slurm's locks, each time."""
        path = self.root / "locks"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [int(line.split()[-1]) / 1000 for line in lines]
