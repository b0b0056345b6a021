/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Users' text made fit to show. Needs a UTF-8 LC_CTYPE: in any other, all
 * that is not ASCII becomes '?'.
 */

#ifndef LBHOA_FORMATS_LABEL_H
#define LBHOA_FORMATS_LABEL_H

typedef struct {
	char text[2048];
	int columns; /* its width on a terminal */
} lb_label_t;

/*
 * Control codes and broken characters become '?'. Text that is too wide ends
 * in '~'.
 */
lb_label_t lb_label(const char *text, int max_columns);

#endif
