# SPDX-License-Identifier: GPL-2.0-or-later
"""A job that Slurm lets run on, but would not start again, is not moved."""

import pytest
from move_support import MOVABLE, Site
from place_support import PROMPT, equal_nodes, start

from localcluster import host

BARRED = "a limit could keep it from starting again"
ENFORCE = "AccountingStorageEnforce=associations,limits,qos"
LAB_USER = "user", host.user(), "account=lab"


def assert_moves_only_when_lifted(site, job, lift):
    site.load(n1=100)
    site.stays(job, BARRED)
    assert site.restarts(job) == 0
    lift()
    site.logged(f"moved JobId={job} is RUNNING on n2")


def site_with_a_job_of_the_lab(cluster):
    nodes = equal_nodes(2)
    site = Site(cluster, nodes, passes=PROMPT, accounting=True, slurm_conf=[ENFORCE])
    slurm = site.slurm
    slurm.sacctmgr("add", "qos", "a,b")
    slurm.sacctmgr("add", "account", "lab,other")
    slurm.sacctmgr("add", *LAB_USER, "qos=a,b", "defaultqos=a")
    trial = "sbatch", "--test-only", "-Alab", "-qb", "--wrap=true"
    slurm.wait_for(lambda: not slurm.run(*trial, check=False).returncode)
    return site, site.start(MOVABLE, "-Alab", "-qb")


@pytest.mark.parametrize(
    ("bar", "lift"),
    [
        ("MaxTime=30", "MaxTime=INFINITE"),
        ("ReqResv=YES", "ReqResv=NO"),
        ("AllowAccounts=other", "AllowAccounts=lab"),
        ("AllowQos=a", "AllowQos=b"),
    ],
)
def test_job_that_its_partition_now_bars_stays(cluster, bar, lift):
    site, job = site_with_a_job_of_the_lab(cluster)

    def update(setting):
        site.slurm.scontrol("update", "partition=main", setting)

    update(bar)
    assert_moves_only_when_lifted(site, job, lambda: update(lift))


@pytest.mark.parametrize(
    ("bar", "lift"),
    [("MaxJobs=0", "MaxJobs=-1"), ("MaxWall=10", "MaxWall=-1"), ("QOS-=b", "QOS+=b")],
)
def test_job_that_accounting_now_bars_stays(cluster, bar, lift):
    site, job = site_with_a_job_of_the_lab(cluster)
    slurm = site.slurm
    # slurmdbd tells slurmctld of changes in their order.
    slurm.sacctmgr("modify", *LAB_USER, "set", bar)
    slurm.sacctmgr("add", "qos", "later")
    slurm.wait_for(lambda: "QOS=later" in slurm.scontrol("show", "assoc_mgr"))
    assert_moves_only_when_lifted(
        site, job, lambda: slurm.sacctmgr("modify", *LAB_USER, "set", lift)
    )


def test_job_that_would_get_a_shorter_time_limit_stays(cluster):
    partitions = ["main Nodes=ALL Default=YES MaxTime=60"]
    site = Site(cluster, equal_nodes(2), passes=PROMPT, partitions=partitions)
    slurm = site.slurm
    job = start(slurm, MOVABLE)
    slurm.scontrol("update", "partition=main", "DefaultTime=1")
    assert_moves_only_when_lifted(
        site, job, lambda: slurm.scontrol("update", "partition=main", "DefaultTime=60")
    )


def test_job_whose_licence_is_now_reserved_stays(cluster):
    site = Site(cluster, equal_nodes(2), passes=PROMPT, slurm_conf=["Licenses=key:2"])
    slurm = site.slurm
    job = site.start(MOVABLE, "-Lkey")
    # From the end of this run, so that only a new one would meet it.
    slurm.scontrol(
        *("create", "reservation=keys", f"users={host.user()}", "flags=license_only"),
        *("licenses=key:2", "duration=600", f"starttime={slurm.job(job)['EndTime']}"),
    )
    site.aged(job, 2)
    assert_moves_only_when_lifted(
        site, job, lambda: slurm.scontrol("delete", "reservation=keys")
    )


def test_job_that_has_shrunk_to_one_node_stays(cluster):
    site = Site(cluster, equal_nodes(2, cpus=4), passes=PROMPT)
    job = site.start(MOVABLE, "-N2", on="n[1-2]")
    site.slurm.scontrol("update", f"job={job}", "NodeList=n1")
    site.load(n1=100)
    site.stays(job, "it has several nodes")
    assert site.restarts(job) == 0
