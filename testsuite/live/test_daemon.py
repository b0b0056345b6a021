# SPDX-License-Identifier: GPL-2.0-or-later
"""What lbhoad takes, refuses and publishes, with real munged and slurmctld."""

import shutil
import signal
import time

from daemon_support import AS_NOBODY, NOBODY, Lbhoad, needs_root, report

from localcluster import Node

NODES = [Node("n1"), Node("n2"), Node("n3")]


def test_refusals(cluster):
    slurm = cluster(nodes=NODES[:1])
    stranger = Lbhoad(cluster(nodes=NODES[:1]))
    daemon = Lbhoad(slurm).start()
    good = daemon.sign(report("n1", other=0.25))
    assert daemon.verdict(good) == "accepted"

    def bad():
        return report("n1", other=1)

    signed = daemon.sign(bad())
    altered = signed[:60] + ("A" if signed[60] != "A" else "B") + signed[61:]
    for datagram, kind in [
        (bad(), "forged"),
        ("", "forged"),
        (altered, "forged"),
        (stranger.sign(bad()), "forged"),
        (good, "replayed"),
        (daemon.sign(bad() + "x" * 3000), "oversized"),
        (daemon.sign(bad() + "x" * 600), "oversized"),
        (daemon.sign(""), "malformed"),
        (daemon.sign(report("n1", other=7)), "malformed"),
        (daemon.sign(report('%n"\\', other=1)), "unknown_node"),
        (daemon.sign(report("n1", sent=5, other=1)), "replayed"),
    ]:
        assert daemon.verdict(datagram) == kind, datagram
    assert daemon.verdict(daemon.sign(bad()), source="127.0.0.2") == "wrong_address"
    brief = daemon.sign(bad(), "--ttl=1")
    expiry = time.time() + 2
    slurm.wait_for(lambda: time.time() > expiry)
    assert daemon.verdict(brief) == "expired"

    assert daemon.counts()["forged"] == 4
    assert len(daemon.events("forged")) == 1
    assert 'no node "%n"\\"' in daemon.events("unknown_node")[0]["message"]
    assert daemon.stop() == 0
    assert daemon.published("other") == {"n1": 0.25}


@needs_root
def test_agent_user_follows_the_configuration(cluster):
    daemon = Lbhoad(cluster(nodes=NODES[:1])).start()

    def verdict():
        return daemon.verdict(daemon.sign(report("n1"), prefix=AS_NOBODY))

    def change(conf, event="config"):
        daemon.configure(conf)
        before = len(daemon.events(event))
        daemon.signal(signal.SIGHUP)
        return daemon.wait_for_event(event, before)["message"]

    assert verdict() == "wrong_user"
    daemon.configure("AgentUser=nobody\n")
    daemon.slurm.wait_for(lambda: verdict() == "accepted")
    assert "lbhoa.conf:2" in change("AgentUser=a,b\n", "bad_config")
    assert verdict() == "accepted"
    change("AgentUser=no-such-user\n", "bad_config")
    daemon.slurm.wait_for(lambda: verdict() == "wrong_user")
    assert "no such user" in daemon.events("bad_config")[-1]["message"]
    change(f"AgentUser={NOBODY}\n")
    assert verdict() == "accepted"
    daemon.tell("n1")

    # The build may lie where only its owner can run it.
    slurm = daemon.slurm
    slurm.configure(stage=shutil.copytree(slurm.spec.stage, slurm.root / "stage"))
    result = slurm.run(*AS_NOBODY, slurm.spec.stage / "bin/lbhoad", check=False)
    assert result.returncode == 1 and "run lbhoad as SlurmUser" in result.stderr


