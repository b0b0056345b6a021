# SPDX-License-Identifier: GPL-2.0-or-later
"""A running cluster, driven through Slurm's own commands."""

import re
import shlex
import subprocess
from pathlib import Path
from typing import Any

from . import load, tasks
from .daemons import Daemons
from .errors import ClusterError
from .tasks import Run, Work


class Cluster(Daemons):
    """Use it in a `with`. It goes away with this process, however that ends."""

    @property
    def work_dir(self) -> Path:
        """Where commands run, and so where jobs write their output."""
        return self.root / "work"

    def start_slurmd(self, *nodes: str) -> None:
        super().start_slurmd(*nodes)
        self.wait_for_nodes(*nodes)

    def launch_slurmd(self, *nodes: str) -> None:
        """As start_slurmd(), for when the controller is down."""
        super().start_slurmd(*nodes)

    def wait_for_nodes(self, *nodes: str) -> None:
        def registered() -> bool:
            lines = self.scontrol("-o", "show", "node", ",".join(nodes))
            return not re.search(r"SlurmdStartTime=None|State=UNKNOWN", lines)

        self.wait_for(registered, what="the nodes to register")

    def run(
        self,
        *argv: str | int | Path,
        stdin: str = "",
        check: bool = True,
        timeout_sec: float = 120,
    ) -> "subprocess.CompletedProcess[str]":
        """Runs a command against this cluster. `lbhoa` is on its PATH."""
        command = [str(word) for word in argv]
        result = subprocess.run(
            command,
            input=stdin,
            env=self.env,
            cwd=self.work_dir,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout_sec,
            check=False,
        )
        if check and result.returncode:
            self.check_alive()
            raise ClusterError(
                f"{shlex.join(command)} exited {result.returncode}: "
                + (result.stderr or result.stdout).strip()
            )
        return result

    def sbatch(self, *options: str | Path, script: str = "") -> int:
        """Submits `script`, or what the options name, and returns the job id."""
        output = self.run("sbatch", "--parsable", *options, stdin=script).stdout
        return int(output.partition(";")[0])

    def scontrol(self, *words: str | int) -> str:
        return self.run("scontrol", *words).stdout

    def sacctmgr(self, *words: str) -> str:
        return self.run("sacctmgr", "--immediate", "-nP", *words).stdout

    def token(self, user: str = "", life_sec: int = 1800) -> str:
        """A token for slurmrestd; by default the caller's, who is SlurmUser."""
        words = [f"lifespan={life_sec}", *([f"username={user}"] if user else [])]
        return self.scontrol("token", *words).strip().removeprefix("SLURM_JWT=")

    def reconfigure(self, **changes: Any) -> None:
        """`scontrol reconfigure`, after changing these fields of the Spec.

        Without changes the files stay as they are, edits by hand included.
        """
        if changes:
            self.configure(**changes)
        self.scontrol("reconfigure")
        # From 23.11 a new process takes over, and at first any signal ends it.
        self.run("scontrol", "ping", check=False)

    def job(self, job: int | str) -> dict[str, str]:
        """The fields of `scontrol show job`, for 12 or "12_3". Of an array's
        several records it gives the first, which holds the pending tasks."""
        fields = {}
        for line in self.scontrol("show", "job", job).split("\n\n")[0].splitlines():
            key, _, value = line.strip().partition("=")
            if key.endswith("Comment"):
                fields[key] = value.strip()
            else:
                fields.update(re.findall(r"([^\s=]+)=(\S*)", line))
        return fields

    def states(self, *jobs: int) -> dict[str, str]:
        """Such as {"12_3": "RUNNING"}, ended jobs too; with no ids, of all."""
        lines = self.run("squeue", "-h", "--all", "-r", "-tall", "-o%i %T").stdout
        states = dict(line.split() for line in lines.splitlines())
        return {
            name: state
            for name, state in states.items()
            if not jobs or int(re.split("[_+]", name)[0]) in jobs
        }

    def wait_for_jobs(self, *jobs: int, timeout_sec: float = 120) -> None:
        """Waits until these jobs, or with no ids all jobs, have left the queue."""

        def gone() -> bool:
            queued = self.run("squeue", "-h", "--all", "-o%i").stdout.split()
            ids = {int(re.split("[_+]", name)[0]) for name in queued}
            return not (ids.intersection(jobs) if jobs else ids)

        self.wait_for(gone, timeout_sec, f"the end of jobs {list(jobs)}", 0.5)

    def task_script(self, work: Work | float, header: str = "") -> str:
        """A batch script that sleeps its work divided by its node's speed.

        `header` is for #SBATCH and #LBHOA lines.
        """
        return tasks.script(self.root, work, header)

    def submit_tasks(
        self, work: Work | float, *options: str, hints: Work = (), header: str = ""
    ) -> int:
        """Submits emulated tasks: an array, or for one number a plain job.

        `hints` is the work to announce, true or not. An --array among the
        options replaces the one made from `work`.
        """
        array = [] if isinstance(work, int | float) else [tasks.array_option(work)]
        script = self.task_script(work, tasks.work_hint_lines(hints) + header)
        return self.sbatch(*array, *options, script=script)

    def runs(self, *jobs: int) -> list[Run]:
        """The emulated tasks of these jobs, or of all, in order of starting."""
        return [r for r in tasks.read_runs(self.root) if not jobs or r.job in jobs]

    def set_speed(self, node: str, speed: float) -> None:
        """Changes a node's true speed for later tasks, leaving lbhoa.conf."""
        tasks.set_speed(self.root, node, speed)

    def set_load(self, node: str, average: float, free_mb: int | None = None) -> None:
        """Changes what a node with a `host` reports. Slurm asks it again within
        about SlurmdTimeout."""
        if not self.spec.node(node).host:
            raise ClusterError(f"{node} reports this machine's load: give it a host")
        load.report(self.root, self.spec.node(node), average, free_mb)

    def set_power(self, node: str, watts: int) -> None:
        """Changes what acct_gather_energy/pm_counters reads on a node with a
        `host`. With 0 it has no reading."""
        if not self.spec.node(node).host:
            raise ClusterError(f"{node} reads this machine's power: give it a host")
        load.report_power(self.root, self.spec.node(node), watts)
