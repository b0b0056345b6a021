# SPDX-License-Identifier: GPL-2.0-or-later
"""What the plugins cost a controller with thousands of nodes and jobs."""
