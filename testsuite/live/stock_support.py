# SPDX-License-Identifier: GPL-2.0-or-later
"""For the test_stock_* files, which check that Slurm's features still work.

Each of those tests passes on Slurm's own plugins too: LBHOA_TEST_STOCK=1.
"""

# Long tasks come last, so that a good plan departs from index order.
WORK = [1, 1, 2, 1, 2, 1, 4, 6]
SPEEDS = [1, 4, 2]
FOREVER = 3000
# For what only a periodic pass starts: by default they are 30 and 60 s apart.
FREQUENT_PASSES = "SchedulerParameters=bf_interval=1,sched_interval=2"


def submit(slurm, *options, work=WORK, header=""):
    """An array with exact hints."""
    return slurm.submit_tasks(work, *options, hints=work, header=header)


def wait_for_state(slurm, job, state):
    name = str(job)
    slurm.wait_for(lambda: slurm.states().get(name) == state, what=f"{job} {state}")


def occupy(slurm, *options):
    """Starts a job that runs until it is cancelled."""
    job = slurm.submit_tasks(FOREVER, *options)
    slurm.wait_for(lambda: slurm.runs(job), what=f"job {job} to start")
    return job


def ended(slurm, job):
    """The indices that have run to their end, once for each time."""
    return sorted(run.index for run in slurm.runs(job) if run.end)


def finish(slurm, job, indices=None):
    """Waits for an array, checks that each task ran once, and gives the runs."""
    indices = sorted(range(len(WORK)) if indices is None else indices)
    slurm.wait_for_jobs(job)
    runs = slurm.runs(job)
    assert sorted(run.index for run in runs) == indices
    assert ended(slurm, job) == indices
    states = slurm.states(job)
    assert {states[f"{job}_{index}"] for index in indices} == {"COMPLETED"}
    return runs


def most_at_once(runs, node=None):
    runs = [run for run in runs if node in (None, run.node)]
    return max((sum(o.start <= r.start < o.end for o in runs) for r in runs), default=0)


def output(slurm, job, index=None):
    """The words that a job or a task printed."""
    name = job if index is None else f"{job}_{index}"
    return (slurm.work_dir / f"slurm-{name}.out").read_text().split()


def two_tiers(cluster, nodes, mode, *slurm_conf, low="", **fields):
    """A cluster whose partition `high` preempts the default one, `low`."""
    return cluster(
        nodes=nodes,
        slurm_conf=[
            "PreemptType=preempt/partition_prio",
            f"PreemptMode={mode}",
            *slurm_conf,
        ],
        partitions=[
            f"low Nodes=ALL PriorityTier=1 Default=YES {low}",
            "high Nodes=ALL PriorityTier=2 PreemptMode=OFF",
        ],
        **fields,
    )
