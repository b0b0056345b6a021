# SPDX-License-Identifier: GPL-2.0-or-later
"""How well run times and job types are predicted."""
