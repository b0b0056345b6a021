# SPDX-License-Identifier: GPL-2.0-or-later
"""The page in Chromium, by the keyboard. testsuite/docker has a real hmmsearch."""

from pathlib import Path

import pytest
from browser import Keys, chromium
from catalogue_support import Catalogue
from daemon_support import Lbhoad, needs_root

from localcluster import Node, nodes_with_speeds
from localcluster.spec import speed_lines

MARKUP = "<img src=x onerror=alert(1)> &amp; '$(id)' \"é\""
PARAMETERS = [
    {"name": "words", "description": MARKUP},
    {"name": "count", "type": "integer", "min": 1, "max": 9, "default": 3},
    {"name": "cutoff", "type": "number", "required": False},
    {"name": "mode", "type": "choice", "choices": ["a", "b  b"]},
    {"name": "loud", "type": "flag", "option": "-v"},
    {"name": "input", "type": "file", "required": False},
]


@pytest.fixture
def page():
    with chromium() as browser:
        yield browser


def test_the_map_of_a_thousand_nodes(cluster, page):
    absent = "NodeName=n[2-1000] NodeAddr=127.0.0.1 Port=1 CPUs=8"
    slurm = cluster(nodes=[Node("n1", cpus=2)], slurm_conf=[absent])
    conf = "LoadSources=agent,calendar\n" + "".join(
        f"NodeName=n[{nodes}] Busy=Mon-Sun/00:00-24:00/{busy}\n"
        for nodes, busy in (("2-700", 5), ("701-900", 40), ("901-990", 85))
    )
    daemon = Lbhoad(slurm, conf).start_http()
    page.open(daemon.url)
    page.wait_for(lambda: len(page.texts(".tile.heavy")) == 90, "heavy nodes")
    assert len(page.texts(".tile")) == 1000
    for nodes, state in ("n[600-609]", "drain"), ("n610", "down"), ("n611", "fail"):
        slurm.scontrol("update", f"nodename={nodes}", f"state={state}", "reason=x")
    page.wait_for(lambda: len(page.texts(".tile.offline")) == 12, "offline nodes")
    slurm.scontrol("update", "nodename=n610", "state=resume")
    page.wait_for(lambda: len(page.texts(".tile.offline")) == 11, "a node's return")
    page.look("map-1000")

    page.tab_to("n1: unknown")
    page.press(Keys.END, Keys.LEFT)
    assert page.focused().startswith("n999: unknown")
    page.press(Keys.HOME, Keys.DOWN, Keys.RIGHT, Keys.UP)
    daemon.tell("n1", other=0.5)
    page.wait_for(lambda: page.texts(".tile")[0].strip() == "50", "new load")
    assert page.focused().startswith("n2: light, 5% load from its calendar")
    assert page.text(".readout") == page.focused()
    page.press(Keys.ENTER)
    page.wait_until_loaded("Node n2")
    assert page.texts(".week td.known") == ["5"] * 168
    page.look("node")

    page.choose("All nodes", "Nodes")
    page.fill("Name", "n60")
    page.look("map-offline")
    page.fill("Name", " N90")
    assert len(page.texts(".card")) == 11
    page.fill("Class", "h")
    assert page.texts(".card strong") == [f"n90{n}" for n in range(1, 10)]
    page.look("map-filtered")
    page.fill("Name", "x")
    assert page.text(".map") == "No node matches."

    for address, text in (
        ("nodes/n1000", "Nothing is known of its week"),
        ("nodes/%3Cb%3E", 'no node "<b>"'),
        ("nodes/%", "no such view"),
        ("constructor", "no such view"),
        ("apps", "Slurmrestd"),
        ("nodes/n1", "50% from its agent"),
    ):
        page.open(f"{daemon.url}#/{address}")
        page.wait_for_text(text)
        page.look(f"without-token-{address.replace('/', '-')}")
    daemon.stop()
    page.wait_for_text("no longer up to date")
    assert page.facts()["Class"] == "medium"
    page.look("node-stale")
    daemon.start_http()
    page.wait_for(lambda: not page.texts("main .problem"), "recovery")


