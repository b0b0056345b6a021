# SPDX-License-Identifier: GPL-2.0-or-later
"""The cluster itself: its command, its limits, and what it keeps private."""

import os
import pty
import re
import time

import pytest
from docker_support import command, queue_is_empty, spin, submit, wait_for

from dockercluster import HOSTS, NODES, ClusterError, Setup, engine


def containers(slurm):
    return {host: engine.inspect("container", slurm.container(host)) for host in HOSTS}


def test_a_job_from_login_runs_real_programs_and_is_accounted(slurm):
    script = """#!/bin/sh -e
        tutorial=/usr/share/doc/hmmer/examples/tutorial
        zcat -f $tutorial/globins4.hmm* >model.hmm
        zcat -f $tutorial/globins45.fa* >globins.fa
        hmmsearch model.hmm globins.fa | grep -c '^>>'
        seqret -auto -stdout /usr/share/EMBOSS/test/embl/pro.dat |
            getorf -filter | grep -c '^>'
    """
    line = "exec", "login", "sbatch", "--parsable", "-w", "n3", "-o", "real.out"
    job = command(slurm.project, *line, input=script, check=True).stdout.strip()

    def record():
        columns = "State,User,NodeList"
        text = slurm.run("login", "sacct", "-XnP", "-j", job, "-o", columns).stdout
        # A short job's end can reach the database before its start.
        return "|user|n" in text and not text.startswith("RUNNING") and text

    assert wait_for("the job's record", record) == "COMPLETED|user|n3\n"
    hits, frames = map(int, slurm.run("login", "cat", "real.out").stdout.split())
    assert hits == 45
    assert frames > 0


def test_every_node_runs_a_step(slurm):
    names = slurm.run("login", "srun", f"-N{len(NODES)}", "hostname").stdout.split()
    assert sorted(names) == [node.name for node in NODES]


def test_exec_passes_input_arguments_and_status(running):
    script = 'id -un; pwd; cat; echo "$1" >&2; exit 7'
    line = "exec", "login", "sh", "-c", script, "sh", "--user $HOME *"
    result = command(running.project, *line, input="typed\n")
    assert result.stdout == "user\n/home/user\ntyped\n"
    assert (result.returncode, result.stderr) == (7, "--user $HOME *\n")
    assert command(running.project, "exec", "login", "nonesuch").returncode == 127
    assert command(running.project, "exec", "n4", "id", "-un").stdout == "root\n"


def test_exec_gives_a_terminal_only_to_a_terminal(running):
    line = "exec", "login", "test", "-t", "1"
    ours, theirs = pty.openpty()
    try:
        on_terminal = command(running.project, *line, stdin=theirs, stdout=theirs)
        into_pipe = command(running.project, *line, stdin=theirs)
    finally:
        os.close(ours)
        os.close(theirs)
    assert (on_terminal.returncode, into_pipe.returncode) == (0, 1)


def test_mistakes_are_explained(running):
    other = {"22.05": "24.11", "24.11": "22.05"}[running.slurm_version()]
    for project, line, status, message in (
        (running.project, ["exec", "n9", "true"], 2, "n6"),
        (running.project, ["up", "--slurm", other], 1, "remove it with down"),
        (running.project + "-absent", ["exec", "login", "true"], 1, "cluster up"),
        ("My Cluster", ["up"], 1, "small letters"),
    ):
        result = command(project, *line)
        assert result.returncode == status
        assert message in result.stderr


def test_up_again_and_down_of_another_cluster_disturb_nothing(slurm):
    def starts():
        return [each["State"]["StartedAt"] for each in containers(slurm).values()]

    before = starts()
    job = submit(slurm, "sleep 300")
    assert command(slurm.project, "up").returncode == 0
    assert command(slurm.project + "-absent", "down").returncode == 0
    assert starts() == before
    assert slurm.run("login", "squeue", "-ho%i").stdout.strip() == job


