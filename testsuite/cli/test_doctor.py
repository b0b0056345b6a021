# SPDX-License-Identifier: GPL-2.0-or-later
"""What `lbhoa doctor --local` finds in one host's files."""

import json
import random
import shutil
import subprocess

import pytest
from conftest import STAGE

from localcluster.host import slurm_version, stock_plugin_dir

OURS = (STAGE / "lib/slurm").resolve()
ON = {"SchedulerType": "sched/lbhoa", "SelectType": "select/adaptive"}
OFF = {"SchedulerType": "sched/backfill", "SelectType": "select/cons_tres"}
LONG_NAME = "select/adaptive_cons_tres"
MAJOR, MINOR, MICRO = slurm_version()
clients_load_select = pytest.mark.skipif(
    slurm_version() >= (25, 5), reason="only slurmctld loads the select plugin"
)


class Site:
    """A slurm.conf and a folder of plugins. No munged is at its socket."""

    def __init__(self, lbhoa, root):
        self.lbhoa, self.root = lbhoa, root
        self.plugins = shutil.copytree(OURS, root / "plugins")
        self.conf = root / "slurm.conf"

    def write(self, *lines, **changes):
        settings = {
            "ClusterName": "test",
            "SlurmctldHost": "localhost",
            "AuthInfo": f"socket={self.root}/munge.sock",
            "PluginDir": f"{self.plugins}:{stock_plugin_dir()}",
            "SelectTypeParameters": "CR_Core_Memory",
        } | (ON | changes)
        text = [f"{key}={value}" for key, value in settings.items() if value]
        self.conf.write_text("\n".join([*text, *lines, ""]))

    def findings(self):
        words = "doctor", "--local", "--json", "--conf", self.conf
        return json.loads(self.lbhoa(*words, status=1).stdout)["findings"]

    def faults(self, *lines, **changes):
        """All but what is well, and what the test's own folder brings about."""
        if lines or changes or not self.conf.exists():
            self.write(*lines, **changes)
        return [
            (each["level"], each["check"], f"{each['message']} -> {each['remedy']}")
            for each in self.findings()
            if each["level"] != "ok"
            and each["check"] != "munge"
            and not any(f"rX {p}|" in f"{each['remedy']}|" for p in self.private())
        ]

    def private(self):
        return self.root, *self.root.parents

    def fake(self, name, version=(MAJOR, MINOR, MICRO), more="", folder=None):
        number = version[0] << 16 | version[1] << 8 | version[2]
        source = f"const unsigned plugin_version = {number};{more}"
        command = ["cc", "-shared", "-xc", "-", "-o", (folder or self.plugins) / name]
        subprocess.run(command, input=source, text=True, check=True)


@pytest.fixture
def site(lbhoa, tmp_path):
    return Site(lbhoa, tmp_path)


def assert_only(faults, level, check, *words):
    assert [fault[:2] for fault in faults] == [(level, check)], faults
    for each in words:
        assert each in faults[0][2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--jsn"], "unknown option '--jsn'"),
        (["--conf"], "--conf needs a value"),
        (["--conf="], "FILE is empty"),
        (["--nodes", "n1"], "unexpected 'n1'"),
        (["--nodes="], "HOSTLIST is empty"),
        (["--nodes=n[1-"], "HOSTLIST 'n[1-'"),
        (["--nodes=r[1-999]c[1-999]"], "more than the limit"),
        (["--local", "--nodes"], "not both"),
    ],
)
def test_usage_errors(lbhoa, words, message):
    env = {"SLURM_CONF": "missing.conf"}
    assert message in lbhoa("doctor", *words, status=2, env=env).stderr


def test_help(lbhoa):
    assert "Usage: lbhoa doctor" in lbhoa("doctor", "--help").stdout
    assert "\n  doctor " in lbhoa("--help").stdout


@pytest.mark.parametrize(
    ("settings", "stage"),
    [
        (OFF, "both plugins are off"),
        (OFF | {"SchedulerType": "sched/lbhoa"}, "reported, but not enforced"),
        (OFF | {"SelectType": "select/adaptive"}, "arrays are not planned"),
        (ON, "both plugins are on"),
        (ON | {"SelectType": LONG_NAME, "MaxNodeCount": 9}, "both plugins are on"),
        (ON | {"JobSubmitPlugins": "lbhoa"}, "both plugins are on"),
    ],
)
def test_good_sites(site, settings, stage):
    assert site.faults(**settings) == []
    assert stage in site.findings()[0]["message"]


