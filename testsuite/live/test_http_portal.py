# SPDX-License-Identifier: GPL-2.0-or-later
"""Jobs over HTTP, through a real slurmrestd with each user's own token."""

import base64
import json
import signal
from concurrent.futures import ThreadPoolExecutor

from catalogue_support import Catalogue, as_user
from daemon_support import Lbhoad, needs_root
from http_support import Api, document

from localcluster import Node, nodes_with_speeds, speed_lines

ALICE, BOB = "daemon", "bin"
WORDS = [{"name": "word"}, {"name": "code", "type": "integer", "default": 0}]


def start_portal(slurm, nodes):
    """With the application "say", which is healthy on those nodes."""
    catalogue = Catalogue(slurm, speed_lines(slurm.spec.nodes))
    catalogue.daemon.wait_for_event("http")
    slurm.start_probers()
    slurm.work_dir.chmod(0o1777)
    path = catalogue.install("say", 'printf "%s|%s" "$USER" "$1"; exit "$2"')
    catalogue.publish(
        "say", type="mem", command="{path} {word} {code}", parameters=WORDS
    )
    catalogue.deploy("say", nodes, path)
    catalogue.wait_for("say", {nodes: "healthy"})
    return catalogue.daemon


def ended(slurm, api, job):
    def records():
        found = api.get(f"jobs/{job}")["jobs"]
        return all(record["ended"] for record in found) and found

    return slurm.wait_for(records, what=f"the end of job {job}")


def altered(token, **claims):
    head, body, signature = token.split(".")
    body = json.dumps(json.loads(base64.urlsafe_b64decode(body + "==")) | claims)
    body = base64.urlsafe_b64encode(body.encode()).decode().rstrip("=")
    return f"{head}.{body}.{signature}"


@needs_root
def test_from_the_catalogue_to_an_ended_job_and_a_plan(cluster):
    slurm = cluster(nodes=nodes_with_speeds([1, 4], cpus=50), rest=True)
    daemon = start_portal(slurm, "n1")
    api = Api(daemon, f"SLURM_JWT={slurm.token(ALICE)}")
    assert api.get("site")["user"] == ALICE
    assert [app["name"] for app in api.get("apps")["apps"]] == ["say"]
    assert api.get("apps/say") == api.get("apps/SAY/1")
    assert api.get("jobs") == {"version": 1, "total": 0, "jobs": []}

    word = "$(touch x) `y` '\"\\ <b>é;"
    work = str(slurm.work_dir)
    limits = {"cpus": 2, "memory_mb": 77, "minutes": 9, "partition": "main"}
    job = api.run(
        "say",
        parameters={"word": word, "code": "3"},
        directory=work,
        account="",
        **limits,
    )
    (record,) = ended(slurm, api, job)
    wanted = {"state": "FAILED", "exit_code": 3, "nodes": "n1", "user": ALICE}
    assert {key: record[key] for key in wanted} == wanted
    assert record["submit"] <= record["start"] <= record["end"]
    assert slurm.run("cat", record["output"]).stdout == f"{ALICE}|{word}"
    wanted = {"CPUs/Task": "2", "MinMemoryNode": "77M", "TimeLimit": "00:09:00"}
    assert {key: slurm.job(job)[key] for key in wanted} == wanted
    assert api.refusal(f"jobs/{job}/plan") == "404 only job arrays have plans"

    good = {"app": "say", "parameters": {"word": "w"}}
    for body, refusal in [
        ({}, "400 app is missing"),
        ({"app": "none"}, "404 "),
        ({"app": "say"}, '400 "word" needs a value'),
        (good | {"script": "id"}, '400 unknown key "script"'),
        (good | {"parameters": {"word": "a\n#SBATCH"}}, "400 "),
        (good | {"directory": "work"}, "400 directory must start with /"),
        (good | {"partition": "main\0"}, "400 partition must be one line"),
        (good | {"cpus": 1.5}, "400 cpus must be a whole number"),
        (good | {"partition": "none"}, "400 Slurm refuses the job: Invalid partition"),
        (good | {"memory_mb": 10**6}, "400 Slurm refuses the job: "),
        ('{"app": "say",}', "400 line 1, column 15: remove the comma"),
        ("{}".encode("utf-16"), "400 the body is not UTF-8"),
    ]:
        assert api.refusal("jobs", "POST", body=body).startswith(refusal), body

    root = Api(daemon, slurm.token())
    array = slurm.submit_tasks([0.2, 4, 0.2], "-c50", hints=[0.2, 4, 0.2])
    ended(slurm, root, array)
    plan = slurm.wait_for(
        lambda: (p := api.find(f"jobs/{array}_1/plan")) and p["ended"] and p
    )
    ran = {task["index"]: task["ran"]["node"] for task in plan["tasks"]}
    assert ran == {run.index: run.node for run in slurm.runs(array)}
    assert {t["index"]: t["planned"]["node"] for t in plan["tasks"]}[1] == "n2"
    metrics = api.metrics()
    assert metrics["plan_cpu_seconds_sum"] > 0 and metrics["plan_gap_ratio_count"] > 0

    held = slurm.sbatch("--hold", "--array=0-9", "-J", "<i>\x1b", "--wrap=true")
    parts = slurm.sbatch(
        "--begin=now+1day",
        script="#!/bin/sh\n#SBATCH -n1\n#SBATCH hetjob\n#SBATCH -n1\n",
    )
    for name in (job, array, f"{array}_1", held, f"{held}_4", f"{parts}+1"):
        records = api.get(f"jobs/{name}")["jobs"]
        why = json.loads(slurm.run("lbhoa", "why", name, "--json").stdout)["jobs"]
        assert [
            {key: r[key] for key in why[0] if key != "reason"} for r in records
        ] == [{k: v for k, v in w.items() if k != "reason"} for w in why]
    rows = [f"  {row['title']:10} {row['text']}" for row in record["why"]]
    assert rows and rows == slurm.run("lbhoa", "why", job).stdout.splitlines()[1:]
    assert api.get(f"jobs/{held}")["jobs"][0]["reason"] == "JobHeldUser"
    own = api.get("jobs")["jobs"]
    assert own[-1] == record and {each["user"] for each in own} == {ALICE}
    assert root.get("jobs")["jobs"][2]["id"] == f"{held}_[0-9]"
    assert api.refusal(f"jobs/{held}_10").startswith("404 ")
    assert api.refusal("jobs/submit").startswith("400 ")

    for path in ("nodes", "nodes/n1/week", "openapi.yaml"):
        api.get(path)
    paths = document()["paths"]
    assert api.served == {(method, path) for path in paths for method in paths[path]}

    with ThreadPoolExecutor(100) as pool:
        jobs = set(
            pool.map(
                lambda n: api.run("say", parameters={"word": str(n)}, directory=work),
                range(100),
            )
        )
    slurm.wait_for_jobs(*jobs, timeout_sec=300)
    states = [r["state"] for r in api.get("jobs")["jobs"] if r["job_id"] in jobs]
    assert states == ["COMPLETED"] * 100


