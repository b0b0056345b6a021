# SPDX-License-Identifier: GPL-2.0-or-later
"""Brings the cluster into the state that a run needs, and back again."""

import contextlib
import fcntl
import time
from collections.abc import Callable, Iterator, Mapping

from dockercluster import Cluster, ClusterError, Setup, engine

from .scenarios import QUOTAS
from .workloads import JOB_NAME

LOAD_FILE = "/var/spool/slurmctld/lbhoa.load"
LIGHT_LOAD_SHARE = 0.1
# An agent believes a change after three samples in a row.
AGENT_DELAY_SEC = 6
WAIT_SEC = 120


def wait_for(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + WAIT_SEC
    while not condition():
        if time.monotonic() > deadline:
            raise ClusterError(f"waited {WAIT_SEC} s for {what}")
        time.sleep(0.5)


class Stage:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._quotas: Mapping[str, float] = QUOTAS
        self._reconfigured = False
        self._files = cluster.files()
        # Reports from before this time, by the hosts' clock, may be outdated.
        self._stale_before = 0.0

    def _queue(self, *options: str) -> str:
        return self._cluster.run("login", "squeue", "-ah", *options).stdout

    def require_empty_queue(self) -> None:
        if self._queue():
            raise ClusterError(
                "the queue is not empty: wait for its jobs or cancel them"
            )

    def _measures(self) -> dict[str, dict[str, list[float]]]:
        """For each node and measure: the value, its time and its life."""
        text = self._cluster.run("controller", "cat", LOAD_FILE, root=True, check=False)
        return {
            name: {
                key: [float(number) for number in numbers.split(",")]
                for key, _, numbers in (field.partition("=") for field in fields)
            }
            for name, *fields in map(str.split, text.stdout.splitlines()[1:-1])
        }

    def speeds(self) -> dict[str, float]:
        """As the agents have measured them."""
        return {node: of["speed"][0] for node, of in self._measures().items()}

    def _is_calm(self) -> bool:
        measures = self._measures()
        return all(
            {"other", "speed"} <= (of := measures.get(node, {})).keys()
            and of["other"][0] <= LIGHT_LOAD_SHARE
            and of["other"][1] >= self._stale_before
            for node in QUOTAS
        )

    def _set_quotas(self, quotas: Mapping[str, float]) -> None:
        # Noted first, so that a change that is cut short is undone too.
        self._quotas = {}
        for node, cores in quotas.items():
            self._cluster.set_quota(node, cores)
        self._quotas = quotas
        now = float(self._cluster.run("login", "date", "+%s.%N").stdout)
        self._stale_before = now + AGENT_DELAY_SEC

    def prepare(self, setup: Setup, quotas: Mapping[str, float]) -> None:
        """Every run starts on fresh daemons, which know nothing of the last."""
        if quotas != self._quotas:
            self._set_quotas(quotas)
        self._reconfigured = True
        self._cluster.configure(setup)
        wait_for("the agents to report idle nodes", self._is_calm)
        # A new controller starts no batch job for some seconds.
        options = f"--job-name={JOB_NAME}", f"-N{len(QUOTAS)}", "--output=/dev/null"
        self._cluster.run("login", "sbatch", *options, "--wrap=true")
        wait_for("a first job on all nodes", lambda: not self._queue())

    def forget_jobs(self) -> None:
        """Ours alone, including those that lbhoad has yet to read."""
        self._cluster.run("login", "lbhoa", "history", "forget", f"--name={JOB_NAME}")

    def cancel_jobs(self) -> None:
        # A restart that was cut short leaves no controller, and no job either.
        cancel = "timeout", "15", "scancel", f"--name={JOB_NAME}"
        if self._cluster.run("login", *cancel, check=False).returncode == 0:
            wait_for("our jobs to end", lambda: not self._queue(f"--name={JOB_NAME}"))

    def restore(self) -> None:
        if self._quotas != QUOTAS:
            self._set_quotas(QUOTAS)
        if self._reconfigured:
            self._cluster.restart_with(self._files)


@contextlib.contextmanager
def borrow(cluster: Cluster, say: Callable[[str], None]) -> Iterator[Stage]:
    """Leaves the cluster as it was: with its own configuration, or down."""
    engine.require()
    lock_path = engine.WORK / cluster.project / "evaluate.lock"
    lock_path.parent.mkdir(parents=True, exist_ok=True)
    with lock_path.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ClusterError("another evaluation is using this cluster") from None
        if cluster.slurm_version() is None:
            try:
                cluster.up()
                yield Stage(cluster)
            finally:
                say("removing the cluster, which was not up before")
                cluster.down()
            return
        if not cluster.is_up():
            cluster.up()
        stage = Stage(cluster)
        stage.require_empty_queue()
        try:
            yield stage
        finally:
            say("restoring the cluster")
            stage.restore()
