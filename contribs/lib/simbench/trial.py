# SPDX-License-Identifier: GPL-2.0-or-later
"""One workload and seed under one policy, live and simulated."""

import json
import re
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arraybench.setups import FAST_SETTINGS
from localcluster import STAGE, Cluster, ClusterError, Node, Spec

WORKLOADS = Path(__file__).resolve().parents[2] / "bench/workloads/live"
POLICIES = ("stock", "lbhoa")
TIMEOUT_SEC = 3600
BACKFILL_INTERVAL_SEC = 30
# Clusters that start together would take CPU time from those being measured.
_starting = threading.Lock()

Report = dict[str, Any]


def _report(output: str, errors: str, status: int) -> Report:
    if status:
        raise ClusterError(errors.strip() or f"lbhoa exited {status}")
    report: Report = json.loads(output)
    if report["skipped"]:
        raise ClusterError(f"{report['skipped']} jobs were skipped")
    return report


def _until_backfill_sec(cluster: Cluster) -> float:
    """Backfill's passes count from slurmctld's start, and in the simulator from
    the first job."""
    show = "env", "SLURM_TIME_FORMAT=%s", "scontrol", "show", "config"
    (boot,) = re.findall(r"^BOOT_TIME\s*= (\d+)", cluster.run(*show).stdout, re.M)
    return (int(boot) + 1 - time.time()) % BACKFILL_INTERVAL_SEC


@dataclass(frozen=True)
class Trial:
    workload: Path  # its nodes are beside it, in a file that ends in .json
    policy: str
    seed: int

    @property
    def name(self) -> str:
        return f"{self.workload.stem}-{self.policy}-{self.seed}"

    def _command(self, subcommand: str) -> list[str]:
        words = [STAGE / "bin/lbhoa", subcommand, self.workload, "--json"]
        words += ["--nodes", self.workload.with_suffix(".json")]
        return [*map(str, words), f"--seed={self.seed}"]

    def _nodes(self) -> list[Node]:
        given = json.loads(self.workload.with_suffix(".json").read_text())
        return [
            Node(
                node["name"],
                cpus=node.get("slots", 1),
                memory_mb=node.get("memory_mb", 1_000_000),
                speed=node["speed"],
            )
            for node in given["nodes"]
        ]

    def _spec(self) -> Spec:
        spec = Spec(nodes=self._nodes(), slurm_conf=FAST_SETTINGS)
        return spec.stock() if self.policy == "stock" else spec

    def launch_times_sec(self, live: Report, simulated: Report) -> list[float]:
        """How much longer than its sleep each live job on one node took. The work
        comes from a simulation with no start delay."""
        if live["jobs"] != simulated["jobs"]:
            raise ClusterError(f"{self.name}: the simulator ran other jobs")
        speeds = {node.name: node.speed for node in self._nodes()}
        times_sec = []
        for real, model in zip(live["runs"], simulated["runs"], strict=True):
            if speed := speeds.get(real["nodes"]):
                slowest = min(speeds[name] for name in model["nodes"])
                work_sec = (model["end"] - model["start"]) * slowest
                times_sec.append(real["end"] - real["start"] - work_sec / speed)
        return times_sec

    def simulate(self, start_delay_sec: float = 0) -> Report:
        command = [*self._command("simulate"), f"--policy={self.policy}", "--runs"]
        command.append(f"--start-delay={start_delay_sec:.2f}")
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return _report(done.stdout, done.stderr, done.returncode)

    def replay(self, cancel: threading.Event) -> Report:
        cluster = Cluster(self._spec())
        try:
            with _starting:
                if cancel.is_set():
                    raise ClusterError("interrupted")
                cluster.start()
            # A new controller starts no batch job for some seconds.
            cluster.wait_for_jobs(cluster.sbatch("--wrap=true"))
            cancel.wait(_until_backfill_sec(cluster))
            return self._follow(cluster, cancel)
        finally:
            cluster.stop()

    def _follow(self, cluster: Cluster, cancel: threading.Event) -> Report:
        output, errors = cluster.root / "replay.json", cluster.root / "replay.log"
        with output.open("w") as out, errors.open("w") as err:
            process = subprocess.Popen(
                self._command("replay"), env=cluster.env, stdout=out, stderr=err
            )
        try:
            cluster.wait_for(
                lambda: cancel.is_set() or process.poll() is not None,
                TIMEOUT_SEC,
                "the end of the replay",
                1,
            )
        finally:
            process.kill()
            process.wait()
        return _report(output.read_text(), errors.read_text(), process.returncode)
