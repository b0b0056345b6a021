/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lines for lbhoa.conf. */

#include <limits.h>
#include <math.h>

#include "cli/calibrate/print.h"
#include "formats/label.h"

/* The full stop keeps a backslash in a name from continuing the line. */
static void write_doubt(FILE *out, const char *key, const char *nodes,
			const lb_error_t *doubt)
{
	fprintf(out, "# No %s%s%s: %s.\n", key, *nodes ? " for " : "", nodes,
		lb_label(doubt->text, INT_MAX).text);
}

static bool write_bandwidth(FILE *out, const lb_bandwidth_t *link)
{
	static const char prefixes[] = "KMGT";
	double value = link->bandwidth_bps / 1e3;
	size_t prefix = 0;

	if (isnan(value)) {
		write_doubt(out, "Bandwidth", link->nodes, &link->doubt);
		return false;
	}
	for (; value >= 1000 && prefixes[prefix + 1]; prefix++)
		value /= 1000;
	fprintf(out, "%sNodeName=%s Bandwidth=%.4g%c\n",
		*link->nodes ? "" : "# Name the nodes in: ",
		*link->nodes ? link->nodes : "...", value, prefixes[prefix]);
	return *link->nodes;
}

size_t lb_write_settings(FILE *out, const lb_advice_t *advice)
{
	size_t count = 0;

	for (size_t id = 0; id < LB_SETTING_COUNT; id++) {
		const lb_setting_t *setting = &advice->settings[id];

		if (isnan(setting->percent)) {
			write_doubt(out, setting->key, "", &setting->doubt);
			continue;
		}
		fprintf(out, "%s=%.0f\n", setting->key, setting->percent);
		count++;
	}
	for (size_t l = 0; l < advice->link_count; l++)
		count += write_bandwidth(out, &advice->links[l]);
	return count;
}
