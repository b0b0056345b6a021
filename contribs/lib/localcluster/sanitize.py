# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs a stage from testsuite/build-sanitized, and reads what it reports."""

import re
from collections.abc import Mapping
from pathlib import Path

_REPORT = "sanitizer"
# Slurm's libraries keep no frame pointers, so its xmalloc() would hide who called it.
_ADDRESS = "fast_unwind_on_malloc=0:malloc_context_size=6:allow_user_segv_handler=0"
_THREAD = "ignore_noninstrumented_modules=1:die_after_fork=0:exitcode=0"
# Slurm never joins its gang scheduler's thread.
_SLURMS_THREAD = re.compile(r"thread leak.* gs_init ", re.S)
_FRAME = re.compile(r"^\s+#\d+ (?:0x\w+ in )?(.*)", re.M)
_ALLOCATOR = re.compile(r"libclang_rt|libc\.so|__interceptor_|^(slurm_)?x\w+ |^_\w+ \(")
_OURS = re.compile(r"\.\./\.\./src/")


def is_sanitized(stage: Path) -> bool:
    return (stage / "lib/sanitized").exists()


def options(logs: Path) -> dict[str, str]:
    """Variables that send each process's reports to a file in that folder."""
    common = f"log_path={logs}/{_REPORT}:log_exe_name=1"
    return {
        # It would check the order by the runtime's name, which a copy has lost.
        "ASAN_OPTIONS": f"{common}:{_ADDRESS}:verify_asan_link_order=0",
        "LSAN_OPTIONS": "exitcode=0",
        "UBSAN_OPTIONS": f"{common}:print_stacktrace=1",
        "TSAN_OPTIONS": f"{common}:{_THREAD}",
        # The sanitizers cannot work with RTLD_DEEPBIND.
        "NSS_WRAPPER_DISABLE_DEEPBIND": "1",
    }


def for_controller(stage: Path, env: Mapping[str, str]) -> dict[str, str]:
    libraries = f"{stage}/lib/runtime.so {stage}/lib/sanitized_plugins.so"
    return {
        **env,
        "LD_PRELOAD": f"{libraries} {env['LD_PRELOAD']}",
        "LBHOA_SANITIZED_PLUGINS": f"{stage}/lib/sanitized",
    }


def _is_our_leak(report: str) -> bool:
    """Whether our code asked for the memory, and not Slurm's on our behalf."""
    callers = (f for f in _FRAME.findall(report) if not _ALLOCATOR.search(f))
    return bool(_OURS.search(next(callers, "")))


def findings(logs: Path) -> list[str]:
    """All memory errors, and the leaks, races and lock cycles that are ours."""
    found = []
    for path in sorted(logs.glob(f"{_REPORT}.*")):
        text = path.read_text(errors="replace")
        if re.search("ERROR: (Address|Thread)Sanitizer|runtime error|FATAL", text):
            found.append(f"{path.name}:\n{text}")
            continue
        leaks = re.findall(r"^Direct leak .*?\n\n", text, re.M | re.S)
        races = re.findall(r"^WARNING: Thread.*?^SUMMARY.*?$", text, re.M | re.S)
        races = [race for race in races if not _SLURMS_THREAD.search(race)]
        ours = [*filter(_is_our_leak, leaks), *filter(_OURS.search, races)]
        found += [f"{path.name}:\n{report}" for report in ours]
    return found
