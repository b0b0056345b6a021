# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa history` on a database of its own."""

import contextlib
import json
import random
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest
from conftest import COMMAND

HEADER = "JobID|User|JobName|State|Start|End|NodeList\n"
EPOCH = 1_700_000_000
WORK = [400, 80, 1600, 200, 800, 120]
SPEEDS = {"n1": 1, "n2": 2, "n3": 0.5}


def row(job, user="7001", name="sweep", start=0, seconds=60, node="n1"):
    start += EPOCH
    return f"{job}|{user}|{name}|COMPLETED|{start}|{start + seconds:.0f}|{node}\n"


def arrays(rounds=6):
    """One array, run again and again with its tasks on other nodes."""
    rows = ""
    for run in range(rounds):
        for index, work in enumerate(WORK):
            node = list(SPEEDS)[(run + index) % len(SPEEDS)]
            time_sec = work / SPEEDS[node]
            rows += row(
                f"{100 + run}_{index}", "7001", "sweep", run * 5000, time_sec, node
            )
    return rows


def flood(count, first=1000):
    return HEADER + "".join(
        row(job, f"{7000 + job % 7}", start=job) for job in range(first, first + count)
    )


@pytest.fixture
def history(lbhoa):
    def run(*words, **options):
        return json.loads(
            lbhoa("history", *words, "--db=h.db", "--json", **options).stdout
        )

    return run


def sql(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as db:
        return db.execute(statement).fetchall()


def expect_the_arrays(view):
    speeds = {node["name"]: node["speed"] for node in view["nodes"]}
    unit = speeds["n1"]
    assert {n: s / unit for n, s in speeds.items()} == pytest.approx(SPEEDS, rel=0.05)
    tasks = view["users"][0]["jobs"][0]["array"]["tasks"]
    assert [task["work"] / unit for task in tasks] == pytest.approx(WORK, rel=0.05)


def test_imported_runs_teach_speeds_and_work(history, lbhoa, tmp_path):
    assert history("import", "-", stdin=HEADER + arrays())["added"] == 36
    assert (tmp_path / "h.db").stat().st_mode & 0o777 == 0o600
    expect_the_arrays(history("show", "--name=sweep"))
    text = lbhoa("history", "--db=h.db", "--name=sweep", "--nodes=n[1-2]").stdout
    assert "User 7001" in text and "task 5: " in text and "n3" not in text

    fields = "--fields=JobID,User,JobName,State,Start,End,NodeList"
    again = history("import", "-", fields, stdin=arrays(7))
    assert (again["added"], again["known"]) == (6, 36)


def test_a_node_list_alone_tells_how_wide_a_job_was(history, tmp_path):
    widths = {"n1": 1, "n[7]": 1, "n1,n2": 2, "n[01-04,9],gpu1": 6, "r[1-2]c[1-8]": 16}
    widths |= dict.fromkeys(["", "n[1-", "n[", "n[3-1]", "n[1-99999999999]"], 0)
    rows = "".join(row(1 + job, node=nodes) for job, nodes in enumerate(widths))
    history("import", "-", stdin=HEADER + rows)
    stored = sql(tmp_path / "h.db", "SELECT node_count FROM runs ORDER BY job")
    assert [count for (count,) in stored] == list(widths.values())


def test_a_database_of_format_1_opens_whole(history, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "h.db")) as db:
        db.executescript((Path(__file__).parent / "history-v1.sql").read_text())
        # Its weeks would have lapsed by now.
        hour = (int(time.time()) + time.localtime().tm_gmtoff) // 3600
        db.execute("UPDATE diaries SET last_hour = ?", (hour,))
        db.commit()
    expect_the_arrays(history("--name=sweep"))
    view = history()
    assert (view["runs"], view["limit"], view["read_until"]) == (37, 5000, 1700040000)
    weeks = [[spell["busy"] for spell in node["week"]] for node in view["nodes"]]
    assert weeks == [[], [0.7] * 7, []]
    (job,) = view["users"][1]["jobs"]
    assert (job["name"], job["app"], job["type"]) == ("align", "blast", "mem")
    usage = job["cpu_efficiency"], job["mb_per_cpu"], job["traffic_bps"]
    assert usage == (0.04, 3500, 200_000)
    assert history("import", "-", stdin=HEADER + arrays(7))["added"] == 6
    assert history("forget", "--user=7002")["forgotten"] == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("PRAGMA user_version = 2", "has format 2"),
        ("PRAGMA application_id = 5", "is not a history"),
        (None, "not a database"),
    ],
)
def test_another_file_is_left_alone(history, lbhoa, tmp_path, change, cause):
    path = tmp_path / "h.db"
    history("import", "-", stdin=flood(3))
    if change:
        sql(path, change)
    else:
        path.write_text(flood(3))
    before = path.read_bytes()
    for words in (["show"], ["forget", "--all"], ["import", "-"]):
        result = lbhoa("history", *words, "--db=h.db", stdin=flood(5), status=1)
        assert cause in result.stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("words", "count"),
    [
        (["--user=7002"], 2),
        (["--name=sweep"], 37),
        (["--user=7002", "--name=sweep"], 1),
        (["--nodes=n[2-3]"], 24),
        (["--name=other"], 0),
        (["--all"], 38),
    ],
)
def test_forgetting(history, tmp_path, words, count):
    others = row(1, "7002", "sweep") + row(2, "7002", "secret-plan")
    history("import", "-", stdin=HEADER + arrays() + others)
    assert history("forget", *words)["forgotten"] == count
    view = history()
    assert view["runs"] == 38 - count
    stored = b"secret-plan" in (tmp_path / "h.db").read_bytes()
    assert stored == ("secret-plan" in str(view))


