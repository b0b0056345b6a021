ACLOCAL_AMFLAGS = -I auxdir/m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/src
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Werror

slurmplugindir = $(libdir)/slurm

bin_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES =
slurmplugin_LTLIBRARIES =
dist_man_MANS =
EXTRA_DIST =
TESTS = $(check_PROGRAMS)

# Each folder lists its own targets and their unit tests.
include src/core/module.am
include src/core/solver/module.am
include src/core/hints/module.am
include src/core/planner/module.am
include src/formats/module.am
include src/formats/config/module.am
include src/cli/module.am
include src/controller/module.am
include src/plugins/sched/lbhoa/module.am
include src/plugins/select/adaptive/module.am
include src/plugins/job_submit/lbhoa/module.am
