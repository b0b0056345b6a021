/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/http/request.h"

#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report.h"
#include "formats/config/file.h"
#include "system/clock.h"

#define CACHE_SEC 1.0
#define CORE_SHARE 0.1

typedef struct {
	atomic_uint holders;
	char text[];
} shared_t;

static shared_t *_shared_of(char *text)
{
	return (shared_t *) (text - offsetof(shared_t, text));
}

char *lb_shared_new(const char *text)
{
	size_t size = text ? strlen(text) + 1 : 0;
	shared_t *shared = text ? malloc(sizeof(*shared) + size) : NULL;

	if (!shared)
		return NULL;
	atomic_init(&shared->holders, 1);
	return memcpy(shared->text, text, size);
}

static char *_hold(char *shared)
{
	if (shared)
		atomic_fetch_add(&_shared_of(shared)->holders, 1);
	return shared;
}

void lb_shared_drop(void *shared)
{
	if (shared && atomic_fetch_sub(&_shared_of(shared)->holders, 1) == 1)
		free(_shared_of(shared));
}

static void _set(lb_request_t *request, unsigned status, const char *type,
		 char *shared)
{
	lb_shared_drop(request->reply);
	request->status = status;
	request->type = type;
	request->reply = shared;
}

void lb_reply_text(lb_request_t *request, const char *type, const char *text)
{
	_set(request, MHD_HTTP_OK, type, lb_shared_new(text));
}

void lb_reply(lb_request_t *request, unsigned status, json_object *object)
{
	_set(request, status, LB_JSON_TYPE,
	     lb_shared_new(json_object_to_json_string_ext(
		     object, JSON_C_TO_STRING_NOSLASHESCAPE)));
	json_object_put(object);
}

json_object *lb_reply_object(void)
{
	json_object *object = json_object_new_object();

	lb_json_number(object, "version", 1);
	return object;
}

int lb_refuse(lb_request_t *request, unsigned status, const char *format, ...)
{
	json_object *object = lb_reply_object();
	char text[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	lb_json_text(object, "error", text);
	lb_reply(request, status, object);
	return -1;
}

void lb_reply_cached(lb_request_t *request, lb_reply_cache_t *cache,
		     lb_handler_fn make)
{
	pthread_mutex_lock(&cache->lock);
	if (lb_now_sec() < cache->until_sec) {
		_set(request, cache->status, cache->type, _hold(cache->reply));
	} else {
		double cpu_sec = lb_clock_sec(CLOCK_THREAD_CPUTIME_ID);

		make(request);
		cpu_sec = lb_clock_sec(CLOCK_THREAD_CPUTIME_ID) - cpu_sec;
		lb_shared_drop(cache->reply);
		cache->reply = _hold(request->reply);
		cache->status = request->status;
		cache->type = request->type;
		cache->until_sec =
			lb_now_sec() + fmax(CACHE_SEC, cpu_sec / CORE_SHARE);
	}
	pthread_mutex_unlock(&cache->lock);
}

char *lb_state_read(const lb_request_t *request, const char *name,
		    size_t max_bytes, size_t *len)
{
	char path[PATH_MAX + NAME_MAX];

	snprintf(path, sizeof(path), "%s/%s", request->site.state_dir, name);
	return lb_file_read(path, max_bytes, len);
}
