# SPDX-License-Identifier: GPL-2.0-or-later
"""lbhoad fills the history from a real slurmdbd, and publishes what it teaches."""

import contextlib
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from daemon_support import AS_NOBODY, NOBODY, Lbhoad, needs_root

from localcluster import Node, nodes_with_speeds, speed_lines
from localcluster.host import user

DIARY_HOURS = 5 * 168 + 1
OVERLAP_SEC = 30
SACCT_FIELDS = (
    "JobID,User,JobName,Comment,AdminComment,State,Submit,Start,End,ElapsedRaw,"
    "Timelimit,AllocTRES,NodeList,NTasks,TotalCPU,MaxRSS,TRESUsageInTot,TRESUsageOutTot"
)


def sql(slurm, statement, *values, path="state/lbhoa.db"):
    with contextlib.closing(sqlite3.connect(slurm.root / path, timeout=60)) as db, db:
        return db.execute(statement, values).fetchall()


def history(slurm, *words, prefix=(), **options):
    command = slurm.spec.stage / "bin/lbhoa", "history", *words, "--json"
    result = slurm.run(*prefix, *command, **options)
    return result.stderr if result.returncode else json.loads(result.stdout)


def learned(slurm, name, lead):
    """The words of each line of that kind in a published file."""
    with contextlib.suppress(FileNotFoundError):
        lines = (slurm.root / "state/lbhoa.learned" / name).read_text().splitlines()
        return [line.split()[1:] for line in lines if line.startswith(f"{lead} ")]
    return []


def test_every_run_is_stored_once_through_kills_and_an_outage(cluster):
    nodes = nodes_with_speeds([1, 1, 2], cpus=2)
    gather = ["JobAcctGatherType=jobacct_gather/linux", "JobAcctGatherFrequency=1"]
    slurm = cluster(nodes=nodes, accounting=True, slurm_conf=gather)
    daemon = Lbhoad(slurm, "LoadSources=none\n" + speed_lines(nodes)).start()

    # Its first step ends long before it does.
    burn = "python3 -c 'import time\nwhile time.process_time() < 1: pass'"
    script = f"#!/bin/sh\nsrun {burn}\ntouch burnt\nsleep 999\n"
    long_job = slurm.sbatch("-Jlong", "-t20", script=script)
    slurm.wait_for((slurm.work_dir / "burnt").exists)
    burnt_sec = time.time()

    # With no signal, within the minute before an array's next run.
    work = [2, 8, 4]
    slurm.wait_for_jobs(slurm.submit_tasks(work, "-Jsweep"))

    def tasks():
        lines = learned(slurm, f"user.{os.getuid()}", "array")
        return [float(w.partition("=")[2]) for x in lines for w in x if "=" in w]

    slurm.wait_for(lambda: len(tasks()) == 3, 60, "the array's work")
    assert all(
        true - 2 <= seen <= true + 6 for seen, true in zip(tasks(), work, strict=True)
    )
    assert (slurm.root / "state/lbhoa.learned").stat().st_mode & 0o777 == 0o700
    # A note reaches accounting in AdminComment, which Slurm sends at the end.
    noted = slurm.submit_tasks([1, 3], "-Jnoted", hints=[1, 3])
    slurm.wait_for_jobs(noted)
    assert "lbhoa: plan" in slurm.wait_for(
        lambda: slurm.run("sacct", "-nPXj", noted, "-oAdminComment").stdout.strip()
    )

    slurm.end("slurmdbd")
    moments = random.Random(1)
    for _ in range(4):
        slurm.sbatch("--array=0-2", "-Jmeanwhile", "--wrap=exit $SLURM_ARRAY_TASK_ID")
        time.sleep(moments.uniform(0, 1))
        daemon.stop(signal.SIGKILL)
        daemon.start()
    assert daemon.study()["no_slurmdbd"] > 0
    # The second array may have been learned too, just before the outage.
    assert len(tasks()) >= 3
    slurm.spawn("slurmdbd", ["slurmdbd", "-D"])
    slurm.wait_for(lambda: len(slurm.run("squeue", "-h").stdout.splitlines()) == 1)

    def count():
        daemon.signal(signal.SIGHUP)
        time.sleep(moments.uniform(0, 0.5))
        daemon.stop(signal.SIGKILL)
        daemon.start()
        return sql(slurm, "SELECT count(*) FROM runs")[0][0]

    slurm.wait_for(lambda: count() >= 17, 120, "the outage's jobs")
    outcomes = "SELECT outcome, count(*) FROM runs WHERE name = 'meanwhile' GROUP BY 1"
    assert sql(slurm, outcomes) == [(0, 4), (1, 8)]

    def cursor_has_passed_the_step():
        slurm.wait_for_jobs(slurm.sbatch("-Jtick", "--wrap=true"))
        daemon.study()
        until_sec = sql(slurm, "SELECT read_until FROM state")[0][0]
        return until_sec > burnt_sec + OVERLAP_SEC + 1

    slurm.wait_for(cursor_has_passed_the_step, 120, interval_sec=2)
    slurm.scontrol("requeuehold", long_job)
    query = "SELECT outcome, cpu_sec, limit_sec FROM runs WHERE name = 'long'"
    slurm.wait_for(lambda: daemon.study() and sql(slurm, query))
    assert sql(slurm, query) == [(4, pytest.approx(1.3, abs=0.4), 1200)]

    # An import of the same jobs says the same of each, and adds none.
    def agree():
        daemon.study()
        dump = slurm.run("sacct", "-PaD", "-Snow-1hour", "-o", SACCT_FIELDS).stdout
        (slurm.root / "copy.db").unlink(missing_ok=True)
        history(slurm, "import", "-", f"--db={slurm.root}/copy.db", stdin=dump)
        query = (
            "SELECT job, task, start_sec, name, outcome, elapsed_sec, limit_sec, cpus,"
            " memory_mb, round(peak_mb), by_work FROM runs ORDER BY 1, 2, 3"
        )
        return sql(slurm, query) == sql(slurm, query, path="copy.db") and dump

    assert history(slurm, "import", "-", stdin=slurm.wait_for(agree))["added"] == 0

    assert history(slurm, "forget", "--all")["forgotten"] >= 19
    daemon.study()
    assert history(slurm)["runs"] == 0
    assert not tasks()


