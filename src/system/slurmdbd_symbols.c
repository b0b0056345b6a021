/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Slurm's accounting plugin calls this to log a broken connection, and libslurm
 * does not export it, so the dynamic linker would end the process. A program
 * that asks slurmdbd links this file, with -export-dynamic.
 */

__attribute__((visibility("default"))) const char *
slurmdbd_msg_type_2_str(int type, int as_enum);

const char *slurmdbd_msg_type_2_str(int type, int as_enum)
{
	(void) type, (void) as_enum;
	return "a query";
}
