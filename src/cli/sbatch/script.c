/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "cli/sbatch/script.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/hints/token.h"
#include "formats/vector.h"

#define BLANKS " \t\v\f\r"

/* sbatch looks for a plain name here first, then along PATH. */
static int read_named(const char *name, lb_text_t *text, lb_error_t *err)
{
	const char *dirs = getenv("PATH");
	char path[PATH_MAX];

	if (!strcmp(name, "-"))
		name = "./-";
	if (!dirs || strchr("./", *name) || !access(name, F_OK))
		return lb_text_read(name, text, err);
	while (*dirs) {
		int len = (int) strcspn(dirs, ":");

		if (len &&
		    snprintf(path, sizeof(path), "%.*s/%s", len, dirs, name) <
			    (int) sizeof(path) &&
		    !access(path, F_OK))
			return lb_text_read(path, text, err);
		dirs += len + (dirs[len] == ':');
	}
	return lb_text_read(name, text, err);
}

static int wrap(const char *command, lb_text_t *text, lb_error_t *err)
{
	char *data;
	int len = asprintf(&data, "#!/bin/sh\n%s\n", command);

	if (len < 0)
		return lb_fail(err, "out of memory");
	*text = (lb_text_t){data, len};
	return 0;
}

static int read_text(const lb_request_t *request, lb_script_t *script,
		     lb_error_t *err)
{
	const char *name = request->script[0];

	if (request->options.wrap) {
		script->origin = "--wrap";
		script->default_name = "wrap";
		return wrap(request->options.wrap, &script->text, err);
	}
	if (name) {
		script->origin = name;
		script->default_name = basename(name);
		return read_named(name, &script->text, err);
	}
	script->origin = "standard input";
	if (!request->input_count || !isatty(STDIN_FILENO))
		if (lb_text_read("-", &script->text, err))
			return -1;
	if (script->text.len)
		return 0;
	return lb_fail(err, "no script here, and none among the arguments%s",
		       request->input_count
			       ? ": after --work-from-sizes, it is the first "
				 "file that starts with #!, or follows --"
			       : "");
}

static char *next_line(char *line)
{
	line = strchrnul(line, '\n');
	return line + (*line == '\n');
}

/* Directives end at the first command. */
static bool is_header(const char *line)
{
	line += strspn(line, BLANKS);
	return *line == '#' || *line == '\n';
}

static bool starts(const char *line, const char *prefix)
{
	return !strncmp(line, prefix, strlen(prefix));
}

/* Copy one word without its quotes and escapes. Returns what follows it. */
static const char *copy_word(const char *at, char **pool)
{
	char quote = '\0';

	for (; *at && *at != '\n'; at++) {
		if (*at == '\\' && at[1] && at[1] != '\n') {
			at++;
			if (!quote && strchr(BLANKS, *at))
				break;
			*(*pool)++ = *at;
		} else if (quote && *at == quote) {
			quote = '\0';
		} else if (!quote && (*at == '"' || *at == '\'')) {
			quote = *at;
		} else if (!quote && strchr(BLANKS "#", *at)) {
			break;
		} else {
			*(*pool)++ = *at;
		}
	}
	*(*pool)++ = '\0';
	return at;
}

/* Append the words of the header's lines that start with mark. */
static int split_directives(lb_script_t *script, const char *mark, char **pool,
			    lb_vector_t *words, lb_error_t *err)
{
	for (char *line = script->text.data; is_header(line);
	     line = next_line(line)) {
		size_t end = next_line(line) - script->text.data;
		const char *at = line;

		if (!starts(line, mark))
			continue;
		if (end > script->hints_offset)
			script->hints_offset = end;
		at += strlen(mark);
		while (at += strspn(at, BLANKS), !strchr("#\n", *at)) {
			char **word =
				lb_vector_grow(words, 1, sizeof(*word), err);

			if (!word)
				return -1;
			*word = *pool;
			at = copy_word(at, pool);
		}
	}
	return lb_vector_grow(words, 1, sizeof(char *), err) ? 0 : -1;
}

/* sbatch also obeys #PBS lines, in which -J and -t give the array. */
static void read_pbs_array(char **word, lb_sbatch_options_t *options)
{
	for (; *word; word++)
		if (starts(*word, "-J") || starts(*word, "-t"))
			options->array = (*word)[2] ? *word + 2 : word[1];
}

static int read_directives(lb_script_t *script, bool ignore_pbs,
			   lb_error_t *err)
{
	lb_vector_t words = {0};
	char *pool = script->word_pool = malloc(script->text.len + 1);
	char **word;

	if (!pool)
		return lb_fail(err, "out of memory");
	if (split_directives(script, "#SBATCH", &pool, &words, err) ||
	    split_directives(script, "#PBS", &pool, &words, err)) {
		free(words.items);
		return -1;
	}
	for (word = words.items; *word;)
		word += lb_sbatch_is_option(*word)
				? lb_sbatch_read_option(word, &script->options)
				: 1;
	if (!ignore_pbs && !script->options.ignore_pbs)
		read_pbs_array(word + 1, &script->options);
	free(words.items);
	return 0;
}

static void override(const char **value, const char *stronger)
{
	if (stronger)
		*value = stronger;
}

int lb_script_load(const lb_request_t *request, lb_script_t *script,
		   lb_error_t *err)
{
	const lb_sbatch_options_t *given = &request->options;
	lb_sbatch_options_t *options = &script->options;
	lb_error_t cause;
	char *text;

	*script = (lb_script_t){0};
	if (read_text(request, script, &cause))
		return lb_fail(err, "%s: %s", script->origin, cause.text);
	text = script->text.data;
	if (!starts(text, "#!"))
		return lb_fail(err,
			       "%s: a batch script starts with #! and its "
			       "interpreter, as in #!/bin/sh",
			       script->origin);
	script->hints_offset = next_line(text) - text;
	if (read_directives(script, given->ignore_pbs, err))
		return -1;
	override(&options->array, getenv("SBATCH_ARRAY_INX"));
	override(&options->array, given->array);
	override(&options->comment, given->comment);
	if (options->array && !*options->array)
		options->array = NULL;
	return 0;
}

static bool drop_from_line(char *line, const lb_request_t *request)
{
	tokenizer_t tokenizer = {.rest = {line, strcspn(line, "#\n")},
				 .line = 1};
	bool dropped = false;
	token_t token;

	while (lb_token_next(&tokenizer, &token)) {
		if ((token.key == HINT_WORK && lb_request_has_work(request)) ||
		    (token.key == HINT_COMM && request->comm_path)) {
			memset(line + (token.text.at - line), ' ',
			       token.text.len);
			dropped = true;
		}
	}
	return dropped;
}

bool lb_script_drop_hints(lb_script_t *script, const lb_request_t *request)
{
	static const char mark[] = "#LBHOA";
	bool dropped = false;

	for (char *line = script->text.data; is_header(line);
	     line = next_line(line)) {
		char *rest;

		if (strncasecmp(line, mark, strlen(mark)) != 0)
			continue;
		rest = line + strlen(mark);
		if (*rest != '_')
			dropped |=
				drop_from_line(rest + (*rest == ':'), request);
	}
	return dropped;
}

void lb_script_clear(lb_script_t *script)
{
	free(script->text.data);
	free(script->word_pool);
}
