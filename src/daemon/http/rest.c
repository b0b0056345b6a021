/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/http/rest.h"

#include <curl/curl.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

#include "controller/compat_rest.h"
#include "daemon/http/guests.h"
#include "daemon/http/rest_fields.h"
#include "daemon/log.h"
#include "formats/vector.h"
#include "system/clock.h"

#define MAX_ANSWER_MIB 128
#define CALL_SEC 20L
#define TURN_SEC 20
/* The other connections stay free for what needs no slurmrestd. */
#define MAX_CALLERS (LB_MAX_GUESTS * 3 / 4)
#define NOT_ACCEPTED "Slurm does not accept this token"

static const unsigned lane_widths[LB_LANE_COUNT] = {
	[LB_LANE_QUICK] = 6, [LB_LANE_QUEUE] = 1, [LB_LANE_SUBMIT] = 2};

/* Protects the counts. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t lane_freed[LB_LANE_COUNT] = {PTHREAD_COND_INITIALIZER,
						   PTHREAD_COND_INITIALIZER,
						   PTHREAD_COND_INITIALIZER};
static unsigned in_lane[LB_LANE_COUNT], caller_count;

typedef struct {
	lb_rest_call_t *call;
	lb_vector_t text;
	long status;
	lb_json_walk_t walk;
	int error_number;   /* Slurm's, of the first error */
	lb_error_t refusal; /* its words */
} answer_t;

static bool _take_turn(lb_lane_t lane)
{
	struct timespec until;
	bool taken;

	clock_gettime(CLOCK_MONOTONIC, &until);
	until.tv_sec += TURN_SEC;
	pthread_mutex_lock(&lock);
	if (++caller_count <= MAX_CALLERS)
		while (in_lane[lane] >= lane_widths[lane] &&
		       !pthread_cond_clockwait(&lane_freed[lane], &lock,
					       CLOCK_MONOTONIC, &until))
			;
	if ((taken = in_lane[lane] < lane_widths[lane]))
		in_lane[lane]++;
	else
		caller_count--;
	pthread_mutex_unlock(&lock);
	return taken;
}

static void _end_turn(lb_lane_t lane)
{
	pthread_mutex_lock(&lock);
	in_lane[lane]--;
	caller_count--;
	pthread_cond_signal(&lane_freed[lane]);
	pthread_mutex_unlock(&lock);
}

static size_t _collect(char *data, size_t one, size_t len, void *arg)
{
	lb_vector_t *text = arg;
	char *room;

	(void) one;
	if (!len || text->count + len > (size_t) MAX_ANSWER_MIB << 20 ||
	    !(room = lb_vector_grow(text, len, 1, NULL)))
		return 0;
	memcpy(room, data, len);
	return len;
}

static CURLcode _transfer(const lb_request_t *request, answer_t *answer)
{
	char url[2048], user[512], token[LB_MAX_TOKEN_BYTES + 32];
	struct curl_slist headers[] = {
		{user, &headers[1]},
		{token, &headers[2]},
		{"Content-Type: " LB_JSON_TYPE, &headers[3]},
		{"Accept: " LB_JSON_TYPE, &headers[4]},
		{"Expect:", NULL}};
	CURL *curl = curl_easy_init();
	CURLcode code;

	if (!curl)
		return CURLE_OUT_OF_MEMORY;
	snprintf(url, sizeof(url), "%s/slurm/" LB_REST_VERSION "/%s",
		 request->config.slurmrestd, answer->call->path);
	snprintf(user, sizeof(user), "X-SLURM-USER-NAME: %s",
		 request->token.user);
	snprintf(token, sizeof(token), "X-SLURM-USER-TOKEN: %s",
		 request->token.text);
	curl_easy_setopt(curl, CURLOPT_URL, url);
	curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
	/* A token goes nowhere else, whatever the environment says. */
	curl_easy_setopt(curl, CURLOPT_PROXY, "");
	curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
	curl_easy_setopt(curl, CURLOPT_TIMEOUT, CALL_SEC);
	curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, _collect);
	curl_easy_setopt(curl, CURLOPT_WRITEDATA, &answer->text);
	if (answer->call->body)
		curl_easy_setopt(curl, CURLOPT_POSTFIELDS,
				 json_object_to_json_string_ext(
					 answer->call->body,
					 JSON_C_TO_STRING_NOSLASHESCAPE));
	code = curl_easy_perform(curl);
	curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer->status);
	curl_easy_cleanup(curl);
	if (!code && !_collect("", 1, 1, &answer->text))
		return CURLE_WRITE_ERROR;
	return code;
}

static int _note_error(void *context, size_t index, json_object *error)
{
	answer_t *answer = context;

	if (!index) {
		answer->error_number = lb_rest_error_number(error);
		lb_fail(&answer->refusal, "%s", lb_rest_text(error, "error"));
	}
	return 0;
}

static int _read_member(void *context, const char *key)
{
	answer_t *answer = context;
	lb_rest_call_t *call = answer->call;
	json_object *value;

	if (!lb_json_walk_at_null(&answer->walk)) {
		if (!strcmp(key, "errors"))
			return lb_json_walk_list(&answer->walk, key,
						 _note_error, answer);
		if (call->list && !strcmp(key, call->list))
			return lb_json_walk_list(&answer->walk, key,
						 call->on_item, call->context);
	}
	if (lb_json_walk_value(&answer->walk, &value))
		return -1;
	if (!strcmp(key, "job_id"))
		call->job_id = (uint32_t) json_object_get_int64(value);
	json_object_put(value);
	return 0;
}

