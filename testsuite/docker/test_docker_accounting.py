# SPDX-License-Identifier: GPL-2.0-or-later
"""A real acct_gather_interconnect/sysfs, on real traffic."""

import re

import pytest
from docker_support import node_of_next_job, submit, wait_for

from dockercluster import NODES
from dockercluster.hosts import PROBE_PERIOD_SEC

# With n2 declared as the narrower link, only n4's traffic can send a job there.
NO_AGENTS = (
    "LoadSources=accounting\nAgentUser=lbhoa\n"
    "NodeName=n2 Bandwidth=10M\nNodeName=n4 Bandwidth=20M\n"
    # A prober keeps the period that it was last told, also into the next test.
    f"ProbePeriod=0:{PROBE_PERIOD_SEC}\n"
)
OTHERS = ",".join(node.name for node in NODES if node.name not in ("n2", "n4"))


@pytest.fixture
def no_agents(slurm):
    def use(conf, source):
        script = "cat >/etc/slurm/lbhoa.conf && scontrol reconfigure"
        slurm.run("controller", "sh", "-c", script, root=True, stdin=conf)
        wait_for(
            f"load from {source}",
            lambda: {n["busy"]["source"] for n in slurm.nodes().values()} == {source},
        )

    standard = slurm.run("controller", "cat", "/etc/slurm/lbhoa.conf").stdout
    try:
        use(NO_AGENTS, None)
        yield slurm
    finally:
        use(standard, "agent")


def test_interconnect_counters_change_a_placement(no_agents):
    slurm = no_agents

    def node_of_net_job():
        return node_of_next_job(slurm, "net", "-x", OTHERS)

    def n4():
        return slurm.nodes()["n4"]

    # A job that sends nothing does not move it.
    quiet = submit(slurm, "sleep 300", "-wn4")
    wait_for("a job on n4", lambda: n4()["jobs"])
    assert node_of_net_job() == "n4"
    slurm.run("login", "scancel", quiet)

    stream = "srun", "-Jstream", "-wn4", "cat", "/dev/zero"
    with slurm.background("login", *stream):
        wait_for("a heavy network", lambda: n4()["network_class"] == "heavy")
        seen = n4()
        assert (seen["network_used"]["source"], seen["held_cpus"]) == ("accounting", 1)
        assert "accounting" in slurm.run("login", "lbhoa", "nodes", "n4").stdout
        assert node_of_net_job() == "n2"
        slurm.run("login", "scancel", "--name=stream")
        wait_for("the job to end", lambda: not n4()["jobs"])
    assert node_of_net_job() == "n4"


def test_slurm_user_reads_a_finished_jobs_counters_from_slurmdbd(slurm):
    size = 5_000_000
    script = f"head -c {size} /dev/zero; exec sleep 5"
    slurm.run("login", "srun", "-Jsender", "-wn4", "sh", "-c", script)

    def step():
        """As lbhoad's user, on its host."""
        columns = "-oState,MaxRSS,TRESUsageOutTot"
        line = "chpst", "-u", "slurm", "sacct", "-anP", "--name=sender", columns
        rows = slurm.run("controller", *line, root=True).stdout
        return re.search(r"^COMPLETED\|(\w+)\|.*ic/sysfs=(\d+)", rows, re.M)

    memory, packets = wait_for("the step's record", step).groups()
    assert memory != "0"
    assert int(packets) >= size / 1514
