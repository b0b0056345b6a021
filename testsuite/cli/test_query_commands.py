# SPDX-License-Identifier: GPL-2.0-or-later
"""What `lbhoa why` and `lbhoa nodes` do before they reach a cluster."""

import json

import pytest

NO_SLURM = {"SLURM_CONF": "missing.conf"}


@pytest.mark.parametrize("command", ["why", "nodes"])
def test_help_needs_no_slurm(lbhoa, command):
    assert f"Usage: lbhoa {command}" in lbhoa(command, "--help", env=NO_SLURM).stdout
    assert f"\n  {command} " in lbhoa("--help").stdout


@pytest.mark.parametrize(
    "job", ["", "0", "x", "12_", "12+", "12_3+1", "12.0", "1,2", "4294967294", "1_[x"]
)
def test_malformed_job_id_is_a_usage_error(lbhoa, job):
    assert "like 12, 12_3 or 12+1" in lbhoa("why", job, status=2, env=NO_SLURM).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["why"], "expected a JOBID"),
        (["why", "1", "2"], "expected one JOBID"),
        (["why", "1", "--jsn"], "unknown option '--jsn'"),
        (["why", "\x1b[2J"], "found '?[2J'"),
        (["nodes", "n[1-"], "HOSTLIST 'n[1-'"),
        (["nodes", ""], "HOSTLIST is empty"),
        (["nodes", "r[1-999]c[1-999]"], "more than the limit"),
    ],
)
def test_usage_errors(lbhoa, words, message):
    assert message in lbhoa(*words, status=2, env=NO_SLURM).stderr


@pytest.mark.parametrize(
    "words",
    [["why", job] for job in ("12", "12_0", "12+1", "12_[3-9%2]")] + [["nodes", "n1"]],
)
def test_missing_slurm_conf_is_reported(lbhoa, words):
    assert "cannot read missing.conf" in lbhoa(*words, status=1, env=NO_SLURM).stderr


def test_plan_needs_no_slurm_conf(lbhoa):
    problem = '{"nodes": [{"speed": 2}], "tasks": [{"work": 6}]}'
    result = lbhoa("plan", "-", "--json", stdin=problem, env=NO_SLURM)
    assert (json.loads(result.stdout)["makespan"], result.stderr) == (3, "")
