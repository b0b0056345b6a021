# SPDX-License-Identifier: GPL-2.0-or-later
"""On the controller's host, daemons die, files rot, the disk fills, time jumps."""

import os
import signal
import time
from pathlib import Path

import learned_support as learned
import pytest
from admin_support import doctor
from daemon_support import Lbhoad, fake_container, needs_mounts
from fault_support import (
    NODES,
    PROMPT,
    SPEEDS,
    Workload,
    assert_plans_are_enforced,
    replace_file,
    start_now,
)
from place_support import epoch_sec, wait_for_belief, wait_for_nodes

AGENTS = "LoadSources=agent\n" + SPEEDS


def start_with_lbhoad(cluster):
    slurm = cluster(nodes=NODES, slurm_conf=[PROMPT])
    return slurm, Lbhoad(slurm, AGENTS), Workload(slurm)


def assert_reports_steer(daemon):
    for other, allowed in (1, 0), (0, 2):
        daemon.tell("n4", other=other)
        wait_for_belief(daemon.slurm, "n4", allowed_cpus=allowed)


def test_fault_killed_lbhoad_and_agents(cluster, tmp_path):
    slurm, daemon, work = start_with_lbhoad(cluster)
    fake_container(tmp_path, quota_usec=100000, available_mb=700)
    starters = {
        "lbhoad": daemon.start,
        "agent-n2": lambda: daemon.start_agent("n2", tmp_path),
        "agent-n3": lambda: daemon.start_agent("n3", tmp_path),
    }

    def wait_for_reports(since_sec):
        def heard():
            sent = daemon.published("sent")
            return min(sent.get("n2", 0), sent.get("n3", 0)) > since_sec

        slurm.wait_for(heard, what="both agents")

    for start in starters.values():
        start()
    work.advance()
    wait_for_reports(0)
    for name in work.random.sample(sorted(starters), 3):
        slurm.end(name, signal.SIGKILL)
        work.advance()
    killed_sec = time.time()
    for name in work.random.sample(sorted(starters), 3):
        starters[name]()
    work.finish()
    wait_for_reports(killed_sec)
    assert_reports_steer(daemon)
    assert_plans_are_enforced(slurm)


def damages(draw, other_files):
    """Each puts something else in the place of a file that held `good`."""

    def flipped(good):
        data = bytearray(good)
        data[draw.randrange(len(data))] = 0
        return data

    def writing(change):
        return lambda path, good: replace_file(path, change(good))

    return [
        writing(lambda good: good[: draw.randrange(len(good) - 1)]),
        writing(lambda good: draw.randbytes(len(good))),
        writing(lambda good: good.replace(b"format 1", b"format 99")),
        writing(lambda good: draw.choice([f for f in other_files if f != good])),
        writing(flipped),
        lambda path, _: os.mkfifo(path),
    ]


def test_fault_truncated_and_foreign_files(cluster):
    slurm, daemon, work = start_with_lbhoad(cluster)
    daemon.start().tell("n1", other=0)
    slurm.wait_for((slurm.root / "state/lbhoa.apps").exists)
    daemon.stop()
    wait_for_belief(slurm, "n1", cpus=1)
    learned.publish(slurm, "speeds", [learned.speed("n1", 1)])
    learned.publish(slurm, "weeks", [learned.week("n1", {0: 0})])
    learned.publish(slurm, "types", [learned.habit("sbatch", "mem")])
    learned.teach_work(slurm, "sbatch", [1, 2, 3])
    state = slurm.root / "state"
    names = "load", "nodes", "conf.last", "apps"
    paths = [state / f"lbhoa.{name}" for name in names]
    lessons = "speeds", "weeks", "types", f"user.{os.getuid()}"
    paths += [state / "lbhoa.learned" / name for name in lessons]
    good = {path: path.read_bytes() for path in paths}
    kinds = damages(work.random, list(good.values()))

    # Over the turns, each file meets each kind of damage.
    for turn in range(len(kinds)):
        work.advance()
        assert slurm.stop_controller() == 0
        for offset, path in enumerate(paths):
            path.unlink(missing_ok=True)
            kinds[(turn + offset) % len(kinds)](path, good[path])
        slurm.start_controller()
    work.finish()
    assert f"ignoring {daemon.load_file}" in slurm.log()
    assert_reports_steer(daemon.start())
    assert_plans_are_enforced(slurm)