@needs_root
def test_from_an_empty_catalogue_to_a_jobs_end(cluster, page):
    slurm = cluster(nodes=[Node("n1"), Node("n2")], rest=True)
    apps = Catalogue(slurm)
    apps.daemon.wait_for_event("http")
    page.open(f"{apps.daemon.url}#/jobs")
    page.look("signed-out")
    page.choose("Sign in")
    page.press(slurm.token()[:-8] + "AAAAAAAA", Keys.ENTER)
    page.wait_for_text("token", "dialog .problem")
    page.look("sign-in")
    page.press(Keys.ESCAPE)
    page.sign_in(f"SLURM_JWT={slurm.token()}")
    assert "You have no jobs" in page.text()
    page.look("jobs-empty")
    page.choose("Run an application", "Applications")
    assert "Nothing is published yet" in page.text()
    page.look("catalogue-empty")

    command = "{path} " + " ".join(f"{{{each['name']}}}" for each in PARAMETERS)
    apps.publish("echo", description=MARKUP, command=command, parameters=PARAMETERS)
    apps.deploy("echo", "n2", apps.install("echo", "printf '%s\\n' \"$@\""))
    page.wait_for_text(MARKUP)
    page.choose("echo", "echo")
    page.choose("Run echo")
    assert page.focused().startswith("words"), "the browser asks for it"
    page.press(MARKUP)
    page.fill("cutoff", "1e-5")
    page.fill("mode", "b")
    page.fill("loud", Keys.SPACE)
    page.fill("Working folder", str(slurm.work_dir))
    page.choose("Resources")
    page.fill("Partition", "nonesuch")
    page.choose("Run echo")
    page.wait_for_text("partition", ".run .problem")
    page.look("form")
    page.fill("Partition", "")

    # As when it runs out.
    page.script("sessionStorage.setItem(sessionStorage.key(0), 'a.b.c')")
    page.wait_for_text("Sign in to see this")
    page.choose("Run echo")
    page.wait_for(lambda: page.texts("dialog[open]"), "request for a token")
    page.press(slurm.token(), Keys.ENTER)
    page.wait_for_text("Sign out")
    page.choose("Run echo", "Job")
    page.wait_for_text("See where it is installed")
    page.look("job-waiting")

    slurm.start_probers()
    page.wait_for_text("completed", ".lead")
    page.look("job-ended")
    facts = page.facts()
    assert (facts["Nodes"], facts["Exit code"]) == ("n2", "0")
    arguments = Path(facts["Output"]).read_text().splitlines()
    assert arguments == [MARKUP, "3", "1e-5", "b  b", "-v"]

    job = slurm.sbatch(f"-J{MARKUP}", f"--comment={MARKUP}", "--wrap=exit 3")
    page.choose("My jobs", "My jobs")
    assert MARKUP in page.texts("td")
    page.look("jobs")
    page.fill("Job number", f"{job}{Keys.ENTER}")
    page.wait_for_text(f"{MARKUP} failed", ".lead")
    assert (page.facts()["Comment"], page.facts()["Exit code"]) == (MARKUP, "3")
    assert page.texts("main img") == []
    page.choose("Sign out")
    page.wait_for_text("Sign in to see this")
    assert MARKUP not in page.text()
    assert page.script("return sessionStorage.length") == 0


def test_an_arrays_plan_beside_what_ran(cluster, page):
    nodes = nodes_with_speeds([1, 4, 2])
    slurm = cluster(nodes=nodes, rest=True, slurm_conf=["PrivateData=nodes"])
    daemon = Lbhoad(slurm, f"LoadSources=none\n{speed_lines(nodes)}").start_http()
    work = [4, 4, 24, 4, 4]
    job = slurm.submit_tasks(work, hints=work)
    page.open(daemon.url)
    assert "Sign in to see this" in page.text()
    page.sign_in(slurm.token())
    page.wait_for(lambda: len(page.texts(".node")) == 3, "nodes")
    page.look("map")

    page.open(f"{daemon.url}#/jobs/{job}")
    page.wait_for(lambda: len(page.texts(".bar.planned")) == len(work), "plan")
    page.look("array-running")
    page.wait_for(lambda: page.facts()["Real end"] != "not yet", "end")
    page.look("array-ended")
    bars = page.script(
        "return [...document.querySelectorAll('.bar')].map((bar) =>"
        " [bar.title, bar.closest('.row').firstChild.innerText, bar.offsetWidth])"
    )
    ran = {title.split()[1]: row for title, row, _ in bars if " ran " in title}
    assert ran == {str(run.index): run.node for run in slurm.runs(job)}
    widths = {t.split()[1]: w for t, row, w in bars if "planned on n2" in t}
    assert max(widths, key=widths.get) == "2"
    page.choose(f"{job}_2", f"Job {job}_2")
    assert "plan" in page.facts()["Placed"]
