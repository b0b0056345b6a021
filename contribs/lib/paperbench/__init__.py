# SPDX-License-Identifier: GPL-2.0-or-later
"""The papers' experiments, repeated in the simulator."""