def test_hosts_have_no_privilege_and_no_way_out(running):
    for host, container in containers(running).items():
        settings = container["HostConfig"]
        assert not settings["Privileged"]
        added = {name.removeprefix("CAP_") for name in settings["CapAdd"] or []}
        assert added == ({"NET_ADMIN", "SYS_PTRACE"} if host.startswith("n") else set())
        if host == "web":
            assert (container["Config"]["User"], container["Mounts"]) == ("nobody", [])
            ((binding,),) = container["NetworkSettings"]["Ports"].values()
            assert binding["HostIp"] == "127.0.0.1"
            continue
        assert not settings["PortBindings"]
        assert {mount["Type"] for mount in container["Mounts"]} == {"volume"}
        (network,) = container["NetworkSettings"]["Networks"]
        assert engine.inspect("network", network)["Internal"]
    listing = running.run("n4", "ps", "-eo", "comm=,user=").stdout
    users = dict(line.split() for line in listing.splitlines())
    assert (users["lbhoa-agent"], users["munged"]) == ("lbhoa", "munge")
    for host, secret in (
        ("login", "/etc/munge/munge.key"),
        ("controller", "/etc/jwt/key"),
        ("database", "/srv/database/password"),
        ("database", "/etc/slurm/slurmdbd.conf"),
    ):
        assert "denied" in running.run(host, "cat", secret, check=False).stderr


def test_no_layer_of_the_image_has_a_secret(running):
    image = containers(running)["login"]["Image"]
    # Only the layers are archives, and a file that a later one deletes counts.
    script = (
        "docker save \"$1\" | tar -x --to-command='tar -t 2>/dev/null; cat >/dev/null'"
    )
    names = engine.run(["sh", "-c", script, "sh", image]).stdout.splitlines()
    assert "usr/sbin/munged" in names
    secret = re.compile(r"munge\.key$|etc/jwt/|srv/database/|etc/slurm/slurmdbd\.conf$")
    assert not list(filter(secret.search, names))


def test_egress_is_limited(slurm):
    node = min(NODES, key=lambda node: (node.bandwidth_mbps, -node.quota_cores))
    size = 5_000_000
    start = time.monotonic()
    line = "srun", "-w", node.name, "sh", "-c", f"head -c {size} /dev/zero"
    assert len(slurm.run("login", *line).stdout) == size
    # A busy machine can only make it slower.
    assert time.monotonic() - start > 0.9 * size * 8 / (node.bandwidth_mbps * 1e6)
    shaper = slurm.run(node.name, "tc", "-s", "qdisc", "show", "dev", "eth0").stdout
    assert f"rate {node.bandwidth_mbps}Mbit" in shaper
    assert int(re.search(r"overlimits (\d+)", shaper)[1]) > 0


def test_a_quota_can_be_changed_and_restored(slurm):
    def quota():
        settings = containers(slurm)["n6"]["HostConfig"]
        return settings["CpuQuota"] / settings["CpuPeriod"]

    standard = quota()
    slurm.set_quota("n6", 0.1)
    try:
        with slurm.background("n6", "sh", "-c", spin(2)):
            start, used = time.monotonic(), slurm.cpu_used_sec("n6")
            wait_for("CPU use", lambda: slurm.cpu_used_sec("n6") > used + 0.3)
            assert time.monotonic() - start > 0.8 * 0.3 / 0.1
    finally:
        slurm.set_quota("n6")
    assert quota() == standard
    assert "timeout" not in slurm.run("n6", "ps", "-e").stdout


def test_switching_to_stock_and_back(slurm):
    def setting(key):
        text = slurm.run("login", "scontrol", "show", "config").stdout
        return re.search(rf"^{key} *= (.*)", text, re.M)[1]

    def weights():
        return set(slurm.run("login", "sinfo", "-Nho%w").stdout.split())

    submit(slurm, "true", "--hold")
    with pytest.raises(ClusterError, match="queue is not empty"):
        slurm.configure(Setup(stock=True))
    slurm.run("login", "scancel", "--me")
    wait_for("an empty queue", lambda: queue_is_empty(slurm))

    heavy = {node.name: 9 for node in NODES if node.name != "n3"}
    try:
        slurm.configure(Setup(True, ["DefMemPerCPU=50"], weights=heavy))
        assert setting("SelectType") == "select/cons_tres"
        assert setting("DefMemPerCPU") == "50"
        assert slurm.run("login", "srun", "hostname").stdout == "n3\n"
        slurm.run("controller", "scontrol", "update", "node=n1", "weight=5", root=True)
    finally:
        slurm.configure(Setup())
    assert setting("SelectType") == "select/adaptive"
    assert weights() == {"1"}
    slurm.run("login", "srun", f"-N{len(NODES)}", "true")
