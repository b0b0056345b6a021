# SPDX-License-Identifier: GPL-2.0-or-later
"""lbhoa-probe and `lbhoa app run`, with the test in lbhoad's place."""

import json
import pwd
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from catalogue_support import DEPLOYER, OTHER, as_user
from daemon_support import needs_root

from localcluster import Node

pytestmark = needs_root
SLURM_USER = "daemon"


class StandIn:
    def __init__(self, slurm):
        self.slurm = slurm
        self.port = slurm.claim_port()
        self.listener = socket.create_server(("127.0.0.1", self.port))
        self.listener.settimeout(60)
        self.socket = f"--socket={slurm.root}/munge.sock"
        self.results = {}

    def start_prober(self):
        program = str(self.slurm.spec.stage / "bin/lbhoa-probe")
        options = f"--server=127.0.0.1:{self.port}", f"--slurm-user={SLURM_USER}"
        munge = f"--munge-socket={self.slurm.root}/munge.sock"
        # With no more than its unit leaves it.
        confine = "setpriv", "--bounding-set=-all,+setuid,+setgid,+kill"
        self.slurm.spawn("probe", [*confine, program, "--node=n1", munge, *options])

    def serve(self, answer, signer=SLURM_USER, reader=SLURM_USER):
        """Takes one request, and returns its verb."""
        client, _ = self.listener.accept()
        with client, client.makefile() as lines:
            unmunge = *as_user(reader), "unmunge", self.socket, "-n", "-o-"
            text = self.slurm.run(*unmunge, stdin=lines.readline()).stdout
            request = json.loads(text[text.index("{") :])
            self.results |= {r["id"]: r["cause"] for r in request.get("results", [])}
            text = "{}"
            if "nonce" in request:
                text = json.dumps({"nonce": request["nonce"]} | answer)
            if "nonce" in request and signer:
                munge = *as_user(signer), "munge", self.socket
                text = self.slurm.run(*munge, stdin=text).stdout
            client.sendall(f"lbhoa answer format 1 ok\n{text}".encode())
        return request["verb"]

    def order(self, *orders, signer=SLURM_USER, **changes):
        usual = {"uid": pwd.getpwnam(DEPLOYER).pw_uid, "path": "/bin/sh", "due": True}
        answer = {
            "node": "n1",
            "period": 1,
            "timeout": 60,
            "path_dir": str(self.slurm.root / "apps"),
            "orders": [usual | {"file": f"a@{o['id']}"} | o for o in orders],
        }
        while self.serve(answer | changes, signer) != "due":
            pass

    def causes(self, *ids):
        while not set(ids) <= set(self.results):
            self.serve({"node": "n1", "period": 1})
        return [self.results[i] for i in ids]


@pytest.fixture
def lbhoad(cluster):
    stand_in = StandIn(cluster(nodes=[Node("n1")], stock=True))
    with stand_in.listener:
        yield stand_in


def test_only_slurm_users_fresh_orders_for_this_node_are_obeyed(lbhoad):
    slurm = lbhoad.slurm
    lbhoad.start_prober()
    lbhoad.order({"id": 1}, signer=OTHER)
    slurm.wait_for(lambda: "from uid 65534, not SlurmUser" in slurm.log("probe"))
    lbhoad.order()
    lbhoad.order({"id": 2}, signer=None)
    lbhoad.order({"id": 3}, nonce="0" * 32)
    lbhoad.order({"id": 4}, node="n2")
    lbhoad.order(
        {"id": 5, "uid": 0},
        {"id": 6, "uid": pwd.getpwnam(SLURM_USER).pw_uid},
        {"id": 7, "uid": 2**32},
        {"id": 8, "uid": 61998},
        {"id": 9, "file": "../a@9"},
        {"id": 10},
        {"id": 11, "due": False},
    )
    assert lbhoad.causes(5, 6, 7, 8, 9, 10) == [
        *["a probe never runs as root or SlurmUser"] * 3,
        "this node has no user with uid 61998",
        '"../a@9" is no name of an application',
        None,
    ]
    assert set(lbhoad.results) == {5, 6, 7, 8, 9, 10}
    assert (slurm.root / "apps/n1/a@11").read_text() == "/bin/sh\n"
    (slurm.root / "apps").chmod(0o777)
    lbhoad.order({"id": 12})
    assert "others than root can write" in lbhoad.causes(12)[0]

    slurm.end("probe")
    lbhoad.listener.close()
    port = slurm.claim_port()
    slurm.configure(lbhoa_conf=f"DaemonPort={port}")
    with socket.create_server(("127.0.0.1", port)) as lbhoad.listener:
        lbhoad.listener.settimeout(60)
        command = ["lbhoa", "app", "run", "a", "--dry-run"]
        with subprocess.Popen(command, env=slurm.env, stderr=subprocess.PIPE) as run:
            lbhoad.serve({"app": {"command": "x"}}, signer=OTHER, reader="root")
            assert b"not SlurmUser" in run.communicate()[1]


def test_a_probe_is_confined_and_leaves_nothing(lbhoad):
    slurm = lbhoad.slurm
    notes = slurm.root / "notes"
    notes.mkdir()
    notes.chmod(0o777)

    def stray(name):
        sleeper = f"echo $$ >{notes}/new{name}; mv {notes}/new{name} {notes}/{name}"
        wait = f"until [ -e {notes}/{name} ]; do sleep 0.05; done"
        return f"(setsid sh -c '{sleeper}; exec sleep 600' &); {wait}"

    def lives(name):
        return Path("/proc", (notes / name).read_text().strip()).exists()

    lbhoad.start_prober()
    status = "grep -E '^([UG]id|Groups|CapEff|NoNewPrivs)' /proc/$$/status"
    probes = [
        f"{stray('hung')}; sleep 600",
        stray("left"),
        f"echo $({status}) $(ls /proc/self/fd) $SLURM_CONF $PWD; exit 1",
        r"printf 'first\n\033[1mlast\n \n'; exit 1",
        "exit 3",
        "kill -9 $$",
    ]
    lbhoad.order(*({"id": i, "probe": probe} for i, probe in enumerate(probes)))
    user = pwd.getpwnam(DEPLOYER)
    assert lbhoad.causes(1, 2, 3, 4, 5) == [
        None,
        f"Uid: {f'{user.pw_uid} ' * 4}Gid: {f'{user.pw_gid} ' * 4}"
        f"Groups: {user.pw_gid} CapEff: {'0' * 16} NoNewPrivs: 1 0 1 2 3 /",
        "?[1mlast",
        "the probe exited with 3",
        "the probe died of signal 9",
    ]
    assert not lives("left")
    lbhoad.order({"id": 6, "probe": "trap '' TERM; yes"}, timeout=1)
    assert lbhoad.causes(6) == ["the probe did not end within 1 s"]
    assert lives("hung")
    slurm.end("probe", signal.SIGKILL)
    slurm.wait_for(lambda: not lives("hung"))
