/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/label.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

/* These have no width, but reorder the text around them. */
static bool is_bidi_control(wchar_t c)
{
	return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/* The width of the first character, or -1 if it must not be shown. */
static int measure(const char *text, size_t *bytes)
{
	mbstate_t state = {0};
	wchar_t c;

	*bytes = mbrtowc(&c, text, strnlen(text, MB_LEN_MAX), &state);
	if (*bytes > MB_LEN_MAX) {
		*bytes = 1;
		return -1;
	}
	return is_bidi_control(c) ? -1 : wcwidth(c);
}

lb_label_t lb_label(const char *text, int max_columns)
{
	lb_label_t label;
	size_t len = 0, cut_len = 0, bytes;
	int cut_columns = 0;

	for (label.columns = 0; *text; text += bytes) {
		int width = measure(text, &bytes);
		size_t shown_bytes = width < 0 ? 1 : bytes;

		if (label.columns < max_columns) {
			cut_len = len;
			cut_columns = label.columns;
		}
		label.columns += width < 0 ? 1 : width;
		if (label.columns > max_columns ||
		    len + shown_bytes + 2 > sizeof(label.text)) {
			len = cut_len;
			label.text[len++] = '~';
			label.columns = cut_columns + 1;
			break;
		}
		memcpy(label.text + len, width < 0 ? "?" : text, shown_bytes);
		len += shown_bytes;
	}
	label.text[len] = '\0';
	return label;
}
