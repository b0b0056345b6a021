# SPDX-License-Identifier: GPL-2.0-or-later
"""The catalogue, with a real lbhoad and real probers."""

import hashlib
import json
import shutil
import signal

from catalogue_support import DEPLOYER, OTHER, PUBLISHER, Catalogue, as_user
from daemon_support import needs_root
from plan_support import wait_for_note
from test_daemon_queries import ask

from localcluster import Node

pytestmark = needs_root
QUERY = "lbhoa query format 1 catalogue "
AWKWARD = "a 'b' \"c\" $(touch x) `touch x`; * \\ %j é"


def test_from_publishing_to_a_job_and_back_from_a_backup(cluster):
    slurm = cluster(nodes=[Node("n1"), Node("n2"), Node("n3")])
    apps = Catalogue(slurm)
    slurm.start_probers()
    assert apps.run().stdout == "No application is published.\n"
    first, second = (apps.install(n, 'printf "[%s]" "$0" "$@"') for n in "ab")
    apps.publish(
        "echo",
        description="long " * 200,
        checksum=hashlib.sha256(first.read_bytes()).hexdigest(),
        command="{path} {count} {text} {spare}",
        parameters=[
            {"name": "text"},
            {"name": "count", "type": "integer", "default": 2, "option": "-n"},
            {"name": "spare", "required": False, "description": "é" * 100},
        ],
    )
    apps.deploy("echo", "n[1-2]", first)
    apps.wait_for("echo", {"n[1-2]": "healthy"})
    assert apps.run("list", user=OTHER).stdout.split()[5:9] == ["echo", "1", "-", "2/2"]
    assert "  healthy   n[1-2]\n" in apps.run("show", "echo").stdout
    assert "a whole number" in apps.refusal("run", "echo", "text=a", "count=x")

    # The deployment changes while the job waits.
    words = "Echo", f"text={AWKWARD}", "--comment=move:no", "--", "-H", "-wn2", "-oout"
    job = apps.ask("run", *words)["job_id"]
    assert slurm.job(job)["Comment"] == "app:echo/1 move:no"
    apps.deploy("echo", "n2", second)
    apps.wait_for("echo", {"n1": "healthy", "n2": "healthy"})
    slurm.scontrol("release", job)
    slurm.wait_for_jobs(job)
    assert (slurm.work_dir / "out").read_text() == f"[{second}][-n][2][{AWKWARD}]"
    assert not (slurm.work_dir / "x").exists()

    good = second.read_text()
    second.write_text(good + "# altered\n")
    apps.wait_for("echo", {"n1": "healthy", "n2": "failing"})
    assert "published checksum" in apps.health("echo", "cause")["n2"]
    waiting = apps.ask("run", "echo", "text=a", "--", "-xn1", "-oout")["job_id"]
    slurm.wait_for(lambda: slurm.job(waiting)["Reason"] != "None")
    assert slurm.job(waiting)["JobState"] == "PENDING"
    second.write_text(good)
    slurm.wait_for_jobs(waiting)
    assert (slurm.work_dir / "out").read_text() == f"[{second}][-n][2][a]"
    apps.wait_for("echo", {"n1": "healthy", "n2": "healthy"})

    backup, published = slurm.root / "backup", slurm.root / "state/lbhoa.apps"
    assert apps.ask("backup", backup)["versions"] == 1
    before = published.read_text()
    apps.ask("retire", "echo", user=PUBLISHER)
    assert "has been retired" in apps.refusal("run", "echo", "text=a")
    assert "echo" not in published.read_text()
    slurm.wait_for(lambda: not list(slurm.root.glob("apps/*/*")))
    assert "not a database" in apps.refusal("restore", first)
    assert "not a database" in apps.refusal("backup", second)
    assert second.read_text() == good
    for node in "n1", "n2":
        slurm.end(f"probe-{node}")
    apps.ask("restore", backup)
    apps.wait_for("echo", {"n1": "unprobed", "n2": "unprobed"})
    job = apps.ask("run", "echo", "text=a", "--", "-oout")["job_id"]
    wait_for_note(slurm, job, "waits for a node where")
    slurm.start_probers("n1", "n2")
    slurm.wait_for_jobs(job)
    assert slurm.job(job)["JobState"] == "COMPLETED"
    slurm.wait_for(lambda: published.read_text() == before)

    store = slurm.root / "state/lbhoa.catalogue"
    for left, cause in [
        (None, "No such file"),
        ("", "not a catalogue"),
        ("damaged" * 1000, "not a database"),
    ]:
        slurm.wait_for(lambda: published.read_text() == before)
        apps.daemon.stop(signal.SIGKILL)
        store.unlink()
        if left is not None:
            store.write_text(left)
        apps.start_daemon()
        assert cause in apps.refusal("list")
        assert published.read_text() == before
        apps.ask("restore", backup)
        apps.wait_for("echo", {"n1": "healthy", "n2": "healthy"})
    assert store.with_suffix(".catalogue.bad").read_text() == "damaged" * 1000
    assert apps.ask("roles")["deployer"] == ["@lab"]


def test_job_waits_for_the_prober_of_a_node_with_a_fresh_disk(cluster):
    slurm = cluster(nodes=[Node("n1")])
    apps = Catalogue(slurm, "ProbePeriod=10\n")
    apps.publish("a")
    apps.deploy("a", ",".join(["n1"] * 400), "/bin/true", "--probe=true last words")
    assert "last words" in slurm.log("lbhoad")
    slurm.start_probers()
    apps.wait_for("a", {"n1": "healthy"})
    slurm.end("probe-n1")
    shutil.rmtree(slurm.root / "apps")
    job = apps.ask("run", "a", "--", "-oout")["job_id"]
    slurm.wait_for((slurm.work_dir / "out").exists)
    slurm.start_probers()
    slurm.wait_for_jobs(job)
    assert slurm.job(job)["JobState"] == "COMPLETED"

    (slurm.root / "apps/n1/a@1").unlink()
    job = apps.ask("run", "a", "--", "-oout")["job_id"]
    slurm.wait_for_jobs(job)
    assert slurm.job(job)["ExitCode"] == "127:0"
    assert "a/1 is not deployed on n1" in (slurm.work_dir / "out").read_text()


