# SPDX-License-Identifier: GPL-2.0-or-later
"""The local cluster stays private and leaves nothing behind."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from localcluster import STAGE, Cluster, ClusterError, Spec, nodes_with_speeds

TOP = Path(__file__).resolve().parents[2]
# daemon: from 25.11, Slurm refuses the name nobody.
ORDINARY_UID = 1
# A job with a step, and a process that has left the job's process tree.
BUSY = (
    "sbatch -Q -o /dev/null --wrap '(setsid sleep 600 &);"
    ' srun sh -c "touch started; sleep 600"\'; sleep 600'
)


class Sandbox:
    """Runs contribs/cluster with its own TMPDIR, so that leftovers show."""

    def __init__(self, folder):
        self.folder = folder
        self.tmp = folder / "t"
        self.tmp.mkdir()
        for path in (folder, self.tmp):
            path.chmod(0o1777)
        self.program = TOP / "contribs/cluster"
        env = {**os.environ, "TMPDIR": str(self.tmp), "SHELL": "/bin/sh"}
        self.options = {"env": env, "cwd": folder, "text": True}

    def run(self, *words, **more):
        command = [self.program, *words]
        return subprocess.run(command, capture_output=True, **self.options, **more)

    def start(self, *words):
        command = [self.program, *words]
        return subprocess.Popen(command, start_new_session=True, **self.options)

    def processes(self):
        """The keeper and everything below it, as names by process id."""
        table = subprocess.check_output(["ps", "-eo", "pid=,ppid=,comm="], text=True)
        rows = [line.split(None, 2) for line in table.splitlines()]
        found = {next(self.tmp.glob("*/keeper.pid")).read_text(): "keeper"}
        while more := {p: n for p, up, n in rows if up in found and p not in found}:
            found |= more
        return found

    def leftovers(self, processes):
        ids = ",".join(processes)
        table = subprocess.run(["ps", "-o", "stat=,comm=", ids], capture_output=True)
        living = [row for row in table.stdout.splitlines() if not row.startswith(b"Z")]
        return living + list(self.tmp.iterdir())


@pytest.fixture
def sandbox():
    # pytest's own folders have paths too long for sockets.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        box = Sandbox(Path(folder))
        yield box
        box.run("down")


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_up_shell_and_down(sandbox):
    assert sandbox.run("up", "--speeds=1,4").returncode == 0
    assert "already up" in sandbox.run("up").stderr
    shown = sandbox.run("shell", input="sinfo -ho %N; scontrol show config").stdout
    assert shown.startswith("n[1-2]\n")
    assert "sched/lbhoa" in shown
    assert "select/adaptive" in shown
    assert sandbox.run("exec", "sh", "-c", BUSY.rpartition(";")[0]).returncode == 0
    eventually((sandbox.folder / "started").exists)
    processes = sandbox.processes()

    assert sandbox.run("down").returncode == 0
    eventually(lambda: not sandbox.leftovers(processes))
    assert "No cluster" in sandbox.run("down").stdout


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_signal_leaves_nothing(sandbox, name):
    with sandbox.start("exec", "--stock", "--speeds=1", "sh", "-c", BUSY) as command:
        try:
            eventually((sandbox.folder / "started").exists)
            processes = sandbox.processes()
        finally:
            # To the whole group, as a terminal sends Ctrl-C.
            os.killpg(command.pid, getattr(signal, name))
    assert {"munged", "slurmctld", "slurmd", "slurmstepd"} <= set(processes.values())
    if name == "SIGKILL":
        eventually(lambda: not sandbox.leftovers(processes))
    else:
        assert command.returncode == 128 + getattr(signal, name)
        assert sandbox.leftovers(processes) == []


def test_ctrl_c_while_starting_leaves_nothing(sandbox):
    with sandbox.start("up", "--stock", "--speeds=" + ",".join("1" * 32)) as command:
        eventually(lambda: any(sandbox.tmp.glob("*/munge.pid")))
        command.send_signal(signal.SIGSTOP)
        processes = sandbox.processes()
        command.send_signal(signal.SIGINT)
        command.send_signal(signal.SIGCONT)
    assert command.returncode == 130
    assert sandbox.leftovers(processes) == []


def test_up_recovers_from_a_killed_keeper(sandbox):
    assert sandbox.run("up", "--stock", "--speeds=1").returncode == 0
    processes = sandbox.processes()
    os.kill(int(next(iter(processes))), signal.SIGKILL)
    eventually(lambda: sandbox.leftovers(processes) == list(sandbox.tmp.iterdir()))
    assert sandbox.run("up", "--stock", "--speeds=1").returncode == 0


def test_failed_start_names_the_cause_and_leaves_nothing(sandbox):
    slurm = Cluster(Spec(slurm_conf=["NoSuchKey=1"]).stock(), sandbox.tmp / "c")
    with pytest.raises(ClusterError, match=r"(?s)slurmctld exited.*NoSuchKey"):
        slurm.start()
    assert list(sandbox.tmp.iterdir()) == []
    everything = subprocess.check_output(["ps", "-ewwo", "args"], text=True)
    assert str(sandbox.tmp) not in everything


def test_works_for_an_ordinary_user(sandbox):
    if os.getuid() == 0:
        # The project may be in a folder that only root can enter.
        shutil.copytree(TOP / "contribs", sandbox.folder / "contribs")
        shutil.copytree(STAGE, sandbox.folder / "build/stage")
        sandbox.program = sandbox.folder / "contribs/cluster"
        sandbox.options |= {
            "user": ORDINARY_UID,
            "group": ORDINARY_UID,
            "extra_groups": [],
        }
    result = sandbox.run("exec", "srun", "-N2", "id", "-u")
    assert result.stdout.split() == [str(os.getuid() or ORDINARY_UID)] * 2, (
        result.stderr
    )
    assert list(sandbox.tmp.iterdir()) == []


def test_another_slurm_and_its_variables_are_left_alone(cluster, sandbox):
    other = cluster(stock=True, nodes=nodes_with_speeds([1]))
    sandbox.options["env"] |= {
        "SLURM_CONF": other.env["SLURM_CONF"],
        "SBATCH_PARTITION": "theirs",
        "SLURM_JOB_ID": "77",
    }
    script = "sbatch -Q --wrap true && srun true"
    result = sandbox.run("exec", "--stock", "sh", "-c", script)
    assert result.returncode == 0, result.stderr
    assert other.states() == {}


def test_everything_listens_on_loopback(cluster):
    slurm = cluster(stock=True, nodes=nodes_with_speeds([1]), accounting=True)
    with subprocess.Popen(["srun", "sleep", "600"], env=slurm.env) as srun:
        try:
            slurm.wait_for(lambda: slurm.run("squeue", "-hs").stdout)
            sockets = slurm.run("ss", "-Hltunp").stdout.splitlines()
        finally:
            srun.terminate()
    daemons = ("slurmctld", "n1", "slurmdbd", "mariadbd")
    for pid in [srun.pid, *map(slurm.pid, daemons)]:
        addresses = [line.split()[4] for line in sockets if f"pid={pid}," in line]
        assert {address.rpartition(":")[0] for address in addresses} == {"127.0.0.1"}


def test_exec_passes_on_the_exit_status(sandbox):
    assert sandbox.run("exec", "--stock", "--", "sh", "-c", "exit 7").returncode == 7
    missing = sandbox.run("exec", "--stock", "no-such-command")
    assert missing.returncode == 1
    assert "no-such-command" in missing.stderr
    assert list(sandbox.tmp.iterdir()) == []


@pytest.mark.parametrize("speeds", ["", "1,,2", "fast", "0", "nan", "1," * 64 + "1"])
def test_bad_speeds_are_a_usage_error(sandbox, speeds):
    result = sandbox.run("up", f"--speeds={speeds}")
    assert result.returncode == 2
    assert "such as 1,0.5,4" in result.stderr


def test_a_task_takes_its_work_over_the_speed(cluster):
    slurm = cluster(stock=True, nodes=nodes_with_speeds([0.5, 1000]))
    slow = slurm.submit_tasks(0.25, "-w", "n1")
    fast = slurm.submit_tasks({7: 250}, "-w", "n2")
    slurm.wait_for_jobs()
    for job, index, node, least_sec in ((slow, None, "n1", 0.5), (fast, 7, "n2", 0.25)):
        (run,) = slurm.runs(job)
        assert (run.index, run.node) == (index, node)
        assert run.end - run.start >= least_sec


def test_a_controller_that_dies_is_noticed(cluster):
    slurm = cluster(stock=True, nodes=nodes_with_speeds([1]))
    os.kill(slurm.pid("slurmctld"), signal.SIGKILL)
    with pytest.raises(ClusterError, match="slurmctld died of SIGKILL"):
        slurm.wait_for(lambda: False)
