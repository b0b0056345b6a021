/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/answer.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "daemon/credential.h"
#include "formats/config/file.h"
#include "formats/status.h"

static char *_read_nodes(lb_daemon_t *daemon, uid_t uid, lb_error_t *err)
{
	char path[PATH_MAX + sizeof(LB_STATUS_FILE)], *text;
	bool privileged, private;
	struct stat status;
	size_t len;

	pthread_mutex_lock(&daemon->lock);
	snprintf(path, sizeof(path), "%s/" LB_STATUS_FILE,
		 daemon->site.state_dir);
	privileged = !uid || uid == daemon->site.slurm_uid;
	private = daemon->site.private_nodes;
	pthread_mutex_unlock(&daemon->lock);
	/* The file's mode follows a reconfigure sooner than we do. */
	private |= !stat(path, &status) && !(status.st_mode & S_IROTH);
	if (private && !privileged) {
		lb_fail(err,
			"with PrivateData=nodes only root and SlurmUser may "
			"see "
			"the nodes, not uid %u",
			uid);
		return NULL;
	}
	if (!(text = lb_file_read(
		      path, LB_MAX_ANSWER_BYTES - sizeof(LB_ANSWER_OK), &len)))
		lb_fail(err, "cannot read %s: %m", path);
	return text;
}

static char *_fulfil(lb_daemon_t *daemon, const char *credential,
		     lb_error_t *err)
{
	lb_signed_t message;
	char *text = NULL;

	if (lb_credential_open(daemon, credential, &message, err) !=
	    LB_COUNT_ACCEPTED)
		return NULL;
	if (!strcmp(message.payload, LB_QUERY_NODES))
		text = _read_nodes(daemon, message.uid, err);
	else
		lb_fail(err, "this version knows only \"" LB_QUERY_NODES "\"");
	free(message.payload);
	return text;
}

char *lb_answer(lb_daemon_t *daemon, const char *credential,
		const struct in6_addr *client)
{
	lb_error_t err;
	char *text = _fulfil(daemon, credential, &err), *answer;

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
