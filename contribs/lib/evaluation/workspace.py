# SPDX-License-Identifier: GPL-2.0-or-later
"""A scratch folder in the cluster's shared home, with our scripts in it."""

import contextlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from dockercluster import HOME, Cluster

SCRIPTS = Path(__file__).with_name("scripts")


class Workspace:
    def __init__(self, cluster: Cluster, folder: str) -> None:
        self.cluster = cluster
        self.folder = folder
        # In the C locale, bash's clock has a decimal point.
        self._inside = "env", "-C", folder, "LC_ALL=C"

    def run(self, *command: str, stdin: str = "") -> str:
        """On login."""
        return self.cluster.run("login", *self._inside, *command, stdin=stdin).stdout

    def shell(self, script: str, *arguments: str, stdin: str = "") -> str:
        options = "-euo", "pipefail", "-c"
        return self.run("bash", *options, script, "bash", *arguments, stdin=stdin)

    def background(
        self, host: str, *command: str, root: bool = False
    ) -> AbstractContextManager[None]:
        return self.cluster.background(host, *self._inside, *command, root=root)

    def write(self, name: str, text: str) -> None:
        self.shell('cat >"$1"', name, stdin=text)

    def read_folder(self, folder: str) -> dict[str, str]:
        script = (
            r'cd "$1"; for f in *; do printf "%s\0" "$f"; cat "$f"; printf "\0"; done'
        )
        parts = self.shell(script, folder).split("\0")[:-1]
        return dict(zip(parts[::2], parts[1::2], strict=True))

    def now(self) -> float:
        """The hosts' clock, which may be that of a virtual machine."""
        return float(self.run("date", "+%s.%N"))


@contextlib.contextmanager
def open_workspace(cluster: Cluster) -> Iterator[Workspace]:
    folder = cluster.run("login", "mktemp", "-d", f"{HOME}/evaluation.XXXXXX").stdout
    space = Workspace(cluster, folder.strip())
    try:
        for script in SCRIPTS.iterdir():
            space.shell(
                'cat >"$1"; chmod +x "$1"', script.name, stdin=script.read_text()
            )
        with space.background("login", "./sink"):
            space.run(
                "timeout", "60", "sh", "-c", "until [ -s port ]; do sleep 0.1; done"
            )
            yield space
    finally:
        cluster.run("login", "rm", "-rf", space.folder, check=False)
