# SPDX-License-Identifier: GPL-2.0-or-later
"""The benchmark of throughput on a cluster that runs only Slurm's jobs."""
