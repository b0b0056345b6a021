# SPDX-License-Identifier: GPL-2.0-or-later
"""The README's sacct command, on a real slurmdbd, gives the simulator its jobs."""

import json
import re
from pathlib import Path

from localcluster import Node

README = Path(__file__).parents[2] / "README.md"


def test_own_history_on_own_slurm_conf(cluster, tmp_path):
    slurm = cluster(nodes=[Node("n1", cpus=2), Node("n2", cpus=2)], accounting=True)
    jobs = [slurm.sbatch(ask, "--wrap=sleep 1") for ask in ("--array=1-3", "-N2")]
    slurm.wait_for_jobs(*jobs)
    (command,) = re.findall(r"^    (sacct .*) >jobs.txt$", README.read_text(), re.M)

    def export():
        text = slurm.run(*command.split()).stdout
        (tmp_path / "jobs.txt").write_text(text)
        return text.count("COMPLETED") == 4

    slurm.wait_for(export, what="sacct to show every end")
    words = ["simulate", tmp_path / "jobs.txt", "--runs", "--policy=stock"]
    words += ["--nodes", slurm.run("printenv", "SLURM_CONF").stdout.strip()]
    report = json.loads(slurm.run("lbhoa", *words).stdout)
    assert (report["jobs"], report["skipped"]) == (4, 0)
    widths = {run["name"]: len(run["nodes"]) for run in report["runs"]}
    assert widths == {str(jobs[1]): 2} | {f"{jobs[0]}_{i}": 1 for i in (1, 2, 3)}
