/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/board.h"

static int _compare_id(const void *key, const void *element)
{
	uint32_t wanted = *(const uint32_t *) key;
	uint32_t id = ((const lb_notice_t *) element)->array_id;

	return (wanted > id) - (wanted < id);
}

lb_notice_t *lb_posting_notice(const lb_posting_t *posting, uint32_t array_id)
{
	if (!posting || !posting->notice_count)
		return NULL;
	return bsearch(&array_id, posting->notices, posting->notice_count,
		       sizeof(lb_notice_t), _compare_id);
}

void lb_posting_free(lb_posting_t *posting)
{
	if (!posting)
		return;
	for (uint32_t n = 0; n < posting->notice_count; n++)
		free(posting->notices[n].dispatch);
	xfree(posting->notices);
	xfree(posting);
}
