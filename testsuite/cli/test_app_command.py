# SPDX-License-Identifier: GPL-2.0-or-later
"""What `lbhoa app` does with no Slurm."""

import json
import re
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "doc/catalogue.md").read_text()
EXAMPLE = re.search("```json\n(.*?)```", MANUAL, re.S)[1]


def check(lbhoa, tmp_path, content, status=0):
    (tmp_path / "app.json").write_bytes(content)
    return lbhoa("app", "publish", "app.json", "--dry-run", "--json", status=status)


def test_the_manuals_example_however_it_is_saved(lbhoa, tmp_path):
    plain = check(lbhoa, tmp_path, EXAMPLE.encode()).stdout
    app = json.loads(plain)["app"]
    assert [p["default"] for p in app["parameters"]] == [None, None, "10", "no"]
    for text in [
        "\ufeff" + EXAMPLE.replace("\n", "\r\n"),
        re.sub(r'"\w+":', lambda key: key[0].upper(), EXAMPLE),
        EXAMPLE.replace('"cpu"', '"CPU_SPEED"').replace(": 10", ': "10"'),
        json.dumps(app),
    ]:
        assert check(lbhoa, tmp_path, text.encode()).stdout == plain
    shown = lbhoa("app", "publish", "app.json", "--dry-run").stdout
    assert "  evalue     number from 0, default 10\n" in shown


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (EXAMPLE.replace('"cpu",', '"cpu"').encode(), "line 7"),
        (EXAMPLE.replace('"type": "cpu"', '"name": "b"').encode(), "given twice"),
        (EXAMPLE.replace("FASTA", "é").encode("latin-1"), "UTF-8"),
        (EXAMPLE.replace("{noali}", "{noalign}").encode(), "{noalign}"),
        (b" " * 2**21, "limit"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_cause(lbhoa, tmp_path, content, cause):
    message = check(lbhoa, tmp_path, content, status=1).stderr
    assert "app.json: " in message and cause in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("lsit", "unknown action"),
        ("show", "needs APP"),
        ("show a b", "unexpected 'b'"),
        ("deploy a --nodes n1", "needs --path"),
        ("retire a --nodes=", "--nodes needs one value"),
        ("retire a n1", "unexpected 'n1'"),
        ("retire a --dry-run", "takes no --dry-run"),
        ("retire a -- n1", "only run"),
        ("run a --time=5", "follow --"),
        ("grant publisher", "USER or @GROUP"),
    ],
)
def test_usage_errors(lbhoa, line, cause):
    assert cause in lbhoa("app", *line.split(), status=2).stderr
