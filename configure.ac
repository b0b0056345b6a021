# SPDX-License-Identifier: GPL-2.0-or-later
AC_PREREQ([2.69])
AC_INIT([slurm-lbhoa], [0.1.0])
AC_CONFIG_SRCDIR([src/core/problem.h])
AC_CONFIG_AUX_DIR([auxdir])
AC_CONFIG_MACRO_DIRS([auxdir/m4])
m4_include([m4/slurm.m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

# First, so that the wrong source tree is refused at once.
LBHOA_SLURM_SOURCE
AC_SUBST([slurm_source])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])

# Without a PLT every call is bound at load time; see Makefile.am.
AS_CASE([" $CFLAGS "], [*" -fno-plt "*], [CFLAGS="$CFLAGS -fplt"])

PKG_CHECK_MODULES([JSON_C], [json-c])
PKG_CHECK_MODULES([HTTP], [libmicrohttpd >= 0.9.71 libcurl])
PKG_CHECK_MODULES([MUNGE], [munge])
PKG_CHECK_MODULES([SQLITE], [sqlite3 >= 3.26])
PKG_CHECK_MODULES([ZLIB], [zlib])
PKG_CHECK_MODULES([CHECK], [check], [],
	[AC_MSG_WARN([Check was not found: "make check" will not build])])
AC_CHECK_HEADER([csv.h],
	[AC_CHECK_LIB([csv], [csv_parse], [AC_SUBST([CSV_LIBS], [-lcsv])])])
AS_IF([test -z "$CSV_LIBS"],
	[AC_MSG_ERROR([libcsv was not found (Debian: libcsv-dev)])])
# Part of libc from glibc 2.34.
AC_CHECK_FUNC([getaddrinfo_a], [], [AC_SUBST([ANL_LIBS], [-lanl])])

LBHOA_SLURM_HEADERS
LBHOA_LIBSLURM

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([the plugins will be built for Slurm $slurm_version])
