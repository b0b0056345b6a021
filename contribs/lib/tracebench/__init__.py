# SPDX-License-Identifier: GPL-2.0-or-later
"""The simulator on public traces, and its own cost."""
