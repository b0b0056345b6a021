# SPDX-License-Identifier: GPL-2.0-or-later
"""job_submit/lbhoa, which needs neither of the other plugins."""

import re

import pytest

from localcluster import Node

WARNING = "lbhoa: warning: hints ignored: "


@pytest.fixture
def slurm(cluster):
    return cluster(
        stock=True,
        nodes=[Node("n1", cpus=4)],
        slurm_conf=[
            "JobSubmitPlugins=lbhoa",
            "MaxArraySize=10000",
            "MaxJobCount=50000",
        ],
    )


def submit(slurm, *options, header=""):
    script = f"#!/bin/sh\n{header}\ntrue\n#LBHOA past the first command\n"
    return slurm.run("sbatch", "--parsable", *options, stdin=script, check=False)


def test_malformed_line_is_refused(slurm):
    header = "#SBATCH --array=0-1\n#LBHOA work:0=1,1=%s%n"
    for options in [], ["--hold"], ["--test-only"], ["--comment=work:0=1"]:
        result = submit(slurm, *options, header=header)
        assert result.returncode != 0
        assert '#LBHOA on line 3: bad hint "work:...1=%s%n"' in result.stderr
        assert "a number" in result.stderr
    assert slurm.states() == {}


def test_bad_comment_warns_and_the_job_runs(slurm):
    result = submit(slurm, "--array=0-1", "--comment=run 7 type:memory")
    assert WARNING + 'comment: bad hint "type:memory": use type:cpu' in result.stderr
    job = int(result.stdout)
    slurm.wait_for_jobs(job)
    assert list(slurm.states(job).values()) == ["COMPLETED"] * 2
    assert slurm.job(job)["Comment"] == "run 7 type:memory"


def test_good_hints_and_other_text_pass_in_silence(slurm):
    header = "#LBHOA work:0-3=5 comm:ring=1 # four alike"
    for comment in "", "type:mem;work:0=2", "work: in progress", '{"type": "x"}':
        result = submit(slurm, "-H", "-a0-3", f"--comment={comment}", header=header)
        assert (result.returncode, result.stderr) == (0, "")
    assert slurm.run("srun", "--comment=comm:ring=1", "echo", "ran").stdout == "ran\n"


def test_type_in_the_script_of_a_plain_job_warns(slurm):
    for options, header, warns in [
        ([], "#LBHOA type:mem", True),
        (["--comment=run: 7"], "#LBHOA TYPE:band", True),
        (["--comment=type:cpu"], "#LBHOA type:mem", False),
        ([], "#SBATCH --comment=type:mem\n#LBHOA type:mem", False),
        (["--array=0"], "#LBHOA type:mem", False),
        ([], "#LBHOA move:yes", False),
    ]:
        result = submit(slurm, "--hold", *options, header=header)
        assert result.returncode == 0
        assert ("give it in --comment" in result.stderr) == warns


def test_too_many_pairs_warn(slurm):
    # 1414 tasks have 998,991 pairs, and 1415 have 1,000,405.
    dense = "comm:groups1000000=1"
    for array, warns in [
        ("1-1414", False),
        ("0-1414", True),
        ("0-1413,5,7-9%10", False),
        ("0-2826:2", False),
        ("0-2826:2,1%10", True),
    ]:
        for result in (
            submit(slurm, "-H", f"--array={array}", f"--comment={dense}"),
            submit(slurm, "-H", f"--array={array}", header=f"#LBHOA {dense}"),
        ):
            assert (WARNING + "comm: names more than" in result.stderr) == warns
            assert result.returncode == 0


def test_bad_array_is_left_to_slurm(slurm):
    for array in "0-4000000000", "10000", "0-9:0", "5-", "9-2", "x":
        result = submit(slurm, f"--array={array}", "--comment=comm:ring=1")
        assert "Invalid job array specification" in result.stderr
        assert "lbhoa" not in result.stderr


def test_update_is_never_refused(slurm):
    job = int(submit(slurm, "--hold", "--array=0-1999").stdout)
    version = re.findall(r"\d+", slurm.scontrol("--version"))
    can_tell = int(version[0]) >= 23
    for comment, bad in [
        ("work:0=abc", True),
        ("comm:groups2000=1", True),
        ("work:0=5", False),
    ]:
        result = slurm.run("scontrol", "update", f"job={job}", f"comment={comment}")
        assert (WARNING in result.stdout + result.stderr) == (bad and can_tell)
        assert slurm.job(job)["Comment"] == comment
