# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa calibrate` with real jobs. Its figures depend on the machine's load."""

import json
import os
import signal
import subprocess

from place_support import always_busy, start_cluster

from localcluster import Node

NODES = [Node(f"n{i}", cpus=2, host=i) for i in (1, 2, 3)]
SHORT = ["--seconds=0.05", "--repeats=2", "--light-loads=20,100", "--heavy-loads=100"]


def calibrate(slurm, *words):
    return slurm.run("lbhoa", "calibrate", *SHORT, *words, check=False)


def test_calibration_ends_in_lines_that_the_controller_takes(cluster):
    slurm = start_cluster(cluster, NODES)
    result = calibrate(slurm, "n[1-2]", "--save=m.json")
    slurm.wait_for_jobs()
    assert list(slurm.states().values()) == ["COMPLETED"] * 3, result.stderr
    cpus = min(2, len(os.sched_getaffinity(0)))
    assert cpus == 1 or "n2: job 3 steps the load on 2 CPUs" in result.stderr

    saved = json.loads((slurm.work_dir / "m.json").read_text())
    points = {(s["kind"], s["nodes"], s["name"]): s["points"] for s in saved["series"]}
    assert len(points) == 2 + 4 * cpus
    for kernel in ("compute", "exchange"):
        loads = [load for load, _ in points["all_cpus", "n1", kernel]]
        assert loads == [20, 20, 100, 100]
    rates = dict(points["ping_pong", "n1,n2", "ping-pong"])
    assert list(rates) == [2**power for power in range(23)]
    assert rates[2**22] > 100 * rates[1] > 0
    again = calibrate(slurm, "--from=m.json")
    assert (again.stdout, again.returncode) == (result.stdout, result.returncode)
    for key in ("CpuLight", "CpuHeavy", "NetLight", "NetHeavy", "Bandwidth"):
        assert f"{key}=" in result.stdout or f"# No {key}" in result.stdout

    # The speed shows that the controller has read all that comes before it.
    slurm.reconfigure(lbhoa_conf=result.stdout + "NodeName=n3 Speed=7\n")

    def speed():
        (node,) = json.loads(slurm.run("lbhoa", "nodes", "n3", "--json").stdout)[
            "nodes"
        ]
        return node["speed"]["value"]

    slurm.wait_for(lambda: speed() == 7, what="the new lbhoa.conf")


def test_calibration_says_why_it_waits_and_goes_on_to_other_nodes(cluster):
    slurm = start_cluster(cluster, NODES, always_busy(n2=70))
    result = calibrate(slurm, "n[1-3]", "--only=network", "--wait=5", "--json")
    assert result.returncode == 1
    assert "n1,n2: waiting up to" in result.stderr
    assert "n1,n2: gave up after 5 s, as job 1 is PENDING (" in result.stderr
    assert "): lbhoa: " in result.stderr
    assert [link["nodes"] for link in json.loads(result.stdout)["links"]] == ["n3"]
    slurm.wait_for_jobs()
    # An srun that is told to end may first ask once more.
    *given_up, last = (state for _, state in sorted(slurm.states().items()))
    assert (set(given_up), last) == ({"CANCELLED"}, "COMPLETED")


def test_calibration_names_what_keeps_its_job_from_running(cluster):
    slurm = start_cluster(cluster, NODES[:1])
    for words, cause in [
        (["n9"], "n9"),
        (["n1", "--program=/nowhere/lbhoa"], "needs /nowhere/lbhoa on the node"),
        (["n1", "--", "--partition=other"], "nvalid partition"),
    ]:
        result = calibrate(slurm, *words)
        assert (result.returncode, result.stdout) == (1, "")
        assert cause in result.stderr
    slurm.wait_for_jobs()


def test_calibration_leaves_no_job_when_it_is_stopped(cluster):
    slurm = start_cluster(cluster, NODES, always_busy(n3=70))
    for nodes, moment, number in [
        ("n1,n2", "times messages", signal.SIGINT),
        ("n3", "waiting up to", signal.SIGINT),
        ("n1", "steps the load", signal.SIGKILL),
        ("n2", "steps the load", None),
    ]:
        with subprocess.Popen(
            ["lbhoa", "calibrate", nodes, "--seconds=60"],
            env=slurm.env,
            stderr=subprocess.PIPE,
            text=True,
        ) as process:
            assert any(moment in line for line in process.stderr)
            if number:
                process.send_signal(number)
            else:
                slurm.run("scancel", "--me")
            slurm.wait_for_jobs(timeout_sec=30)
            rest = process.stderr.read()
        if number != signal.SIGKILL:
            assert process.returncode == 1
            assert ("interrupted" if number else "ended before") in rest
    assert len(slurm.states()) == 4

    # Ctrl-C goes to the whole process group, and keeps what earlier jobs measured.
    loads = "--light-loads=" + ",".join(map(str, range(5, 101, 5)))
    with subprocess.Popen(
        [
            "lbhoa",
            "calibrate",
            "n[1-2]",
            "--seconds=0.2",
            "--repeats=1",
            loads,
            "--json",
        ],
        env=slurm.env,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert any("steps the load" in line for line in process.stderr)
        os.killpg(process.pid, signal.SIGINT)
        report = json.load(process.stdout)
    assert process.returncode == 1
    assert {series["kind"] for series in report["series"]} == {"ping_pong", "stream"}
    slurm.wait_for_jobs(timeout_sec=30)
    assert len(slurm.states()) == 6
