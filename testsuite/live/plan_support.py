# SPDX-License-Identifier: GPL-2.0-or-later
"""For the test_plan_* files, which check that plans are made and enforced."""

import re
import subprocess
from pathlib import Path

from localcluster import nodes_with_speeds

# n2 ends three equal tasks long before n1 would end one.
SLOW_AND_FAST = nodes_with_speeds([1, 20])
THREE_LONG = [1200] * 3
DECLINING = "leaves a free node"
# With these, no periodic pass can do the work of one that we should ask for.
RARE_PASSES = "SchedulerParameters=bf_interval=600,sched_interval=600"

# emulated-task is sourced, so this takes the place of its sleep.
UNTIL_RELEASED = """
sleep() {
    local job=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}
    until [[ -e go || -e go.$job || -e go.${job}_${SLURM_ARRAY_TASK_ID-} ]]; do
        command sleep 0.1
    done
}
"""


def submit_blocked(slurm, work, *options, hinted=True):
    """Tasks, or for one number a plain job, that run until release()."""
    hints = work if hinted and isinstance(work, list) else ()
    return slurm.submit_tasks(work, *options, hints=hints, header=UNTIL_RELEASED)


def release(slurm, job=None):
    """Lets a job, a task such as "12_3", or all, end at once from now on."""
    (slurm.work_dir / ("go" if job is None else f"go.{job}")).touch()


def placement(runs):
    return {run.index: run.node for run in runs}


def nodes_of(runs):
    return sorted(run.node for run in runs)


def started(slurm, job, count=1):
    """Waits for that many starts, and gives the job's runs."""
    slurm.wait_for(lambda: len(slurm.runs(job)) >= count, what=f"{count} of {job}")
    return slurm.runs(job)


def note(slurm, job):
    return slurm.job(job).get("SystemComment", "")


def wait_for_note(slurm, job, words):
    def found():
        text = note(slurm, job)
        return words in text and text

    return slurm.wait_for(found, what=f"{words!r} in the SystemComment of {job}")


def wait_for_log(slurm, words, count=1):
    slurm.wait_for(lambda: slurm.log().count(words) >= count, what=repr(words))


def waiting_array(slurm, *options):
    """On SLOW_AND_FAST: one task runs on n2, and two wait for it beside n1."""
    job = submit_blocked(slurm, THREE_LONG, *options)
    started(slurm, job)
    wait_for_note(slurm, job, "2 tasks on 1 node")
    wait_for_note(slurm, job, DECLINING)
    return job


def passes(slurm):
    return int(re.search(r"Total cycles: +(\d+)", slurm.run("sdiag").stdout)[1])


def restart_with(slurm, source, **variables):
    """Restarts slurmctld with a C file of this folder preloaded."""
    source, library = Path(__file__).with_name(source), slurm.root / "preloaded.so"
    subprocess.run(
        ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source], check=True
    )
    if slurm.is_running("slurmctld"):
        slurm.stop_controller()
    env = slurm.env | {"LD_PRELOAD": f"{slurm.env['LD_PRELOAD']} {library}"}
    slurm.spawn("slurmctld", ["slurmctld", "-D"], env | variables)
    slurm.wait_for(lambda: not slurm.run("sinfo", check=False).returncode)
