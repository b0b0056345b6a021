# SPDX-License-Identifier: GPL-2.0-or-later
"""A real lbhoad beside a local cluster, and reports signed by its munged."""

import json
import os
import signal
import socket
import subprocess
import time

import pytest

NOBODY = 65534
AS_NOBODY = ("setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups")
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="acts as a second user")
needs_mounts = pytest.mark.skipif(
    subprocess.run(["unshare", "--mount", "true"], check=False).returncode != 0,
    reason="needs a mount namespace",
)


def report(node, sent=None, next=100, **fields):
    sent = sent or time.time_ns() // 1000
    rest = "".join(f" {key}={value}" for key, value in fields.items())
    return f"lbhoa report format 1 node={node} sent={sent} next={next}{rest}\n"


def fake_container(root, quota_usec, available_mb):
    files = {
        "proc/self/cgroup": "0::/",
        "proc/self/mountinfo": "1 0 0:1 / /sys/fs/cgroup ro - cgroup2 cgroup rw",
        "proc/meminfo": f"MemAvailable: {available_mb * 1024} kB",
        "sys/devices/system/cpu/online": "0-3",
        "sys/fs/cgroup/cgroup.type": "domain",
        "sys/fs/cgroup/cpu.max": f"{quota_usec} 100000",
        "sys/fs/cgroup/cpu.stat": "usage_usec 0",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text + "\n")


class Lbhoad:
    """It is one of the cluster's daemons, and ends with them."""

    def __init__(self, slurm, conf="LoadSources=agent\n"):
        self.slurm = slurm
        self.port = slurm.claim_port()
        self.http_port = slurm.claim_port()
        self.url = f"http://127.0.0.1:{self.http_port}"
        self.load_file = slurm.root / "state/lbhoa.load"
        self.configure(conf)
        slurm.reconfigure()

    def configure(self, conf):
        ours = f"DaemonPort={self.port} HttpPort={self.http_port}"
        if self.slurm.spec.rest:
            ours += f" Slurmrestd=127.0.0.1:{self.slurm.ports['slurmrestd']}"
        self.slurm.configure(lbhoa_conf=f"{ours}\n{conf}")

    def start(self, *options, wait=True, prefix=()):
        before = len(self.events("listening"))
        program = self.slurm.spec.stage / "bin/lbhoad"
        self.slurm.spawn("lbhoad", [*prefix, str(program), "--json", *options])
        if wait:
            self.wait_for_event("listening", before)
        return self

    def start_http(self):
        """Starts it, and waits until `url` answers."""
        before = len(self.events("http"))
        self.start().wait_for_event("http", before)
        return self

    def start_agent(self, node, root):
        options = {
            "server": f"127.0.0.1:{self.port}",
            "node": node,
            "root": root,
            "munge-socket": self.slurm.root / "munge.sock",
        }
        program = self.slurm.spec.stage / "bin/lbhoa-agent"
        words = [f"--{key}={value}" for key, value in options.items()]
        self.slurm.spawn(f"agent-{node}", [str(program), *words])

    def stop(self, number=signal.SIGTERM):
        return self.slurm.end("lbhoad", number)

    def signal(self, number):
        os.kill(self.slurm.pid("lbhoad"), number)

    def events(self, name):
        lines = self.slurm.log("lbhoad").split("\n")[:-1]
        events = (json.loads(line) for line in lines if line.startswith("{"))
        return [event for event in events if event["event"] == name]

    def wait_for_event(self, name, before=0):
        new = self.slurm.wait_for(lambda: self.events(name)[before:], what=name)
        return new[-1]

    def counts(self):
        before = len(self.events("counts"))
        self.signal(signal.SIGUSR1)
        return self.wait_for_event("counts", before)["counts"]

    def study(self):
        """Has it read slurmdbd and publish lbhoa.learned; returns the counts."""
        # A turn that is under way may have read too early.
        for _ in range(2):
            before = self.counts()["studied"]
            self.signal(signal.SIGHUP)
            self.slurm.wait_for(
                lambda n=before: self.counts()["studied"] > n, what="a study"
            )
        return self.counts()

    def wait_for_recorded(self, count):
        """Until it has stored and taught so many runs since its start."""
        self.slurm.wait_for(
            lambda: self.study()["recorded"] >= count, what=f"{count} runs"
        )
        self.study()

    def sign(self, text, *options, prefix=()):
        munge = ("munge", f"--socket={self.slurm.root}/munge.sock", *options)
        return self.slurm.run(*prefix, *munge, stdin=text).stdout

    def verdict(self, datagram, source="127.0.0.1"):
        """Sends it, and returns the name of the count that rose."""
        before = self.counts()
        with socket.socket(type=socket.SOCK_DGRAM) as sender:
            sender.bind((source, 0))
            sender.sendto(datagram.encode(), ("127.0.0.1", self.port))
        others = {"published", "no_slurmctld", "query_dropped", "write_failed"}
        others |= {"polled", "poll_failed", "catalogue_failed"}
        others |= {"recorded", "studied", "history_failed", "no_slurmdbd"}
        others |= {"http_answered", "http_refused", "http_dropped", "no_slurmrestd"}
        (name,) = self.slurm.wait_for(
            lambda: {k for k, v in self.counts().items() if v > before[k]} - others
        )
        return name

    def tell(self, node, **fields):
        assert self.verdict(self.sign(report(node, urgent=1, **fields))) == "accepted"

    def published(self, key):
        """Each node's value for one measure in the load file."""
        text = self.load_file.read_text() if self.load_file.exists() else ""
        return {
            words[0]: float(word.partition("=")[2].split(",")[0])
            for words in map(str.split, text.splitlines())
            for word in words
            if word.startswith(f"{key}=")
        }

    def wait_for_published(self, key, values):
        self.slurm.wait_for(lambda: self.published(key) == values, what=str(values))
