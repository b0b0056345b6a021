# SPDX-License-Identifier: GPL-2.0-or-later
"""The process that owns a cluster's folder, ports and processes.

It starts the daemons, and as a subreaper it inherits whatever they leave:
slurmstepd and jobs. When its input closes, which also happens if its owner is
killed, or on SIGTERM, it kills them all and removes the folder. Requests and
answers are lines of JSON; keeper.py is the other side.
"""

import contextlib
import ctypes
import fcntl
import json
import os
import random
import select
import shutil
import signal
import socket
import sys
from pathlib import Path
from typing import Any, NoReturn

PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36
# Below the kernel's ephemeral range, so that no outgoing connection takes the
# port of a daemon that has not started yet or is being restarted.
PORTS = range(10000, 32768)


def prctl(option: int, value: int) -> None:
    if ctypes.CDLL(None, use_errno=True).prctl(option, value, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "prctl failed")


def become(argv: list[str], env: dict[str, str], log: str) -> NoReturn:
    """Turns a forked child into a daemon."""
    try:
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.execve(argv[0], argv, env)
    except OSError as error:
        print(error, file=sys.stderr, flush=True)
    finally:
        os._exit(127)


def children() -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            fields = (stat / "stat").read_bytes().rpartition(b")")[2].split()
            if int(fields[1]) == os.getpid():
                found.append(int(stat.name))
    return found


class Owner:
    """The public methods are the requests."""

    def __init__(self) -> None:
        self._root: str | None = None
        self._claims: list[socket.socket] = []
        self._running: set[int] = set()
        self._exit_codes: dict[int, int] = {}
        self._detached = False
        self._ending = False

    def create(self, root: str) -> None:
        os.mkdir(root, 0o755)
        self._root = root
        os.chdir(root)
        # The lock lasts as long as this process, and so vouches for the id.
        lock = os.open("keeper.pid", os.O_WRONLY | os.O_CREAT, 0o600)
        fcntl.flock(lock, fcntl.LOCK_EX)
        os.write(lock, str(os.getpid()).encode())

    def claim_port(self) -> int:
        """A free port that no other cluster will choose while this one lives."""
        for port in random.sample(PORTS, 1000):
            claim = socket.socket(socket.AF_UNIX)
            try:
                claim.bind(f"\0lbhoa-port-{port}")
                with socket.socket() as probe:
                    probe.bind(("127.0.0.1", port))
            except OSError:
                claim.close()
                continue
            self._claims.append(claim)
            return port
        raise OSError(f"no port is free from {PORTS[0]} to {PORTS[-1]}")

    def spawn(self, argv: list[str], env: dict[str, str], log: str) -> int:
        pid = os.fork()
        if pid == 0:
            become(argv, env, log)
        self._running.add(pid)
        return pid

    def exit_codes(self, pids: list[int]) -> list[int | None]:
        return [None if p in self._running else self._exit_codes[p] for p in pids]

    def kill(self, pid: int, number: int) -> None:
        if pid in self._running:
            os.kill(pid, number)

    def detach(self) -> None:
        self._detached = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)

    def _reap(self) -> None:
        with contextlib.suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] in self._running:
                    self._running.remove(ended[0])
                    self._exit_codes[ended[0]] = os.waitstatus_to_exitcode(ended[1])

    def _answer(self, line: bytes) -> None:
        name, *arguments = json.loads(line)
        answer: dict[str, Any]
        try:
            answer = {"value": getattr(self, name)(*arguments)}
        except OSError as error:
            answer = {"error": str(error)}
        os.write(1, json.dumps(answer).encode() + b"\n")

    def _serve(self) -> None:
        inputs = [sys.stdin.buffer]
        while not self._ending and (inputs or self._detached):
            readable = select.select(inputs, [], [], 0.1)[0]
            self._reap()
            if not readable:
                continue
            line = sys.stdin.buffer.readline()
            if line.endswith(b"\n"):
                self._answer(line)
            else:
                inputs = []

    def _end(self, *_: object) -> None:
        self._ending = True

    def _clean_up(self) -> None:
        # Only our own children are killed, whose ids cannot have been reused.
        # Theirs then become ours, a generation at a time.
        while generation := children():
            for pid in generation:
                os.kill(pid, signal.SIGKILL)
            for pid in generation:
                os.waitpid(pid, 0)
        if self._root:
            shutil.rmtree(self._root, ignore_errors=True)

    @classmethod
    def main(cls) -> None:
        owner = cls()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, owner._end)
        prctl(PR_SET_CHILD_SUBREAPER, 1)
        os.umask(0o022)
        try:
            with contextlib.suppress(BrokenPipeError):
                owner._serve()
        finally:
            owner._clean_up()


if __name__ == "__main__":
    Owner.main()
