# SPDX-License-Identifier: GPL-2.0-or-later
"""What `lbhoa doctor` finds in a running cluster."""

import re
import shutil
import signal
import time

import pytest
from admin_support import (
    SELECT_IS_EVERYWHERE,
    STAYS_DOWN,
    STOCK,
    doctor,
    draft,
    faults,
    install,
    only_fault,
    outdate,
)
from daemon_support import AS_NOBODY, Lbhoad, needs_mounts, needs_root, report
from place_support import equal_nodes, start, wait_for_belief

from localcluster.host import stock_plugin_dir

select_is_everywhere = pytest.mark.skipif(
    not SELECT_IS_EVERYWHERE, reason="only slurmctld loads the select plugin"
)


def about(findings, check):
    return [(f["level"], f["nodes"]) for f in findings if f["check"] == check]


def test_doctor_compares_the_files_with_what_runs(cluster):
    slurm = cluster(nodes=equal_nodes(2), lbhoa_conf="NodeName=n[1-2] Speed=2\n")
    wait_for_belief(slurm, "n1", cpus=1)
    assert faults(slurm) == []
    passed = {f["check"] for f in doctor(slurm) if f["level"] == "ok"}
    assert passed >= {"slurm.conf", "plugins", "munge", "controller", "state"}

    slurm.configure(lbhoa_conf="Mode=advise\n")
    assert "scontrol reconfigure" in only_fault(slurm, "warning", "state")
    slurm.configure(lbhoa_conf="NodeName=N1,n[2-14] Speed=2\n")
    (unknown,) = faults(slurm)
    assert set(unknown["nodes"]) == {"N1", *(f"n{i}" for i in range(3, 15))}
    assert " and 3 more\n" in slurm.run("lbhoa", "doctor").stdout

    slurm.configure(lbhoa_conf="", **STOCK)
    text = only_fault(slurm, "warning", "controller")
    assert "still runs sched/lbhoa and select/adaptive -> restart slurmctld" in text
    assert ("every slurmd" in text) == SELECT_IS_EVERYWHERE


def test_doctor_without_the_controller_or_munge(cluster):
    slurm = cluster(nodes=equal_nodes(1), backup=True)
    wait_for_belief(slurm, "n1", cpus=1)
    assert "backup controller" in only_fault(slurm, "warning", "controller")
    slurm.start_backup()
    slurm.wait_for(lambda: not faults(slurm), what="the backup to answer")
    slurm.end("backup", signal.SIGKILL)

    assert slurm.stop_controller() == 0
    assert "no answer from slurmctld" in only_fault(slurm, "error", "controller")
    assert faults(slurm, "--local") == []
    slurm.end("munged")
    assert "start munged" in only_fault(slurm, "error", "munge", "--local")


def test_doctor_with_another_munge_key(cluster):
    slurm, other = (cluster(nodes=equal_nodes(1)) for _ in range(2))
    _, conf = draft(slurm, AuthInfo=f"socket={other.root}/munge.sock")
    found = doctor(slurm, prefix=("env", f"SLURM_CONF={conf}"))
    assert about(found, "munge") == [("ok", [])]
    assert about(found, "controller") == [("error", [])]
    assert "munge key" in found[-1]["remedy"]


def test_doctor_reads_the_plugins_table(cluster):
    slurm = cluster(nodes=equal_nodes(1))
    wait_for_belief(slurm, "n1", cpus=1)
    table = slurm.root / "state/lbhoa.nodes"
    good = table.read_text()
    # A folder in the place of its draft keeps the plugin from writing.
    mkdir = "mkdir", f"{table}.new"
    slurm.wait_for(lambda: slurm.run(*mkdir, check=False).returncode == 0)
    table.write_text(re.sub(r"written=\S+", f"written={time.time() - 600:.0f}", good))
    assert "written 10 min ago" in only_fault(slurm, "warning", "state")
    table.write_text(good[:-5])
    assert "cut short" in only_fault(slurm, "warning", "state")


def test_doctor_finds_silent_agents(cluster):
    slurm = cluster(nodes=equal_nodes(5), slurm_conf=[STAYS_DOWN])
    daemon = Lbhoad(slurm).start()
    wait_for_belief(slurm, "n1", cpus=1)
    assert about(doctor(slurm), "agents") == [("note", [])]

    slurm.scontrol("update", "node=n5", "state=down", "reason=test")
    daemon.tell("n1", other=0)
    daemon.tell("n2", other=0, speed=1, confidence=1, next=0.1)
    early = report("n4", sent=int((time.time() - 200) * 1e6), other=0)
    assert daemon.verdict(daemon.sign(early)) == "accepted"
    expected = [("ok", [])] + [("warning", [node]) for node in ("n2", "n3", "n4")]
    slurm.wait_for(lambda: about(doctor(slurm), "agents") == expected, what="agents")
    for found, words in zip(
        faults(slurm), ["silent", "no agent", "clock"], strict=True
    ):
        assert words in found["message"]

    daemon.stop(signal.SIGKILL)
    assert f"port {daemon.port}" in only_fault(slurm, "warning", "lbhoad")
    daemon.load_file.write_text("other text\n")
    assert "cannot read lbhoa.load" in only_fault(slurm, "warning", "agents")
    daemon.configure("LoadSources=slurm\n")
    assert faults(slurm) == []


