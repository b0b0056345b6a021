/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/http/headers.h"

#include <arpa/inet.h>
#include <json.h>
#include <stdio.h>
#include <string.h>

#define BASE64URL                                                              \
	"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

static const char *_after(const char *text, const char *start)
{
	return strncasecmp(text, start, strlen(start)) ? NULL
						       : text + strlen(start);
}

/* A JWT's second part. */
static json_object *_claims(const char *text)
{
	char plain[LB_MAX_TOKEN_BYTES];
	unsigned bits = 0, bit_count = 0;
	size_t len = 0;

	if (strlen(text) > LB_MAX_TOKEN_BYTES ||
	    text[strspn(text, BASE64URL ".")] || !(text = strchr(text, '.')))
		return NULL;
	while (*++text && *text != '.') {
		bits = (bits & 0xff) << 6 |
		       (unsigned) strcspn(BASE64URL, (char[]){*text, '\0'});
		if ((bit_count += 6) >= 8) {
			bit_count -= 8;
			plain[len++] = (char) (bits >> bit_count & 0xff);
		}
	}
	plain[len] = '\0';
	return json_tokener_parse(plain);
}

/* Slurm prefers "sun" too, and refuses a name that is not the token's. */
static bool _read_user(json_object *claims, lb_token_t *token)
{
	json_object *name = json_object_object_get(claims, "sun");
	size_t len;

	if (!name)
		name = json_object_object_get(claims, "username");
	len = (size_t) json_object_get_string_len(name);
	if (!len || len >= sizeof(token->user))
		return false;
	memcpy(token->user, json_object_get_string(name), len + 1);
	for (size_t c = 0; c < len; c++)
		if (token->user[c] <= ' ' || token->user[c] > '~')
			return false;
	return true;
}

int lb_token_read(const char *authorization, double now_sec, lb_token_t *token,
		  lb_error_t *err)
{
	const char *text =
		authorization ? _after(authorization, "Bearer ") : NULL;
	json_object *claims;
	int rc = 0;

	if (!text)
		return lb_fail(err, "this needs your Slurm token, which "
				    "`scontrol token` prints");
	text += strspn(text, " ");
	token->text = _after(text, "SLURM_JWT=") ? strchr(text, '=') + 1 : text;
	claims = _claims(token->text);
	if (!_read_user(claims, token))
		rc = lb_fail(err, "that is not a whole Slurm token with a "
				  "user's name in it: "
				  "`scontrol token` prints one");
	else if (json_object_get_double(json_object_object_get(claims, "exp")) +
			 1 <
		 now_sec)
		rc = lb_fail(err, "the token has expired: `scontrol token` "
				  "prints a new one");
	json_object_put(claims);
	return rc;
}

static bool _is_listed(const char *host, const char *list)
{
	size_t len = strcspn(host, ":");

	for (; *list; list += strspn(list, ",")) {
		size_t listed = strcspn(list, ",");

		if (len && listed == len && !strncasecmp(host, list, len))
			return true;
		list += listed;
	}
	return false;
}

bool lb_host_is_ours(const char *host, const char *list)
{
	bool v6 = *host == '[';
	size_t len = strcspn(host + v6, v6 ? "]" : ":");
	char text[INET6_ADDRSTRLEN];
	struct in6_addr address;

	if (_is_listed(host, "localhost") || _is_listed(host, list))
		return true;
	if (len >= sizeof(text))
		return false;
	snprintf(text, sizeof(text), "%.*s", (int) len, host + v6);
	return inet_pton(v6 ? AF_INET6 : AF_INET, text, &address) == 1;
}

bool lb_origin_is_ours(const char *origin, const char *host, const char *list)
{
	const char *from = _after(origin, "http://");

	if (!from)
		from = _after(origin, "https://");
	return from && (!strcasecmp(from, host) || _is_listed(from, list));
}
