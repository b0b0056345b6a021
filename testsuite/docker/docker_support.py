# SPDX-License-Identifier: GPL-2.0-or-later
"""Helpers for the tests on the Docker cluster."""

import os
import subprocess
import time

from dockercluster.engine import TOP

COMMAND = str(TOP / "contribs/docker/cluster")
# A thread that never sleeps, for as long as a test may take.
SPIN = "timeout 300 sh -c 'while :; do :; done'"


def spin(threads):
    return f"for i in $(seq {threads}); do {SPIN} & done; wait"


def command(project, *arguments, **options):
    """Runs contribs/docker/cluster as a user would."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    options.setdefault("stdout", subprocess.PIPE)
    options.setdefault("stderr", subprocess.PIPE)
    env = os.environ | {"LBHOA_DOCKER_PROJECT": project}
    return subprocess.run([COMMAND, *arguments], env=env, text=True, **options)


def wait_for(what, condition, timeout_sec=90):
    deadline = time.monotonic() + timeout_sec
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {timeout_sec} s for {what}"
        time.sleep(0.5)
    return value


def submit(slurm, script, *options):
    line = "sbatch", "--parsable", *options, "--wrap", script
    return slurm.run("login", *line).stdout.strip()


def node_of_next_job(slurm, job_type, *options):
    # Slurm offers no node that is still clearing up after a job.
    completing = "squeue", "-h", "-tcompleting"
    wait_for("ended jobs to go", lambda: not slurm.run("login", *completing).stdout)
    line = "srun", f"--comment=type:{job_type}", *options
    return slurm.run("login", *line, "printenv", "SLURMD_NODENAME").stdout.strip()


def queue_is_empty(slurm):
    return not slurm.run("login", "squeue", "-h").stdout


def loaded(slurm):
    """The nodes with more than light load that Slurm's jobs do not explain."""
    return {name for name, node in slurm.nodes().items() if node["class"] != "light"}


def speed_sources(slurm):
    return {node["speed"]["source"] for node in slurm.nodes().values()}