@needs_root
def test_what_is_private_stays_so(cluster):
    slurm = cluster(
        nodes=[Node("n1")], slurm_conf=["PrivateData=jobs,nodes"], rest=True
    )
    daemon = start_portal(slurm, "n1")
    alice, bob, root = (Api(daemon, slurm.token(user)) for user in (ALICE, BOB, ""))
    options = "--parsable", "--array=0-1", "--comment=work:0=1,1=2", "--wrap=true"
    array = int(slurm.run(*as_user(ALICE), "sbatch", *options).stdout)
    slurm.wait_for(lambda: alice.find(f"jobs/{array}/plan"), what="the plan")
    assert alice.get("jobs")["total"] and root.get(f"jobs/{array}/plan")
    assert bob.get("jobs")["total"] == 0
    for path in (f"jobs/{array}", f"jobs/{array}_0", f"jobs/{array}/plan"):
        assert bob.refusal(path) == bob.refusal("jobs/999")

    def deployed_on(api):
        return api.get("apps/say")["app"]["deployments"][0]["health"][0]["nodes"]

    assert (deployed_on(root), deployed_on(bob)) == ("n1", None)
    assert (
        "n1" in repr(root.metrics()) and root.get("nodes") and root.get("nodes/n1/week")
    )
    for api in (bob, Api(daemon)):
        for path in ("nodes", "nodes/n1/week", "nodes/n9/week"):
            assert api.refusal(path).startswith("403 with PrivateData=nodes")
    assert "n1" not in repr(Api(daemon).metrics())

    order = {"app": "say", "parameters": {"word": "w"}}
    for token, cause in [
        (None, "scontrol token"),
        (bob.token[:30], "not a whole Slurm token"),
        (altered(bob.token, sun=f"{ALICE}\r\nA: b"), "not a whole Slurm token"),
        (altered(bob.token, exp=1), "expired"),
        (altered(bob.token, sun=ALICE), "does not accept"),
        (altered(bob.token, sun="no-such-user"), "does not accept"),
    ]:
        api = Api(daemon, token)
        paths = ["apps", "apps/say", "jobs", f"jobs/{array}", f"jobs/{array}/plan"]
        refusals = [
            api.refusal(p)
            for p in paths + (["site", "nodes", "/metrics"] if token else [])
        ]
        for refusal in [*refusals, api.refusal("jobs", "POST", body=order)]:
            assert refusal.startswith("401 ") and cause in refusal
    assert bob.token.split(".")[2] not in slurm.log("lbhoad")


def test_a_silent_or_absent_slurmrestd(cluster):
    slurm = cluster(nodes=[Node("n1")], slurm_conf=["MessageTimeout=3"], rest=True)
    daemon = Lbhoad(slurm).start_http()
    api = Api(daemon, slurm.token())
    slurm.wait_for(lambda: api.find("nodes"))
    slurm.run("kill", "-STOP", slurm.pid("slurmrestd"))
    with ThreadPoolExecutor(200) as pool:
        calls = [pool.submit(api.refusal, "jobs/1") for _ in range(200)]
        slurm.wait_for(lambda: sum(call.done() for call in calls) >= 8)
        daemon.tell("n1", other=0)
        assert api.get("nodes") and not all(call.done() for call in calls)
        slurm.end("slurmrestd", signal.SIGKILL)
    assert {call.result()[:4] for call in calls} == {"502 ", "503 "}
    assert daemon.events("no_slurmrestd")
    slurm.start_slurmrestd()
    assert api.get("jobs")["total"] == 0
    slurm.stop_controller()
    assert api.refusal("site").startswith("502 ")
