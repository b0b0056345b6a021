# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs one job array under several set-ups, for the benchmark and the demo."""
