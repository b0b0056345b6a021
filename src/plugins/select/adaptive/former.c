/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/select/adaptive/former.h"

#include "formats/status.h"

/* With no good file, the nodes count as idle until they report. */
static bool _read_status(lb_status_t *status)
{
	char *path = xstrdup_printf("%s/" LB_STATUS_FILE,
				    slurm_conf.state_save_location);
	buf_t *file = create_mmap_buf(path);
	lb_error_t err;
	char *text;
	bool good;

	xfree(path);
	if (!file)
		return false;
	text = xmalloc((size_t) size_buf(file) + 1);
	memcpy(text, get_buf_data(file), size_buf(file));
	good = !lb_status_parse(text, size_buf(file), status, &err);
	xfree(text);
	free_buf(file);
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
