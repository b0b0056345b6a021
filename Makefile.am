ACLOCAL_AMFLAGS = -I auxdir/m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/src
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Werror

slurmplugindir = $(libdir)/slurm

bin_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES =
slurmplugin_LTLIBRARIES =
EXTRA_DIST =
EXTRA_PROGRAMS =
noinst_HEADERS = src/system/clock.h
TESTS = $(check_PROGRAMS)

# Each folder lists its own targets and their unit tests.
include src/core/module.am
include src/core/solver/module.am
include src/core/hints/module.am
include src/core/planner/module.am
include src/core/knowledge/module.am
include src/core/learn/module.am
include src/core/policy/module.am
include src/core/moves/module.am
include src/formats/module.am
include src/formats/config/module.am
include src/formats/trace/module.am
include src/formats/workload/module.am
include src/history/module.am
include src/catalogue/module.am
include src/report/module.am
include src/sim/module.am
include src/cli/module.am
include src/cli/replay/module.am
include src/cli/simulate/module.am
include src/cli/calibrate/module.am
include src/cli/doctor/module.am
include src/cli/evaluate/module.am
include src/cli/history/module.am
include src/cli/app/module.am
include src/agent/module.am
include src/probe/module.am
include src/daemon/module.am
include src/daemon/http/module.am
include src/controller/module.am
include src/plugins/sched/lbhoa/module.am
include src/plugins/select/adaptive/module.am
include src/plugins/job_submit/lbhoa/module.am
include contribs/bench/module.am
include contribs/packaging/module.am
include doc/module.am
include testsuite/fuzz/module.am

# A plugin calls functions that only some of the programs loading it have, so
# it must be bound lazily. LIBS follows the packager's LDFLAGS on the link line
# and so wins over -z now, for the plugins alone.
$(slurmplugin_LTLIBRARIES): LIBS += -Wl,-z,lazy

# Slurm opens the .so files directly.
install-data-hook:
	for la in $(slurmplugin_LTLIBRARIES); do \
		rm -f "$(DESTDIR)$(slurmplugindir)/$${la##*/}"; \
	done

uninstall-local: uninstall-doc
	for la in $(slurmplugin_LTLIBRARIES); do \
		rm -f "$(DESTDIR)$(slurmplugindir)/$$(basename $$la .la).so"; \
	done

AM_DISTCHECK_CONFIGURE_FLAGS = --with-slurm-source='$(slurm_source)'

# These folders go in whole, less what a build has left in them.
dist-hook:
	chmod -R u+w "$(distdir)"
	(cd $(srcdir) && find .ci .clang-format .clang-tidy .gitignore \
		pyproject.toml contribs doc src testsuite \
		\( -name .deps -o -name .libs -o -name __pycache__ \) -prune -o \
		-type f ! -name '*.o' ! -name '*.lo' ! -name .dirstamp -print | \
		tar -c -T -) | tar -x --skip-old-files -C "$(distdir)"
	sed 's/@VERSION[@]/$(VERSION)/' \
		$(srcdir)/contribs/packaging/$(PACKAGE).spec.in \
		>"$(distdir)/$(PACKAGE).spec"

distclean-local:
	rm -rf slurm-config

# For clang-tidy, in testsuite/run.
print-lint-flags:
	@echo $(AM_CPPFLAGS) $(SLURM_CPPFLAGS) $(JSON_C_CFLAGS) $(CHECK_CFLAGS) \
		-std=gnu11 '-DPACKAGE_VERSION="$(VERSION)"' \
		'-DLB_PLUGIN_DIR="$(slurmplugindir)"' \
		'-DPACKAGE_STRING="$(PACKAGE)"' '-DVERSION="$(VERSION)"'
.PHONY: print-lint-flags
