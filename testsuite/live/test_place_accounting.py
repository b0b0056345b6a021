# SPDX-License-Identifier: GPL-2.0-or-later
"""With no agent, what jobacct_gather and acct_gather read steers jobs."""

import signal
import threading
import time

import pytest
from daemon_support import Lbhoad
from place_support import (
    PROMPT,
    believed,
    cancel,
    equal_nodes,
    lands_on,
    nodes_of,
    start,
    wait_for_belief,
    wait_for_nodes,
)

from localcluster import Node, host

GATHER = "JobAcctGatherType=jobacct_gather/linux"
NET = "--comment=type:net"
FRAME_BITS = 1514 * 8


@pytest.fixture
def interface(tmp_path):
    """A value for SysfsInterfaces, whose counters show 90 Mbit/s going out."""
    folder = tmp_path / "statistics"
    folder.mkdir()
    done = threading.Event()

    def count():
        while not done.wait(0.02):
            packets = int(time.monotonic() * 90e6 / FRAME_BITS)
            for name, value in ("tx_packets", packets), ("rx_packets", packets // 2):
                (folder / "draft").write_text(f"{value}\n")
                (folder / "draft").rename(folder / name)

    thread = threading.Thread(target=count)
    thread.start()
    yield f"../../..{tmp_path}"
    done.set()
    thread.join()


def test_counters_of_running_steps_are_load(cluster, interface):
    slurm = cluster(
        nodes=[Node("n1", cpus=4), Node("n2", cpus=4)],
        accounting=True,
        slurm_conf=[
            PROMPT,
            GATHER,
            "AccountingStorageTRES=ic/sysfs",
            "AcctGatherInterconnectType=acct_gather_interconnect/sysfs",
            "PrivateData=jobs",
        ],
        files={"acct_gather.conf": f"SysfsInterfaces={interface}\n"},
    )
    daemon = Lbhoad(
        slurm,
        "LoadSources=accounting\n"
        "NodeName=n1 Bandwidth=100M\nNodeName=n2 Bandwidth=50M\n",
    ).start()
    wait_for_nodes(slurm)
    assert lands_on(slurm, NET) == "n1"

    # Two steps, three tasks and more processes all see the same traffic. The
    # job holds more memory than it asked for, and reads 10 MB/s.
    program = slurm.work_dir / "program.py"
    program.write_text(
        "import time\n"
        "held, zero = b'x' * (300 << 20), open('/dev/zero', 'rb')\n"
        "while zero.read(10**6):\n"
        "    time.sleep(0.1)\n"
    )
    script = f"srun sh -c 'sleep 3000 & wait' & python3 {program}"
    job = slurm.sbatch("-wn1", "-n2", "--mem=50", f"--wrap={script}")
    nodes_of(slurm, job)
    wait_for_belief(slurm, "n1", network_class="heavy")
    assert believed(slurm, "n1")["network_used"]["source"] == "accounting"
    # A late answer distorts one rate; traffic counted twice would distort all.
    slurm.wait_for(
        lambda: abs(believed(slurm, "n1")["network_used"]["value"] - 0.9) < 0.09,
        timeout_sec=120,
        what="the true rate",
    )
    assert lands_on(slurm, NET) == "n2"

    def files_and_memory():
        seen = believed(slurm, "n1")
        memory = seen["available_mb"]
        return (
            (seen["file_bps"] and 2e7 < seen["file_bps"]["value"] < 1e8)
            and memory["source"] == "accounting"
            and 600 < memory["value"] < 700
        )

    slurm.wait_for(files_and_memory)
    assert "MB/s" in slurm.run("lbhoa", "nodes").stdout
    assert 0 <= daemon.published("used_cpus")["n1"] < 1
    assert believed(slurm, "n1")["allowed_cpus"] == 4

    # The plugin drops the figures with the job, whatever lbhoad last said.
    daemon.stop(signal.SIGKILL)
    cancel(slurm, job)
    assert lands_on(slurm, NET) == "n1"


def test_a_dead_node_holds_up_no_other_under_any_routing(cluster):
    routing = (
        "RoutePlugin=route/topology"
        if host.slurm_version() < (23, 11)
        else "TopologyParam=RouteTree"
    )
    slurm = cluster(
        nodes=[Node("n1"), Node("n2"), Node("n3")],
        slurm_conf=[PROMPT, GATHER, "TopologyPlugin=topology/tree", routing],
        files={"topology.conf": "SwitchName=s Nodes=n[1-3]\n"},
    )
    daemon = Lbhoad(slurm, "LoadSources=agent,accounting\n")
    wait_for_nodes(slurm)
    for node in "n1", "n2", "n3":
        start(slurm, f"-w{node}")
    slurm.wait_for(lambda: len(list(slurm.root.glob("spool/*/n?_*.*"))) == 3)
    slurm.stop_slurmd("n1")
    daemon.start()
    slurm.wait_for(lambda: daemon.published("used_mb").keys() == {"n2", "n3"})
    # An agent knows more, so its node is not asked.
    daemon.tell("n3", other=0)
    slurm.wait_for(lambda: daemon.published("used_mb").keys() == {"n2"})
    assert "node n1" in daemon.wait_for_event("poll_failed")["message"]


def test_power_breaks_ties(cluster):
    slurm = cluster(
        nodes=[Node(f"n{n}", host=n) for n in (1, 2, 3)],
        lbhoa_conf="LoadSources=accounting\n",
        slurm_conf=[
            PROMPT,
            "AcctGatherEnergyType=acct_gather_energy/pm_counters",
            "AcctGatherNodeFreq=1",
        ],
    )

    def draw(**watts):
        for node, value in watts.items():
            slurm.set_power(node, value)
        slurm.wait_for(
            lambda: all(
                (believed(slurm, node).get("watts") or {}).get("value") == value
                for node, value in watts.items()
            ),
            what=f"{watts} watts",
        )

    cpu = "--comment=type:cpu"
    assert lands_on(slurm, cpu) == "n1"
    assert "POWER" not in slurm.run("lbhoa", "nodes").stdout
    draw(n1=300, n2=200, n3=100)
    assert "200 W" in slurm.run("lbhoa", "nodes", "n2").stdout
    assert (lands_on(slurm, cpu), lands_on(slurm)) == ("n3", "n1")
    draw(n3=250)
    assert lands_on(slurm, cpu) == "n2"
    slurm.reconfigure(lbhoa_conf="LoadSources=accounting\nNodeName=n1 Speed=1.1\n")
    wait_for_nodes(slurm)
    assert lands_on(slurm, cpu) == "n1"


def test_file_traffic_breaks_ties_without_slurmdbd(cluster):
    slurm = cluster(nodes=equal_nodes(2, cpus=2), slurm_conf=[PROMPT, GATHER])
    Lbhoad(slurm, "LoadSources=accounting\n").start()
    wait_for_nodes(slurm)
    program = slurm.work_dir / "program.py"
    program.write_text(
        "import time\n"
        "zero = open('/dev/zero', 'rb')\n"
        "while zero.read(10**6):\n"
        "    time.sleep(0.05)\n"
    )
    nodes_of(slurm, slurm.sbatch("-wn1", f"--wrap=python3 {program}"))
    start(slurm, "-wn2")

    def file_bps():
        return (believed(slurm, "n1")["file_bps"] or {}).get("value", 0)

    slurm.wait_for(lambda: file_bps() > 2e7, what="file traffic on n1")
    assert lands_on(slurm, NET) == "n2"
    assert lands_on(slurm, "--comment=type:cpu") == "n1"