def test_a_task_that_ends_before_its_start_is_known_counts_once(cluster):
    slurm = cluster(nodes=[Node("n1", cpus=3)], accounting=True)
    daemon = Lbhoad(slurm).start()
    arrays = []

    def read_with_stubs():
        arrays.append(slurm.sbatch("--array=0-2", "--wrap=true"))
        slurm.wait_for_jobs(arrays[-1])
        daemon.study()
        listing = slurm.run("sacct", "-anPX", "-oJobName,State").stdout
        # slurmctld may happen to send the starts in time.
        return "allocation|COMPLETED" in listing or len(arrays) == 4

    slurm.wait_for(read_with_stubs)
    tasks = "SELECT count(*) FROM runs WHERE name = 'wrap'"
    slurm.wait_for(lambda: daemon.study() and sql(slurm, tasks) == [(3 * len(arrays),)])
    assert sql(slurm, "SELECT count(*) FROM runs") == [(3 * len(arrays),)]


def test_a_query_that_is_cut_off_is_asked_again(cluster):
    slurm = cluster(nodes=[Node("n1")], accounting=True)
    job = slurm.sbatch("--wrap=true")
    slurm.wait_for(lambda: "COMPLETED" in slurm.run("sacct", "-PXj", job).stdout)
    daemon = Lbhoad(slurm)
    # A new controller answers only after slurmdbd, which the lock below stalls.
    slurm.run("sinfo")
    socket = f"--socket={slurm.root}/db/socket"
    client = ["mariadb", "--no-defaults", socket, f"--user={user()}", "-Ne"]

    def ask(statement):
        return slurm.run(*client, statement).stdout.split()

    def sessions(condition):
        return ask(f"SELECT id FROM information_schema.processlist WHERE {condition}")

    def held():
        return sessions("state LIKE '%metadata lock' AND info LIKE '%t1.account%'")

    def cut_off(cut):
        """Cuts the queries of lbhoad and of `lbhoa why` while they wait."""
        before = daemon.counts()["no_slurmdbd"]
        command = slurm.spec.stage / "bin/lbhoa", "why", job + 1
        why = pool.submit(slurm.run, *command, check=False)
        daemon.signal(signal.SIGHUP)
        slurm.wait_for(lambda: len(held()) == 2, what="both queries")
        cut()
        assert why.result().returncode == 1
        assert "no answer from slurmdbd" in why.result().stderr
        slurm.wait_for(lambda: daemon.counts()["no_slurmdbd"] > before)

    table = ask("SHOW TABLES FROM slurm_acct_db LIKE '%job_table'")[0]
    lock = f"LOCK TABLES slurm_acct_db.`{table}` WRITE; DO SLEEP(999)"
    slurm.spawn("lock", [*client, lock])
    (holder,) = slurm.wait_for(lambda: sessions("state = 'User sleep'"))
    daemon.start()
    with ThreadPoolExecutor() as pool:
        # slurmdbd loses its database, and then dies itself.
        cut_off(lambda: ask("".join(f"KILL {session};" for session in held())))
        cut_off(lambda: slurm.end("slurmdbd", signal.SIGKILL))
    slurm.end("lock", signal.SIGKILL)
    slurm.run(*client, f"KILL {holder}", check=False)
    slurm.spawn("slurmdbd", ["slurmdbd", "-D"])
    daemon.wait_for_recorded(1)
    assert sql(slurm, "SELECT job FROM runs") == [(job,)]


