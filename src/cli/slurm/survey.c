/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "controller/compat_site.h"

#include "cli/slurm/survey.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#define COPY(to, from) snprintf(to, sizeof(to), "%s", (from) ? (from) : "")
#define PATIENCE_SEC 60
/* After these words libslurm waits a minute for the file to appear. */
#define WAITS_FOR_A_FILE ", retrying in"

const uint32_t lb_built_for_slurm = SLURM_VERSION_NUMBER;
const bool lb_select_is_everywhere = LB_SELECT_IS_EVERYWHERE;
const bool lb_select_has_default_unit = LB_SELECT_HAS_DEFAULT_UNIT;

/* Runs in the child, which need free nothing. Returns 0 with its records
 * written, or says why not. */
typedef int (*question_t)(const char *path, FILE *answer);

static int _complain(const char *text)
{
	fprintf(stderr, "%s\n", text);
	return -1;
}

static void _copy_conf(lb_slurm_conf_t *to, const slurm_conf_t *conf)
{
	COPY(to->path, conf->slurm_conf);
	COPY(to->plugin_dir, conf->plugindir);
	COPY(to->scheduler, conf->schedtype);
	COPY(to->select, conf->select_type);
	COPY(to->job_submit, conf->job_submit_plugins);
	COPY(to->auth, conf->authtype);
	COPY(to->scheduler_parameters, conf->sched_params);
	lb_munge_socket(conf->authinfo, to->munge_socket);
	to->controller_count = MIN(conf->control_cnt, LB_MAX_CONTROLLERS);
	for (unsigned c = 0; c < to->controller_count; c++)
		COPY(to->controllers[c], conf->control_machine[c]);
	to->complete_wait_sec = conf->complete_wait;
	to->has_select_parameters = conf->select_type_param;
	to->has_select_unit = conf->select_type_param & LB_SELECT_UNITS;
	to->dynamic_nodes = conf->max_node_cnt && conf->max_node_cnt != NO_VAL;
	to->spec_override = conf->task_plugin_param & LB_SLURMD_SPEC_OVERRIDE;
	to->has_gres = conf->gres_plugins && *conf->gres_plugins;
}

/* Unlike slurm_init(), this loads no plugin. */
static int _ask_file(const char *path, FILE *answer)
{
	lb_slurm_conf_t conf = {0};

	if (slurm_conf_init(path))
		return -1;
	_copy_conf(&conf, &slurm_conf);
	return fwrite(&conf, sizeof(conf), 1, answer) == 1 ? 0 : -1;
}

static int _ask_controller(const char *path, FILE *answer)
{
	lb_controller_t controller = {0};
	slurm_conf_t *conf;
	lb_error_t err;
	int cause = 0;
	bool any = false;

	slurm_init(path);
	/* Any other question would be repeated until MessageTimeout. */
	for (int c = (int) MIN(slurm_conf.control_cnt, LB_MAX_CONTROLLERS);
	     c--;) {
		any |= controller.answers[c] = !slurm_ping(c);
		cause = errno;
	}
	if (!any)
		return _complain(slurm_strerror(cause));
	if (slurm_load_ctl_conf(0, &conf))
		return _complain(slurm_strerror(errno));
	_copy_conf(&controller.conf, conf);
	COPY(controller.version, conf->version);
	if (lb_site_read(&controller.site, &err))
		return _complain(err.text);
	return fwrite(&controller, sizeof(controller), 1, answer) == 1 ? 0 : -1;
}

static bool _is_up(uint32_t state)
{
	return (state & NODE_STATE_BASE) != NODE_STATE_UNKNOWN &&
	       (state & NODE_STATE_BASE) != NODE_STATE_DOWN &&
	       (state & NODE_STATE_BASE) != NODE_STATE_FUTURE &&
	       !(state & (NODE_STATE_NO_RESPOND | NODE_STATE_POWERED_DOWN |
			  NODE_STATE_POWERING_UP | NODE_STATE_POWERING_DOWN));
}

