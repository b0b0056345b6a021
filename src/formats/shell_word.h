/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Any text as one word for the shell. */

#ifndef LBHOA_FORMATS_SHELL_WORD_H
#define LBHOA_FORMATS_SHELL_WORD_H

#include <stdio.h>
#include <string.h>

#define LB_SHELL_SAFE                                                          \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"       \
	"%+,-./:=@_"

static inline void lb_shell_word(FILE *out, const char *word)
{
	if (*word && !word[strspn(word, LB_SHELL_SAFE)]) {
		fputs(word, out);
		return;
	}
	fputc('\'', out);
	for (; *word; word++) {
		if (*word == '\'')
			fputs("'\\''", out);
		else
			fputc(*word, out);
	}
	fputc('\'', out);
}

#endif
