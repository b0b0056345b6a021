# SPDX-License-Identifier: GPL-2.0-or-later
"""What `lbhoa sbatch` would submit. The live tests submit it."""

import json
import re
import shlex

import pytest

FILES = {
    "job.sh": "#!/bin/sh\necho hi\n",
    "other.sh": "#!/bin/sh\n",
    "w.csv": "work\n10\n20\n30\n",
    "indexed.csv": "\ufeffTimes\r\nindex;work\r\n5;1,5\r\n1;2\r\n3;2\r\n",
    "edges.csv": "from,to,cost\n1,3,4\n5,3,0.5\n",
    "g.graph": "3 2 11\n7 2 3\n7 1 3 3 5\n7 2 5\n",
    "g.mtx": "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n3\n0\n0\n5\n0\n",
    "a": "1",
    "b": "22",
}


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


@pytest.fixture
def dry_run(lbhoa):
    def run(line, **how):
        words = ["sbatch", "--dry-run", "--json", *shlex.split(line)]
        return json.loads(lbhoa(*words, **how).stdout)

    return run


def hints(job):
    return re.findall(r"^#LBHOA +(\S.*?) *$", job["script"], re.M)


def test_the_script_is_printed_and_the_file_is_left(lbhoa, tmp_path):
    result = lbhoa("sbatch", "--dry-run", "--work", "w.csv", "job.sh", "x y")
    assert result.stdout == (
        '#!/bin/sh\n#SBATCH --job-name="job.sh"\n#LBHOA work:0=10,1=20,2=30\necho hi\n'
    )
    assert "sbatch --array 0-2 SCRIPT 'x y'" in result.stderr
    assert (tmp_path / "job.sh").read_text() == FILES["job.sh"]


@pytest.mark.parametrize(
    ("options", "header", "env"),
    [
        ("--array=1-9:4%2", "", {}),
        ("--arr 9,5,1", "", {}),
        ("-Ha1,5,9", "#SBATCH -a 0-2", {"SBATCH_ARRAY_INX": "3-5"}),
        ("", "#SBATCH -a 0-2", {"SBATCH_ARRAY_INX": "1,5,9"}),
        ("", "#SBATCH -a 0-2\n\n#SBATCH -J 'a b' --array \"1,5,9\" # -a 3", {}),
        ("", "#SBATCH -a 1,5,9\n##SBATCH -a 3\ntrue\n#SBATCH -a 4", {}),
        ("", "#PBS -J 1-9:4", {}),
    ],
)
def test_rows_follow_the_array_in_effect(dry_run, options, header, env):
    job = dry_run(f"--work w.csv {options}", stdin=f"#!/bin/sh\n{header}", env=env)
    assert hints(job) == ["work:1=10,5=20,9=30"]
    assert job["command"] == ["sbatch", "--parsable", *options.split()]


def test_an_index_column_gives_the_array_or_covers_it(dry_run):
    job = dry_run("--work indexed.csv --comm edges.csv job.sh")
    assert (job["array"], job["tasks"], job["pairs"]) == ("1-5:2", 3, 2)
    assert hints(job) == ["work:1-3=2,5=1.5", "comm:1+3=4,3+5=0.5"]
    job = dry_run("--work indexed.csv --comm edges.csv -a 3,5 job.sh")
    assert hints(job) == ["work:3=2,5=1.5", "comm:3+5=0.5"]


@pytest.mark.parametrize("name", ["g.graph", "g.mtx"])
def test_vertices_are_the_tasks_in_order(dry_run, name):
    job = dry_run(f"--comm {name} --comm-scale 0.1 -a 2,4,9 job.sh")
    assert hints(job) == ["comm:2+4=0.3,4+9=0.5"]


def test_unused_vertex_weights_are_mentioned(lbhoa):
    result = lbhoa("sbatch", "--dry-run", "--comm=g.graph", "-a0-2", "job.sh")
    assert "vertex weights are not used" in result.stderr


@pytest.mark.parametrize(
    ("line", "work", "tail"),
    [
        ("a b job.sh", "0=1,1=2", "0-1 SCRIPT"),
        ("a b job.sh a -v", "0=1,1=2", "0-1 SCRIPT a -v"),
        ("a b --array=1-2 job.sh", "1=1,2=2", "--array=1-2 SCRIPT"),
        ("a other.sh -- job.sh other.sh", "0=1,1=10", "0-1 SCRIPT other.sh"),
        ("other.sh a -H job.sh", "0=10,1=1", "0-1 -H SCRIPT"),
        ("a b --wrap true", "0=1,1=2", "0-1"),
        ("a b", "0=1,1=2", "0-1"),
    ],
)
def test_where_the_inputs_end(dry_run, line, work, tail):
    job = dry_run(f"--work-from-sizes {line}", stdin=FILES["job.sh"])
    assert hints(job) == [f"work:{work}"]
    assert " ".join(job["command"]).endswith(tail)


