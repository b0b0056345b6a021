# SPDX-License-Identifier: GPL-2.0-or-later
"""For the test_fault_* files: seeded work, of which no task may be lost."""

import os
import random
import time
from collections import Counter

from place_support import wait_for_nodes
from plan_support import (
    DECLINING,
    THREE_LONG,
    nodes_of,
    release,
    started,
    submit_blocked,
    wait_for_note,
)

from localcluster import Node
from localcluster.spec import speed_lines

SEED = int(os.environ.get("LBHOA_TEST_SEED") or 1)
NODES = [
    Node("n1"),
    Node("n2", speed=20),
    Node("n3", cpus=2, speed=8),
    Node("n4", cpus=2, speed=4),
]
SPEEDS = speed_lines(NODES)
PROMPT = "SchedulerParameters=batch_sched_delay=0"
TYPES = ["cpu", "parallel", "mem", "net"]


class Workload:
    """Its tasks run until it lets them end, so a fault always meets a plan."""

    def __init__(self, slurm):
        self.slurm = slurm
        self.random = random.Random(SEED)
        self.tasks = set()  # by squeue's names
        self.planned = None  # the latest array with hints
        self.filler = None

    def _submit(self, work, *options, hinted=False):
        job = submit_blocked(self.slurm, work, *options, hinted=hinted)
        if isinstance(work, list):
            self.tasks |= {f"{job}_{index}" for index in range(len(work))}
        else:
            self.tasks.add(str(job))
        return job

    def submit_typed(self, *options):
        return self._submit(1, f"--comment=type:{self.random.choice(TYPES)}", *options)

    def submit(self, *options):
        """An array with work and pairs, an array with no hints, and a typed job."""
        work = [self.random.randint(100, 1600) for _ in range(10)]
        pairs = "--comment=comm:ring=1"
        self.planned = self._submit(work, pairs, *options, hinted=True)
        plain = self._submit([1] * 3, *options)
        return self.planned, plain, self.submit_typed(*options)

    def running(self):
        """The node of each task that has started, and that Slurm takes to run."""
        lines = self.slurm.run("squeue", "-hr", "-tR", "-o%i %N").stdout.splitlines()
        live = {(_name(r), r.node) for r in self.slurm.runs() if not r.end}
        return dict(live.intersection(tuple(line.split()) for line in lines))

    def steps(self, node="*"):
        """The sockets of the slurmstepd that live, whatever slurmctld believes."""
        files = (self.slurm.root / "spool").glob(f"{node}/*")
        return {path for path in files if path.is_socket()}

    def wait_until_aborted(self, steps):
        self.slurm.wait_for(lambda: not steps & self.steps(), what="the aborts")
        # slurmd refuses a job's id for the rest of the second in which it aborts it.
        second = int(time.time())
        self.slurm.wait_for(lambda: time.time() > second + 1.1)

    def fill(self, cpus=6):
        """Returns when tasks run on that many CPUs, and planned ones wait.

        Typed jobs take the nodes that plans decline. On a full cluster no start
        or end is under way, which stock itself may lose when a daemon stops.
        """

        def full():
            states = self.slurm.states()
            waiting = {n.split("_")[0] for n, s in states.items() if s == "PENDING"}
            if str(self.planned) not in waiting:
                self.submit()
            elif list(states.values()).count("RUNNING") >= cpus:
                return len(self.running()) >= cpus
            elif str(self.filler) not in waiting:
                self.filler = self.submit_typed()
            return False

        self.slurm.wait_for(full, what=f"tasks on {cpus} CPUs", interval_sec=0.5)

    def end(self, names):
        for name in names:
            release(self.slurm, name)

        def gone():
            queued = self.slurm.run("squeue", "-hr", "-o%i").stdout.split()
            return not set(names).intersection(queued)

        self.slurm.wait_for(gone, what=f"the end of {names}")

    def advance(self, cpus=6):
        """Lets a few tasks end, and others take their place."""
        self.fill(cpus)
        self.end(self.random.sample(sorted(self.running()), self.random.randint(1, 3)))
        self.fill(cpus)

    def finish(self, repeated=()):
        """Each task ends once. Only those in `repeated` have started twice."""
        slurm = self.slurm
        release(slurm)
        slurm.wait_for_jobs()
        (slurm.work_dir / "go").unlink()
        runs = [run for run in slurm.runs() if _name(run) in self.tasks]
        assert Counter(_name(run) for run in runs if run.end) == Counter(self.tasks)
        assert Counter(map(_name, runs)) == Counter([*self.tasks, *repeated])
        assert set(slurm.states().values()) == {"COMPLETED"}


def _name(run):
    return str(run.job) if run.index is None else f"{run.job}_{run.index}"


def assert_plans_are_enforced(slurm):
    """On an empty cluster with NODES: an array leaves the slow node free."""
    wait_for_nodes(slurm)
    job = submit_blocked(slurm, THREE_LONG, "--exclude=n[3-4]")
    started(slurm, job)
    wait_for_note(slurm, job, DECLINING)
    assert nodes_of(slurm.runs(job)) == ["n2"]
    release(slurm, job)
    slurm.wait_for_jobs(job)


def replace_file(path, content):
    """So that no reader sees half of it."""
    draft = path.with_name("draft")
    draft.write_bytes(content.encode() if isinstance(content, str) else content)
    draft.replace(path)


def start_now(slurm, names):
    for name in names:
        # It complains of an array's ended tasks, and updates the rest.
        slurm.run("scontrol", "update", f"job={name}", "StartTime=now", check=False)
