/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Nodes from a list of speeds, as typed after --speeds. */

#include <float.h>
#include <string.h>

#include "core/number.h"
#include "formats/instance/instance.h"

#define SEPARATORS ",; \t\r\n"

/* After a speed: x8, *8, or (x8) as Slurm writes it. */
static bool read_count(const char *text, size_t len, uint32_t *count)
{
	*count = 1;
	if (!len)
		return true;
	if (len > 2 && text[0] == '(' && text[len - 1] == ')') {
		text++;
		len -= 2;
	}
	return strchr("xX*", *text) &&
	       lb_read_uint32(text + 1, len - 1, count) && *count;
}

static int read_item(lb_instance_t *instance, const char *item, size_t len,
		     lb_error_t *err)
{
	size_t speed_len = strcspn(item, SEPARATORS "xX*(");
	uint32_t count;
	double speed;

	if (!lb_read_decimal(item, speed_len, DBL_MAX, &speed) ||
	    speed < DBL_MIN ||
	    !read_count(item + speed_len, len - speed_len, &count))
		return lb_fail(
			err,
			"expected a finite speed above 0, such as 0.5, or 2x8 "
			"for eight nodes of speed 2; found '%.*s'",
			(int) len, item);
	if (count > LB_MAX_NODES - instance->nodes.count)
		return lb_fail(err, "more than the limit of %d nodes",
			       LB_MAX_NODES);
	for (; count; count--)
		if (!lb_instance_add_node(instance, speed, 1, NULL, NULL, err))
			return -1;
	return 0;
}

int lb_instance_read_speeds(lb_instance_t *instance, const char *list,
			    lb_error_t *err)
{
	size_t number = 0;
	lb_error_t cause;

	while (*(list += strspn(list, SEPARATORS))) {
		size_t len = strcspn(list, SEPARATORS);

		number++;
		if (read_item(instance, list, len, &cause))
			return lb_fail(err, "item %zu: %s", number, cause.text);
		list += len;
	}
	instance->has_nodes = true;
	return number ? 0 : lb_fail(err, "expected a list like 1,0.5,2x8");
}
