# SPDX-License-Identifier: GPL-2.0-or-later
"""Running jobs leave a node that its owner takes over, if they asked to."""

import json
import re

from move_support import MOVABLE, MOVES, QUICK, Site
from place_support import PROMPT, cancel, epoch_sec, nodes_of, running, wait_for_nodes
from plan_support import release, started, submit_blocked, wait_for_note

from localcluster import Node


def weighted(*nodes):
    """Stock fills them in this order."""
    return [Node(f"n{i}", weight=i, **fields) for i, fields in enumerate(nodes, 1)]


def why(slurm, job):
    return json.loads(slurm.run("lbhoa", "why", "--json", job).stdout)["jobs"][0]


def test_moved_job_ends_before_its_twins_that_may_not_move(cluster):
    site = Site(cluster, weighted({"cpus": 4}, {"cpus": 4}), accounting=True)
    slurm = site.slurm
    twins = [
        site.start(seconds=5),
        site.start(MOVABLE, "--no-requeue", seconds=5),
        site.start("--comment=move:no", header="#LBHOA move:yes", seconds=5),
    ]
    job = site.start(header="#LBHOA move:yes", seconds=5)
    after = slurm.sbatch(f"--dependency=afterany:{job}", "--wrap=true")
    site.load(n1=97)

    site.logged(f"moving JobId={job} from n1 (97% busy) to n2: gain")
    site.logged(f"moved JobId={job} is RUNNING on n2")
    assert slurm.job(after)["JobState"] == "PENDING"
    slurm.wait_for_jobs(job, after)
    assert set(slurm.states(job, after).values()) == {"COMPLETED"}
    assert (slurm.work_dir / f"slurm-{job}.out").read_text() == "run on n2\n"

    # They began first, and have the same work.
    site.stays(twins[1], "it cannot be requeued")
    assert set(slurm.states(*twins).values()) == {"RUNNING"}
    assert [site.restarts(twin) for twin in twins] == [0, 0, 0]

    told = why(slurm, job)
    move = told["move"]
    assert (told["placed"], move["from"], move["to"]) == ("move", "n1", "n2")
    assert move["gain_sec"] > move["loss_sec"] > 0
    assert "from n1, which was 97% busy, to n2" in slurm.run("lbhoa", "why", job).stdout
    assert why(slurm, twins[0])["move"] is None

    def records():
        fields = "-oState,NodeList,AdminComment"
        rows = slurm.run("sacct", "-nXPD", f"-j{job}", fields).stdout
        return "COMPLETED" in rows and rows.splitlines()

    first, second = slurm.wait_for(records, what="both runs in accounting")
    assert first.startswith("REQUEUED|n1|")
    assert second.startswith("COMPLETED|n2|lbhoa-move: format 1, from n1 to n2")


def test_target_is_kept_through_a_restart_and_there_is_no_way_back(cluster):
    site = Site(cluster, weighted({}, {"cpus": 2}))
    slurm = site.slurm
    job = site.start(MOVABLE, "--open-mode=append")
    site.load(n1=100)
    site.logged(f"moving JobId={job} from n1")
    slurm.restart_controller()
    wait_for_nodes(slurm)
    # Slurm dates the job anew once it has cleared up. An older rival would go first.
    slurm.wait_for(lambda: slurm.job(job)["JobState"] != "COMPLETING")
    beside, rival = site.submit(), site.submit()
    assert nodes_of(slurm, beside) == "n2"
    site.logged(f"moved JobId={job} is RUNNING on n2")
    assert slurm.job(rival)["JobState"] == "PENDING"
    cancel(slurm, rival)

    site.aged(job, 2)
    site.load(n1=0, n2=100)
    site.stays(job, "no light node is free")
    assert site.restarts(job) == 1
    output = (slurm.work_dir / f"slurm-{job}.out").read_text()
    assert output.startswith("run on n1\n")
    assert output.endswith("run on n2\n")


def preempting_site(cluster, nodes):
    """Its default partition preempts `low`."""
    parts = [
        "main Nodes=ALL Default=YES PriorityTier=2 PreemptMode=OFF",
        "low Nodes=ALL PriorityTier=1",
    ]
    site = Site(cluster, nodes, partitions=parts)
    slurm = site.slurm
    preempting = ["PreemptType=preempt/partition_prio", "PreemptMode=CANCEL"]
    slurm.configure(slurm_conf=[*slurm.spec.slurm_conf, *preempting])
    slurm.restart_controller()
    wait_for_nodes(slurm)
    return site, slurm


