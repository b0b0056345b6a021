# SPDX-License-Identifier: GPL-2.0-or-later
"""A job that Slurm lets run on, but would not start again, is not moved."""

import pytest
from move_support import MOVABLE, Site
from place_support import PROMPT, equal_nodes

from localcluster import host

BARRED = "a limit could keep it from starting again"
ENFORCE = "AccountingStorageEnforce=associations,limits,qos"


def assert_moves_only_when_lifted(site, job, lift):
    site.load(n1=100)
    site.stays(job, BARRED)
    assert site.restarts(job) == 0
    lift()
    site.logged(f"moved JobId={job} is RUNNING on n2")


@pytest.mark.parametrize(
    ("bar", "lift"),
    [
        ("MaxTime=30", "MaxTime=INFINITE"),
        ("ReqResv=YES", "ReqResv=NO"),
        ("AllowAccounts=other", "AllowAccounts=ALL"),
    ],
)
def test_job_that_its_partition_now_bars_stays(cluster, bar, lift):
    site = Site(cluster, equal_nodes(2), passes=PROMPT)
    job = site.start(MOVABLE, "-Alab")

    def update(setting):
        site.slurm.scontrol("update", "partition=main", setting)

    update(bar)
    assert_moves_only_when_lifted(site, job, lambda: update(lift))


@pytest.mark.parametrize("limit", ["MaxJobs", "MaxWall"])
def test_job_that_accounting_now_bars_stays(cluster, limit):
    nodes = equal_nodes(2)
    site = Site(cluster, nodes, passes=PROMPT, accounting=True, slurm_conf=[ENFORCE])
    slurm = site.slurm
    slurm.sacctmgr("add", "account", "lab")
    slurm.sacctmgr("add", "user", host.user(), "account=lab")
    trial = "sbatch", "--test-only", "-Alab", "--wrap=true"
    slurm.wait_for(lambda: not slurm.run(*trial, check=False).returncode)
    job = site.start(MOVABLE, "-Alab")

    def update(value):
        user = "user", host.user(), "account=lab"
        slurm.sacctmgr("modify", *user, "set", f"{limit}={value}")

    update(10 if limit == "MaxWall" else 0)
    shown = "show", "assoc_mgr", "flags=assoc", "account=lab"
    known = "MaxWallPJ=10" if limit == "MaxWall" else "MaxJobs=0("
    slurm.wait_for(lambda: known in slurm.scontrol(*shown), what="the limit")
    assert_moves_only_when_lifted(site, job, lambda: update(-1))


def test_job_that_has_shrunk_to_one_node_stays(cluster):
    site = Site(cluster, equal_nodes(2, cpus=4), passes=PROMPT)
    job = site.start(MOVABLE, "-N2", on="n[1-2]")
    site.slurm.scontrol("update", f"job={job}", "NodeList=n1")
    site.load(n1=100)
    site.stays(job, "it has several nodes")
    assert site.restarts(job) == 0