def test_outages_and_replays_across_them(cluster):
    slurm = cluster(nodes=NODES[:1])
    daemon = Lbhoad(slurm)
    slurm.stop_controller()
    daemon.start(wait=False)
    assert "waiting" in daemon.wait_for_event("no_slurmctld")["message"]
    slurm.start_controller()
    daemon.wait_for_event("listening")

    first, second, third = (daemon.sign(report("n1", other=x)) for x in (1, 0.5, 0))
    assert [daemon.verdict(first), daemon.verdict(second)] == ["accepted"] * 2
    slurm.stop_controller()
    slurm.end("munged")
    assert daemon.verdict(third) == "no_munge"
    slurm.start_munged()
    assert [daemon.verdict(first), daemon.verdict(second)] == ["replayed"] * 2
    assert daemon.verdict(third) == "accepted"
    daemon.wait_for_published("other", {"n1": 0})

    daemon.stop()
    slurm.end("munged")
    slurm.start_munged()
    slurm.start_controller()
    daemon.start()
    assert [daemon.verdict(first), daemon.verdict(third)] == ["replayed"] * 2
    daemon.tell("n1")


def test_follows_addresses_and_the_port(cluster):
    slurm = cluster(nodes=NODES[:2])
    daemon = Lbhoad(slurm).start()

    def verdict(node, source):
        return daemon.verdict(daemon.sign(report(node)), source)

    assert "--listen" in daemon.wait_for_event("loopback")["message"]
    slurm.scontrol("update", "nodename=n2", "nodeaddr=127.0.0.2")
    slurm.wait_for(lambda: verdict("n2", "127.0.0.2") == "accepted")
    assert verdict("n1", "127.0.0.2") == "wrong_address"
    # Its NodeHostname is still localhost.
    slurm.wait_for(lambda: verdict("n2", "127.0.0.1") == "accepted")

    second = slurm.run("lbhoad", check=False)
    assert second.returncode == 1
    assert f"cannot listen on 127.0.0.1 port {daemon.port}" in second.stderr

    daemon.port = slurm.claim_port()
    daemon.configure("")
    assert str(daemon.port) in daemon.wait_for_event("listening", 1)["message"]
    daemon.tell("n1")
    sockets = slurm.run("ss", "-Hlntup").stdout.splitlines()
    ours = [s.split()[4] for s in sockets if f"pid={slurm.pid('lbhoad')}," in s]
    ports = daemon.port, daemon.port, daemon.http_port
    assert sorted(ours) == sorted(f"127.0.0.1:{port}" for port in ports)


def test_speeds_are_relative_and_survive_a_restart(cluster):
    daemon = Lbhoad(cluster(nodes=NODES)).start()
    for node, speed in ("n1", 500), ("n2", 510), ("n3", 1000):
        daemon.tell(node, speed=speed, confidence=1, link=10**9)
    daemon.wait_for_published("speed", {"n1": 1, "n2": 1, "n3": 2})

    daemon.stop(signal.SIGKILL)
    daemon.start()
    daemon.tell("n3", speed=400, confidence=0.3, other=0.9)
    daemon.wait_for_published("other", {"n3": 0.9})
    assert daemon.published("speed") == {"n1": 1, "n2": 1, "n3": 2}
    assert daemon.published("link") == {"n1": 1e9, "n2": 1e9, "n3": 1e9}

    daemon.stop()
    daemon.configure("NodeName=n3 Speed=6\n")
    daemon.start().tell("n1")
    daemon.wait_for_published("speed", {"n1": 3, "n2": 3, "n3": 6})

    daemon.stop()
    daemon.load_file.write_text(daemon.load_file.read_text()[:-20])
    daemon.start().tell("n1", speed=500, confidence=1)
    assert "cut short" in daemon.events("bad_load_file")[0]["message"]
    daemon.wait_for_published("speed", {"n1": 1})

    # Nodes that have never been quiet. The scale is still that of n3.
    daemon.tell("n2", speed=400, confidence=0.3)
    daemon.tell("n3", speed=125, confidence=0.3)
    daemon.wait_for_published("speed", {"n1": 24, "n2": 24, "n3": 6})
