# SPDX-License-Identifier: GPL-2.0-or-later
"""The simulator against live clusters that run the same workloads."""
