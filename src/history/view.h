/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a store teaches, as JSON. */

#ifndef LBHOA_HISTORY_VIEW_H
#define LBHOA_HISTORY_VIEW_H

#include "history/inquiry.h"

int lb_view_fill(json_object *view, const lb_inquiry_t *inquiry,
		 lb_store_t *store, double now_sec, lb_error_t *err);

#endif
