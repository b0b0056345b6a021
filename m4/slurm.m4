# SPDX-License-Identifier: GPL-2.0-or-later

# LBHOA_SLURM_SOURCE
# Sets slurm_source and slurm_version. Slurm loads only plugins built for its
# own version, down to the last number, so any other source is refused here.
AC_DEFUN([LBHOA_SLURM_SOURCE], [
AC_REQUIRE([AC_PROG_AWK])
AC_ARG_WITH([slurm-source],
	[AS_HELP_STRING([--with-slurm-source=DIR],
		[source tree of the installed Slurm, configured or not])])
AS_CASE([$with_slurm_source], [""|yes|no],
	[AC_MSG_ERROR([give --with-slurm-source=DIR, the source tree of the installed Slurm, or run contribs/build, which fetches it])])
AS_IF([test ! -f "$with_slurm_source/META" ||
       test ! -f "$with_slurm_source/src/slurmctld/slurmctld.h"],
	[AC_MSG_ERROR([$with_slurm_source is not a Slurm source tree: it needs META and src/slurmctld/slurmctld.h])])
slurm_source=`cd "$with_slurm_source" && pwd`

AC_MSG_CHECKING([the version of the Slurm source])
slurm_version=`$AWK '{ meta@<:@$ 1@:>@ = $ 2 } END {
	print meta@<:@"Major:"@:>@ "." meta@<:@"Minor:"@:>@ "." meta@<:@"Micro:"@:>@
}' "$slurm_source/META"`
AC_MSG_RESULT([$slurm_version])
AS_CASE([$slurm_version], [22.05.*|23.11.*|24.05.*|24.11.*|25.05.*|25.11.*|26.05.*], [],
	[AC_MSG_ERROR([Slurm $slurm_version is not supported: the plugins work with 22.05, 23.11, 24.05, 24.11, 25.05, 25.11 and 26.05. They use internals of slurmctld that must be checked for each release: see doc/versions.md])])

AC_ARG_WITH([slurm],
	[AS_HELP_STRING([--with-slurm=PREFIX],
		[where Slurm is installed, if not in the system's folders])])
AC_ARG_VAR([SLURM_DAEMON],
	[the slurmctld or slurmd that will load the plugins])
slurm_path=$PATH:/usr/local/sbin:/usr/sbin
slurm_libdir=
AS_CASE([$with_slurm], [""|yes|no], [], [
	for dir in "$with_slurm"/lib* "$with_slurm"/lib/*; do
		AS_IF([test -z "$slurm_libdir" && test -f "$dir/libslurm.so"],
			[slurm_libdir=`cd "$dir" && pwd`])
	done
	AS_IF([test -z "$slurm_libdir"],
		[AC_MSG_ERROR([$with_slurm is not the prefix of a Slurm installation: it needs libslurm.so under lib or lib64])])
	slurm_path=`cd "$with_slurm" && pwd`/sbin
])
AC_PATH_PROGS([SLURM_DAEMON], [slurmctld slurmd], [], [$slurm_path])
AS_IF([test -z "$SLURM_DAEMON"], [
	AC_MSG_WARN([no Slurm is installed here: the plugins will load only into Slurm $slurm_version])
], [
	AC_MSG_CHECKING([the version of the installed Slurm])
	slurm_installed=`"$SLURM_DAEMON" -V 2>&AS_MESSAGE_LOG_FD |
		$AWK '{ sub(/-.*/, "", $ 2); print $ 2; exit }'`
	AC_MSG_RESULT([${slurm_installed:-unknown}])
	AS_IF([test "$slurm_installed" != "$slurm_version"],
		[AC_MSG_ERROR([$slurm_source is Slurm $slurm_version, but $SLURM_DAEMON is Slurm ${slurm_installed:-of an unknown version}. Give the source of that version, or name another installation with --with-slurm=PREFIX])])
])
])

# LBHOA_SLURM_HEADERS
# Sets SLURM_CPPFLAGS. Slurm's internal headers need two that its configure
# writes. A tree without them is configured under our build folder, once.
AC_DEFUN([LBHOA_SLURM_HEADERS], [
AC_MSG_CHECKING([for Slurm's config.h])
AS_IF([test -f "$slurm_source/config.h" &&
       test -f "$slurm_source/slurm/slurm_version.h"], [
	SLURM_CPPFLAGS="-isystem $slurm_source"
	AC_MSG_RESULT([$slurm_source])
], [
	slurm_config=`pwd`/slurm-config
	slurm_stamp="$slurm_source `cat "$slurm_source/META" "$slurm_source/configure" | cksum`"
	AS_IF([test "`cat "$slurm_config/stamp" 2>/dev/null`" != "$slurm_stamp"], [
		rm -rf "$slurm_config"
		AS_MKDIR_P(["$slurm_config"])
		# The first two options are those of Debian's packages. With
		# debugging on, the headers would call functions that release
		# binaries lack. Only the headers are wanted, not the Makefiles.
		AS_IF([(cd "$slurm_config" &&
			$SHELL "$slurm_source/configure" --disable-debug \
				--enable-multiple-slurmd --no-create CC="$CC" &&
			$SHELL ./config.status config.h slurm/slurm_version.h
		       ) >"$slurm_config/output" 2>&1], [],
			[AC_MSG_ERROR([Slurm's own configure failed: see $slurm_config/output])])
		echo "$slurm_stamp" >"$slurm_config/stamp"
	])
	SLURM_CPPFLAGS="-isystem $slurm_config -isystem $slurm_source"
	AC_MSG_RESULT([$slurm_config])
])
AC_SUBST([SLURM_CPPFLAGS])
])

# LBHOA_LIBSLURM
# Sets SLURM_LIBS, for the command. Its structures change with each release, so
# the library must be that of the source's release.
AC_DEFUN([LBHOA_LIBSLURM], [
AC_SUBST([SLURM_LIBS],
	["${slurm_libdir:+-L$slurm_libdir -Wl,-rpath,$slurm_libdir }-lslurm"])
lbhoa_cppflags=$CPPFLAGS lbhoa_libs=$LIBS
CPPFLAGS="$SLURM_CPPFLAGS $CPPFLAGS" LIBS="$SLURM_LIBS $LIBS"
AC_CHECK_FUNC([slurm_load_job], [],
	[AC_MSG_ERROR([libslurm was not found (Debian: libslurm-dev). If Slurm is installed elsewhere, give --with-slurm=PREFIX])])
AC_MSG_CHECKING([whether libslurm is that of Slurm $slurm_version])
AC_RUN_IFELSE([AC_LANG_PROGRAM([[
#include "config.h"
#include <slurm/slurm.h>
]], [[return slurm_api_version() >> 16 != SLURM_API_VERSION >> 16;]])],
	[AC_MSG_RESULT([yes])],
	[AC_MSG_RESULT([no])
	 AC_MSG_ERROR([the libslurm that was found cannot be loaded, or is not that of Slurm $slurm_version. Name the right installation with --with-slurm=PREFIX])],
	[AC_MSG_RESULT([assumed])])
CPPFLAGS=$lbhoa_cppflags LIBS=$lbhoa_libs
])
