# SPDX-License-Identifier: GPL-2.0-or-later
"""Gives each live test its own clusters, on real daemons."""

import os
import subprocess

import pytest

from localcluster import Cluster, ClusterError, Spec, sanitize

pytest.register_assert_rewrite(
    "admin_support", "fault_support", "http_support", "place_support", "stock_support"
)

LOG_LINES = 60


@pytest.fixture
def cluster(request):
    """Starts a cluster: cluster(nodes=..., slurm_conf=[...]), as for Spec.

    It runs our plugins unless stock=True, or LBHOA_TEST_STOCK=1 is set to see
    what a test does on Slurm's own. The test fails if a daemon dies, if
    slurmctld does not shut down cleanly afterwards, or if a sanitizer objects.
    """
    started = request.node.clusters = []

    def start(stock=False, **fields):
        spec = Spec(**fields)
        if stock or os.environ.get("LBHOA_TEST_STOCK") == "1":
            spec = spec.stock()
        started.append(Cluster(spec))
        started[-1].start()
        return started[-1]

    yield start

    faults = []
    for each in started:
        try:
            _shut_down(each)
        except ClusterError as error:
            faults.append(str(error))
        finally:
            faults += sanitize.findings(each.root / "log")
            each.stop()
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def _shut_down(each):
    if not each.root.exists():
        return
    each.check_alive()
    if each.is_running("slurmctld") and (code := each.stop_controller()):
        raise ClusterError(f"slurmctld ended with {code}:\n{_tail(each.log())}")


def _tail(text):
    return "\n".join(text.splitlines()[-LOG_LINES:])


def _evidence(each):
    yield "slurmctld", _tail(each.log())
    for name in [node.name for node in each.spec.nodes] + ["slurmdbd"]:
        errors = [line for line in each.log(name).splitlines() if "error" in line]
        if errors:
            yield f"errors of {name}", "\n".join(errors[-5:])
    yield "runs", _tail("\n".join(map(str, each.runs())))
    columns = "JobArrayID,State,NodeList,Reason:30,System_Comment:200"
    try:
        queue = each.run("squeue", "-O", columns, check=False, timeout_sec=5)
        yield "squeue", _tail(queue.stdout + queue.stderr)
    except subprocess.TimeoutExpired:
        yield "squeue", "no answer"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    report = (yield).get_result()
    if report.failed and call.when != "teardown":
        for each in getattr(item, "clusters", []):
            if each.root.exists():
                for title, text in _evidence(each):
                    report.sections.append((f"{each.root.name}: {title}", text))
