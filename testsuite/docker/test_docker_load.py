# SPDX-License-Identifier: GPL-2.0-or-later
"""Agents, lbhoad and the plugins together, on real load."""

import statistics

import pytest
from docker_support import loaded, node_of_next_job, spin, submit, wait_for

from dockercluster import NODES

FASTEST = max(NODES, key=lambda node: node.quota_cores).name


def test_lbhoa_nodes_on_login_shows_every_node(slurm):
    rows = slurm.run("login", "lbhoa", "nodes").stdout.splitlines()[1:]
    assert [row.split()[0] for row in rows] == [node.name for node in NODES]
    assert all("agent" in row for row in rows)
    seen = slurm.nodes()
    for node in NODES:
        assert seen[node.name]["bandwidth_bps"]["value"] == node.bandwidth_mbps * 1e6


def test_measured_speeds_follow_the_quotas(slurm):
    seen = slurm.nodes()
    per_core = {n.name: seen[n.name]["speed"]["value"] / n.quota_cores for n in NODES}
    typical = statistics.median(per_core.values())
    assert per_core == pytest.approx(dict.fromkeys(per_core, typical), rel=0.1)


def test_outside_load_steers_jobs_away_until_it_ends(slurm):
    assert node_of_next_job(slurm, "cpu") == FASTEST
    with slurm.background(FASTEST, "sh", "-c", spin(2)):
        wait_for("heavy load", lambda: slurm.nodes()[FASTEST]["allowed_cpus"] == 0)
        assert loaded(slurm) == {FASTEST}
        assert node_of_next_job(slurm, "cpu") != FASTEST
        held = submit(slurm, "true", "-w", FASTEST)

        def state():
            line = "squeue", "-h", "-tall", "-j", held, "-o%T %r"
            return slurm.run("login", *line).stdout.split()

        assert wait_for("a decision", lambda: state()[1] != "None" and state()[0]) == (
            "PENDING"
        )
    wait_for("the held job", lambda: state()[0] == "COMPLETED")
    wait_for("the load to go", lambda: not loaded(slurm))
    assert node_of_next_job(slurm, "cpu") == FASTEST


def test_threads_beyond_a_jobs_cpus_count_as_load(slurm):
    # The honest job starts first, so its node has had at least as long to show.
    used = slurm.cpu_used_sec("n3")
    submit(slurm, spin(1), "-c1", "-w", "n3")
    wait_for("the first job", lambda: slurm.cpu_used_sec("n3") > used + 2)
    submit(slurm, spin(8), "-c1", "-w", "n6")
    wait_for("load on n6", lambda: "n6" in loaded(slurm))
    assert loaded(slurm) == {"n6"}
    assert slurm.run("login", "srun", "-w", "n3", "hostname").stdout == "n3\n"


def test_page_cache_counts_as_available_memory(slurm):
    def available_mb():
        return slurm.nodes()["n3"]["available_mb"]["value"]

    def charged_mb():
        files = "/sys/fs/cgroup/memory.current /sys/fs/cgroup/memory/*y.usage_in_bytes"
        return int(slurm.run("n3", "sh", "-c", f"cat {files} || :").stdout) >> 20

    # n3 has 2048 MB, and the next largest node has 768. The job goes on reading,
    # because some machines drop cached pages that lie idle.
    read = "truncate -s 1500M cache; exec 3<cache; rm cache; while :; do"
    job = submit(slurm, f"{read} cat /dev/fd/3 >/dev/null; done", "-w", "n3")
    wait_for("the cache to fill", lambda: charged_mb() > 1450)
    # Memory that a process holds marks the reports that saw the cache too.
    hold = "perl", "-e", "vec($x, shift() << 20, 8) = 1; sleep 300"
    with slurm.background("n3", *hold, "300"):
        wait_for("a new report", lambda: available_mb() < 1800)
        wait_for(
            "a full, quiet node", lambda: not loaded(slurm) and charged_mb() > 1600
        )
        assert available_mb() > 1400
        assert node_of_next_job(slurm, "mem") == "n3"
        slurm.run("login", "scancel", job)
        with slurm.background("n3", *hold, "1300"):
            wait_for("memory to run short", lambda: available_mb() < 600)
            wait_for("quiet nodes", lambda: not loaded(slurm))
            assert node_of_next_job(slurm, "mem") == "n6"
