# SPDX-License-Identifier: GPL-2.0-or-later
"""The catalogue, the probers and the page, on real programs."""

import json
import time

from browser import chromium
from docker_support import queue_is_empty, wait_for

from dockercluster import NODES
from dockercluster.hosts import PROBE_PERIOD_SEC

HAVE_IT = {node.name for node in NODES if node.hmmsearch}
SEARCH = "hmmsearch --cpu 0 samples/globins4.hmm samples/globins45.fa >/dev/null"


def search(slurm, count):
    """The nodes of so many jobs, which must all succeed."""
    script = """cd "$(mktemp -dp .)" && ln -s ../samples .
        for i in $(seq "$1"); do
            sbatch -Q --comment=app:hmmsearch --wrap "$2 && hostname"
        done
        while [ "$(squeue -h)" ]; do sleep 0.2; done
        cat slurm-*.out && rm -r "$PWD"
    """
    lines = slurm.run("login", "sh", "-ec", script, "sh", str(count), SEARCH).stdout
    assert len(lines.split()) == count, lines
    return set(lines.split())


def healthy_count(slurm):
    shown = slurm.run("login", "lbhoa", "app", "show", "hmmsearch", "--json").stdout
    return json.loads(shown)["app"]["healthy"]


def test_jobs_follow_an_application_as_it_goes_and_returns(slurm):
    def has_it(node):
        return not slurm.run(node.name, "which", "hmmsearch", check=False).returncode

    assert {node.name for node in NODES if has_it(node)} == HAVE_IT
    assert search(slurm, 20) == HAVE_IT

    slurm.run("n3", "mv", "/usr/bin/hmmsearch", "/root", root=True)
    removed = time.monotonic()
    try:
        wait_for("a failed probe", lambda: healthy_count(slurm) < len(HAVE_IT))
        time.sleep(1)  # for the controller, which shows no sign of having read it
        assert time.monotonic() - removed < 2 * PROBE_PERIOD_SEC
        assert search(slurm, 8) == HAVE_IT - {"n3"}
    finally:
        slurm.run("n3", "mv", "/root/hmmsearch", "/usr/bin", root=True)
    wait_for("a passed probe", lambda: healthy_count(slurm) == len(HAVE_IT))
    wait_for("a job on n3", lambda: "n3" in search(slurm, 6))


def test_emboss_runs_by_name(slurm):
    for words, start in (
        (["getorf", "sequences=samples/dna_target.fa", "circular=yes"], ">humanchr1"),
        (["seqret", "sequences=samples/globins45.fa", "format=swiss"], "ID   MYG"),
    ):
        line = slurm.run("login", "lbhoa", "app", "run", "--json", *words).stdout
        wait_for("the job", lambda: queue_is_empty(slurm))
        output = f"slurm-{json.loads(line)['job_id']}.out"
        assert slurm.run("login", "head", "-1", output).stdout.startswith(start)


def test_from_the_catalogue_to_a_finished_search_in_chromium(slurm):
    with chromium() as page:
        page.open(slurm.page_url())
        assert page.texts(".node strong") == [node.name for node in NODES]
        page.sign_in(slurm.run("login", "scontrol", "token").stdout)
        page.choose("Applications", "Applications")
        assert page.texts(".app strong") == ["getorf", "hmmsearch", "seqret"]
        page.look("docker-catalogue")
        page.choose("hmmsearch", "hmmsearch")
        page.fill("profile", "samples/globins4.hmm")
        page.fill("sequences", "samples/globins45.fa")
        page.fill("evalue", "1e-5")
        page.look("docker-form")
        page.choose("Run hmmsearch", "Job")
        page.wait_for_text("completed", ".lead")
        page.look("docker-job")
        facts = page.facts()
    assert facts["Nodes"] in HAVE_IT
    assert facts["Chosen"].startswith(facts["Nodes"])
    assert facts["Type"].startswith("cpu")
    output = slurm.run("login", "cat", facts["Output"]).stdout
    assert "E-value <= 1e-05" in output
    assert output.count("\n>>") == 45
