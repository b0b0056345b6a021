# SPDX-License-Identifier: GPL-2.0-or-later
"""One Docker cluster for all these tests, apart from any that the user has up."""

import pytest
from docker_project import PROJECT, SLURM

from dockercluster import HOSTS, Cluster, engine

pytest.register_assert_rewrite("docker_support")

from docker_support import (  # noqa: E402
    command,
    loaded,
    queue_is_empty,
    speed_sources,
    wait_for,
)


@pytest.fixture(scope="session")
def running():
    cluster = Cluster(PROJECT)
    cluster.down()
    try:
        up = command(cluster.project, "up", "--slurm", SLURM)
        assert up.returncode == 0, up.stderr
        yield cluster
    finally:
        cluster.down()


@pytest.fixture
def slurm(running):
    """The cluster, with no jobs, load or history. The test fails if a daemon dies."""
    before = running.failures()
    running.run("login", "lbhoa", "history", "forget", "--all")
    wait_for("the agents' own speeds", lambda: speed_sources(running) == {"agent"})
    wait_for("quiet nodes", lambda: not loaded(running))
    yield running
    running.run("login", "scancel", "--me")
    wait_for("an empty queue", lambda: queue_is_empty(running))
    assert running.failures() == before


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    report = (yield).get_result()
    if report.failed and (cluster := item.funcargs.get("running")):
        for host in HOSTS:
            report.sections.append((host, engine.tail(cluster.log(host), 12)))
        nodes = cluster.run("login", "lbhoa", "nodes", check=False)
        report.sections.append(("lbhoa nodes", nodes.stdout + nodes.stderr))
