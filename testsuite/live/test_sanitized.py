# SPDX-License-Identifier: GPL-2.0-or-later
"""A run under a sanitizer proves nothing unless it has the sanitized plugins."""

import re
from pathlib import Path

import pytest

from localcluster import STAGE, Node, sanitize


@pytest.mark.skipif(not sanitize.is_sanitized(STAGE), reason="needs --sanitize")
def test_controller_has_only_sanitized_plugins(cluster):
    slurm = cluster(nodes=[Node("n1")], slurm_conf=["JobSubmitPlugins=lbhoa"])
    slurm.wait_for_jobs(slurm.submit_tasks([0]))
    maps = Path(f"/proc/{slurm.pid()}/maps").read_text()
    plugins = set(re.findall(r"(\w+)/(\w+(?:lbhoa|adaptive))\.so", maps))
    names = "sched_lbhoa", "select_adaptive", "job_submit_lbhoa"
    assert plugins == {("sanitized", name) for name in names}
    assert re.search("libclang_rt.asan|libtsan", maps)
