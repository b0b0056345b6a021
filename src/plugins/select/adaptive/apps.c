/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "plugins/select/adaptive/apps.h"

#include "plugins/select/adaptive/nodes.h"

#pragma weak node_record_count

static lb_app_file_t *catalogue;

/* Made when first needed, for a node table of mapped_count. */
static uint32_t *numbers;  /* Slurm's, for the file's nodes; or LB_NO_NODE */
static bitstr_t **healthy; /* for the file's applications */
static int mapped_count;

lb_wish_t lb_apps_wish(const job_record_t *job)
{
	lb_wish_t wish = {0};

	if (!xstrcasestr(job->comment, "app:"))
		return wish;
	wish.hint = lb_comment_app_hint(job->comment);
	if ((wish.entry = lb_app_file_find(catalogue, wish.hint.text)))
		wish.type = wish.entry->type;
	return wish;
}

void lb_apps_nodes_changed(void)
{
	for (size_t a = 0; healthy && a < catalogue->app_count; a++)
		FREE_NULL_BITMAP(healthy[a]);
	xfree(healthy);
	xfree(numbers);
}

static void _map_nodes(void)
{
	lb_apps_nodes_changed();
	mapped_count = node_record_count;
	healthy = xcalloc(catalogue->app_count + 1, sizeof(bitstr_t *));
	numbers = xcalloc(catalogue->node_count + 1, sizeof(*numbers));
	for (size_t n = 0; n < catalogue->node_count; n++) {
		const char *name = catalogue->nodes[n];
		const node_record_t *node = find_node_record2((char *) name);

		numbers[n] = node && !xstrcmp(node->name, name) ? node->index
								: LB_NO_NODE;
	}
}

bitstr_t *lb_apps_healthy(const job_record_t *job)
{
	const lb_settings_t *settings = lb_nodes_settings();
	const lb_app_entry_t *app = catalogue ? lb_apps_wish(job).entry : NULL;
	bitstr_t **nodes;

	if (!app || (settings && settings->config->mode == LB_MODE_ADVISE))
		return NULL;
	if (!healthy || mapped_count != node_record_count)
		_map_nodes();
	nodes = &healthy[app - catalogue->apps];
	if (*nodes)
		return *nodes;
	*nodes = bit_alloc(node_record_count);
	for (size_t n = 0; n < catalogue->node_count; n++)
		if (numbers[n] != LB_NO_NODE && lb_app_healthy(app, n))
			bit_set(*nodes, numbers[n]);
	return *nodes;
}

bool lb_apps_confine(const job_record_t *job, bitstr_t *nodes)
{
	bitstr_t *allowed = lb_apps_healthy(job);

	if (allowed)
		bit_and(nodes, allowed);
	return allowed;
}

void lb_apps_take(lb_app_file_t *file)
{
	lb_apps_nodes_changed();
	free(catalogue);
	catalogue = file;
}

void lb_apps_configure(void)
{
	lb_app_file_t *file;

	lb_apps_nodes_changed();
	if (lb_follow_apps(&(lb_follower_t){0}, slurm_conf.state_save_location,
			   &file))
		lb_apps_take(file);
}
