# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa sbatch` in front of the real sbatch."""

import json
import re

import pytest

from localcluster import nodes_with_speeds

SCRIPT = '#!/bin/sh\necho "$SLURM_JOB_NAME|$#|$1|$2" >"out.$SLURM_ARRAY_TASK_ID"\n'


@pytest.fixture
def slurm(cluster):
    started = cluster(stock=True, nodes=nodes_with_speeds([1], cpus=4))
    (started.work_dir / "w.csv").write_text("\ufeffname;work\r\na;1,5\r\nb;30\r\n")
    return started


def submit(slurm, *words, **how):
    return int(slurm.run("lbhoa", "sbatch", "--parsable", *words, **how).stdout)


def stored_script(slurm, job):
    return slurm.scontrol("write", "batch_script", job, "-")


def test_the_job_runs_as_under_sbatch(slurm):
    script = slurm.work_dir / 'my "#1" job\\.sh'
    script.write_text(SCRIPT)
    (slurm.work_dir / "c.csv").write_text("a,b,2\n")
    hints = ["--work", "w.csv", "--comm", "c.csv"]
    job = submit(slurm, *hints, "-a3-7:4%1", "--comment=mine", script, "x y", "-v")

    assert "#LBHOA work:3=1.5,7=30\n#LBHOA comm:3+7=2\n" in stored_script(slurm, job)
    assert slurm.job(job)["Comment"] == "mine"
    slurm.wait_for_jobs(job)
    outputs = {path.name: path.read_text() for path in slurm.work_dir.glob("out.*")}
    assert outputs == dict.fromkeys(["out.3", "out.7"], f"{script.name}|2|x y|-v\n")
    assert script.read_text() == SCRIPT


def test_a_graph_becomes_hints(slurm):
    (slurm.work_dir / "g.graph").write_text("3 2 1\n2 30\n1 30 3 50\n2 50\n")
    job = submit(slurm, "--comm=g.graph", "--comm-scale=0.1", "-a0-2", "--wrap=true")
    assert "#LBHOA comm:0+1=3,1+2=5\n" in stored_script(slurm, job)
    slurm.wait_for_jobs(job)


def test_name_and_comment_are_those_of_sbatch(slurm):
    named = "#!/bin/sh\n#SBATCH -J inner --comment='a b'\n"
    (slurm.work_dir / "job.sh").write_text(SCRIPT)
    (slurm.work_dir / "named.sh").write_text(named)
    (slurm.work_dir / "pbs.sh").write_text("#!/bin/sh\n#PBS -N torque\n")
    for env, words in [
        ([], ["job.sh"]),
        ([], ["named.sh"]),
        ([], ["pbs.sh"]),
        ([], ["-J", "outer", "named.sh"]),
        (["SBATCH_JOB_NAME=env"], ["job.sh"]),
        ([], ["--wrap", "true"]),
        ([], []),
    ]:
        jobs = []
        for command in ["sbatch -a0-1", "lbhoa sbatch --work w.csv"]:
            argv = ["env", *env, *command.split(), "-H", "--parsable", *words]
            jobs.append(int(slurm.run(*argv, stdin=SCRIPT).stdout))
        stock, ours = map(slurm.job, jobs)
        for key in ["JobName", "Comment", "ArrayTaskId"]:
            assert ours.get(key) == stock.get(key), (key, words)
        assert "#LBHOA work:0=1.5,1=30\n" in stored_script(slurm, jobs[1])


def test_a_table_far_larger_than_a_comment(slurm):
    work = {k: 1 + k / 7 for k in range(1, 1000, 2)}
    rows = "".join(f"{k},{value}\n" for k, value in work.items())
    job = submit(slurm, "--work", "-", "-H", "--wrap=true", stdin=rows)

    entries = re.findall(r"(\d+)=([\d.]+)", stored_script(slurm, job))
    assert {int(k): float(value) for k, value in entries} == work
    assert slurm.job(job)["ArrayTaskId"] == "1-999:2"


def test_output_and_exit_status(slurm):
    def run(*words):
        return slurm.run("lbhoa", "sbatch", *words, check=False)

    sizes = ["--work-from-sizes", "w.csv"]
    for hints in [sizes, []]:
        printed = run(*hints, "-H", "--wrap=true").stdout
        assert re.fullmatch(r"Submitted batch job \d+\n", printed)
    assert run(*sizes, "--wait", "--wrap=exit 7").returncode == 7

    waited = run(*sizes, "--json", "--wait", "--wrap=exit 7")
    report = json.loads(waited.stdout)
    assert waited.returncode == 7
    assert slurm.states(report.pop("job_id")).popitem()[1] == "FAILED"
    assert report == {"version": 1, "array": "0", "tasks": 1, "pairs": 0}

    for output in [[], ["--json"]]:
        refused = run(*sizes, *output, "-p", "none", "--wrap=true")
        assert (refused.returncode, refused.stdout) == (1, "")
        assert "invalid partition" in refused.stderr.lower()
