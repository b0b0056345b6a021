# SPDX-License-Identifier: GPL-2.0-or-later
"""The package's one exception."""


class ClusterError(Exception):
    """A daemon or command failed, or a wait ran out. The text is for users."""
