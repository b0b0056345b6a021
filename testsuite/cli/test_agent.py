# SPDX-License-Identifier: GPL-2.0-or-later
"""lbhoa-agent's command line, and what it sends through a munged of its own."""

import json
import os
import re
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

STAGE = Path(os.environ.get("LBHOA_STAGE", Path(__file__).parents[2] / "build/stage"))
AGENT = (STAGE / "bin/lbhoa-agent").resolve()
WAIT_SEC = 60


def run(*words, status=0, env=()):
    result = subprocess.run(
        [AGENT, *map(str, words)],
        env={**os.environ, **dict(env)},
        capture_output=True,
        text=True,
        timeout=WAIT_SEC,
    )
    assert result.returncode == status, result.stderr
    return result


def wait_for(condition):
    deadline = time.monotonic() + WAIT_SEC
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def write(root, files):
    for name, text in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        (root / "new").write_text(text + "\n")
        (root / "new").rename(path)


@pytest.fixture
def container(tmp_path):
    """The root of an idle container with half a CPU."""
    files = {
        "proc/self/cgroup": "0::/",
        "proc/self/mountinfo": "1 0 0:1 / /sys/fs/cgroup ro - cgroup2 cgroup rw",
        "proc/meminfo": "MemAvailable: 4194304 kB",
        "sys/devices/system/cpu/online": "0-3",
        "sys/fs/cgroup/cgroup.type": "domain",
        "sys/fs/cgroup/cpu.max": "50000 100000",
        "sys/fs/cgroup/cpu.stat": "usage_usec 1000",
    }
    write(tmp_path / "root", files)
    return tmp_path / "root"


@pytest.fixture
def spawn():
    started = []

    def start(*command, **options):
        started.append(subprocess.Popen(list(map(str, command)), **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


class Munge:
    def __init__(self, folder, spawn):
        self.folder, self.spawn = Path(folder), spawn
        self.socket = self.folder / "socket"

    def start(self):
        (self.folder / "key").touch(mode=0o600)
        (self.folder / "key").write_bytes(os.urandom(128))
        names = {"key-file": "key", "socket": "socket", "pid-file": "pid"}
        names["seed-file"] = "seed"
        paths = [f"--{option}={self.folder / name}" for option, name in names.items()]
        self.spawn("/usr/sbin/munged", "-F", "-f", *paths, stderr=subprocess.DEVNULL)
        wait_for(self.socket.exists)

    def decode(self, credential):
        command = ["unmunge", "-S", self.socket, "--metadata=/dev/null"]
        text = subprocess.check_output(command, input=credential).decode()
        assert text.startswith("lbhoa report format 1 ")
        return dict(re.findall(r"(\w+)=(\S+)", text))


@pytest.fixture
def munge(spawn):
    # A socket's path is too short for pytest's folders.
    with tempfile.TemporaryDirectory() as folder:
        yield Munge(folder, spawn)


def listen(host="127.0.0.1", port=0):
    server = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    server.bind((host, port))
    server.settimeout(WAIT_SEC)
    return server


def test_once_measures_this_machine():
    seen = json.loads(run("--once", "--json", "--node", "n1").stdout)
    assert (seen["version"], seen["node"]) == (1, "n1")
    assert 0 < seen["cpus"] <= os.cpu_count()
    assert 0 <= seen["other_share"] + seen["jobs_share"] <= 1.00001
    assert seen["mem_available_mb"] > 0
    assert seen["core_speed"] > 0


def test_once_as_text(container):
    text = run("--once", "--root", container).stdout
    rows = dict(re.split(r"  +", line) for line in text.splitlines())
    assert rows["Node"] == socket.gethostname().split(".")[0]
    assert rows["CPUs"] == "0.5 (quota)"
    assert rows["Available memory"] == "4096 MB"
    assert rows["Link speed"] == "-"


def test_help_names_the_options_that_the_manual_does():
    manual = (Path(__file__).parents[2] / "doc/agent.md").read_text()
    documented = set(re.findall(r"^\| `(--[a-z-]+)", manual, re.M))
    assert set(re.findall(r"--[a-z-]+", run("--help").stdout)) == documented


def test_links_only_libc_libm_and_libmunge():
    headers = subprocess.check_output(["objdump", "-p", AGENT], text=True)
    needed = set(re.findall(r"NEEDED +(lib\w+)", headers))
    assert needed == {"libc", "libm", "libmunge"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--server", "localhost:0"], "1 to 65535"),
        (["--server", "localhost:70000"], "1 to 65535"),
        (["--server", "localhost:"], "is not a server"),
        (["--server", "[::1]x"], "is not a server"),
        (["--server", ""], "is not a server"),
        (["--server", "x" * 300], "is not a server"),
        ([f"--server=localhost:{n}" for n in range(1, 10)], "limit of 8"),
        (["--node", "a\nb"], '"a?b" is not a node'),
        (["--source", "localhost"], "not an IP address"),
        (["--interface", "../x"], "such as eth0"),
        (["--munge-socket", "/" * 200], "1 to 107 bytes"),
        (["--node"], "--node needs a value"),
        (["--fast"], "unknown option --fast"),
        (["n1"], 'unexpected argument "n1"'),
    ],
)
def test_usage_errors(words, cause):
    assert cause in run("--once", *words, status=2).stderr


def test_a_wrong_root_is_named(tmp_path):
    assert "proc and sys" in run("--once", "--root", tmp_path, status=1).stderr
    assert "cannot open" in run("--once", "--root", tmp_path / "no", status=1).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "slurm.conf"),
        ("ClusterName=c", "has no SlurmctldHost"),
        ("\nSlurmctldHost=a/b", 'slurm.conf:2: "a/b" is not a server'),
    ],
)
def test_no_server_to_be_had(tmp_path, text, cause):
    if text:
        write(tmp_path, {"slurm.conf": text})
    message = run(status=1, env={"SLURM_CONF": tmp_path / "slurm.conf"}).stderr
    assert cause in message
    assert "--server" in message