@needs_root
def test_a_kill_within_a_write_and_a_full_disk_lose_nothing(cluster):
    if subprocess.run(["unshare", "-m", "true"], check=False).returncode:
        pytest.skip("needs a mount namespace for a small disk")
    slurm = cluster(nodes=[Node("n1", cpus=3)], accounting=True)
    daemon = Lbhoad(slurm).start()
    path = slurm.root / "state/lbhoa.db"

    def run_three_jobs():
        job = slurm.sbatch("--array=0-2", "--wrap=true")
        slurm.wait_for_jobs(job)
        ended = ("sacct", "-nPXj", job, "-oState")
        slurm.wait_for(lambda: slurm.run(*ended).stdout.count("COMPLETED") == 3)

    run_three_jobs()
    daemon.wait_for_recorded(3)
    daemon.stop()
    run_three_jobs()
    # A reader keeps the next transaction from ending.
    with contextlib.closing(sqlite3.connect(path)) as reader:
        reader.execute("BEGIN")
        assert len(reader.execute("SELECT * FROM runs").fetchall()) == 3
        daemon.start()
        slurm.wait_for(path.with_name("lbhoa.db-journal").exists)
        daemon.stop(signal.SIGKILL)
    assert sql(slurm, "SELECT count(*) FROM runs") == [(3,)]
    daemon.start().wait_for_recorded(3)
    daemon.stop()
    assert sql(slurm, "SELECT count(*) FROM runs") == [(6,)]

    disk = slurm.root / "disk"
    disk.mkdir()
    mount = 'mount -t tmpfs -o size=4m none "$0" && cp "$1" "$0" && touch "$0/filler"'
    holder = ["unshare", "-m", "sh", "-c", f"{mount} && exec sleep 999", disk, path]
    slurm.spawn("disk", list(map(str, holder)))
    inside = ("nsenter", "--root", "-m", f"-t{slurm.pid('disk')}")
    filler = Path(f"/proc/{slurm.pid('disk')}/root{disk}/filler")
    slurm.wait_for(filler.exists)
    with pytest.raises(OSError, match="No space"):
        filler.write_bytes(bytes(4 << 20))
    daemon.configure(f"LoadSources=agent\nHistoryFile={disk}/lbhoa.db\n")
    run_three_jobs()
    counts = daemon.start(prefix=inside).study()
    assert counts["history_failed"] > counts["recorded"] == 0
    assert "its disk is nearly full" in slurm.log("lbhoad")
    assert history(slurm, prefix=inside)["runs"] == 6
    daemon.tell("n1", other=0.5)

    filler.unlink()
    daemon.wait_for_recorded(3)
    daemon.stop()
    shutil.copy(filler.with_name("lbhoa.db"), path)
    assert sql(slurm, "SELECT count(*), count(DISTINCT task) FROM runs") == [(9, 3)]
    assert sql(slurm, "PRAGMA integrity_check") == [("ok",)]


