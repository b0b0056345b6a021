# SPDX-License-Identifier: GPL-2.0-or-later
"""Reports steer real jobs, and scheduling goes on without them."""

import json
import signal

from daemon_support import Lbhoad, fake_container

from localcluster import Node

NODES = [Node("n1", cpus=2), Node("n2", cpus=2)]


def view(slurm, node):
    result = slurm.run("lbhoa", "nodes", "--json", node, check=False)
    return json.loads(result.stdout)["nodes"][0] if result.stdout else None


def wait_for_view(slurm, node, condition):
    slurm.wait_for(
        lambda: (seen := view(slurm, node)) and condition(seen),
        what=f"the plugin's view of {node} to change",
    )


def tell(daemon, node, other, **fields):
    """Returns when the plugin has it."""
    daemon.tell(node, other=other, **fields)
    wait_for_view(
        daemon.slurm,
        node,
        lambda seen: (
            (seen["busy"]["source"], seen["busy"]["value"]) == ("agent", other)
        ),
    )


def submit(slurm, *options):
    return slurm.sbatch(*options, "--wrap=sleep 600")


def node_of(slurm, job):
    slurm.wait_for(lambda: slurm.job(job)["JobState"] == "RUNNING", what="a start")
    return slurm.job(job)["NodeList"]


def wait_until_held(slurm, job):
    slurm.wait_for(lambda: slurm.job(job)["Reason"] == "Resources")


def test_a_report_steers_a_job_and_a_fall_releases_one(cluster):
    # Only the plugin's wake-up can start the held job in time.
    slow = "SchedulerParameters=sched_interval=600,bf_interval=600"
    slurm = cluster(nodes=NODES, slurm_conf=[slow])
    daemon = Lbhoad(slurm).start()
    tell(daemon, "n1", 1)
    assert node_of(slurm, submit(slurm, "-c2")) == "n2"
    held = submit(slurm)
    wait_until_held(slurm, held)
    daemon.tell("n1", other=0)
    assert node_of(slurm, held) == "n1"


def test_network_classes(cluster):
    slurm = cluster(nodes=[Node("n1"), Node("n2"), Node("n3")])
    daemon = Lbhoad(slurm).start()
    # The heavy node has the most bandwidth left, and the lowest name.
    tell(daemon, "n1", 0, link=10**10, net=9 * 10**9)
    tell(daemon, "n2", 0, link=10**8, net=5 * 10**7)
    tell(daemon, "n3", 0, link=10**8, net=10**6)
    classes = [view(slurm, node)["network_class"] for node in ("n1", "n2", "n3")]
    assert classes == ["heavy", "medium", "light"]
    chosen = [node_of(slurm, submit(slurm, "--comment=type:net")) for _ in range(3)]
    assert chosen == ["n3", "n2", "n1"]


def test_a_silent_node_falls_back_to_its_calendar(cluster):
    slurm = cluster(nodes=NODES)
    conf = "LoadSources=agent,calendar\nNodeName=n[1-2] Busy=Mon-Sun/00:00-24:00/50\n"
    daemon = Lbhoad(slurm, conf).start()
    tell(daemon, "n1", 0)
    tell(daemon, "n2", 0)
    daemon.tell("n1", other=0, next=0.5)
    wait_for_view(slurm, "n1", lambda seen: seen["busy"]["source"] == "calendar")
    assert view(slurm, "n2")["busy"]["source"] == "agent"
    assert node_of(slurm, submit(slurm, "-c2")) == "n2"


def test_scheduling_goes_on_when_lbhoad_is_killed(cluster):
    slurm = cluster(nodes=NODES[:1])
    daemon = Lbhoad(slurm).start()
    tell(daemon, "n1", 1)
    held = submit(slurm)
    wait_until_held(slurm, held)
    daemon.tell("n1", other=0.99, next=1)
    daemon.wait_for_published("other", {"n1": 0.99})
    daemon.stop(signal.SIGKILL)
    assert node_of(slurm, held) == "n1"


def test_a_truncated_load_file_is_ignored_and_replaced(cluster):
    slurm = cluster(nodes=NODES)
    daemon = Lbhoad(slurm).start()
    tell(daemon, "n1", 1)
    daemon.load_file.write_text(daemon.load_file.read_text()[:-10])
    slurm.wait_for(lambda: f"ignoring {daemon.load_file}" in slurm.log())
    assert node_of(slurm, submit(slurm, "-c2")) == "n2"
    tell(daemon, "n1", 0)
    assert node_of(slurm, submit(slurm, "-c2")) == "n1"


def test_real_agents(cluster, tmp_path):
    slurm = cluster(nodes=NODES)
    daemon = Lbhoad(slurm).start()
    for node, quota_usec, available_mb in ("n1", 10000, 300), ("n2", 80000, 700):
        fake_container(tmp_path / node, quota_usec, available_mb)
        daemon.start_agent(node, tmp_path / node)
    for node in "n1", "n2":
        wait_for_view(slurm, node, lambda seen: seen["speed"]["source"] == "agent")
    for hint, best in ("untyped", "n2"), ("type:cpu", "n2"), ("type:mem", "n2"):
        job = submit(slurm, f"--comment={hint}")
        assert node_of(slurm, job) == best
        slurm.run("scancel", job)
        slurm.wait_for_jobs(job)

    used_usec = 0

    def saturated():
        nonlocal used_usec
        used_usec += 10**6
        (tmp_path / "draft").write_text(f"usage_usec {used_usec}\n")
        (tmp_path / "draft").rename(tmp_path / "n2/sys/fs/cgroup/cpu.stat")
        return view(slurm, "n2")["allowed_cpus"] == 0

    slurm.wait_for(saturated)
    held = submit(slurm, "-wn2")
    slurm.wait_for(lambda: saturated() and slurm.job(held)["Reason"] == "Resources")
    assert view(slurm, "n1")["allowed_cpus"] == 2
    assert node_of(slurm, held) == "n2"
