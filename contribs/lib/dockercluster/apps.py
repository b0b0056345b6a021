# SPDX-License-Identifier: GPL-2.0-or-later
"""Fills a new cluster's catalogue from contribs/docker/apps."""

import json
import re
import time
from collections.abc import Callable

from localcluster.errors import ClusterError

from .engine import Result
from .hosts import NODES, USER
from .image import RECIPES

Run = Callable[..., Result]  # Cluster.run

DONE_FILE = "/var/spool/slurmctld/catalogue-filled"
PACKAGES = {"hmmsearch": "hmmer", "getorf": "emboss", "seqret": "emboss"}
PROBED_TIMEOUT_SEC = 90


def _publish(run: Run, name: str) -> None:
    path = f"/usr/bin/{name}"
    query = "dpkg-query", "-Wf", "${source:Upstream-Version}", PACKAGES[name]
    app = json.loads((RECIPES / f"apps/{name}.json").read_text())
    app["version"] = re.split("[+~]", run("login", *query).stdout)[0]
    app["checksum"] = run("login", "sha256sum", path).stdout.split()[0]
    run("login", "lbhoa", "app", "publish", "-", stdin=json.dumps(app))
    # The checksum must do for EMBOSS, whose start would load the smallest node.
    where = ["--nodes=ALL"]
    if name == "hmmsearch":
        nodes = ",".join(node.name for node in NODES if node.hmmsearch)
        where = [f"--nodes={nodes}", "--probe={path} -h"]
    run("login", "lbhoa", "app", "deploy", name, f"--path={path}", *where)


def publish_once(run: Run, say: Callable[[str], None]) -> None:
    """Later starts keep what the user has made of the catalogue."""
    if not run(
        "controller", "test", "-e", DONE_FILE, root=True, check=False
    ).returncode:
        return
    say(f"publishing {', '.join(PACKAGES)}")
    for role in ("publisher", "deployer"):
        run("login", "lbhoa", "app", "grant", role, USER, root=True)
    for name in PACKAGES:
        _publish(run, name)
    run("controller", "touch", DONE_FILE, root=True)

    def is_probed() -> bool:
        apps = json.loads(run("login", "lbhoa", "app", "list", "--json").stdout)
        return all(app["healthy"] == app["deployed"] for app in apps["apps"])

    deadline = time.monotonic() + PROBED_TIMEOUT_SEC
    while not is_probed():
        if time.monotonic() > deadline:
            shown = run("login", "lbhoa", "app", "list").stdout
            raise ClusterError(f"the applications did not pass their probes:\n{shown}")
        time.sleep(0.5)
