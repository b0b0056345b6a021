/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/sbatch/request.h"

#include <stdlib.h>
#include <string.h>

#include "cli/input.h"

typedef struct {
	char **at;
	lb_request_t *request;
	lb_error_t *err;
} parser_t;

/* NULL unless word is name or name=VALUE; then what follows name. */
static char *after_name(char *word, const char *name)
{
	size_t len = strlen(name);

	if (strncmp(word, name, len) != 0 || (word[len] && word[len] != '='))
		return NULL;
	return word + len;
}

static int take_value(parser_t *p, const char *name, const char *what,
		      const char **value)
{
	const char *rest = after_name(*p->at++, name);

	if (*value)
		return lb_fail(p->err, "%s is given twice", name);
	if (*rest)
		*value = rest + 1;
	else if (*p->at && !lb_sbatch_is_option(*p->at))
		*value = *p->at++;
	if (!*value || !**value)
		return lb_fail(p->err, "%s needs %s", name, what);
	return 0;
}

static int take_scale(parser_t *p)
{
	lb_request_t *request = p->request;

	if (take_value(p, "--comm-scale", "a factor of 0 or more",
		       &request->comm_scale_text))
		return -1;
	return lb_input_scale(request->comm_scale_text, &request->comm_scale,
			      p->err);
}

static bool names_another_script(char **words)
{
	for (; *words; words++)
		if (after_name(*words, "--wrap") || lb_sbatch_is_script(*words))
			return true;
	return false;
}

/*
 * The list runs up to the next option or "--". Unless "--" or --wrap settles
 * it, a script within ends it too, if nothing later could be the script.
 */
static int find_list_end(const parser_t *p, bool has_first, char ***end)
{
	char **word = p->at;

	for (*end = word; **end && !lb_sbatch_is_option(**end);)
		++*end;
	if ((**end && !strcmp(**end, "--")) || p->request->options.wrap)
		return 0;
	while (word < *end && !lb_sbatch_is_script(*word))
		word++;
	/* If the first is a script, then scripts are the inputs. */
	if (word == *end || (word == p->at && !has_first && **end))
		return 0;
	if (names_another_script(word + 1))
		return lb_fail(p->err,
			       "--work-from-sizes: is '%s' an input or the "
			       "job's script? Put -- after the last input",
			       *word);
	*end = word;
	return 0;
}

static int take_inputs(parser_t *p)
{
	lb_request_t *request = p->request;
	char *rest = after_name(*p->at++, "--work-from-sizes");
	size_t before = request->input_count;
	char **end;

	if (*rest)
		request->inputs[request->input_count++] = rest + 1;
	if (find_list_end(p, *rest, &end))
		return -1;
	while (p->at < end)
		request->inputs[request->input_count++] = *p->at++;
	if (request->input_count == before)
		return lb_fail(p->err, "--work-from-sizes needs the input "
				       "file of each task");
	return 0;
}

/* --wrap is kept back, since its script may have to become a file. */
static void pass_option(parser_t *p)
{
	lb_request_t *request = p->request;
	const char *wrap = request->options.wrap;
	int count = lb_sbatch_read_option(p->at, &request->options);

	for (; count; count--, p->at++)
		if (request->options.wrap == wrap)
			request->passed[request->passed_count++] = *p->at;
}

static int take_option(parser_t *p)
{
	lb_request_t *request = p->request;
	char *word = *p->at;
	bool *flag = NULL;

	if (after_name(word, "--work"))
		return take_value(p, "--work", "a file", &request->work_path);
	if (after_name(word, "--comm"))
		return take_value(p, "--comm", "a file", &request->comm_path);
	if (after_name(word, "--comm-scale"))
		return take_scale(p);
	if (after_name(word, "--work-from-sizes"))
		return take_inputs(p);
	if (!strcmp(word, "--dry-run"))
		flag = &request->dry_run;
	else if (!strcmp(word, "--json"))
		flag = &request->json;
	else if (!strcmp(word, "--help") || !strcmp(word, "-h"))
		flag = &request->help;
	if (flag) {
		*flag = true;
		p->at++;
	} else {
		pass_option(p);
	}
	return 0;
}

static bool is_stdin(const char *path)
{
	return path && !strcmp(path, "-");
}

static int check(const lb_request_t *request, lb_error_t *err)
{
	bool script_is_piped = !request->script[0] && !request->options.wrap;

	if (request->work_path && request->input_count)
		return lb_fail(err,
			       "give --work or --work-from-sizes, not both");
	if (request->comm_scale_text && !request->comm_path)
		return lb_fail(err, "--comm-scale needs --comm");
	if (request->script[0] && request->options.wrap)
		return lb_fail(err,
			       "--wrap takes the place of a script, but "
			       "'%s' is given too",
			       request->script[0]);
	if (request->heterogeneous && lb_request_has_hints(request))
		return lb_fail(err, "hints are for job arrays, and a "
				    "heterogeneous job (':') cannot be one");
	if (is_stdin(request->work_path) + is_stdin(request->comm_path) +
		    script_is_piped >
	    1)
		return lb_fail(err, "only one of the script, --work and --comm "
				    "can come from standard input");
	return 0;
}

int lb_request_parse(int argc, char **argv, lb_request_t *request,
		     lb_error_t *err)
{
	parser_t p = {argv + 1, request, err};

	*request = (lb_request_t){.comm_scale = 1,
				  .inputs = calloc(argc, sizeof(char *)),
				  .passed = calloc(argc, sizeof(char *))};
	if (!request->inputs || !request->passed)
		return lb_fail(err, "out of memory");
	while (*p.at && strcmp(*p.at, "--") != 0) {
		if (!strcmp(*p.at, ":")) {
			request->heterogeneous = true;
			request->passed[request->passed_count++] = *p.at++;
		} else if (!lb_sbatch_is_option(*p.at)) {
			break;
		} else if (take_option(&p)) {
			return -1;
		}
	}
	request->script = *p.at && !strcmp(*p.at, "--") ? p.at + 1 : p.at;
	return request->help ? 0 : check(request, err);
}

void lb_request_clear(lb_request_t *request)
{
	free(request->inputs);
	free(request->passed);
}

bool lb_request_has_work(const lb_request_t *request)
{
	return request->work_path || request->input_count;
}

bool lb_request_has_hints(const lb_request_t *request)
{
	return lb_request_has_work(request) || request->comm_path;
}
