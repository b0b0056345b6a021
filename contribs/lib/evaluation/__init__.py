# SPDX-License-Identifier: GPL-2.0-or-later
"""Stock Slurm against our plugins, on real programs. See doc/evaluation.md."""
