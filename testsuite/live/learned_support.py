# SPDX-License-Identifier: GPL-2.0-or-later
"""Writes the files of lbhoa.learned, as lbhoad does."""

import os
import time
from pathlib import Path

TYPES = {"cpu": 1, "parallel": 2, "mem": 3, "net": 4}


def key(text):
    value = 14695981039346656037
    for byte in text.encode():
        value = (value ^ byte) * 1099511628211 % 2**64
    return f"{value:016x}"


def learned_dir(slurm):
    config = slurm.scontrol("show", "config").splitlines()
    line = next(line for line in config if line.startswith("StateSaveLocation"))
    return Path(line.partition("=")[2].strip()) / "lbhoa.learned"


def publish_text(slurm, name, text):
    folder = learned_dir(slurm)
    folder.mkdir(exist_ok=True)
    (folder / "draft").write_text(text)
    (folder / "draft").replace(folder / name)


def publish(slurm, name, lines, life_sec=3600):
    first = f"lbhoa learned format 1 {int(time.time() + life_sec)}"
    publish_text(slurm, name, "\n".join([first, *lines, "end\n"]))


def speed(node, value, base=1, slow=False):
    return f"speed {key(node)} {value} {base} {int(slow)}"


def week(node, percents):
    """`percents` maps hours of each day to their load."""
    hours = (str(percents.get(hour % 24, 255)) for hour in range(168))
    return f"week {key(node)} {' '.join(hours)}"


def habit(name, kind, uid=None):
    return f"type {key(name)} {os.getuid() if uid is None else uid} {TYPES[kind]}"


def teach_work(slurm, name, work, uid=None):
    tasks = " ".join(f"{index}={seconds}" for index, seconds in enumerate(work))
    uid = os.getuid() if uid is None else uid
    publish(slurm, f"user.{uid}", [f"array {key(name)} 1 {tasks}"])
