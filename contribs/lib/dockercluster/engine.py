# SPDX-License-Identifier: GPL-2.0-or-later
"""Calls the docker command."""

import json
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from localcluster.errors import ClusterError

TOP = Path(__file__).resolve().parents[3]
WORK = TOP / "build/docker"

Result = subprocess.CompletedProcess[str]


def tail(text: str, lines: int = 20) -> str:
    return "\n".join(text.splitlines()[-lines:])


def run(
    command: Sequence[str],
    *,
    stdin: str = "",
    check: bool = True,
    timeout_sec: float | None = 300,
) -> Result:
    try:
        result = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout_sec,
        )
    except subprocess.TimeoutExpired:
        raise ClusterError(
            f"{shlex.join(command)} did not end within {timeout_sec} s"
        ) from None
    if check and result.returncode:
        raise ClusterError(
            f"{shlex.join(command)} ended with status {result.returncode}:\n"
            + tail(result.stderr or result.stdout)
        )
    return result


def docker(*arguments: str, check: bool = True) -> Result:
    return run(["docker", *arguments], check=check)


def require() -> None:
    if not shutil.which("docker"):
        raise ClusterError("Docker is not installed (Debian: apt install docker.io)")
    result = docker("version", "--format={{.Server.Version}}", check=False)
    if result.returncode:
        raise ClusterError(f"no Docker engine answers: {result.stderr.strip()}")


def inspect(kind: str, name: str) -> Any:
    """A container, image or volume as Docker describes it, or None."""
    result = docker(kind, "inspect", name, check=False)
    return None if result.returncode else json.loads(result.stdout)[0]


def statistics(container: str) -> Any:
    """The engine's raw counters, which `docker stats` shows only as rates."""
    # dial-stdio connects to the engine's API, wherever the context puts it.
    path = f"/containers/{container}/stats?stream=false&one-shot=true"
    with subprocess.Popen(
        ["docker", "system", "dial-stdio"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # It complains if the engine is the first to hang up.
        stderr=subprocess.DEVNULL,
    ) as link:
        assert link.stdin and link.stdout
        # The engine drops a request whose sender has closed its side.
        link.stdin.write(f"GET {path} HTTP/1.0\r\n\r\n".encode())
        link.stdin.flush()
        head, _, body = link.stdout.read().decode().partition("\r\n\r\n")
    if head.split()[1:2] != ["200"]:
        raise ClusterError(f"no statistics for {container}: {body.strip()}")
    return json.loads(body)