static int _parse(answer_t *answer, lb_error_t *err)
{
	int rc;

	if (lb_json_walk_open(&answer->walk, answer->text.items, err))
		return -1;
	rc = lb_json_walk_document(&answer->walk, _read_member, answer);
	lb_json_walk_close(&answer->walk);
	return rc;
}

static int _fail(lb_request_t *request, const lb_rest_call_t *call,
		 const char *cause)
{
	lb_complain(LB_COUNT_NO_SLURMRESTD, "%s: %s",
		    request->config.slurmrestd, cause);
	return lb_refuse(
		request, MHD_HTTP_BAD_GATEWAY, "slurmrestd failed: %s%s", cause,
		call->body
			? "; look at your jobs before you submit this one again"
			: "");
}

/* Slurm's errors of communication, as against its refusals. */
static bool _is_lost(int number)
{
	return number / 1000 == SLURM_COMMUNICATIONS_SEND_ERROR / 1000 ||
	       number / 1000 == SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT / 1000;
}

static int _judge(lb_request_t *request, answer_t *answer)
{
	const lb_rest_call_t *call = answer->call;
	lb_error_t err, cause;
	int rc = _parse(answer, &err), number = answer->error_number;

	/* A job that is queued may come with an error that says why it waits.
	 */
	if (call->body ? call->job_id
		       : !rc && answer->status == MHD_HTTP_OK && !number)
		return 0;
	if (answer->status == MHD_HTTP_UNAUTHORIZED ||
	    number == SLURM_PROTOCOL_AUTHENTICATION_ERROR)
		return lb_refuse(request, MHD_HTTP_UNAUTHORIZED, NOT_ACCEPTED);
	/* Old releases say no more of a bad token than of a lost slurmctld. */
	if (!call->body && (number == SLURM_ERROR ||
			    number == SLURM_PROTOCOL_SOCKET_ZERO_BYTES_SENT))
		return lb_site_answers()
			       ? lb_refuse(request, MHD_HTTP_UNAUTHORIZED,
					   NOT_ACCEPTED)
			       : _fail(request, call,
				       "slurmctld does not answer");
	if (number == ESLURM_INVALID_JOB_ID)
		return lb_refuse(request, MHD_HTTP_NOT_FOUND, LB_NO_SUCH_JOB);
	if (call->body && number && !_is_lost(number))
		return lb_refuse(request, MHD_HTTP_BAD_REQUEST,
				 "Slurm refuses the job: %s",
				 answer->refusal.text);
	if (number == ESLURM_ACCESS_DENIED)
		return lb_refuse(request, MHD_HTTP_FORBIDDEN,
				 "Slurm does not show this to %s",
				 request->token.user);
	if (number)
		lb_fail(&cause, "%s (error %d)", answer->refusal.text, number);
	else if (answer->status == MHD_HTTP_OK && rc)
		lb_fail(&cause, "its answer cannot be read: %s", err.text);
	else
		lb_fail(&cause, "status %ld from its API " LB_REST_VERSION,
			answer->status);
	return _fail(request, call, cause.text);
}

int lb_rest_token(lb_request_t *request)
{
	lb_error_t err;

	if (!*request->config.slurmrestd)
		return lb_refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE,
				 "this needs a Slurm token, and lbhoa.conf has "
				 "no Slurmrestd to check one");
	if (lb_token_read(request->authorization, lb_wall_sec(),
			  &request->token, &err))
		return lb_refuse(request, MHD_HTTP_UNAUTHORIZED, "%s",
				 err.text);
	return 0;
}

int lb_rest_call(lb_request_t *request, lb_rest_call_t *call)
{
	answer_t answer = {.call = call};
	lb_error_t cause;
	CURLcode code;
	int rc;

	if (lb_rest_token(request))
		return -1;
	if (!_take_turn(call->lane))
		return lb_refuse(
			request, MHD_HTTP_SERVICE_UNAVAILABLE,
			"too many requests wait for slurmrestd: try again");
	if ((code = _transfer(request, &answer)) == CURLE_WRITE_ERROR)
		lb_fail(&cause, "its answer is past the limit of %d MiB",
			MAX_ANSWER_MIB);
	else
		lb_fail(&cause, "%s", curl_easy_strerror(code));
	rc = code ? _fail(request, call, cause.text) : _judge(request, &answer);
	free(answer.text.items);
	_end_turn(call->lane);
	return rc;
}

/* The shortest answer that slurmctld gives to any user. A ping is not checked.
 */
int lb_rest_verify(lb_request_t *request, lb_lane_t lane)
{
	return lb_rest_call(
		request, &(lb_rest_call_t){.lane = lane, .path = "licenses"});
}

int lb_rest_account(lb_request_t *request, lb_account_t *account)
{
	struct passwd entry, *found = NULL;
	char buffer[16384];

	if (lb_rest_token(request))
		return -1;
	if (getpwnam_r(request->token.user, &entry, buffer, sizeof(buffer),
		       &found) ||
	    !found)
		return lb_refuse(request, MHD_HTTP_UNAUTHORIZED, NOT_ACCEPTED);
	account->uid = found->pw_uid;
	snprintf(account->home, sizeof(account->home), "%s", found->pw_dir);
	return 0;
}