def test_text_has_each_remedy_under_its_finding_and_no_control_codes(site):
    site.write(SchedulerParameters="bf_interval=-1")
    (site.root / "lbhoa.conf").write_text("Mode=\x1b[2J\n")
    env = {"SLURM_CONF": str(site.conf)}
    text = site.lbhoa("doctor", "--local", status=1, env=env).stdout
    assert "\nwarning gaps         bf_interval=-1 turns backfill off" in text
    assert "back\n" + " " * 21 + "-> remove it from SchedulerParameters\n" in text
    assert "\x1b" not in text
    assert text.splitlines()[-1].startswith("2 errors, ")


def test_slurm_conf_as_admins_write_it(site):
    (site.root / "test.conf").write_text("selecttype = select/adaptive  # ours\n")
    lines = "Include %c.conf", "schedulerparameters=defer,\\", "BF_Interval=-1"
    faults = site.faults(*lines, "#CompleteWait=9", SelectType=None)
    assert_only(faults, "warning", "gaps", "bf_interval=-1")
    assert "both plugins are on" in site.findings()[0]["message"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("NoSuchKey=1", "NoSuchKey"),
        ("SelectTypeParameters=CR_Nothing", "CR_Nothing"),
        ("Include missing.conf", "missing.conf"),
        ("PluginDir=/no/such/folder", "must exist on every host"),
    ],
)
def test_slurm_conf_that_slurm_refuses(site, line, words):
    assert_only(site.faults(line), "error", "slurm.conf", words)


@pytest.mark.parametrize(
    ("name", "words"), [("no", "cannot read"), (".", "not a file")]
)
def test_missing_slurm_conf(lbhoa, name, words):
    assert words in lbhoa("doctor", "--conf", name, status=1).stdout
    assert words in lbhoa("doctor", status=1, env={"SLURM_CONF": name}).stdout


@pytest.mark.parametrize(
    "name", ["select_adaptive.so", "sched_lbhoa.so", "job_submit_lbhoa.so"]
)
def test_plugin_that_is_missing_or_for_another_point_release(site, name):
    site.write(JobSubmitPlugins="lbhoa")
    site.fake(name, (MAJOR, MINOR, MICRO + 1))
    built, here = (f"{MAJOR}.{MINOR:02}.{n}" for n in (MICRO + 1, MICRO))
    cause = f"built for Slurm {built}, and this host has {here}"
    assert_only(site.faults(), "error", "version", name, cause)
    (site.plugins / name).unlink()
    assert_only(site.faults(), "error", "plugins", f"no {name} in PluginDir")


def test_before_the_switch_a_missing_folder_is_only_a_note(site):
    faults = site.faults(**OFF, PluginDir=None)
    assert [fault[:2] for fault in faults] == [("note", "plugins")] * 2
    assert faults[0][2].endswith(f"set PluginDir={OURS}:{stock_plugin_dir()}")


def test_outdated_copy_before_a_good_one(site):
    site.fake("select_adaptive.so", (MAJOR, MINOR, MICRO + 1), folder=site.root)
    folders = f"{site.root}:{site.plugins}:{stock_plugin_dir()}"
    assert_only(site.faults(PluginDir=folders), "warning", "version", "cannot load")


def test_slurms_own_folder_must_stay(site):
    faults = site.faults(PluginDir=site.plugins)
    assert_only(faults, "error", "plugins", "select_cons_tres.so", "own folder")
    shutil.copy(stock_plugin_dir() / "select_cons_tres.so", site.plugins)
    assert_only(site.faults(), "error", "plugins", "sched_backfill.so")


def test_after_an_upgrade_of_slurm_everything_must_be_rebuilt(site):
    site.fake("select_cons_tres.so", (MAJOR + 1, MINOR, 0))
    faults = site.faults()
    assert [fault[:2] for fault in faults] == [("error", "version")] * 3
    assert "rebuild lbhoa and lbhoad" in faults[0][2]


def test_plugins_from_two_releases(site):
    site.fake("select_adaptive.so", more="int lbhoa_board_v1;")
    assert_only(site.faults(), "warning", "version", "different releases")


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: b"", "not a shared library"),
        (lambda data: b"<html>" * 99, "not a shared library"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data[:4096], "cut short"),
        (lambda data: data[:4] + b"\1" + data[5:], "another kind of processor"),
        (lambda data: data[:18] + b"\2\0" + data[20:], "another kind of processor"),
        (
            lambda data: data.replace(b"plugin_version", b"plugin_versioN"),
            "not a Slurm",
        ),
    ],
)
def test_damaged_plugin(site, damage, words):
    path = site.plugins / "select_adaptive.so"
    path.write_bytes(damage(path.read_bytes()))
    assert_only(site.faults(), "error", "plugins", str(path), words)


