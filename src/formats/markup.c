/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/markup.h"

#include <string.h>

void lb_markup_write(FILE *out, lb_label_t label)
{
	for (const char *c = label.text; *c; c++) {
		if (strchr("<>&\"", *c))
			fprintf(out, "&#%d;", *c);
		else
			fputc(*c, out);
	}
}
