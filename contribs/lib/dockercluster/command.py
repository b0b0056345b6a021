# SPDX-License-Identifier: GPL-2.0-or-later
"""The command contribs/docker/cluster."""

import argparse
import os
import signal
import sys
import time

from localcluster.errors import ClusterError

from . import engine, image
from .cluster import DEFAULT_PROJECT, DEFAULT_SLURM, PROJECT_VARIABLE, Cluster
from .hosts import HOSTS, NODES, USER

NAME = "contribs/docker/cluster"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=NAME,
        description="A Slurm cluster in Docker, whose nodes really differ in CPU,"
        " memory and bandwidth. See doc/docker.md.",
        epilog=f"{PROJECT_VARIABLE} names the cluster (default: {DEFAULT_PROJECT}),"
        " so that several can be up at once.",
    )
    actions = parser.add_subparsers(dest="action", required=True)
    up = actions.add_parser("up", help="build and start it, and wait until it is ready")
    up.add_argument(
        "--slurm",
        choices=image.CODENAMES,
        help=f"the version for a new cluster (default: {DEFAULT_SLURM})",
    )
    actions.add_parser("down", help="remove its containers, network and files")
    run = actions.add_parser("exec", help="run a command or a shell on a host")
    run.add_argument("--user", help=f"default: {USER} on login, and root elsewhere")
    run.add_argument("host", choices=HOSTS, metavar="HOST", help=", ".join(HOSTS))
    run.add_argument(
        "command", nargs=argparse.REMAINDER, metavar="COMMAND", help="default: bash"
    ).required = False
    actions.add_parser("evaluate", help="compare stock Slurm and our plugins on it")
    return parser


def _up(slurm: str | None) -> None:
    start = time.monotonic()

    def say(text: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - start), 60)
        print(f"[{minutes}:{seconds:02}] {text}", file=sys.stderr)

    cluster = Cluster(say=say)
    cluster.up(slurm)
    print(
        f"The cluster is up, with Slurm {cluster.slurm_version()}"
        f" and {cluster.select_type()}.\n\nNODE  CORES   MEMORY    BANDWIDTH  HMMSEARCH"
    )
    for node in NODES:
        print(
            f"{node.name:4}  {node.quota_cores:5.2f}  {node.memory_mb:4} MB"
            f"  {node.bandwidth_mbps:4} Mbit/s  {'yes' if node.hmmsearch else 'no'}"
        )
    print(
        f"\nThe page:     {cluster.page_url()}"
        f"\nIts token:    {NAME} exec login scontrol token"
        f"\nA shell:      {NAME} exec login"
        f"\nAt the end:   {NAME} down"
    )


def _exec(host: str, command: list[str], user: str | None) -> None:
    cluster = Cluster()
    if not cluster.is_running(host):
        engine.require()
        raise ClusterError(f"{host} is not running: start it with {NAME} up")
    terminal = sys.stdin.isatty() and sys.stdout.isatty()
    line = cluster.command(
        host,
        # Through env, a missing command gives the usual message and status.
        *("env", "--", *(command or ["bash"])),
        user=user or (USER if host == "login" else "root"),
        terminal=terminal,
    )
    os.execvp(line[0], line)


def main() -> int:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        # Before parsing, so that all options reach it, --help too.
        if sys.argv[1:2] == ["evaluate"]:
            program = image.RECIPES / "evaluate"
            os.execv(program, [str(program), *sys.argv[2:]])
        args = _parser().parse_args()
        if args.action == "up":
            _up(args.slurm)
        elif args.action == "down":
            print("The cluster is down." if Cluster().down() else "No cluster was up.")
        else:
            command = args.command[1:] if args.command[:1] == ["--"] else args.command
            _exec(args.host, command, args.user)
    except (ClusterError, OSError) as error:
        print(f"cluster: {error}", file=sys.stderr)
        return 1
    return 0
