# SPDX-License-Identifier: GPL-2.0-or-later
"""Starts, asks and ends the process in keeper_main.py."""

import contextlib
import fcntl
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from .errors import ClusterError


class Keeper:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        # In its own session, so that Ctrl-C does not reach the daemons.
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", Path(__file__).with_name("keeper_main.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )

    def ask(self, *request: object) -> Any:
        """Calls a method of keeper_main.Owner."""
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        line = b""
        with self._lock, contextlib.suppress(BrokenPipeError):
            requests.write(json.dumps(request).encode() + b"\n")
            requests.flush()
            line = answers.readline()
        answer = json.loads(line or '{"error": "the cluster has been shut down"}')
        if "error" in answer:
            raise ClusterError(answer["error"])
        return answer["value"]

    def close(self) -> None:
        """Returns once the cluster's processes and folder are gone."""
        self._process.terminate()
        self._process.communicate()


def keeper_pid(root: Path) -> int | None:
    """The living keeper of a folder, if it has one."""
    if root.exists() and root.lstat().st_uid != os.getuid():
        raise ClusterError(f"{root} belongs to another user: set TMPDIR elsewhere")
    with contextlib.suppress(FileNotFoundError), open(root / "keeper.pid") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return int(file.read())
    return None


def end_detached(root: Path) -> bool:
    """Ends the cluster in a folder, and says whether one was running."""
    pid = keeper_pid(root)
    if pid is None:
        shutil.rmtree(root, ignore_errors=True)
        return False
    with open(root / "keeper.pid") as file:
        os.kill(pid, signal.SIGTERM)
        fcntl.flock(file, fcntl.LOCK_SH)
    return True