def test_each_role_is_refused_what_is_not_its_own(cluster):
    """testsuite/unit/test_catalogue.c has every case; here munge says who asks."""
    slurm = cluster(
        nodes=[Node("n1"), Node("n2", host=1)], slurm_conf=["PrivateData=nodes"]
    )
    apps = Catalogue(slurm)
    apps.publish("a")
    apps.deploy("a", "n1", "/bin/true")
    apps.ask("backup", slurm.root / "backup")
    text = json.dumps({"name": "b", "version": 1, "description": "d", "command": "x"})
    deploy = "deploy", "a", "--nodes=n2", "--path=/bin/true"
    for words, cause, users in [
        (("publish", "-"), "not a publisher", (OTHER, DEPLOYER)),
        (("retire", "a"), "not a publisher", (OTHER, DEPLOYER)),
        (deploy, "not a deployer", (OTHER, PUBLISHER)),
        (deploy, "cannot be root or SlurmUser", ("root",)),
        (("retire", "a", "--nodes=n1"), "not a deployer", (OTHER, PUBLISHER)),
        (("grant", "publisher", OTHER), "only root", (OTHER, PUBLISHER, DEPLOYER)),
        (("revoke", "deployer", "@lab"), "only root", (PUBLISHER,)),
        (("backup", "copy"), "only root", (PUBLISHER,)),
        (("restore", slurm.root / "backup"), "only root", (DEPLOYER,)),
    ]:
        for user in users:
            assert cause in apps.refusal(*words, user=user, stdin=text)
    assert [app["name"] for app in apps.ask("list", user=OTHER)["apps"]] == ["a"]
    assert list(apps.health("a", user=OTHER)) == [None]
    assert list(apps.health("a", user=DEPLOYER)) == list(apps.health("a")) == ["n1"]

    def report(node, user):
        request = {"verb": "report", "node": node, "results": [{"id": 1}]}
        signed = apps.daemon.sign(QUERY + json.dumps(request), prefix=as_user(user))
        return ask(apps.daemon, signed)

    assert "only root and SlurmUser speak" in report("n1", DEPLOYER)
    assert "not an address of node n2" in report("n2", "root")
    assert "has no node" in report("n3", "root")
    assert "not a JSON object" in ask(apps.daemon, apps.daemon.sign(QUERY + "[1"))
    assert apps.health("a") != {"n1": "healthy"}
    report("n1", "root")
    apps.wait_for("a", {"n1": "healthy"})

    assert apps.ask("revoke", "deployer", "@lab")["retired"] == 1
    assert apps.health("a") == {"n1": "retired"}
    assert "not a deployer" in apps.refusal(*deploy, user=DEPLOYER)


def test_retirement_silence_and_nodes_that_come_and_go(cluster):
    n1, n2, n3 = Node("n1"), Node("n2"), Node("n3")
    slurm = cluster(nodes=[n1, n2])
    apps = Catalogue(slurm, "ProbeRetire=0:02\n")
    slurm.start_probers()
    for name, nodes, path in [("all", "ALL", "/bin/true"), ("lost", "n1", "/lost")]:
        apps.publish(name)
        apps.deploy(name, nodes, path)
    apps.wait_for("all", {"n[1-2]": "healthy"})
    assert slurm.end("probe-n2") == 0
    apps.wait_for("lost", {"n1": "retired"})
    assert apps.health("lost", "cause") == {"n1": "/lost is missing"}
    assert slurm.log("probe-n1").count("/lost is missing") == 3
    apps.wait_for("all", {"n1": "healthy", "n2": "silent"})

    slurm.configure(nodes=[n2, n3])
    slurm.restart_controller()
    slurm.start_probers()
    apps.wait_for("all", {"n[2-3]": "healthy"})
    slurm.wait_for(lambda: 'has no node "n1"' in slurm.log("probe-n1"))


def test_a_node_that_sleeps_and_a_second_lbhoad_are_not_taken_for_silence(cluster):
    saving = [f"{key}Program=/bin/true" for key in ("Suspend", "Resume")]
    saving += ["SuspendTime=1000", "SuspendTimeout=1000"]
    slurm = cluster(nodes=[Node(f"n{i}") for i in (1, 2, 3)], slurm_conf=saving)
    apps = Catalogue(slurm)
    # As on a backup controller: it shares the store, and no prober asks it.
    slurm.spawn(
        "standby",
        [str(slurm.spec.stage / "bin/lbhoad"), f"--port={slurm.claim_port()}"],
    )
    slurm.start_probers()
    apps.publish("a")
    apps.deploy("a", "ALL", "/bin/true")
    apps.wait_for("a", {"n[1-3]": "healthy"})
    slurm.scontrol("update", "nodename=n1", "state=power_down")
    slurm.wait_for(lambda: "POWERING_DOWN" in slurm.scontrol("show", "node", "n1"))
    apps.daemon.signal(signal.SIGHUP)
    slurm.end("probe-n1")
    # So n1 has been quiet for longer when n2 is found silent.
    rounds = slurm.log("probe-n2").count("healthy")
    slurm.wait_for(lambda: slurm.log("probe-n2").count("healthy") >= rounds + 2)
    slurm.end("probe-n2")
    apps.wait_for("a", {"n[1,3]": "healthy", "n2": "silent"})