def mount_small_disk(slurm, folder):
    """Puts one over the folder, for the commands that get the returned prefix."""
    script = (
        'cd "$0" && mount -t tmpfs -o size=2m none "$0" && cp -a . "$0" && '
        'touch "$0/filler" && exec sleep infinity'
    )
    slurm.spawn("disk", ["unshare", "--mount", "sh", "-c", script, str(folder)])
    filler = Path(f"/proc/{slurm.pid('disk')}/root{folder}/filler")
    slurm.wait_for(filler.exists, what="the small disk")
    return ("nsenter", "--mount", "--root", f"--target={slurm.pid('disk')}"), filler


@needs_mounts
def test_fault_full_disk(cluster):
    slurm, daemon, work = start_with_lbhoad(cluster)
    assert slurm.stop_controller() == 0
    inside, filler = mount_small_disk(slurm, slurm.root / "state")
    slurm.start_controller(prefix=inside)
    daemon.start(prefix=inside)
    work.submit()
    work.fill()

    def complaints():
        # A file that is replaced, or a job's that is purged, gives room back.
        with pytest.raises(OSError, match="No space"), filler.open("ab") as file:
            file.write(bytes(2 << 20))
        daemon.tell("n1", other=0)
        return "lbhoa: cannot write" in slurm.log() and daemon.counts()["write_failed"]

    slurm.wait_for(complaints, what="both to find the disk full")
    found = {(f["level"], f["check"]) for f in doctor(slurm, prefix=inside)}
    assert ("error", "state") in found
    work.finish()

    filler.unlink()
    daemon.tell("n4", other=1)
    nodes = (*inside, "lbhoa", "nodes", "--json", "n4")
    slurm.wait_for(lambda: '"allowed_cpus": 0' in slurm.run(*nodes).stdout)
    assert_plans_are_enforced(slurm)


def faked_clock(slurm, offset_file):
    """A prefix for commands whose time of day is off by what the file says."""
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
    return (
        "env",
        f"LD_PRELOAD={slurm.env['LD_PRELOAD']} {library}",
        f"FAKETIME_TIMESTAMP_FILE={offset_file}",
        "FAKETIME_NO_CACHE=1",
        "FAKETIME_DONT_FAKE_MONOTONIC=1",
        "FAKETIME_DISABLE_SHM=1",
        "NO_FAKE_STAT=1",
    )


@pytest.mark.parametrize("step_sec", [3600, -3600], ids=["forward", "back"])
def test_fault_clock_step(cluster, step_sec):
    slurm, daemon, work = start_with_lbhoad(cluster)
    # The step sets a wrong clock right. The nodes must accept jobs before it.
    auth = f"AuthInfo=socket={slurm.root}/munge.sock,cred_expire=7200"
    slurm.configure(slurm_conf=[PROMPT, auth])
    daemon.configure(AGENTS)
    # A slurmd can miss a signal while it reconfigures.
    wait_for_nodes(slurm)
    for node in NODES:
        slurm.stop_slurmd(node.name)
        slurm.start_slurmd(node.name)
    offset = slurm.root / "offset"
    offset.write_text(f"{-step_sec:+}\n")
    faked = faked_clock(slurm, offset)
    assert slurm.stop_controller() == 0
    slurm.start_controller(prefix=faked)
    daemon.start(prefix=faked)
    work.advance()
    submitted_sec = epoch_sec(slurm, work.submit_typed(), "SubmitTime")
    assert abs(submitted_sec + step_sec - time.time()) < 600

    replace_file(offset, "+0\n")
    assert_reports_steer(daemon)
    if step_sec < 0:
        # Stock's own scheduler and jobs wait for the clock to catch up.
        work.end(list(work.running()))
        slurm.restart_controller()
        start_now(slurm, slurm.run("squeue", "-h", "-tPD", "-o%F").stdout.split())
    work.advance()
    work.finish()
    assert_plans_are_enforced(slurm)
