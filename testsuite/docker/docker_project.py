# SPDX-License-Identifier: GPL-2.0-or-later
"""The tests' own Docker cluster. Run as a program, this builds its image ahead."""

import os
import zlib

from dockercluster import engine, image

PROJECT = f"lbhoa-test-{zlib.crc32(bytes(engine.TOP)):08x}"
SLURM = os.environ.get("LBHOA_TEST_SLURM", "22.05")

if __name__ == "__main__":
    image.Builder(SLURM, print).build(PROJECT)