def trace(uid, name, first_job):
    """An array that takes 2.5 times as long on n3 in its later runs."""
    start, rows = int(time.time()) - 40_000, ""
    for run in range(24):
        for index in range(6):
            node = 1 + (run + index) % 3
            seconds = 100 * (1 + index) * (2.5 if node == 3 and run >= 18 else 1)
            at = start + 1600 * run
            job = f"{first_job + run}_{index}"
            rows += f"{job}|{uid}|{name}|{at}|{at + seconds:.0f}|n{node}\n"
    return "JobID|UID|JobName|Start|End|NodeList\n" + rows


@needs_root
def test_imports_and_weeks_without_slurmdbd_and_who_may_see_them(cluster):
    slurm = cluster(nodes=[Node("n1"), Node("n2"), Node("n3")])
    slurm.configure(stage=shutil.copytree(slurm.spec.stage, slurm.root / "stage"))
    daemon = Lbhoad(slurm)
    secret = trace(0, "secret", 100)
    assert history(slurm, "import", "-", stdin=secret)["added"] == 144
    history(slurm, "import", "-", stdin=trace(NOBODY, "mine", 200))
    # Five weeks in which n2 was 70% busy.
    hour = (int(time.time()) + time.localtime().tm_gmtoff) // 3600
    diary = "INSERT INTO diaries SELECT id, ?, ? FROM nodes WHERE name = 'n2'"
    sql(slurm, diary, hour - 1, bytes([70] * DIARY_HOURS))

    daemon.start().study()
    assert daemon.wait_for_event("slow_node")["message"].startswith("n3 ")
    assert len(learned(slurm, f"user.{NOBODY}", "array")) == 1
    assert len(learned(slurm, "weeks", "week")) == 1

    def stored_diaries():
        daemon.tell("n1", other=0.5)
        daemon.study()
        return sql(slurm, "SELECT count(*) FROM diaries")[0][0]

    slurm.wait_for(lambda: stored_diaries() == 2)

    def as_user(*words):
        return history(slurm, *words, prefix=AS_NOBODY, check=False)

    view = as_user()
    assert [node["slow"] for node in view["nodes"]] == [False, False, True]
    assert view["nodes"][1]["week"][0]["busy"] == 0.7
    assert (view["runs"], [user["uid"] for user in view["users"]]) == (144, [NOBODY])
    assert as_user("--name=secret")["users"] == []
    for words in (["--user=root"], ["forget", "--user=0"], ["import", "-"]):
        assert "only root and SlurmUser" in as_user(*words)
    assert "Permission denied" in as_user(f"--db={slurm.root}/state/lbhoa.db")

    assert as_user("forget", "--name=secret")["forgotten"] == 0
    assert as_user("forget", "--all")["forgotten"] == 144
    slurm.wait_for(lambda: not learned(slurm, f"user.{NOBODY}", "array"))
    daemon.study()
    assert history(slurm)["runs"] == 144
    assert learned(slurm, "weeks", "week")
    assert history(slurm, "forget", "--nodes=n2")["forgotten"] == 48
    daemon.study()
    assert not learned(slurm, "weeks", "week")
    assert history(slurm, "--nodes=n2")["nodes"][0]["week"] == []

    slurm.configure(slurm_conf=["PrivateData=jobs,nodes"])
    slurm.restart_controller()
    slurm.wait_for(lambda: as_user()["nodes"] is None)
    assert "secret" not in str(as_user())
    for verb in ("show", "forget"):
        assert "PrivateData=nodes" in as_user(verb, "--nodes=n1")
    assert len(history(slurm)["nodes"]) == 3

    assert history(slurm, "import", "-", stdin=secret)["added"] == 48
    daemon.study()
    assert learned(slurm, "user.0", "array") and learned(slurm, "speeds", "speed")
    daemon.configure("Learn=speed\n")
    daemon.study()
    assert not learned(slurm, "user.0", "array") and learned(slurm, "speeds", "speed")
    daemon.configure("Learn=none\n")
    counts = daemon.study()
    assert not list((slurm.root / "state/lbhoa.learned").iterdir())
    assert counts["history_failed"] == counts["no_slurmdbd"] == 0
