/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/answer.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "daemon/clerk.h"
#include "daemon/curator.h"
#include "formats/config/file.h"
#include "formats/status.h"
#include "history/store.h"

static lb_path_t _status_path(const lb_daemon_t *daemon)
{
	lb_path_t path;

	snprintf(path.text, sizeof(path.text), "%s/" LB_STATUS_FILE,
		 daemon->site.state_dir);
	return path;
}

bool lb_nodes_are_private(lb_daemon_t *daemon)
{
	struct stat status;
	lb_path_t path;
	bool private;

	pthread_mutex_lock(&daemon->lock);
	path = _status_path(daemon);
	private = daemon->site.private_nodes;
	pthread_mutex_unlock(&daemon->lock);
	/* The file's mode follows a reconfigure sooner than we do. */
	return private ||
	       (!stat(path.text, &status) && !(status.st_mode & S_IROTH));
}

static char *_read_nodes(lb_daemon_t *daemon, uid_t uid, lb_error_t *err)
{
	bool privileged;
	lb_path_t path;
	char *text;
	size_t len;

	pthread_mutex_lock(&daemon->lock);
	path = _status_path(daemon);
	privileged = !uid || uid == daemon->site.slurm_uid;
	pthread_mutex_unlock(&daemon->lock);
	if (!privileged && lb_nodes_are_private(daemon)) {
		lb_fail(err,
			"with PrivateData=nodes only root and SlurmUser may "
			"see "
			"the nodes, not uid %u",
			uid);
		return NULL;
	}
	if (!(text = lb_file_read(path.text,
				  LB_MAX_ANSWER_BYTES - sizeof(LB_ANSWER_OK),
				  &len)))
		lb_fail(err, "cannot read %s: %m", path.text);
	return text;
}

static char *_fulfil(lb_daemon_t *daemon, const char *credential,
		     const struct in6_addr *client, int *fd, lb_error_t *err)
{
	lb_signed_t message;
	char *text = NULL;

	if (lb_credential_open(daemon, credential, &message, err) !=
	    LB_COUNT_ACCEPTED)
		return NULL;
	if (!strcmp(message.payload, LB_QUERY_NODES))
		text = _read_nodes(daemon, message.uid, err);
	else if (!strncmp(message.payload, LB_QUERY_CATALOGUE,
			  strlen(LB_QUERY_CATALOGUE)))
		text = lb_request_take(daemon, &message, client, fd, err);
	else if (strncmp(message.payload, LB_QUERY_HISTORY,
			 strlen(LB_QUERY_HISTORY)) != 0)
		lb_fail(err, "this version knows only \"" LB_QUERY_NODES
			     "\", the history and the catalogue");
	else if (!lb_clerk_start(daemon, &lb_history_office, *fd, &message,
				 err))
		*fd = -1;
	free(message.payload);
	return text;
}

char *lb_answer(lb_daemon_t *daemon, const char *credential,
		const struct in6_addr *client, int *fd)
{
	lb_error_t err;
	char *text = _fulfil(daemon, credential, client, fd, &err), *answer;

	if (*fd < 0)
		return NULL;
	if (text)
		lb_count(LB_COUNT_ANSWERED, 1);
	else
		lb_complain(LB_COUNT_QUERY_REFUSED,
			    "refused a query from %s: %s",
			    lb_address_text(client).text, err.text);
	if (asprintf(&answer, "%s%s", text ? LB_ANSWER_OK : LB_ANSWER_REFUSED,
		     text ? text : err.text) < 0)
		answer = NULL;
	free(text);
	return answer;
}