def test_doctor_in_the_middle_of_an_upgrade(cluster, tmp_path):
    slurm = cluster(nodes=equal_nodes(2))
    wait_for_belief(slurm, "n1", cpus=1)
    newer = install(tmp_path) / "lib/slurm"
    shutil.copy(stock_plugin_dir() / "select_cons_tres.so", newer)
    for plugin in list(newer.iterdir()):
        outdate(plugin)
    found = doctor(slurm, *draft(slurm, PluginDir=f"{newer}:{stock_plugin_dir()}"))
    nodes = [("warning", ["n1", "n2"])] if SELECT_IS_EVERYWHERE else []
    assert about(found, "version") == [("warning", []), *nodes]


@select_is_everywhere
def test_doctor_on_a_host_where_sinfo_fails(cluster, tmp_path):
    slurm = cluster(nodes=equal_nodes(1), stage=install(tmp_path))
    wait_for_belief(slurm, "n1", cpus=1)
    outdate(tmp_path / "lib/slurm/select_adaptive.so")
    assert slurm.run("sinfo", check=False).returncode
    found = [(f["level"], f["check"]) for f in faults(slurm)]
    assert found == [("error", "version"), ("error", "nodes")]


@needs_mounts
@select_is_everywhere
def test_doctor_visits_the_nodes(cluster, tmp_path):
    slurm = cluster(nodes=equal_nodes(7), slurm_conf=[STAYS_DOWN], stock=True)
    ours = install(tmp_path / "ours") / "lib/slurm"
    plugin = ours / "select_adaptive.so"
    other = install(tmp_path / "other") / "lib/slurm/select_adaptive.so"
    outdate(other)
    stock = stock_plugin_dir() / "select_cons_tres.so"
    (tmp_path / "stock.so").write_bytes(stock.read_bytes() + b"\0")
    for node, mount in {
        "n2": f"-t tmpfs none {ours}",
        "n3": f"-t tmpfs none {ours.parent}",
        "n4": f"--bind {other} {plugin}",
        "n5": f"--bind {tmp_path}/stock.so {stock}",
    }.items():
        slurm.stop_slurmd(node)
        script = f"mount {mount} && exec slurmd -D -N {node}"
        slurm.spawn(node, ["unshare", "--mount", "sh", "-ec", script])
        slurm.wait_for(lambda n=node: slurm.log(n).count("slurmd started") == 2)
    job = start(slurm, "-wn1")
    slurm.scontrol("update", "node=n2", "state=drain", "reason=test")
    slurm.stop_slurmd("n6")
    slurm.stop_slurmd("n7")
    slurm.scontrol("update", "node=n7", "state=down", "reason=test")

    folders = f"{ours}:{stock_plugin_dir()}"
    options = draft(slurm, SelectType="select/adaptive", PluginDir=folders)
    in_a_job = "env", f"SLURM_JOB_ID={job}", "SLURM_NTASKS=1", "SRUN_OUTPUT=none"
    found = doctor(slurm, *options, "--nodes", prefix=in_a_job)
    assert about(found, "node-plugins") == [
        ("ok", ["n1"]),
        ("warning", ["n5"]),
        ("warning", ["n4"]),
        ("error", ["n2"]),
        ("error", ["n3"]),
        ("error", ["n6"]),
        ("note", ["n7"]),
    ], found
    assert slurm.states() == {str(job): "RUNNING"}
    assert faults(slurm, *options, "--nodes=n1") == []
    text = only_fault(slurm, "error", "node-plugins", *options, "--nodes=n[1,8]")
    assert "no node 'n8'" in text


@needs_root
def test_doctor_as_a_user_says_what_it_could_not_check(cluster):
    slurm = cluster(nodes=equal_nodes(1), stock=True)
    shutil.copy(slurm.spec.stage / "bin/lbhoa", slurm.root / "bin")
    slurm.root.chmod(0o755)
    (slurm.root / "state").chmod(0o700)
    found = doctor(slurm, "--nodes", prefix=AS_NOBODY)
    assert about(found, "state") == [("note", [])]
    assert about(found, "node-plugins") == [("error", [])]
    assert "only root and SlurmUser" in found[-1]["message"]
