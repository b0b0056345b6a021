# SPDX-License-Identifier: GPL-2.0-or-later
"""lbhoad and probers beside a local cluster, and `lbhoa app` as several users."""

import json
import pwd
import shutil
from pathlib import Path

from daemon_support import Lbhoad

# Accounts that every Debian has. To lbhoad, DEPLOYER is in the group "lab" too.
PUBLISHER, DEPLOYER, OTHER = "games", "man", "nobody"


def as_user(name):
    user = pwd.getpwnam(name)
    ids = f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}"
    return "setpriv", *ids, "--clear-groups"


class Catalogue:
    """It needs root. Both roles are granted, and nothing is published."""

    def __init__(self, slurm, conf=""):
        self.slurm = slurm
        # Slurm's commands load the select plugin, and the build may be private.
        stage = slurm.root / "stage"
        for part in ("bin", "lib"):
            shutil.copytree(slurm.spec.stage / part, stage / part)
        slurm.configure(stage=stage)
        groups = Path("/etc/group").read_text() + f"lab:x:61999:{DEPLOYER}\n"
        (slurm.root / "group").write_text(groups)
        self.daemon = Lbhoad(slurm, f"LoadSources=none\n{slurm.probe_lines()}{conf}")
        self.start_daemon()
        self.ask("grant", "publisher", PUBLISHER)
        self.ask("grant", "deployer", "@lab")

    def start_daemon(self):
        files = "PASSWD=/etc/passwd", f"GROUP={self.slurm.root}/group"
        self.daemon.start(prefix=["env", *(f"NSS_WRAPPER_{f}" for f in files)])

    def run(self, *words, user="root", **options):
        command = self.slurm.spec.stage / "bin/lbhoa", "app", *words
        return self.slurm.run(*as_user(user), *command, **options)

    def ask(self, verb, *words, **options):
        return json.loads(self.run(verb, "--json", *words, **options).stdout)

    def refusal(self, *words, **options):
        result = self.run(*words, check=False, **options)
        assert (result.returncode, result.stdout) == (1, ""), result
        return result.stderr

    def publish(self, name, user=PUBLISHER, **fields):
        app = {"name": name, "version": "1", "description": "d", "command": "{path}"}
        text = json.dumps(app | fields, ensure_ascii=False)
        return self.ask("publish", "-", stdin=text, user=user)

    def deploy(self, app, nodes, path, *options):
        words = f"--nodes={nodes}", f"--path={path}", *options
        return self.ask("deploy", app, *words, user=DEPLOYER)

    def install(self, name, body="true"):
        path = self.slurm.root / "bin" / name
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def health(self, app, key="state", **options):
        """Such as {"n[1-2]": "healthy"}."""
        deployments = self.ask("show", app, **options)["app"]["deployments"]
        return {g["nodes"]: g[key] for d in deployments for g in d["health"]}

    def wait_for(self, app, health):
        self.slurm.wait_for(lambda: self.health(app) == health, what=str(health))