def test_reports_reach_each_server_and_follow_the_quota(spawn, munge, container):
    munge.start()
    with listen() as first, listen() as second:
        agent = spawn(
            AGENT,
            f"--server=localhost:{first.getsockname()[1]}",
            f"--server=127.0.0.1:{second.getsockname()[1]}",
            *("--node", "n7", "--source", "127.0.0.7", "--json"),
            *("--munge-socket", munge.socket, "--root", container),
            stdout=subprocess.PIPE,
        )
        credential, (source, _) = first.recvfrom(2000)
        before = munge.decode(credential)
        assert (source, before["node"], before["mb"]) == ("127.0.0.7", "n7", "4096")
        assert munge.decode(second.recv(2000)) == before
        assert json.loads(agent.stdout.readline())["quota_cpus"] == 0.5

        write(container, {"sys/fs/cgroup/cpu.max": "10000 100000"})
        after = before
        while float(after["speed"]) > float(before["speed"]) / 2:
            after = munge.decode(first.recv(2000))
        assert after["urgent"] == "1"
        assert int(after["sent"]) > int(before["sent"])
    agent.terminate()
    assert agent.wait() == 0


def test_follows_the_daemon_port(spawn, munge, container, tmp_path):
    munge.start()
    with listen() as server:
        files = {
            "slurm.conf": f"SlurmctldHost=ctl(127.0.0.1) AuthInfo={munge.socket}",
            "lbhoa.conf": f"DaemonPort={server.getsockname()[1]}",
        }
        write(tmp_path, files)
        env = {**os.environ, "SLURM_CONF": tmp_path / "slurm.conf"}
        spawn(AGENT, "--root", container, env=env)
        assert munge.decode(server.recv(2000))["mb"] == "4096"


def test_takes_slurm_conf_and_outlives_munged(spawn, munge, container, tmp_path):
    """Each attempt that fails in between adds nothing to the log."""
    host = f"127.68.{os.getpid() >> 8 & 255}.{os.getpid() % 250 + 1}"
    files = {
        "slurm.conf": f"AuthInfo=ttl=60,socket={munge.socket}\nInclude hosts.conf",
        "hosts.conf": f"# SlurmctldHost=old\r\n slurmctldhost=ctl({host}) # main\r",
    }
    write(tmp_path, files)
    log = tmp_path / "log"
    with listen(host, 6837) as server, log.open("w") as stream:
        env = {**os.environ, "SLURM_CONF": tmp_path / "slurm.conf"}
        spawn(AGENT, "--root", container, "--interface=ib9", env=env, stderr=stream)
        wait_for(lambda: "munged cannot sign" in log.read_text())
        munge.start()
        assert munge.decode(server.recv(2000))["mb"] == "4096"
    started, interface, failed, recovered = log.read_text().splitlines()
    assert f"to {host} port 6837" in started
    assert "interface ib9" in interface
    assert str(munge.socket) in failed
    assert "again" in recovered
