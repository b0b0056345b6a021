# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa nodes` where StateSaveLocation cannot be read."""

import contextlib
import json
import shutil
import socket

from daemon_support import AS_NOBODY, Lbhoad, needs_root

from localcluster import Node

QUERY = "lbhoa query format 1 nodes"


def ask(daemon, request):
    with socket.create_connection(("127.0.0.1", daemon.port), timeout=60) as client:
        client.sendall(request.encode())
        return client.makefile().read()


@needs_root
def test_a_user_who_cannot_read_the_state_folder(cluster):
    # Slurm's commands load the select plugin, and the build may be private.
    slurm = cluster(nodes=[Node("n1"), Node("n2")])
    slurm.configure(stage=shutil.copytree(slurm.spec.stage, slurm.root / "stage"))
    daemon = Lbhoad(slurm)
    (slurm.root / "state").chmod(0o700)

    def nodes():
        command = slurm.spec.stage / "bin/lbhoa", "nodes", "--json"
        return slurm.run(*AS_NOBODY, *command, check=False)

    assert f"port {daemon.port}: Connection refused" in nodes().stderr
    daemon.start().tell("n2", other=0.5)

    def loads():
        table = json.loads(nodes().stdout or '{"nodes": []}')
        return [node["busy"]["value"] for node in table["nodes"]]

    slurm.wait_for(lambda: loads() == [0, 0.5])

    slurm.configure(slurm_conf=["PrivateData=nodes"])
    slurm.restart_controller()
    slurm.wait_for(lambda: "PrivateData=nodes" in nodes().stderr)
    assert (nodes().returncode, nodes().stdout) == (1, "")
    assert "\nn2 " in ask(daemon, daemon.sign(QUERY))


def test_bad_and_silent_clients(cluster):
    slurm = cluster(nodes=[Node("n1")])
    daemon = Lbhoad(slurm).start()
    slurm.wait_for((slurm.root / "state/lbhoa.nodes").exists)
    with contextlib.ExitStack() as stack:
        address = "127.0.0.1", daemon.port
        for _ in range(100):
            last = stack.enter_context(socket.create_connection(address, timeout=60))
            last.sendall(b"MUNGE:")
        daemon.tell("n1", other=0)
        query = daemon.sign(QUERY)
        assert ask(daemon, query).startswith("lbhoa answer format 1 ok\nlbhoa nodes")
        for request, cause in [
            (query, "Replayed"),
            ("GET / HTTP/1.0\n", "not a munge credential"),
            (daemon.sign("lbhoa query format 2 nodes"), "knows only"),
        ]:
            status, text = ask(daemon, request).split("\n")
            assert status.endswith(" refused") and cause in text
        assert ask(daemon, "x" * 1200) == ""
        assert last.recv(1) == b""
    assert daemon.counts()["answered"] == 1