def test_no_job_is_preempted_for_a_kept_or_left_node(cluster):
    site, slurm = preempting_site(cluster, weighted({}, {}, {}, {}))
    job = site.start(MOVABLE)
    guest = site.start("-plow", "-wn[3-4]", on="n[3-4]")
    site.load(n1=100)
    site.logged(f"moving JobId={job} from n1 (100% busy) to n2")
    slurm.wait_for(lambda: slurm.job(job)["JobState"] != "COMPLETING")
    for width in "-N1", "-N2":
        rival = site.submit("-xn1", width)
        slurm.wait_for(lambda job=rival: slurm.job(job)["Reason"] != "None")
        assert slurm.job(guest)["JobState"] == "RUNNING"
        cancel(slurm, rival)

    slurm.scontrol("update", "NodeName=n2", "State=DRAIN", "Reason=test")
    slurm.wait_for(lambda: slurm.job(job)["Reason"] not in ("BeginTime", "None"))
    assert slurm.job(guest)["JobState"] == "RUNNING"


def test_kept_node_delays_no_preemption_for_a_job_that_could_not_use_it(cluster):
    gpu = {"gres": "gpu:1"}
    site, slurm = preempting_site(cluster, weighted({}, {}, gpu, gpu))
    job = site.start(MOVABLE)
    guest = site.start("-plow", "-wn[3-4]", on="n[3-4]")
    site.load(n1=100)
    site.logged(f"moving JobId={job} from n1 (100% busy) to n2")
    site.submit("--gpus=2")
    slurm.wait_for(lambda: slurm.job(guest)["JobState"] != "RUNNING")
    assert slurm.job(job)["JobState"] != "RUNNING"


def test_target_has_all_that_the_job_asks_for(cluster):
    good = {"cpus": 2, "gres": "gpu:1", "features": "avx"}
    nodes = weighted(
        good,
        good | {"features": "sse"},
        good | {"gres": ""},
        good | {"memory_mb": 400},
        *[good] * 5,
    )
    parts = ["main Nodes=n[1-7,9] Default=YES", "other Nodes=n8"]
    site = Site(cluster, nodes, "Moves=dry-run\n" + QUICK, partitions=parts)
    slurm = site.slurm
    job = site.start(MOVABLE, "-Cavx", "--gpus=1", "--mem=500", "--exclude=n5")
    site.start("-wn6", "--gpus=1", on="n6")
    last = site.start("-wn9", "--mem=600", on="n9")
    slurm.scontrol(
        *("create", "reservation", "Nodes=n7", "Users=daemon"),
        *("StartTime=now+30minutes", "Duration=10"),
    )
    site.aged(job, 2)
    site.load(n1=100)
    site.stays(job, "no light node is free")
    cancel(slurm, last)

    site.logged(f"dry run: would move JobId={job} from n1 (100% busy) to n9")
    assert (site.restarts(job), why(slurm, job)["move"]) == (0, None)
    site.configure(MOVES)
    site.logged(f"moved JobId={job} is RUNNING on n9")


def test_job_that_backfill_has_tested_survives_many_trials(cluster):
    """Backfill leaves parts in a job's record that a trial on a copy could free."""
    site = Site(cluster, weighted({}, {}), "Moves=dry-run\n" + QUICK, passes=PROMPT)
    slurm = site.slurm
    first, second = site.start(), site.start(on="n2")
    job = site.submit(MOVABLE)
    slurm.wait_for(lambda: epoch_sec(slurm, job, "StartTime"), what="backfill")
    cancel(slurm, first)
    assert nodes_of(slurm, job) == "n1"
    cancel(slurm, second)
    site.load(n1=100)
    for trial in range(1, 5):
        slurm.wait_for(lambda n=trial: slurm.log().count("would move") >= n)
        slurm.scontrol("update", f"JobId={job}", f"Comment=move:yes trial{trial}")
    site.start(on="n2")
    assert (slurm.job(job)["JobState"], site.restarts(job)) == ("RUNNING", 0)


def test_job_that_loses_its_target_or_brings_its_load(cluster):
    conf = "Moves=yes MoveAfter=0:04 MoveCoolDown=0:01\nNodeName=n4 Speed=0.9\n"
    site = Site(cluster, weighted({}, {}, {}, {}), conf)
    slurm = site.slurm
    job = site.start(MOVABLE)
    site.aged(job, 1)
    site.load(n1=100)
    site.logged(f"moving JobId={job} from n1 (100% busy) to n2")
    site.load(n1=0, n2=100)
    assert nodes_of(slurm, job) == "n3"
    site.load(n3=100)
    site.stays(job, "the load came with its last move")