static int _ask_nodes(const char *path, FILE *answer)
{
	node_info_msg_t *nodes;

	slurm_init(path);
	if (slurm_load_node(0, &nodes, SHOW_ALL | SHOW_LOCAL))
		return _complain(slurm_strerror(errno));
	for (uint32_t n = 0; n < nodes->record_count; n++) {
		const node_info_t *info = &nodes->node_array[n];
		lb_surveyed_node_t node = {.up = _is_up(info->node_state)};

		COPY(node.name, info->name);
		COPY(node.version, info->version);
		if (*node.name)
			fwrite(&node, sizeof(node), 1, answer);
	}
	return ferror(answer) ? -1 : 0;
}

/* Joins the child's first messages, without their "lbhoa: error: ". */
static void _listen(FILE *said, pid_t child, lb_error_t *err)
{
	char line[sizeof(err->text)];

	*err->text = '\0';
	while (fgets(line, sizeof(line), said)) {
		char *text = strstr(line, "error: "), *waits;
		size_t len = strlen(err->text);

		text = text ? text : strstr(line, "fatal: ");
		text = text ? text + strlen("error: ") : line;
		text[strcspn(text, "\n")] = '\0';
		if ((waits = strstr(text, WAITS_FOR_A_FILE))) {
			*waits = '\0';
			kill(child, SIGKILL);
		}
		if (!strstr(err->text, text))
			snprintf(err->text + len, sizeof(err->text) - len,
				 "%s%s", len ? "; " : "", text);
	}
}

static int _await(pid_t child, lb_error_t *err)
{
	int status;

	if (waitpid(child, &status, 0) < 0)
		return lb_fail(err, "%m");
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
		return lb_fail(err, "no answer within %d s", PATIENCE_SEC);
	if (status && !*err->text)
		return lb_fail(err, "libslurm failed with no message");
	return status ? -1 : 0;
}

/* Returns the answer, to be read from its start and closed; or NULL. */
static FILE *_ask(question_t question, const char *path, lb_error_t *err)
{
	int fd = memfd_create("answer", MFD_CLOEXEC), ends[2];
	FILE *answer = fd < 0 ? NULL : fdopen(fd, "w+"), *said;
	pid_t child;

	signal(SIGCHLD, SIG_DFL);
	fflush(NULL);
	if (!answer || pipe(ends) || !(said = fdopen(ends[0], "r"))) {
		lb_fail(err, "%m");
		if (answer)
			fclose(answer);
		return NULL;
	}
	if (!(child = fork())) {
		dup2(ends[1], STDERR_FILENO);
		alarm(PATIENCE_SEC);
		_exit(question(path, answer) || fflush(answer));
	}
	close(ends[1]);
	if (child < 0)
		lb_fail(err, "%m");
	else
		_listen(said, child, err);
	fclose(said);
	if (child > 0 && !_await(child, err) && !fseek(answer, 0, SEEK_SET))
		return answer;
	fclose(answer);
	return NULL;
}

static int _read_one(FILE *answer, void *record, size_t size, lb_error_t *err)
{
	bool whole;

	if (!answer)
		return -1;
	whole = fread(record, size, 1, answer) == 1;
	fclose(answer);
	return whole ? 0 : lb_fail(err, "libslurm gave no answer");
}

int lb_survey_file(const char *path, lb_slurm_conf_t *conf, lb_error_t *err)
{
	return _read_one(_ask(_ask_file, path, err), conf, sizeof(*conf), err);
}

int lb_survey_controller(lb_controller_t *controller, lb_error_t *err)
{
	return _read_one(_ask(_ask_controller, NULL, err), controller,
			 sizeof(*controller), err);
}

static int _compare_nodes(const void *left, const void *right)
{
	return strcmp(((const lb_surveyed_node_t *) left)->name,
		      ((const lb_surveyed_node_t *) right)->name);
}

int lb_survey_nodes(lb_vector_t *nodes, lb_error_t *err)
{
	FILE *answer = _ask(_ask_nodes, NULL, err);
	lb_surveyed_node_t node, *place = &node;

	if (!answer)
		return -1;
	while (place && fread(&node, sizeof(node), 1, answer) == 1)
		if ((place = lb_vector_grow(nodes, 1, sizeof(node), err)))
			*place = node;
	fclose(answer);
	if (nodes->count)
		qsort(nodes->items, nodes->count, sizeof(node), _compare_nodes);
	return place ? 0 : -1;
}
