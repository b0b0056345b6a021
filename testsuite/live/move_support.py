# SPDX-License-Identifier: GPL-2.0-or-later
"""For the test_moves* files: nodes whose owners come and go."""

import re

from daemon_support import Lbhoad
from place_support import PROMPT_ONCE, believed, nodes_of, wait_for_nodes

QUICK = "MoveAfter=0:01 MoveCoolDown=0:01\n"
MOVES = "Moves=yes\n" + QUICK
LONG = "--time=60"
MOVABLE = "--comment=move:yes"
# Each step of work takes longer as the owner takes more of the node.
WORK = """#!/bin/bash
{header}
echo "run on $SLURMD_NODENAME"
for ((done = 0; done < {seconds} * 1000; done += 100 - load)); do
    load=$(cat "load.$SLURMD_NODENAME" 2>/dev/null || echo 0)
    sleep 0.1
done
"""


class Site:
    """A cluster with lbhoad, on which Slurm holds a requeued job for 6 s."""

    def __init__(self, cluster, nodes, conf=MOVES, passes=PROMPT_ONCE, **fields):
        self.slurm = slurm = cluster(nodes=nodes, **fields)
        auth = f"AuthInfo=socket={slurm.root}/munge.sock,cred_expire=5"
        slurm.configure(slurm_conf=[*slurm.spec.slurm_conf, auth, passes])
        slurm.restart_controller()
        self.daemon = Lbhoad(slurm, f"LoadSources=agent,calendar\n{conf}").start()
        wait_for_nodes(slurm)

    def configure(self, conf):
        self.daemon.configure(f"LoadSources=agent,calendar\n{conf}")
        self.slurm.reconfigure()
        wait_for_nodes(self.slurm)

    def load(self, **percents):
        """Slows the nodes' jobs, and returns when the plugin knows of it."""
        for node, percent in percents.items():
            draft = self.slurm.work_dir / "draft"
            draft.write_text(f"{percent}\n")
            draft.rename(self.slurm.work_dir / f"load.{node}")
            self.daemon.tell(node, other=percent / 100)
        self.slurm.wait_for(
            lambda: all(
                believed(self.slurm, node).get("busy", {}).get("value") == percent / 100
                for node, percent in percents.items()
            ),
            what="the plugin to see the load",
        )

    def submit(self, *options, seconds=3000, header=""):
        script = WORK.format(seconds=seconds, header=header)
        return self.slurm.sbatch(LONG, *options, script=script)

    def start(self, *options, on="n1", **fields):
        job = self.submit(*options, **fields)
        assert nodes_of(self.slurm, job) == on
        return job

    def aged(self, job, seconds):
        """Waits until the job has run that long, and so seems a long one."""
        least = f"00:00:{seconds:02}"
        self.slurm.wait_for(lambda: self.slurm.job(job)["RunTime"] >= least)

    def logged(self, words):
        self.slurm.wait_for(lambda: words in self.slurm.log(), what=repr(words))

    def stays(self, job, why):
        pattern = rf"JobId=({job}|\S+\({job}\)) stays on \S+: {why}"
        self.slurm.wait_for(lambda: re.search(pattern, self.slurm.log()), what=why)

    def restarts(self, job):
        return int(self.slurm.job(job)["Restarts"])