def test_any_damage_to_a_plugins_tables_ends_in_a_report(site):
    site.fake("select_adaptive.so")
    path = site.plugins / "select_adaptive.so"
    good, rng = path.read_bytes(), random.Random(8)
    site.write()
    for _ in range(25):
        data = bytearray(good)
        for _ in range(60):
            data[rng.choice([rng.randrange(32, 1024), -rng.randrange(1600)])] = 255
        path.write_bytes(data)
        assert site.findings()[-1]["check"] == "munge"


@clients_load_select
def test_login_host_needs_the_select_plugin_alone_and_open_to_users(site):
    (site.plugins / "sched_lbhoa.so").unlink()
    assert site.faults(SlurmctldHost="elsewhere(127.0.0.1)") == []
    for path in site.plugins, site.plugins / "select_adaptive.so":
        path.chmod(0o750)
        assert_only(site.faults(), "warning", "plugins", f"chmod o+rX {path}")
    path.unlink()
    assert_only(site.faults(), "error", "plugins", "no select_adaptive.so")


def test_select_type_parameters(site):
    remedy = "set SelectTypeParameters=CR_Core_Memory"
    level = "warning" if slurm_version() < (23, 2) else "error"
    assert_only(site.faults(SelectTypeParameters=None), level, "select-unit", remedy)
    faults = site.faults(SelectTypeParameters="CR_Memory")
    assert_only(faults, "error", "select-unit", remedy)


def test_other_stock_plugins(site):
    faults = site.faults(SelectType="select/linear", SelectTypeParameters=None)
    assert_only(faults, "warning", "select-type", "select/cons_tres first")
    assert_only(site.faults(SchedulerType="sched/builtin"), "note", "scheduler")


def test_features_that_need_the_long_name(site):
    remedy = f"set SelectType={LONG_NAME}"
    assert_only(site.faults(**OFF, MaxNodeCount=9), "note", "select-name", remedy)
    assert_only(site.faults(MaxNodeCount=9), "error", "select-name", remedy)
    expands = {"GresTypes": "gpu", "SchedulerParameters": "permit_job_expansion"}
    assert_only(site.faults(**expands), "warning", "select-name", remedy)
    assert site.faults(**expands, SelectType=LONG_NAME) == []


@pytest.mark.parametrize(
    ("bad", "good"),
    [
        ("sched_interval=-1", "sched_interval=10"),
        ("bf_interval=-1", "bf_interval=10"),
        ("sched_min_interval=2000000", "sched_min_interval=100000"),
        ("max_rpc_cnt=5", "max_rpc_cnt=150"),
        ("batch_sched_delay=20", "batch_sched_delay=3"),
    ],
)
def test_scheduler_parameters_that_leave_gaps(site, bad, good):
    faults = site.faults(SchedulerParameters=f"bf_continue,{bad},nohold_on_prolog_fail")
    assert_only(faults, "warning", "gaps", bad)
    assert site.faults(SchedulerParameters=good) == []


def test_complete_wait_leaves_gaps(site):
    assert_only(site.faults(CompleteWait=32), "warning", "gaps", "CompleteWait=32")
    fixed = site.faults(CompleteWait=32, SchedulerParameters="reduce_completing_frag")
    assert fixed == []


def test_lbhoa_conf(site):
    conf = site.root / "lbhoa.conf"
    conf.write_text("Mode=advise\nNodeName=n1 Speed=1,5\n")
    assert_only(site.faults(), "error", "lbhoa.conf", f'{conf}:2: bad Speed "1,5"')
    conf.write_text("AgentUser=no-such-user\n")
    assert_only(site.faults(), "warning", "lbhoa.conf", "AgentUser=no-such-user")
    conf.write_text("AgentUser=4242\n")
    assert site.faults() == []


@pytest.mark.parametrize(("auth", "level"), [("munge", "error"), ("none", "note")])
def test_munged_that_does_not_run(site, auth, level):
    site.write(AuthType=f"auth/{auth}")
    words = "doctor", "--local", "--json", "--conf", site.conf
    report = json.loads(site.lbhoa(*words, status=int(level == "error")).stdout)
    assert (report["version"], report["errors"]) == (1, int(level == "error"))
    munge = report["findings"][-1]
    assert (munge["check"], munge["level"]) == ("munge", level)
    assert f"{site.root}/munge.sock" in munge["message"]
