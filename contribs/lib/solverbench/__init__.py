# SPDX-License-Identifier: GPL-2.0-or-later
"""Measures `lbhoa plan` against its peers, and trusts none of their figures."""
