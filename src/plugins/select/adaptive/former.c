/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/former.h"

#include "formats/config/file.h"
#include "formats/load_file.h"
#include "formats/status.h"

/* With no good file, the nodes count as idle until they report. */
static bool _read_status(lb_status_t *status)
{
	char *path = xstrdup_printf("%s/" LB_STATUS_FILE,
				    slurm_conf.state_save_location);
	size_t len;
	char *text = lb_file_read(path, LB_MAX_LOAD_FILE_BYTES, &len);
	lb_error_t err;
	bool good = text && !lb_status_parse(text, len, status, &err);

	xfree(path);
	free(text);
	return good;
}

void lb_former_read(lb_former_t *former)
{
	lb_status_t status;

	if (!_read_status(&status))
		return;
	former->nodes = xcalloc(status.node_count + 1, sizeof(*former->nodes));
	for (size_t n = 0; n < status.node_count; n++) {
		const lb_figure_t *busy = &status.nodes[n].figures[LB_BUSY];

		if (busy->source == LB_LOAD_SLURM)
			former->nodes[former->count++] = (lb_former_node_t){
				.name = xstrdup(status.nodes[n].name),
				.history.slurm.of[LB_BUSY] = {
					.value = busy->value,
					.at_sec = busy->at_sec}};
	}
	free(status.nodes);
}

void lb_former_clear(lb_former_t *former)
{
	for (size_t n = 0; n < former->count; n++)
		xfree(former->nodes[n].name);
	xfree(former->nodes);
	former->count = 0;
}
