AC_PREREQ([2.69])
AC_INIT([slurm-lbhoa], [0.1.0])
AC_CONFIG_AUX_DIR([auxdir])
AC_CONFIG_MACRO_DIRS([auxdir/m4])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])

PKG_CHECK_MODULES([JSON_C], [json-c])
PKG_CHECK_MODULES([CHECK], [check])

AC_ARG_WITH([slurm-source],
	[AS_HELP_STRING([--with-slurm-source=DIR],
		[source tree of the installed Slurm])])
AC_SUBST([SLURM_CPPFLAGS],
	["-isystem $with_slurm_source -isystem $with_slurm_source/../cfg"])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
