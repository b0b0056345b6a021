# SPDX-License-Identifier: GPL-2.0-or-later
"""`lbhoa report`: its figures, its page, and bad results files."""

import copy
import itertools
import json
import math
import random
import re
import statistics
from html.parser import HTMLParser

import pytest

SETUPS = {"old": "baseline", "tuned": "rival", "new": "subject"}
CPUS = {"a": 1, "b": 4, "c": 3}


def outline(cpus=CPUS, **more):
    scenario = {
        "name": "s",
        "nodes": [{"name": name, "cpus": count} for name, count in cpus.items()],
        "setups": [{"name": name, "role": role} for name, role in SETUPS.items()],
    }
    return {"version": 1, "scenarios": [scenario | more], "runs": [], "jobs": []}


def add_run(results, setup, repeat, jobs, **more):
    results["jobs"] += [job | {"run": len(results["runs"])} for job in jobs]
    results["runs"].append({"scenario": "s", "setup": setup, "repeat": repeat, **more})


def with_makespans(targets=(), **makespans):
    keys = "setup", "against", "gain"
    results = outline(targets=[dict(zip(keys, t, strict=True)) for t in targets])
    for setup, times in makespans.items():
        for repeat, end in enumerate(times, 1):
            job = {"submit": 0, "start": 0, "end": end, "nodes": ["a"]}
            add_run(results, setup, repeat, [job])
    return results


def random_jobs(rng, count, cpus):
    """No node has more CPUs in use than it owns."""
    free = {name: [0] * total for name, total in cpus.items()}
    for number in range(count):
        nodes = rng.sample(list(cpus), rng.choice([1, 1, 2]))
        width = rng.randint(1, min(cpus[node] for node in nodes))
        submit = 3 + number
        start = max(submit, *(max(free[node][:width]) for node in nodes))
        end = start + rng.randint(1, 9)
        for node in nodes:
            free[node] = sorted([end] * width + free[node][width:])
        job = {"name": f"j{number}", "type": rng.choice("xy"), "cpus": width}
        yield job | {"submit": submit, "start": start, "end": end, "nodes": nodes}


def random_results(seed, count=30, cpus=CPUS, **more):
    rng, results = random.Random(seed), outline(cpus, **more)
    load = [{"node": next(iter(cpus)), "start": 5, "end": 20}]
    for repeat, setup in itertools.product((1, 2), SETUPS):
        jobs = list(random_jobs(rng, count, cpus))
        rng.shuffle(jobs)
        used = {next(iter(cpus)): repeat / 4}
        add_run(results, setup, repeat, jobs, outside_load=load, cpu_used=used)
    return results


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data.replace("\xa0", " ")

    def shape(self):
        return [(tag, list(attrs)) for tag, attrs in self.tags]

    def rows(self):
        """For each row of a chart, its boxes: left, width, top and height."""
        rows = []
        for _, attrs in self.tags:
            if attrs.get("class") == "track":
                rows.append([])
            elif attrs.get("class", "").startswith("job "):
                rows[-1].append([*map(float, re.findall(r"[\d.]+", attrs["style"]))])
        return rows


@pytest.fixture
def page(lbhoa):
    return lambda results: Page(
        lbhoa("report", "-", stdin=json.dumps(results, ensure_ascii=False)).stdout
    )


@pytest.fixture
def figures(lbhoa):
    def run(results):
        answer = lbhoa("report", "-", "--json", stdin=json.dumps(results))
        return json.loads(answer.stdout)["scenarios"][0]

    return run


@pytest.mark.parametrize("seed", range(4))
def test_figures_match_their_definitions(figures, seed):
    results = random_results(seed, measure="mean_response")
    for found in figures(results)["setups"]:
        runs = [
            [job for job in results["jobs"] if job["run"] == index]
            for index, run in enumerate(results["runs"])
            if run["setup"] == found["name"]
        ]
        spans = [max(job["end"] for job in run) - 3 for run in runs]
        jobs = runs[0] + runs[1]
        times = sorted(job["end"] - job["submit"] for job in jobs)
        assert found["makespan"] == pytest.approx(
            {"mean": statistics.mean(spans), "min": min(spans), "max": max(spans)}
        )
        assert found["response"].pop("mean_by_type")["x"] == pytest.approx(
            statistics.mean(j["end"] - j["submit"] for j in jobs if j["type"] == "x")
        )
        assert found["response"] == pytest.approx(
            {
                "mean": statistics.mean(times),
                "median": statistics.median_low(times),
                "p95": times[math.ceil(0.95 * len(times)) - 1],
                "max": times[-1],
                "mean_wait": statistics.mean(j["start"] - j["submit"] for j in jobs),
            }
        )
        assert [each["value"] for each in found["repeats"]] == pytest.approx(
            [statistics.mean(j["end"] - j["submit"] for j in run) for run in runs]
        )
        for node in found["nodes"]:
            held = sum(
                job["cpus"] * (job["end"] - job["start"]) / span
                for run, span in zip(runs, spans, strict=True)
                for job in run
                if node["name"] in job["nodes"]
            )
            assert node["held"] == pytest.approx(held / 2 / CPUS[node["name"]])
        assert [node["used"] for node in found["nodes"]] == [0.375, None, None]


