# SPDX-License-Identifier: GPL-2.0-or-later
"""Starts, watches and stops the daemons of one cluster."""

import os
import secrets
import signal
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

from . import accounting, config, host, load, sanitize, tasks
from .errors import ClusterError
from .keeper import Keeper
from .spec import STAGE, Spec

T = TypeVar("T")
# Stock slurmctld 24.11 loses a signal that comes just after a reconfigure.
RESIGNAL_SEC = 5


class Daemons:
    """Daemons go by the names slurmctld, slurmdbd, slurmrestd, munged and mariadbd,
    and each slurmd by its node's."""

    def __init__(self, spec: Spec | None = None, root: Path | None = None) -> None:
        self.spec = spec or Spec()
        self.root = root or host.temporary_dir() / f"lbhoa-{secrets.token_hex(4)}"
        self.env = host.environment(self.root, self.spec.stage)
        # A test's own installation may have borrowed the sanitized programs.
        if sanitize.is_sanitized(STAGE):
            self.env |= sanitize.options(self.root / "log")
        self.ports: dict[str, int] = {}
        self._pids: dict[str, int] = {}
        self._keeper: Keeper | None = None
        self._staged = False

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        """Returns when every node has registered. A failure leaves nothing."""
        try:
            self._keeper = Keeper()
            self._ask("create", str(self.root))
            self.configure()
            tasks.install(self.root)
            config.write_private(self.root / "munge.key", os.urandom(128))
            config.write_private(self.root / "jwt.key", os.urandom(32))
            self.start_munged()
            if self.spec.accounting:
                self._start_accounting()
            self.start_controller()
            self.start_slurmd(*(node.name for node in self.spec.nodes))
            if self.spec.rest:
                self.start_slurmrestd()
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """Kills every daemon and job, and removes the folder."""
        if self._keeper:
            self._keeper.close()
        self._keeper = None
        self._pids.clear()

    def detach(self) -> None:
        """Lets the cluster outlive this process; keeper.end_detached ends it."""
        self._ask("detach")

    def configure(self, **changes: Any) -> None:
        """Changes fields of the Spec and rewrites the files. Tells no daemon."""
        spec = replace(self.spec, **changes)
        for plugin in spec.our_plugins():
            if not plugin.exists():
                raise ClusterError(f"{plugin} is missing: run contribs/build")
        # Saved state names the select plugin, so once needed it stays in reach.
        self._staged |= bool(spec.our_plugins())
        for name in (
            "slurmctld",
            "slurmdbd",
            "slurmrestd",
            "mariadbd",
            *(n.name for n in spec.nodes),
        ):
            if name not in self.ports:
                self.ports[name] = self.claim_port()
        config.write(spec, self.root, self.ports, self._staged)
        for node in spec.nodes:
            tasks.set_speed(self.root, node.name, node.speed)
        self.spec = spec

    def start_controller(self, prefix: Sequence[str] = ()) -> None:
        """`prefix` is a command that execs its arguments, such as env."""
        env = self.env
        if self.spec.backup:
            env = env | {"NSS_WRAPPER_HOSTNAME": config.PRIMARY_ADDRESS}
        self.spawn("slurmctld", [*prefix, host.program("slurmctld"), "-D"], env)
        self._wait_until_listening("slurmctld")

    def start_backup(self) -> None:
        """Starts the backup controller of a Spec that has one, as "backup"."""
        env = self.env | {
            "NSS_WRAPPER_HOSTNAME": config.BACKUP_ADDRESS,
            "SLURM_CONF": str(self.root / "backup.conf"),
        }
        self.spawn("backup", ["slurmctld", "-D"], env)
        self.wait_for(lambda: "background mode" in self.log("backup"), what="backup")

    def stop_controller(self) -> int:
        """Stops it cleanly, and returns its exit code."""
        return self.end("slurmctld", signal.SIGTERM)

    def kill_controller(self) -> None:
        self.end("slurmctld", signal.SIGKILL)

    def restart_controller(self) -> None:
        if code := self.stop_controller():
            raise ClusterError(self._obituary("slurmctld", code))
        self.start_controller()

    def start_slurmd(self, *nodes: str) -> None:
        own_hosts = {node.name: node for node in self.spec.nodes if node.host}
        for node in nodes:
            env = self.env
            if node in own_hosts:
                env = load.environment(self.root, own_hosts[node], env)
            self.spawn(node, ["slurmd", "-D", "-N", node], env)
        for node in nodes:
            self._wait_until_listening(node)

    def stop_slurmd(self, node: str, number: int = signal.SIGTERM) -> None:
        """Jobs on the node go on running, as they do on a real one."""
        self.end(node, number)

    def probe_lines(self, period_sec: int = 1) -> str:
        """The lines of lbhoa.conf that start_probers() needs."""
        return f"ProbeDir={self.root}/apps\nProbePeriod=0:{period_sec}\n"

    def start_probers(self, *nodes: str) -> None:
        """Starts lbhoa-probe as "probe-NODE", by default for every node. It
        needs root, and an lbhoad at the DaemonPort that lbhoa.conf has now."""
        if f"ProbeDir={self.root}/" not in (self.root / "lbhoa.conf").read_text():
            raise ClusterError("lbhoa.conf needs the cluster's probe_lines()")
        program = str(self.spec.stage / "bin/lbhoa-probe")
        for name in nodes or [node.name for node in self.spec.nodes]:
            options = [f"--node={name}", f"--source={self.spec.node(name).address}"]
            self.spawn(f"probe-{name}", [program, "--json", *options])

    def start_slurmrestd(self) -> None:
        """It listens on 127.0.0.1, at ports["slurmrestd"]."""
        api = "v0.0.38" if host.slurm_version() < (23, 11) else "slurmctld"
        # The whole cluster is one user's, who need not be root.
        checks = "disable_user_check,disable_unshare_sysv,disable_unshare_files"
        env = self.env | {"SLURM_JWT": "daemon", "SLURMRESTD_SECURITY": checks}
        address = f"127.0.0.1:{self.ports['slurmrestd']}"
        options = ["-a", "rest_auth/jwt", "-s", f"openapi/{api}"]
        self.spawn("slurmrestd", ["slurmrestd", *options, address], env)
        self._wait_until_listening("slurmrestd")

    def start_munged(self) -> None:
        files = [f"--{x}-file={self.root}/munge.{x}" for x in ("key", "pid", "seed")]
        socket = self.root / "munge.sock"
        # -f, because it objects to a socket under a folder that is not public.
        self.spawn("munged", ["munged", "-F", "-f", f"--socket={socket}", *files])
        self.wait_for((self.root / "munge.pid").exists, what="munged")

    def claim_port(self) -> int:
        """A port that no other local cluster takes while this one runs."""
        port: int = self._ask("claim_port")
        return port

    def spawn(
        self, name: str, argv: list[str], env: dict[str, str] | None = None
    ) -> None:
        """Starts a program as a daemon that is watched and ends with the cluster."""
        if name in self._pids:
            raise ClusterError(f"{name} is already running")
        if name in ("slurmctld", "backup") and sanitize.is_sanitized(self.spec.stage):
            env = sanitize.for_controller(self.spec.stage, env or self.env)
        argv = [host.program(argv[0]), *argv[1:]]
        output = f"{self.root}/log/{name}.out"
        self._pids[name] = self._ask("spawn", argv, env or self.env, output)

    def end(self, name: str, number: int = signal.SIGTERM) -> int:
        """Signals a daemon, waits for its end, and returns its exit code."""
        self.check_alive()
        self._ask("kill", self._pids[name], number)
        return self._join(name, number)

    def is_running(self, name: str) -> bool:
        """Whether it has been started, and not stopped or found dead since."""
        return name in self._pids

    def pid(self, name: str = "slurmctld") -> int:
        return self._pids[name]

    def log(self, name: str = "slurmctld") -> str:
        """A daemon's log so far, over all of its starts."""
        path = self.root / "log" / f"{name}.log"
        if not path.exists():
            path = path.with_suffix(".out")
        return path.read_text(errors="replace") if path.exists() else ""

    def check_alive(self) -> None:
        """Raises if a daemon has ended without being told to, once for each."""
        codes = self._ask("exit_codes", list(self._pids.values()))
        for name, code in zip(list(self._pids), codes, strict=True):
            if code is not None:
                del self._pids[name]
                raise ClusterError(self._obituary(name, code))

    def wait_for(
        self,
        condition: Callable[[], T | None],
        timeout_sec: float = 60,
        what: str = "a condition",
        interval_sec: float = 0.2,
    ) -> T:
        """Returns the condition's first true value. Raises if a daemon dies."""
        deadline = time.monotonic() + timeout_sec
        pause_sec = 0.01
        while True:
            self.check_alive()
            if value := condition():
                return value
            if time.monotonic() > deadline:
                raise ClusterError(f"waited {timeout_sec:g} s in vain for {what}")
            time.sleep(pause_sec)
            pause_sec = min(pause_sec * 1.3, interval_sec)

    def _ask(self, *request: object) -> Any:
        if not self._keeper:
            raise ClusterError("the cluster is not running")
        return self._keeper.ask(*request)

    def _join(self, name: str, number: int = 0) -> int:
        pid = self._pids.pop(name)
        again_at = time.monotonic() + RESIGNAL_SEC

        def exit_code() -> list[int]:
            nonlocal again_at
            # Late in its shutdown, a second signal would kill 26.05's.
            due = name == "slurmctld" and time.monotonic() > again_at
            if due and self._listens(name):
                self._ask("kill", pid, number)
                again_at += RESIGNAL_SEC
            return [c for c in self._ask("exit_codes", [pid]) if c is not None]

        return self.wait_for(exit_code, what=f"{name} to end")[0]

    def _obituary(self, name: str, code: int) -> str:
        how = f"died of {signal.Signals(-code).name}" if code < 0 else f"exited {code}"
        # Unlike the log, this has the loader's messages and the earliest ones.
        output = (self.root / "log" / f"{name}.out").read_text(errors="replace")
        return "\n".join([f"{name} {how}:", *output.splitlines()[-15:]])

    def _listens(self, name: str) -> bool:
        # A trial connection would put errors in the daemon's log.
        entry = f":{self.ports[name]:04X} 00000000:0000 0A "
        return entry in Path("/proc/net/tcp").read_text()

    def _wait_until_listening(self, name: str) -> None:
        self.wait_for(lambda: self._listens(name), what=f"{name} to listen")

    def _start_accounting(self) -> None:
        accounting.write_config(self.root, self.ports)
        self.spawn("mariadb-install-db", accounting.install_command(self.root))
        if code := self._join("mariadb-install-db"):
            raise ClusterError(self._obituary("mariadb-install-db", code))
        port = self.ports["mariadbd"]
        self.spawn("mariadbd", accounting.server_command(self.root, port))
        self.wait_for(
            lambda: "ready for connections" in self.log("mariadbd"), what="mariadbd"
        )
        self.spawn("slurmdbd", ["slurmdbd", "-D"])
        self._wait_until_listening("slurmdbd")