def test_moves_are_off_by_default_with_looping_thresholds_and_under_advice(cluster):
    site = Site(cluster, weighted({}, {}), QUICK)
    job = site.start(MOVABLE)
    site.load(n1=100)
    site.aged(job, 5)
    assert "JobId" not in "".join(
        line for line in site.slurm.log().splitlines() if "lbhoa:" in line
    )
    site.configure("MoveAbove=40 MoveBelow=50\n" + MOVES)
    site.logged("or moves would loop")
    site.aged(job, 8)
    assert site.restarts(job) == 0
    site.configure("Mode=advise Moves=yes\n" + QUICK)
    site.logged(f"dry run: would move JobId={job}")
    assert site.restarts(job) == 0


def test_jobs_that_a_move_would_harm_stay(cluster):
    site = Site(cluster, weighted(*[{"cpus": 8}] * 3), passes=PROMPT)
    slurm = site.slurm
    several = "it has several nodes"
    reasons = {
        site.start(MOVABLE, "-wn1"): "it asked for its node",
        site.start(MOVABLE, "-N2", on="n[1-2]"): several,
        site.start(MOVABLE, "--deadline=now+3620"): "a new run could miss",
    }
    slurm.scontrol("suspend", site.start(MOVABLE))
    throttled = site.submit(MOVABLE, "--array=0-1%1")
    assert nodes_of(slurm, f"{throttled}_0") == "n1"
    reasons[slurm.job(f"{throttled}_0")["JobId"]] = "a waiting job would take"
    parts = "-n1", MOVABLE, ":", "-n1", "--exclude=n1"
    het = slurm.sbatch("--exclude=n[2-3]", *parts, "--wrap=sleep 600")
    reasons[het] = several
    assert nodes_of(slurm, f"{het}+0") == "n1"
    site.load(n1=100)
    for job, reason in reasons.items():
        site.stays(job, reason)
    assert "moving" not in slurm.log()


def test_tasks_move_by_their_hints_one_at_a_time(cluster):
    conf = "Moves=yes MoveAfter=0:01 MoveCoolDown=10\n"
    site = Site(cluster, weighted({"cpus": 3}, {"cpus": 4}), conf)
    slurm = site.slurm
    site.load(n2=100)
    array = site.submit("--array=0-2", "--comment=move:yes work:0=900,1=3000,2=600")
    assert running(slurm, 3) == {"n1": 3}
    site.load(n1=70)
    site.stays(slurm.job(f"{array}_2")["JobId"], "no light node is free")
    site.load(n2=0)
    site.logged("is RUNNING on n2")
    assert slurm.log().count("lbhoa: moving") == 1
    # By its time limit alone, a task that has run for seconds gains little.
    (gain,) = re.findall(r"to n2: gain (\d+) s", slurm.log())
    assert int(gain) > 1000

    # The cool-down outlasts a restart.
    slurm.restart_controller()
    wait_for_nodes(slurm)
    site.load(n1=100)
    site.aged(f"{array}_0", int(slurm.job(f"{array}_0")["RunTime"][-2:]) + 3)
    assert sum(site.restarts(f"{array}_{k}") for k in range(3)) == 1

    # With none to speak of, each move still waits for the one before.
    site.configure(MOVES)
    slurm.wait_for(lambda: slurm.log().count("lbhoa: moving") == 3)
    steps = re.findall(r"lbhoa: (moving|moved) ", slurm.log())
    assert steps[:5] == ["moving", "moved", "moving", "moved", "moving"]


def test_waiting_tasks_leave_a_heavy_node_and_a_light_one_draws_them(cluster):
    site = Site(cluster, weighted({}, {}), "")
    slurm = site.slurm
    array = submit_blocked(slurm, [1200] * 6)
    started(slurm, array, 2)
    wait_for_note(slurm, array, "4 tasks on 2 nodes")

    site.load(n1=90)
    assert ">n1" not in wait_for_note(slurm, array, "4 tasks on 1 node")
    release(slurm, f"{array}_{started(slurm, array)[0].index}")
    release(slurm, f"{array}_{started(slurm, array)[1].index}")
    wait_for_note(slurm, array, "3 tasks on 1 node")
    assert [run.node for run in started(slurm, array, 3)[2:]] == ["n2"]

    site.load(n1=0)
    assert started(slurm, array, 4)[3].node == "n1"
    wait_for_note(slurm, array, "2 tasks on 2 nodes")