def test_targets_are_judged_on_the_repeats_that_both_ran(figures, page):
    targets = [("new", "old", 0.1), ("new", "old", 0.101), ("new", "tuned", 0.1)]
    results = with_makespans(targets, old=[50, 150, 9000], new=[60, 120])
    found = figures(results)["targets"]
    assert [each["outcome"] for each in found] == ["met", "missed", "unmeasured"]
    assert found[0]["gain"] == pytest.approx({"mean": 0.1, "min": -0.2, "max": 0.2})
    text = page(results).text
    assert "1 of 3 targets met" in text
    assert "MetTarget: new 10% sooner than old. It was 10.0% sooner." in text
    assert "MissedTarget: new 10.1% sooner" in text
    assert "Worst of 2 repeats: 20.0% later" in text


def test_the_open_repeat_has_the_median_gain(page):
    tags = page(with_makespans(old=[10, 10, 10], new=[1, 9, 5])).tags
    assert ["open" in attrs for tag, attrs in tags if tag == "details"] == [0, 0, 1]


@pytest.mark.parametrize("seed", range(4))
def test_boxes_share_one_scale_and_do_not_overlap(page, seed):
    results = random_results(seed)
    rows, scales = page(results).rows(), []
    places = itertools.product(range(len(results["runs"])), CPUS)
    for boxes, (run, node) in zip(rows, places, strict=True):
        jobs = [j for j in results["jobs"] if j["run"] == run and node in j["nodes"]]
        held = sum(job["cpus"] * (job["end"] - job["start"]) for job in jobs)
        scales.append(sum(box[1] * box[3] for box in boxes) * CPUS[node] / held)
        for a, b in itertools.combinations(boxes, 2):
            shared = (
                min(a[k] + a[k + 1], b[k] + b[k + 1]) - max(a[k], b[k]) for k in (0, 2)
            )
            assert min(shared) < 0.02
    assert scales == pytest.approx([scales[0]] * len(scales), rel=0.01)


def test_every_name_stays_text_and_the_page_needs_nothing_else(page, figures):
    plain = random_results(1, description="d", ideal=9)
    plain |= {"title": "t", "notes": ["n"]}
    for part in "nodes", "setups":
        for each in plain["scenarios"][0][part]:
            each["description"] = "d"
    extra = "\" id='1'></title></style><script>&amp; %s@é"
    names = r'"(a|b|c|d|n|s|t|x|y|j\d+|old|tuned|new)"'
    marked = json.loads(
        re.sub(names, lambda name: json.dumps(name[1] + extra), json.dumps(plain))
    )
    shown = page(marked)
    assert shown.shape() == page(plain).shape()
    assert all(name + extra in shown.text for name in ("a", "d", "n", "s", "t", "old"))
    assert any(f"j1{extra}" in attrs.get("title", "") for _, attrs in shown.tags)
    assert figures(marked)["name"] == "s" + extra
    for tag, attrs in shown.tags:
        assert tag not in ("script", "link", "img", "iframe")
        assert attrs.get("href", "#").startswith("#")
    assert not re.search(r"url\(|@import", shown.text)


def test_a_large_run_gives_a_small_page(lbhoa):
    results = random_results(0, 2500, {f"n{i}": 2 for i in range(70)})
    html = lbhoa("report", "-", stdin=json.dumps(results)).stdout
    assert "n69" in html
    assert len(html) < 1_000_000


def test_a_wide_node_is_shaded_by_the_cpus_held(page):
    results = outline({"a": 200})
    jobs = [{"start": 0, "end": 10, "cpus": 60}, {"start": 5, "end": 10, "cpus": 140}]
    add_run(results, "old", 1, [job | {"submit": 0, "nodes": ["a"]} for job in jobs])
    styles = [attrs.get("style", "") for _, attrs in page(results).tags]
    assert [style for style in styles if "opacity" in style] == [
        "left:0.000%;width:50.000%;opacity:0.3",
        "left:50.000%;width:50.000%;opacity:1",
    ]


