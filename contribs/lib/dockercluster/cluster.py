# SPDX-License-Identifier: GPL-2.0-or-later
"""A cluster's life: up, commands on its hosts, changes, down."""

import contextlib
import json
import os
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from localcluster.errors import ClusterError

from . import apps, compose, config, engine, image
from .config import Setup
from .hosts import (
    HOME,
    HOSTS,
    HTTP_PORT,
    MIN_QUOTA_CORES,
    NODE_NAMES,
    NODES,
    USER,
    quota_usec,
    shares,
)

PROJECT_VARIABLE = "LBHOA_DOCKER_PROJECT"
DEFAULT_PROJECT = "lbhoa"
DEFAULT_SLURM = "22.05"
READY_TIMEOUT_SEC = 180
# A daemon that has failed this often will not start.
HOPELESS_FAILURES = 3


class Cluster:
    """One Compose project. The object holds no state, and starts nothing."""

    def __init__(
        self, project: str | None = None, say: Callable[[str], None] = lambda _: None
    ) -> None:
        self.project = project or os.environ.get(PROJECT_VARIABLE) or DEFAULT_PROJECT
        if not re.fullmatch(r"[a-z0-9]+([_-][a-z0-9]+)*", self.project):
            raise ClusterError(
                f"{PROJECT_VARIABLE} is {self.project!r}: use small letters and"
                " digits, with single - or _ between them"
            )
        self._say = say

    def container(self, host: str) -> str:
        if host not in HOSTS:
            raise ClusterError(f"no host {host!r}: there are {', '.join(HOSTS)}")
        return compose.container(self.project, host)

    def slurm_version(self) -> str | None:
        """That of the cluster's saved state; None if it is down."""
        state = engine.inspect("volume", f"{self.project}_state")
        return (state["Labels"] or {}).get(compose.SLURM_LABEL) if state else None

    def is_running(self, host: str) -> bool:
        found = engine.inspect("container", self.container(host))
        return bool(found and found["State"]["Running"])

    def is_up(self) -> bool:
        return all(map(self.is_running, HOSTS))

    def up(self, slurm: str | None = None) -> None:
        """Builds and starts what is missing, and waits until it is ready.

        A cluster that is there keeps its files, jobs and configuration.
        """
        engine.require()
        compose.program()
        had = self.slurm_version()
        if had and slurm not in (None, had):
            raise ClusterError(
                f"this cluster has Slurm {had}: remove it with down first, or give"
                f" the new one another name in {PROJECT_VARIABLE}"
            )
        slurm = slurm or had or DEFAULT_SLURM
        built = image.Builder(slurm, self._say).build(self.project)
        self._say("starting the hosts")
        since = time.time()
        compose.run(self.project, built, slurm, ["up", "-d"])
        image.remove_older(built)
        self._wait_for_home()
        if not self.run(
            "controller", "find", "/etc/slurm", "-name", "slurm.conf"
        ).stdout:
            self._write(config.files(Setup(), slurm))
        self.wait_until_ready(since)
        apps.publish_once(self.run, self._say)
        for host in NODE_NAMES:
            for notice in set(re.findall(r"^notice: (.*)", self.log(host), re.M)):
                self._say(f"{host}: {notice}")

    def down(self) -> bool:
        """Removes containers, network and volumes. False if there were none."""
        engine.require()
        if not (slurm := self.slurm_version()):
            return False
        compose.run(self.project, image.REPOSITORY, slurm, ["down", "-v", "-t", "0"])
        return True

    def command(
        self, host: str, *command: str, user: str = USER, terminal: bool = False
    ) -> list[str]:
        """The command line that runs a command on a host, in the shared home."""
        folder = "/" if host in ("database", "web") else HOME
        return [
            *("docker", "exec", "-it" if terminal else "-i", f"--user={user}"),
            *(f"--workdir={folder}", f"--env=USER={user}", f"--env=LOGNAME={user}"),
            *(self.container(host), *command),
        ]

    def run(
        self,
        host: str,
        *command: str,
        root: bool = False,
        stdin: str = "",
        check: bool = True,
        timeout_sec: float | None = 120,
    ) -> engine.Result:
        """Runs a command as the user or as root, and captures its output.

        After a timeout the command itself goes on in the container.
        """
        line = self.command(host, *command, user="root" if root else USER)
        return engine.run(line, stdin=stdin, check=check, timeout_sec=timeout_sec)

    @contextlib.contextmanager
    def background(
        self, host: str, *command: str, root: bool = False
    ) -> Iterator[None]:
        """Runs a command outside Slurm; afterwards, kills it and its children."""
        script = 'setsid "$@" </dev/null >/dev/null 2>&1 & echo $!'
        session = int(
            self.run(host, "sh", "-c", script, "sh", *command, root=root).stdout
        )
        try:
            yield
        finally:
            self.run(host, "pkill", "-KILL", f"-s{session}", root=True, check=False)

    def log(self, host: str, since: float = 0) -> str:
        """The output of all the host's daemons, after a time.time()."""
        name = self.container(host)
        result = engine.docker("logs", f"--since={since:.3f}", name, check=False)
        return result.stdout + result.stderr

    def failures(self, since: float = 0) -> list[str]:
        """A line for each time that a daemon crashed or gave up."""
        return [
            f"{host}: {line}"
            for host in HOSTS
            for line in re.findall(r"^failed: (.*)", self.log(host, since), re.M)
        ]

    def nodes(self) -> dict[str, Any]:
        """What `lbhoa nodes --json` says on login, by node name."""
        answer = json.loads(self.run("login", "lbhoa", "nodes", "--json").stdout)
        return {node["name"]: node for node in answer["nodes"]}

    def page_url(self) -> str:
        """On the loopback of the engine's machine."""
        port = engine.docker("port", self.container("web"), str(HTTP_PORT))
        return f"http://{port.stdout.split()[0]}/"

    def select_type(self) -> str:
        text = self.run("controller", "cat", "/etc/slurm/slurm.conf").stdout
        return "".join(
            re.findall(r"^\s*SelectType\s*=\s*(\S+)", text, re.M | re.I)[-1:]
        )

    def configure(self, setup: Setup) -> None:
        """Restarts Slurm with another set-up, and waits until it is ready."""
        if not (slurm := self.slurm_version()):
            raise ClusterError("the cluster is not up")
        if unknown := setup.weights.keys() - set(NODE_NAMES):
            raise ClusterError(f"weights for unknown nodes: {', '.join(unknown)}")
        # No answer is no obstacle: this may be the cure for a bad set-up.
        if self.run("controller", "squeue", "-ah", root=True, check=False).stdout:
            raise ClusterError(
                "the queue is not empty: wait for its jobs or cancel them"
            )
        self.restart_with(config.files(setup, slurm))

    def files(self) -> dict[str, str]:
        """The configuration as it is now, with any edits, for restart_with()."""
        return {
            name: self.run(
                "controller", "cat", f"/etc/slurm/{name}", check=False
            ).stdout
            for name in config.files(Setup(), DEFAULT_SLURM)
        }

    def restart_with(self, files: dict[str, str]) -> None:
        # On 22.05 a slurmd with another SelectType cannot launch jobs.
        services = [("controller", "slurmctld"), *((n, "slurmd") for n in NODE_NAMES)]
        old = self.run("controller", "cat", "/etc/slurm/lbhoa.conf", check=False)
        if old.stdout != files["lbhoa.conf"]:
            services.append(("controller", "lbhoad"))

        def tell_all(*action: str) -> None:
            def tell(host: str, service: str) -> None:
                self.run(host, "sv", *action, service, root=True, check=False)

            with ThreadPoolExecutor(len(services)) as pool:
                list(pool.map(lambda pair: tell(*pair), services))

        tell_all("-w", "15", "force-stop")
        since = time.time()
        try:
            self._write(files)
        finally:
            tell_all("up")
        self.wait_until_ready(since)

    def set_quota(self, node: str, cores: float | None = None) -> None:
        """Changes a node's CPU quota, or with no figure restores it."""
        standard = {each.name: each.quota_cores for each in NODES}
        if node not in standard:
            raise ClusterError(f"no node {node!r}: there are {', '.join(standard)}")
        if cores is None:
            cores = standard[node]
        if not cores >= MIN_QUOTA_CORES:
            raise ClusterError(f"a quota must be at least {MIN_QUOTA_CORES} cores")
        limits = f"--cpu-quota={quota_usec(cores)}", f"--cpu-shares={shares(cores)}"
        engine.docker("update", *limits, self.container(node))

    def cpu_used_sec(self, host: str) -> float:
        """CPU time of the host's whole cgroup. Asking costs the host none."""
        usage = engine.statistics(self.container(host))["cpu_stats"]["cpu_usage"]
        return float(usage["total_usage"]) / 1e9

    def wait_until_ready(self, since: float) -> None:
        """Until all nodes take jobs and, under our plugins, report."""
        deadline = time.monotonic() + READY_TIMEOUT_SEC
        next_check, said = time.monotonic() + 5, ""
        reporting = "adaptive" in self.select_type()
        while awaited := self._unregistered() or (reporting and self._silent()):
            if time.monotonic() > next_check:
                self._check_health(since)
                next_check = time.monotonic() + 5
                if awaited[0] != said:
                    self._say(f"waiting for {(said := awaited[0])}")
            if time.monotonic() > deadline:
                what, hosts = awaited
                raise self._fault(f"waited {READY_TIMEOUT_SEC} s for {what}", *hosts)
            time.sleep(0.5)

    def _wait_for_home(self) -> None:
        """Commands start in it, and the controller makes it at its first start."""
        script = f"until [ -e {HOME} ]; do sleep 0.1; done"
        line = "exec", self.container("controller"), "timeout", "60", "sh", "-c", script
        if engine.docker(*line, check=False).returncode:
            raise self._fault("the controller did not start", "controller")

    def _unregistered(self) -> tuple[str, list[str]] | None:
        """What is awaited, and the hosts whose logs may tell why."""
        # With no controller, Slurm's commands go on trying for a long time.
        command = "timeout", "3", "sinfo", "-Nho", "%N %T"
        result = self.run("login", *command, check=False)
        if result.returncode:
            return "slurmdbd and slurmctld", ["database", "controller"]
        states = dict(line.split() for line in result.stdout.splitlines())
        late = [
            name
            for name in NODE_NAMES
            if states.get(name) not in ("idle", "mixed", "allocated", "completing")
        ]
        what = ", ".join(f"{name} ({states.get(name, 'absent')})" for name in late)
        return (what, ["controller", late[0]]) if late else None

    def _silent(self) -> tuple[str, list[str]] | None:
        try:
            nodes = self.nodes()
        except ClusterError as error:
            return f"lbhoad ({engine.tail(str(error), 1)})", ["controller"]
        late = [
            name
            for name in NODE_NAMES
            if name not in nodes
            or nodes[name]["busy"]["source"] != "agent"
            or nodes[name]["speed"]["source"] == "none"
        ]
        what = f"the load and speed of {', '.join(late)}"
        return (what, ["controller", late[0]]) if late else None

    def _check_health(self, since: float) -> None:
        for host in HOSTS:
            if not self.is_running(host):
                raise self._fault(f"{host} has stopped", host)
        failures = self.failures(since)
        for line in failures:
            if failures.count(line) >= HOPELESS_FAILURES:
                raise self._fault(line, line.partition(":")[0])

    def _fault(self, cause: str, *hosts: str) -> ClusterError:
        logs = (f"--- {host}\n{engine.tail(self.log(host), 15)}\n" for host in hosts)
        return ClusterError(
            f"{cause}\n{''.join(logs)}"
            f"The hosts are still there: see docker logs {self.container(hosts[0])}"
        )

    def _write(self, files: dict[str, str]) -> None:
        script = 'cd /etc/slurm && cat >"$1.new" && mv "$1.new" "$1"'
        for name, text in files.items():
            self.run(
                "controller", "sh", "-c", script, "sh", name, root=True, stdin=text
            )
