# SPDX-License-Identifier: GPL-2.0-or-later
"""A container that is run as a site's host is: by systemd, from /etc/slurm."""

import secrets
import time

from dockercluster import engine

# Slurm's stock choice for a first task is the first node, which is the slow one.
SLURM_CONF = """\
ClusterName=site
SlurmctldHost=n1(127.0.0.1)
SlurmUser=slurm
StateSaveLocation=/var/lib/slurm/slurmctld
SlurmdSpoolDir=/var/lib/slurm/slurmd-%n
SlurmdPidFile=/run/slurmd-%n.pid
SlurmctldPidFile=/run/slurmctld.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
SelectTypeParameters=CR_Core
NodeName=n1 NodeAddr=127.0.0.1 Port=6901
NodeName=n2 NodeAddr=127.0.0.1 Port=6902
PartitionName=main Nodes=ALL Default=YES
"""
STOCK = "SelectType=select/cons_tres\n"
OURS = """\
PluginDir={ours}:{stock}
SchedulerType=sched/lbhoa
SelectType=select/adaptive
JobSubmitPlugins=lbhoa
"""
LBHOA_CONF = (
    "AgentUser=60837\nLoadSources=agent\nNodeName=n2 Speed=8\nNodeName=n1 Speed=1\n"
)
SLURM_UNITS = "slurmctld slurmd n2"


class Container:
    def __init__(self, image, *options, command=("sleep", "infinity")):
        self.id = engine.docker("run", "-d", *options, image, *command).stdout.strip()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        engine.docker("rm", "-f", self.id)

    def run(self, script, check=True, stdin=""):
        command = ["docker", "exec", "-i", "-eDEBIAN_FRONTEND=noninteractive", self.id]
        command += ["bash", "-eo", "pipefail", "-c", script]
        return engine.run(command, stdin=stdin, check=check, timeout_sec=None)

    def out(self, script):
        return self.run(script).stdout.strip()

    def write(self, path, text):
        self.run(f"cat >{path}", stdin=text)

    def wait_for(self, script, timeout_sec=120):
        deadline = time.monotonic() + timeout_sec
        while (result := self.run(script, check=False)).returncode:
            if time.monotonic() > deadline:
                log = self.run("journalctl -n60", check=False).stdout
                raise AssertionError(f"{script}\n{result.stderr}\n{log}")
            time.sleep(0.5)


class Host(Container):
    """It is alone on a private network, and starts on stock Slurm."""

    def __init__(self, image):
        # With loopback only, Slurm's getaddrinfo() finds no address at all.
        self.network = f"lbhoa-package-{secrets.token_hex(4)}"
        engine.docker("network", "create", "--internal", self.network)
        super().__init__(
            image,
            *(f"--network={self.network}", "--hostname=n1"),
            # For systemd's own cgroup tree, and the mounts that harden a unit.
            *("--cgroupns=private", "--cap-add=SYS_ADMIN", "--tmpfs=/run"),
            *("--security-opt=apparmor=unconfined", "--env=container=docker"),
            command=("sh", "-c", "umount -R /sys/fs/cgroup; exec /lib/systemd/systemd"),
        )

    def __exit__(self, *_):
        super().__exit__()
        engine.docker("network", "rm", self.network)

    def start(self):
        self.wait_for("systemctl is-active munge")
        self.run("rm /usr/sbin/policy-rc.d")
        old = self.out("slurmd -V").split()[1] < "24.05"
        plugin = "cgroup/v1" if old else "disabled"
        self.write("/etc/slurm/cgroup.conf", f"CgroupPlugin={plugin}\n")
        self.write("/etc/default/slurmd", "SLURMD_OPTIONS='-N n1'\n")
        self.write(
            "/etc/systemd/system/n2.service",
            "[Service]\nExecStart=/usr/sbin/slurmd -D -N n2\nKillMode=process\n",
        )
        self.switch(None)
        return self

    def switch(self, plugin_dir):
        """To the plugins in that folder, or with None to stock."""
        stock = self.out("echo /usr/lib/*/slurm-wlm")
        lines = OURS.format(ours=plugin_dir, stock=stock) if plugin_dir else STOCK
        self.run(f"systemctl daemon-reload; systemctl stop {SLURM_UNITS}")
        self.write("/etc/slurm/slurm.conf", SLURM_CONF + lines)
        self.run(f"systemctl start {SLURM_UNITS}")
        self.wait_for('[[ $(sinfo -ho "%D %t") == "2 idle" ]]')

    def node_of_long_task(self):
        """Runs an array whose first task is the long one."""
        self.run(
            "cd /tmp; rm -f task.*; timeout 120 sbatch --wait --array=0-3"
            " --comment=work:0=80,1-3=1 -o task.%a --wrap 'echo $SLURMD_NODENAME'"
        )
        nodes = self.out("cat /tmp/task.[0-3]").split()
        assert len(nodes) == 4
        return nodes[0]
