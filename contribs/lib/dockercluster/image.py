# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds the hosts' image from Debian's packages and the working tree."""

import contextlib
import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO

from localcluster.errors import ClusterError

from . import engine
from .engine import TOP, WORK

CODENAMES = {"22.05": "bookworm", "24.11": "trixie"}
DEFAULT_MIRROR = "http://deb.debian.org/debian"
PULL_TIMEOUT_SEC = 90
PROGRESS_SEC = 20
REPOSITORY = "lbhoa-cluster"
PROXY_VARIABLES = ("http_proxy", "https_proxy", "no_proxy")
RECIPES = TOP / "contribs/docker"
# What `make install` has no use for, and what the build generates.
_NOT_SOURCE = re.compile(
    r"(build|auxdir|autom4te\.cache|configure~?|aclocal\.m4|\..*)$"
    r"|(contribs/(docker|lib/\w+/)|testsuite/(live|cli|docker|package|support))"
    r"|(.*/)?(Makefile\.in|__pycache__)$"
)
# Reads the sources and the last build, and writes this build. rsync dates only
# the files that differ, so make does no more than it must.
_COMPILE = """
tar -x --no-same-owner
rsync -rlp --checksum --delete --exclude-from=new/.gitignore new/ tree >&2
MAKEFLAGS=-j$(nproc) CFLAGS=-O2 \
    tree/contribs/build --with-slurm-source=/usr/src/slurm >&2
tar -c --format=posix tree
"""


def _sources(folder: Path = TOP) -> Iterable[Path]:
    for path in sorted(folder.iterdir()):
        name = str(path.relative_to(TOP)) + ("/" if path.is_dir() else "")
        if _NOT_SOURCE.match(name) or _NOT_SOURCE.match(name.rstrip("/")):
            continue
        if path.is_dir():
            yield from _sources(path)
        elif path.is_file():
            yield path


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _digest(files: Iterable[Path], root: Path, *more: str) -> str:
    digest = hashlib.sha256(repr(more).encode())
    for file in files:
        digest.update(bytes(file.relative_to(root)) + b"\0" + file.read_bytes())
    return digest.hexdigest()[:12]


def _apt(*command: str) -> str:
    return engine.run(command, check=False).stdout if shutil.which(command[0]) else ""


def _mirrors(codename: str) -> list[tuple[str, str]]:
    """The machine's Debian mirrors, each with its suite in that release."""
    targets = _apt(
        *("apt-get", "indextargets", "--format", "$(REPO_URI) $(CODENAME)"),
        *("Origin: Debian", "Identifier: Packages", "Component: main"),
    )
    found = re.findall(r"^(https?:\S+) [a-z]+(-updates|-security)?$", targets, re.M)
    # In apt's order, which says where to get a package that several have.
    return list(dict.fromkeys((uri, codename + suffix) for uri, suffix in found))


def _environment() -> dict[str, str]:
    """Ours, with apt's proxies. Docker keeps these variables out of images."""
    env = dict(os.environ)
    for scheme in ("http", "https"):
        proxy = _apt("apt-config", "dump", "--format=%v%n", f"Acquire::{scheme}::Proxy")
        if proxy.startswith("http"):
            env[f"{scheme}_proxy"] = proxy.splitlines()[0]
    return env


