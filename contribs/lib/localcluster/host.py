# SPDX-License-Identifier: GPL-2.0-or-later
"""What a cluster takes from the machine: programs, libraries and the user."""

import functools
import os
import pwd
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from .errors import ClusterError

# The variables through which Slurm's commands take options and a cluster.
_SLURM_VARIABLE = re.compile(
    r"(SLURM\w*|SACCT(MGR)?|SALLOC|SATTACH|SBATCH|SBCAST|SCANCEL|SCONTROL|SDIAG"
    r"|SINFO|SPRIO|SQUEUE|SREPORT|SRUN|SSHARE|SSTAT)_"
)


def user() -> str:
    return pwd.getpwuid(os.getuid()).pw_name


def _search_path() -> str:
    path = os.environ.get("PATH", os.defpath) + ":/usr/local/sbin:/usr/sbin:/sbin"
    prefix = os.environ.get("LBHOA_SLURM")
    return f"{prefix}/sbin:{prefix}/bin:{path}" if prefix else path


def program(name: str) -> str:
    path = shutil.which(name, path=_search_path())
    if not path:
        script = "testsuite/run" if "db" in name or "rest" in name else "contribs/build"
        raise ClusterError(f"{name} is not installed: {script} installs it")
    return path


@functools.cache
def slurm_version() -> tuple[int, ...]:
    """The installed Slurm's version, such as (22, 5, 8)."""
    text = subprocess.check_output([program("slurmctld"), "-V"], text=True)
    return tuple(int(part) for part in re.findall(r"\d+", text)[:3])


def _library(prefix: Path, pattern: str) -> Path:
    for depth in ("lib*/", "lib/*/"):
        for path in sorted(prefix.glob(depth + pattern)):
            return path
    raise ClusterError(f"{pattern} is not under {prefix}: contribs/build installs it")


@functools.cache
def stock_plugin_dir() -> Path:
    prefix = Path(program("slurmctld")).resolve().parents[1]
    return _library(prefix, "slurm*/select_cons_tres.so").parent


@functools.cache
def _nss_wrapper() -> Path:
    return _library(Path("/usr"), "libnss_wrapper.so")


def temporary_dir() -> Path:
    """TMPDIR, if slurm.conf can spell it and socket paths stay short in it."""
    path = tempfile.gettempdir()
    return Path(path if re.fullmatch(r"[\w/.-]{1,40}", path, re.ASCII) else "/tmp")


def environment(root: Path, stage: Path) -> dict[str, str]:
    """The caller's environment, with Slurm's commands aimed at one cluster."""
    env = {k: v for k, v in os.environ.items() if not _SLURM_VARIABLE.match(k)}
    env["SLURM_CONF"] = str(root / "slurm.conf")
    env["PATH"] = f"{root}/bin:{stage}/bin:{_search_path()}"
    # Slurm listens on every address or on that of the host's name, and on no
    # other. So its programs are told that the host is called localhost.
    env["NSS_WRAPPER_HOSTNAME"] = "localhost"
    env["LD_PRELOAD"] = f"{env.get('LD_PRELOAD', '')} {_nss_wrapper()}".strip()
    return env
