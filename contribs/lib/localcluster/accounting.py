# SPDX-License-Identifier: GPL-2.0-or-later
"""The files and command lines of slurmdbd and its MariaDB."""

import secrets
from collections.abc import Mapping
from pathlib import Path

from . import host
from .config import write_private


def write_config(root: Path, ports: Mapping[str, int]) -> None:
    password = secrets.token_hex(16)
    (root / "db").mkdir(0o700)
    # slurmdbd can create the database itself, but then reuses a failed
    # connection, on which the client library of MariaDB 11.8 refuses results.
    setup = (
        "CREATE DATABASE slurm_acct_db;\n"
        f"CREATE USER slurm@'127.0.0.1' IDENTIFIED BY '{password}';\n"
        "GRANT ALL ON slurm_acct_db.* TO slurm@'127.0.0.1';\n"
    )
    write_private(root / "db/init.sql", setup.encode())
    settings = {
        "DbdHost": "localhost",
        "DbdAddr": "127.0.0.1",
        "DbdPort": ports["slurmdbd"],
        "CommunicationParameters": "NoInAddrAny",
        "SlurmUser": host.user(),
        "AuthType": "auth/munge",
        "AuthInfo": f"socket={root}/munge.sock",
        "PidFile": root / "slurmdbd.pid",
        "LogFile": root / "log/slurmdbd.log",
        "StorageType": "accounting_storage/mysql",
        "StorageHost": "127.0.0.1",
        "StoragePort": ports["mariadbd"],
        "StorageUser": "slurm",
        "StoragePass": password,
    }
    text = "".join(f"{key}={value}\n" for key, value in settings.items())
    write_private(root / "slurmdbd.conf", text.encode())


def _options(root: Path) -> list[str]:
    return [
        "--no-defaults",
        f"--datadir={root}/db/data",
        f"--tmpdir={root}/db",
        "--skip-name-resolve",
        "--innodb-log-file-size=8M",
        "--innodb-flush-log-at-trx-commit=0",
    ]


def install_command(root: Path) -> list[str]:
    return ["mariadb-install-db", *_options(root), "--skip-test-db"]


def server_command(root: Path, port: int) -> list[str]:
    return [
        "mariadbd",
        *_options(root),
        f"--user={host.user()}",
        f"--socket={root}/db/socket",
        f"--init-file={root}/db/init.sql",
        "--bind-address=127.0.0.1",
        f"--port={port}",
    ]
