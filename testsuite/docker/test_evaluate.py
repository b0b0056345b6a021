# SPDX-License-Identifier: GPL-2.0-or-later
"""`cluster evaluate` at its smallest: that it works, not what it measures."""

import json
import os
import signal
import subprocess

from docker_support import COMMAND, command, queue_is_empty, submit, wait_for

from dockercluster import NODES, engine


def state(slurm):
    """What an evaluation changes, and must put back."""
    settings = (engine.inspect("container", slurm.container(n.name)) for n in NODES)
    shown = slurm.run("login", "scontrol", "show", "config").stdout.splitlines()
    ours = "sink|feeder|submit|outside-load|timeout|hmmsearch"
    return {
        "files": slurm.files(),
        "in force": [line for line in shown if line.startswith(("Sched", "Select"))],
        "weights": slurm.run("login", "sinfo", "-Nho%N %w").stdout,
        "quotas": [each["HostConfig"]["CpuQuota"] for each in settings],
        "home": slurm.run("login", "ls", "-A").stdout,
        "processes": [
            slurm.run(host, "pgrep", "-ax", ours, check=False).stdout
            for host in ("login", "controller", "n4")
        ],
    }


def test_a_stream_gives_results_and_a_report(slurm, tmp_path):
    before = state(slurm)
    options = "--smoke", "--scenarios", "stream", "--output", str(tmp_path)
    result = command(slurm.project, "evaluate", *options)
    assert result.returncode == 0, result.stderr
    assert "3/3 stream, repeat 1, lbhoa: mean response" in result.stderr
    assert "than stock; the target of 20% sooner was m" in result.stdout
    assert "Target: lbhoa 20% sooner" in (tmp_path / "report.html").read_text()
    results = json.loads((tmp_path / "results.json").read_text())
    assert [run["setup"] for run in results["runs"]] == ["stock", "best", "lbhoa"]
    assert all(sum(run["cpu_used"].values()) > 0 for run in results["runs"])
    assert len(results["jobs"]) == 3 * 8
    # The plugins really placed the last run, and only that.
    for job in results["jobs"][-9:]:
        why = slurm.run("login", "lbhoa", "why", "--json", job["id"]).stdout
        (record,) = json.loads(why)["jobs"]
        assert record["type"] == (job["type"] if job["run"] == 2 else None)
        assert [record["nodes"]] == job["nodes"]
    assert state(slurm) == before


def test_ctrl_c_keeps_the_finished_runs_and_restores_the_cluster(slurm, tmp_path):
    standard = slurm.files()
    edit = "echo '# an edit of mine' >>/etc/slurm/slurm.conf"
    slurm.run("controller", "sh", "-c", edit, root=True)
    before = state(slurm)
    options = "--smoke", "--scenarios", "load", "--output", str(tmp_path)

    def second_run_has_jobs():
        assert child.poll() is None, child.stderr.read()
        if not (tmp_path / "report.html").exists():
            return False
        line = "timeout", "3", "squeue", "-ho%i"
        return "_" in slurm.run("login", *line, check=False).stdout

    with subprocess.Popen(
        [COMMAND, "evaluate", *options],
        env=os.environ | {"LBHOA_DOCKER_PROJECT": slurm.project},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as child:
        try:
            wait_for("the second run", second_run_has_jobs, timeout_sec=300)
        finally:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGINT)
            errors = child.stderr.read()
    assert child.returncode == 128 + signal.SIGINT, errors
    assert queue_is_empty(slurm)
    assert state(slurm) == before
    first = json.loads((tmp_path / "results.json").read_text())["runs"][0]
    assert first["setup"] == "feeder"
    assert [span["node"] for span in first["outside_load"]] == ["n4"]
    slurm.restart_with(standard)


def test_a_users_jobs_are_left_alone(slurm, tmp_path):
    job = submit(slurm, "true", "--hold")
    result = command(slurm.project, "evaluate", "--smoke", "--output", str(tmp_path))
    assert result.returncode == 1
    assert "the queue is not empty" in result.stderr
    assert slurm.run("login", "squeue", "-ho%i").stdout.strip() == job