@pytest.mark.parametrize(
    "words",
    [
        ["forget"],
        ["forget", "--user="],
        ["forget", "--name", ""],
        ["forget", "--all", "--user=7001"],
        ["forget", "--user=7001", "--user=7002"],
        ["forget", "--all", "sweep"],
        ["import"],
        ["shwo"],
        ["show", "--fields=JobID"],
        ["--user"],
    ],
)
def test_usage_errors(lbhoa, words):
    assert "--help" in lbhoa("history", "--db=h.db", *words, status=2).stderr


def test_bad_input_creates_nothing(history, lbhoa, tmp_path):
    def fails(*words, stdin=""):
        return lbhoa("history", *words, "--db=h.db", stdin=stdin, status=1).stderr

    ownerless = HEADER + row(1, user="")
    assert "--fields" in fails("import", "-", stdin=arrays())
    assert "--user" in fails("import", "-", stdin=ownerless)
    assert "absent.txt" in fails("import", "absent.txt")
    assert "No such file" in fails("show")
    assert not list(tmp_path.iterdir())
    history("import", "-", "--user=7005", stdin=ownerless)
    assert history()["users"][0]["uid"] == 7005
    assert "no node 'n9'" in fails("forget", "--nodes=n1,n9")
    assert history()["runs"] == 1


def test_an_swf_log_teaches_nothing_about_real_users(history):
    history("import", "-", stdin="1 0 5 60 1 -1 -1 1 100 -1 1 1 1 1 1 1 -1 -1\n")
    assert [(u["name"], u["uid"]) for u in history()["users"]] == [("swf:1", None)]


def test_names_stay_text(history, lbhoa, tmp_path):
    name = "a\x1b[2J');DROP TABLE runs;--\xff"
    (tmp_path / "jobs").write_bytes((HEADER + row(1, name=name)).encode("latin-1"))
    history("import", "jobs")
    shown = history()["users"][0]["jobs"][0]["name"]
    assert shown.startswith("a?[2J');DROP TABLE runs;--")
    assert shown in lbhoa("history", "--db=h.db").stdout


def test_killed_imports_count_no_job_twice(history, tmp_path):
    (tmp_path / "jobs").write_text(flood(70_000))
    path, moments, kept = tmp_path / "h.db", random.Random(1), 5
    history("import", "-", stdin=flood(kept, first=1))
    for _ in range(3):
        command = [COMMAND, "history", "import", "jobs", "--db=h.db"]
        with subprocess.Popen(command, cwd=tmp_path) as process:
            while process.poll() is None and not (tmp_path / "h.db-journal").exists():
                time.sleep(0.001)
            time.sleep(moments.uniform(0, 0.3))
            process.kill()
        count = history("--name=none")["runs"]
        assert count >= kept
        kept = count
    assert history("import", "jobs")["added"] == 70_005 - kept
    assert sql(path, "SELECT count(*), count(DISTINCT job) FROM runs") == [
        (70_005,) * 2
    ]
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]


def test_a_full_disk_loses_nothing(tmp_path):
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
        pytest.skip("needs a mount namespace for a small disk")
    (tmp_path / "first").write_text(flood(100))
    (tmp_path / "more").write_text(flood(200))
    script = """
        mkdir disk && mount -t tmpfs -o size=4m none disk || exit
        history() { "$0" history "$@" --db disk/h.db | head -1; }
        history import first
        cat /dev/zero >disk/filler
        history import more
        history show
        rm disk/filler
        history import more
    """
    command = ["unshare", "-rm", "sh", "-c", script, COMMAND]
    result = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert "its disk is nearly full" in result.stderr
    assert result.stdout.splitlines() == [
        "Added 100 runs; 0 known already",
        "100 runs; accounting has not been read",
        "Added 100 runs; 100 known already",
    ]


def test_the_benchmark_runs_and_leaves_nothing(tmp_path):
    bench = Path(__file__).parents[2] / "contribs/bench/history"
    command = [bench, "--jobs=1000", "--folder", tmp_path]
    assert "\n1,000 jobs" in subprocess.check_output(command, text=True)
    assert not list(tmp_path.iterdir())