@pytest.mark.parametrize(
    "options",
    [
        "-p other.sh",
        "--partition other.sh",
        "-vQo other.sh",
        "--exclusive --nice --wait -k",
        "--comment --work",
        "--site-option value --site-flag",
    ],
)
def test_the_script_is_found_after_any_options(dry_run, options):
    job = dry_run(f"--work w.csv {options} job.sh --json")
    assert job["script"].endswith("echo hi\n")
    assert job["command"][4:] == [*options.split(), "SCRIPT", "--json"]


def test_a_script_is_found_along_path(dry_run, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/tool").write_text("#!/bin/sh\nfound\n")
    job = dry_run("--work w.csv tool", env={"PATH": f"/none:{tmp_path}/bin"})
    assert job["script"].endswith("found\n")


def test_only_hints_of_the_same_kind_are_replaced(lbhoa):
    script = "#!/bin/sh\n#lbhoa type:cpu,COMM:ring=9 work:1=7\n"
    words = ["sbatch", "--dry-run", "-a1,3,5", "--comm", "edges.csv"]
    result = lbhoa(*words, stdin=script)
    assert re.search(r"#lbhoa type:cpu, +work:1=7\n", result.stdout)
    assert "#LBHOA comm:1+3=4,3+5=0.5\n" in result.stdout
    assert "replace" in result.stderr


def test_without_hints_the_arguments_are_passed(lbhoa, dry_run):
    line = "-N1 : -N2 job.sh --work w.csv"
    assert dry_run(line)["command"] == ["sbatch", "--parsable", *line.split()]
    assert "follows the script" in lbhoa("sbatch", "--dry-run", *line.split()).stderr


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("--work", 2, "--work needs a file"),
        ("--work w.csv --work-from-sizes a job.sh", 2, "not both"),
        ("--work-from-sizes job.sh", 2, "needs the input file"),
        ("--work-from-sizes a other.sh job.sh", 2, "Put -- after"),
        ("--work -", 2, "standard input"),
        ("--work w.csv --wrap true job.sh", 2, "--wrap"),
        ("--work w.csv -N1 : -N1 job.sh", 2, "heterogeneous"),
        ("--work-from-sizes a b", 1, "no script"),
        ("--work-from-sizes a none job.sh", 1, "none: No such file"),
        ("--work-from-sizes . job.sh", 1, "not a regular file"),
        ("--work-from-sizes a b -a 0-2 job.sh", 1, "2 files, but --array=0-2 has 3"),
        ("--work w.csv -a 0-3 job.sh", 1, "3 rows of work, but --array=0-3 has 4"),
        ("--work indexed.csv -a 0-2 job.sh", 1, "no row for index 0"),
        ("--work w.csv -a x job.sh", 1, "--array=x: expected"),
        ("--work w.csv a", 1, "starts with #!"),
        ("--work w.csv --comment 'x work:0=1' job.sh", 1, "has a work: hint"),
        ("--work w.csv --comment type:cpuu job.sh", 1, "type:cpuu"),
        ("--comm-scale 2 job.sh", 2, "--comm-scale needs --comm"),
        ("--comm g.mtx --comm-scale=x job.sh", 2, "expected a factor"),
        ("--comm g.mtx -a 0-3 job.sh", 1, "3 vertices, but there are 4 tasks"),
        ("--comm edges.csv job.sh", 1, "add --array"),
        ("--comm edges.csv -a 0-3 job.sh", 1, 'edges.csv: line 3, column 1: "5"'),
    ],
)
def test_mistakes_are_named(lbhoa, line, status, message):
    result = lbhoa("sbatch", "--dry-run", *shlex.split(line), status=status)
    assert message in result.stderr
    assert not result.stdout


def test_hints_past_the_script_limit_are_refused(lbhoa):
    rows = "".join(f"{k / 7}\n" for k in range(1, 250_000))
    result = lbhoa("sbatch", "--dry-run", "--work=-", "job.sh", stdin=rows, status=1)
    assert "limit of 4 MiB" in result.stderr


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_missing_sbatch_is_reported(lbhoa, options):
    words = ["sbatch", *options, "--work", "w.csv", "job.sh"]
    assert "cannot run sbatch" in lbhoa(*words, env={"PATH": "/none"}, status=1).stderr
