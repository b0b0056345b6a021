# SPDX-License-Identifier: GPL-2.0-or-later
"""The command contribs/cluster."""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

from . import host, keeper
from .cluster import Cluster
from .errors import ClusterError
from .spec import DEFAULT_SPEEDS, STAGE, Spec, nodes_with_speeds

MAX_NODES = 64
MIN_SPEED, MAX_SPEED = 0.001, 1000


def _speeds(text: str) -> list[float]:
    with contextlib.suppress(ValueError):
        speeds = [float(word) for word in text.split(",")]
        if len(speeds) <= MAX_NODES and all(
            MIN_SPEED <= s <= MAX_SPEED for s in speeds
        ):
            return speeds
    raise argparse.ArgumentTypeError(
        f"{text!r} is not a list such as 1,0.5,4 of at most {MAX_NODES} numbers"
        f" from {MIN_SPEED} to {MAX_SPEED}"
    )


def _parser() -> argparse.ArgumentParser:
    shape = argparse.ArgumentParser(add_help=False)
    shape.add_argument("--stock", action="store_true", help="use Slurm's own plugins")
    shape.add_argument(
        "--speeds",
        type=_speeds,
        metavar="LIST",
        help="one one-CPU node for each speed (default: "
        + ",".join(f"{speed:g}" for speed in DEFAULT_SPEEDS)
        + ")",
    )
    parser = argparse.ArgumentParser(
        prog="contribs/cluster",
        description="A private Slurm cluster on loopback, with emulated node speeds.",
        epilog="shell and exec use the cluster that is up. If none is, or if given"
        " options, they start one of their own and remove it afterwards.",
    )
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("up", parents=[shape], help="start it in the background")
    actions.add_parser("down", help="stop it, kill its jobs and remove its files")
    actions.add_parser("shell", parents=[shape], help="open a shell to try sbatch in")
    run = actions.add_parser("exec", parents=[shape], help="run one command on it")
    run.add_argument("command", nargs=argparse.REMAINDER)
    return parser


def _say(text: str) -> None:
    print(text, file=sys.stderr)


def _standing_root() -> Path:
    """The folder for `up`: one for each user and copy of the project."""
    return host.temporary_dir() / f"lbhoa-{os.getuid()}-{zlib.crc32(bytes(STAGE)):08x}"


def _spec(args: argparse.Namespace) -> Spec:
    spec = Spec(nodes=nodes_with_speeds(args.speeds or DEFAULT_SPEEDS))
    return spec.stock() if args.stock else spec


def _describe(cluster: Cluster) -> str:
    spec = cluster.spec
    speeds = " ".join(f"{node.name}={node.speed:g}" for node in spec.nodes)
    return (
        f"The cluster is up, with {spec.scheduler} and {spec.select}.\n"
        f"Emulated speeds: {speeds}\n"
        f"Configuration and logs: {cluster.root}"
    )


def _up(args: argparse.Namespace) -> None:
    root = _standing_root()
    if keeper.keeper_pid(root):
        raise ClusterError("a cluster is already up: end it with contribs/cluster down")
    keeper.end_detached(root)
    cluster = Cluster(_spec(args), root)
    cluster.start()
    cluster.detach()
    print(_describe(cluster))
    print("Next: contribs/cluster shell, and at the end contribs/cluster down")


@contextlib.contextmanager
def _environment(args: argparse.Namespace) -> Iterator[dict[str, str]]:
    root = _standing_root()
    if not args.stock and not args.speeds and keeper.keeper_pid(root):
        yield host.environment(root, STAGE)
        return
    with Cluster(_spec(args)) as cluster:
        if args.action == "shell":
            _say(_describe(cluster) + "\nIt ends when you leave this shell.")
        yield cluster.env


def _run(command: list[str], env: dict[str, str]) -> int:
    """Runs a command in the foreground and returns its status as a shell would."""
    with subprocess.Popen(command, env=env) as child:
        try:
            code = child.wait()
        except BaseException:
            # Unlike SIGTERM, a hang-up also ends an interactive shell.
            child.send_signal(signal.SIGHUP)
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(2)
            child.kill()
            raise
    return 128 - code if code < 0 else code


def _enter(args: argparse.Namespace) -> int:
    with _environment(args) as env:
        if args.action == "exec":
            return _run(args.command, env)
        _say("Try: sinfo; sbatch --array=0-9 --wrap 'emulated-task 8'; squeue")
        if sys.stdin.isatty():
            # Ctrl-C is then meant for what runs in the shell.
            signal.signal(signal.SIGINT, lambda *_: None)
        return _run([os.environ.get("SHELL") or "/bin/sh"], env)


def main() -> int:
    parser = _parser()
    args = parser.parse_args()
    if args.action == "exec":
        if args.command[:1] == ["--"]:
            del args.command[0]
        if not args.command:
            parser.error("exec needs a command, such as: exec sinfo")
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        if args.action == "up":
            _up(args)
        elif args.action == "down":
            ended = keeper.end_detached(_standing_root())
            print("The cluster is down." if ended else "No cluster was up.")
        else:
            return _enter(args)
    except (ClusterError, OSError) as error:
        _say(f"cluster: {error}")
        return 1
    return 0