class Builder:
    def __init__(self, slurm: str, say: Callable[[str], None]) -> None:
        self._slurm = slurm
        self._codename = CODENAMES[slurm]
        self._say = say
        self._folder = WORK / f"slurm-{slurm}.cache"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._env = _environment()

    def build(self, project: str) -> str:
        """Does the steps whose inputs have changed, and names the image."""
        with (self._folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
                tools, runtime = self._system(Path(scratch, "system"))
                return self._host(Path(scratch, "host"), project, tools, runtime)

    def _step(
        self,
        title: str,
        command: Sequence[str],
        stdin: IO[bytes] | None = None,
        stdout: IO[bytes] | None = None,
    ) -> None:
        """Runs a long command, and now and then shows its latest line."""
        self._say(title)
        path = self._folder / "log"
        with (
            path.open("wb") as log,
            subprocess.Popen(
                command,
                stdin=stdin or subprocess.DEVNULL,
                stdout=stdout or log,
                stderr=log,
                env=self._env,
            ) as child,
        ):
            while child.returncode is None:
                try:
                    child.wait(PROGRESS_SEC)
                except subprocess.TimeoutExpired:
                    line = engine.tail(path.read_text(errors="replace"), 1)
                    line = re.sub(r"\x1b\[\d*m", "", line).strip()
                    self._say(f"  {line[:68] or 'still at it'}")
        if child.returncode:
            output = engine.tail(path.read_text(errors="replace"), 40)
            raise ClusterError(f"{title} failed:\n{output}\nThe whole log is {path}")

    def _docker_build(
        self, title: str, context: Path, image: str, *options: str
    ) -> None:
        # The machine's network, because its mirror or proxy may be on loopback.
        command = ["docker", "build", "--force-rm", "--network=host", "-t", image]
        command += [f"--build-arg={v}" for v in PROXY_VARIABLES if v in self._env]
        self._step(title, [*command, *options, str(context)])

    def proxies(self) -> dict[str, str]:
        return {name: self._env[name] for name in PROXY_VARIABLES if name in self._env}

    def apt_sources(self) -> str:
        """The machine's mirrors for the base image; empty to keep its own."""
        # Debian's image has no certificates with which to check an https mirror.
        mirrors = [m for m in _mirrors(self._codename) if m[0].startswith("http:")]
        if not any(suite == self._codename for _, suite in mirrors):
            mirrors = []
        return "".join(f"deb {uri} {suite} main\n" for uri, suite in mirrors)

    def base(self) -> str:
        """Names a minimal Debian image, which it makes if need be."""
        official, own = f"debian:{self._codename}", f"lbhoa-debian:{self._codename}"
        for image in (official, own):
            if engine.inspect("image", image):
                return image
        self._say(f"pulling {official}")
        with contextlib.suppress(ClusterError):
            engine.run(["docker", "pull", official], timeout_sec=PULL_TIMEOUT_SEC)
            return official
        mirrors = [u for u, s in _mirrors(self._codename) if s == self._codename]
        mirror = mirrors[0] if mirrors else DEFAULT_MIRROR
        self._step(
            "it cannot be pulled: installing Debian with debootstrap",
            [str(RECIPES / "bootstrap"), self._codename, mirror, own],
        )
        return own

    def _system(self, context: Path) -> tuple[str, str]:
        """Named by their recipe, so that working copies share them."""
        shutil.copytree(RECIPES / "system", context)
        shutil.copy(TOP / "contribs/lib/debian.sh", context)
        tag = f"{self._slurm}-{_digest(_files(context), context)}"
        (context / "mirrors.list").write_text(self.apt_sources())
        for target, title in (
            ("tools", f"installing Slurm {self._slurm}, its source and a compiler"),
            ("runtime", "installing MariaDB, HMMER and EMBOSS"),
        ):
            image = f"lbhoa-{target}:{tag}"
            if not engine.inspect("image", image):
                options = f"--target={target}", f"--build-arg=BASE={self.base()}"
                self._docker_build(title, context, image, *options)
        return f"lbhoa-tools:{tag}", f"lbhoa-runtime:{tag}"

    def _host(self, context: Path, project: str, tools: str, runtime: str) -> str:
        """Named by its content, so that hosts restart only for a real change."""
        built = self._compile(tools)
        shutil.copytree(RECIPES / "host", context / "local/libexec/cluster")
        shutil.copy(RECIPES / "Dockerfile", context)
        stage = "--strip-components=3", "tree/build/stage"
        engine.run(["tar", "-xf", str(built), "-C", str(context / "local"), *stage])
        # Whatever this user's umask is.
        engine.run(["chmod", "-R", "u=rwX,go=rX", str(context)])
        digest = _digest(_files(context), context, runtime)
        image = f"{REPOSITORY}/{project}:{self._slurm}-{digest}"
        if not engine.inspect("image", image):
            option = f"--build-arg=RUNTIME={runtime}"
            self._docker_build("making the hosts' image", context, image, option)
        return image

    def _compile(self, tools: str) -> Path:
        """Returns the built tree as an archive, from which the next build starts.

        A layer of the image could only start from nothing.
        """
        sources = [TOP / ".gitignore", *_sources()]
        built = self._folder / f"{_digest(sources, TOP, tools)}.tar"
        if built.exists():
            return built
        given, made = self._folder / "given", self._folder / "made"
        given.unlink(missing_ok=True)
        if previous := next(self._folder.glob("*.tar"), None):
            shutil.copy(previous, given)
        with tarfile.open(given, "a", dereference=True) as archive:
            for path in sources:
                archive.add(path, f"new/{path.relative_to(TOP)}")
        command = ["docker", "run", "--rm", "--init", "-i", "--network=host"]
        command += [f"--env={name}" for name in PROXY_VARIABLES if name in self._env]
        command += ["--tmpfs=/srv:exec", "--tmpfs=/tmp:exec", "--workdir=/srv"]
        command += ["--log-driver=none", tools, "sh", "-ec", _COMPILE]
        with given.open("rb") as stdin, made.open("wb") as stdout:
            self._step("compiling the project", command, stdin, stdout)
        given.unlink()
        if previous:
            previous.unlink()
        return made.replace(built)


def remove_older(image: str) -> None:
    """Those of the same cluster and Slurm version, unless they are in use."""
    pattern = image.rpartition("-")[0] + "-*"
    names = engine.docker("images", "--format={{.Repository}}:{{.Tag}}", pattern).stdout
    if older := set(names.split()) - {image}:
        engine.docker("rmi", *older, check=False)