def test_jobs_that_take_no_time_and_setups_without_runs(page):
    results = with_makespans([("new", "old", 0.1)], old=[0], new=[0])
    results["scenarios"].append(results["scenarios"][0] | {"name": "later"})
    shown = page(results)
    assert "This scenario has no runs" in shown.text
    assert not re.search(r"\b(nan|inf)\b", f"{shown.tags} {shown.text}")


def test_the_order_of_keys_a_bom_and_unknown_keys_change_nothing(lbhoa):
    results = random_results(2)
    saved = "\ufeff" + json.dumps(results | {"more": [1]}, sort_keys=True, indent=2)
    pages = {lbhoa("report", "-", stdin=t).stdout for t in (json.dumps(results), saved)}
    assert len(pages) == 1


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("version", 2, "version: expected 1"),
        ("version", None, "found nothing"),
        ("jobs", [], 'runs[0]: no job has "run": 0'),
        ("runs", [], '"runs" is empty'),
        ("runs", {}, '"runs" must be a list'),
        ("scenarios 0 measure", "speed", 'measure: expected "makespan" or'),
        ("scenarios 0 nodes 1 name", "a", "nodes[1].name: expected a name that is"),
        ("scenarios 0 nodes 0 cpus", 1.5, "cpus: expected a whole number"),
        ("scenarios 0 setups 1 role", "baseline", '"old" is already the baseline'),
        ("scenarios 0 targets 0 against", "new", "expected another set-up"),
        ("scenarios 0 targets 0 gain", 35, "from -1 to 1, found 35"),
        ("runs 1 setup", "old", "runs[1]: an earlier run has the same"),
        ("runs 1 repeat", 101, "from 1 to 100"),
        ("runs 0 cpu_used", {"z": 1}, "runs[0].cpu_used.z: not one of"),
        ("jobs 1 nodes", ["z"], "jobs[1].nodes[0]: expected one of the scenario's"),
        ("jobs 1 start", 7, "jobs[1].end: expected a number from 7 to"),
        ("jobs 1 submit", "0", 'found "0"'),
        ("jobs 1 cpus", 2, "jobs[1].cpus: expected a whole number from 1 to 1"),
        ("jobs 1 run", 2, "jobs[1].run: expected a whole number from 0 to 1"),
    ],
)
def test_a_mistake_is_named_and_spares_the_old_page(
    lbhoa, tmp_path, path, value, message
):
    holder = results = with_makespans([("new", "old", 0.1)], old=[6], new=[5])
    *steps, last = (int(step) if step.isdigit() else step for step in path.split())
    for step in steps:
        holder = holder[step]
    holder[last] = value
    (tmp_path / "r.json").write_text(json.dumps(results))
    (tmp_path / "page").write_text("kept")
    error = lbhoa("report", "r.json", "--output", "page", status=1).stderr
    assert error.startswith("lbhoa: r.json: ")
    assert message in error
    assert (tmp_path / "page").read_text() == "kept"


def test_a_list_in_place_of_any_value_is_refused(lbhoa):
    def variants(value):
        yield [[]]
        if isinstance(value, dict | list):
            for key in value if isinstance(value, dict) else range(len(value)):
                for inner in variants(value[key]):
                    changed = copy.copy(value)
                    changed[key] = inner
                    yield changed

    for results in variants(random_results(3, count=1)):
        lbhoa("report", "-", stdin=json.dumps(results), status=1)


def test_where_the_output_goes(lbhoa, tmp_path):
    text = json.dumps(with_makespans(old=[6]))
    (tmp_path / "r.json").write_text(text)
    printed = lbhoa("report", "--json", "r.json", "-o", "page").stdout
    assert json.loads(printed)["version"] == 1
    assert (tmp_path / "page").read_text() == lbhoa("report", "r.json").stdout
    assert "overwrite" in lbhoa("report", "r.json", "-o", "./r.json", status=2).stderr
    assert (tmp_path / "r.json").read_text() == text
    assert "No space" in lbhoa("report", "r.json", "-o", "/dev/full", status=1).stderr
    assert "ends before" in lbhoa("report", "-", stdin=text[:-9], status=1).stderr
    lbhoa("report", "r.json", "--json", "-o", "-", status=2)
    lbhoa("report", status=2)
