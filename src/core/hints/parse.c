/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the hints in a comment and in a script. */

#include "core/hints/hints.h"

#include <stdlib.h>

#include "core/hints/entries.h"

#define DIRECTIVE "#lbhoa"
#define MAX_COMMENT_BYTES ((size_t) 1 << 20)

typedef struct {
	lb_hints_t *hints;
	bool in_comment[HINT_UNKNOWN + 1]; /* keys that replace the script's */
	bool saw_directive;
	lb_error_t *err;
} parser_t;

static int read_type(const token_t *token, lb_job_type_t *type, lb_error_t *err)
{
	if ((*type = lb_word_type(token->value)) != LB_TYPE_NONE)
		return 0;
	return lb_token_fail(
		token, token->value,
		"use type:cpu, type:parallel, type:mem or type:net", err);
}

static int read_token(parser_t *parser, const token_t *token)
{
	const char *advice;

	switch (token->key) {
	case HINT_TYPE:
		return read_type(token, &parser->hints->type, parser->err);
	case HINT_WORK:
		return lb_entries_read(&parser->hints->work, token,
				       parser->err);
	case HINT_COMM:
		return lb_entries_read(&parser->hints->comm, token,
				       parser->err);
	case HINT_APP:
		if (lb_word_is_app(token->value))
			return 0;
		advice = "use NAME or NAME/VERSION, each of up to 64 letters, "
			 "digits and _.+-";
		break;
	case HINT_MOVE:
		parser->hints->movable = span_is(token->value, "yes");
		if (parser->hints->movable || span_is(token->value, "no"))
			return 0;
		advice = "use move:yes or move:no";
		break;
	default:
		advice = "start it with type:, work:, comm:, app: or move:, "
			 "and put no space inside it";
	}
	return lb_token_fail(token, token->value, advice, parser->err);
}

/* With no other text around it, a token cannot be part of someone's prose. */
static bool is_whole_comment(const token_t *token, const char *comment)
{
	return token->key != HINT_UNKNOWN && token->text.at == comment &&
	       !comment[token->text.len];
}

/* In "work:0=5, 1=7", ignoring 1=7 as foreign would silently lose it. */
static int read_comment(parser_t *parser, const char *comment)
{
	tokenizer_t tokenizer = {.rest = span_of(comment)};
	hint_key_t open_key = HINT_UNKNOWN;
	token_t token;

	while (lb_token_next(&tokenizer, &token)) {
		bool meant = lb_word_is_meant(&token);

		if (lb_word_is_entry(open_key, token.text))
			return lb_token_fail(&token, token.value,
					     "join entries with commas alone, "
					     "as in work:0=120,1=30",
					     parser->err);
		open_key = meant || !token.value.len ? token.key : HINT_UNKNOWN;
		if (!meant)
			continue;
		if (read_token(parser, &token))
			return -1;
		parser->in_comment[token.key] = true;
	}
	return 0;
}

/* A doubtful token that is the whole comment, such as type:fast. */
static int check_lone_token(parser_t *parser, const char *comment)
{
	tokenizer_t tokenizer = {.rest = span_of(comment)};
	token_t token;

	if (lb_token_next(&tokenizer, &token) &&
	    is_whole_comment(&token, comment) && !lb_word_is_meant(&token))
		return read_token(parser, &token);
	return 0;
}

static int read_directive(parser_t *parser, span_t text, unsigned line)
{
	tokenizer_t tokenizer = {.line = line};
	token_t token;

	span_cut(&text, '#', &tokenizer.rest);
	while (lb_token_next(&tokenizer, &token))
		if (!parser->in_comment[token.key] &&
		    read_token(parser, &token))
			return -1;
	return 0;
}

/* #LBHOA_NOTES is someone's remark; #LBHOAwork:0=1 only lacks its space. */
static bool is_directive(span_t line)
{
	if (!span_starts(line, DIRECTIVE))
		return false;
	line = span_after(line, strlen(DIRECTIVE));
	return !line.len || is_space(*line.at) || *line.at == ':' ||
	       lb_token_key(line) != HINT_UNKNOWN;
}

/* sbatch stops looking for #SBATCH lines at such a line. */
static bool is_command(span_t line)
{
	size_t indent = span_run(line, " \t\v\f\r");

	return indent < line.len && line.at[indent] != '#';
}

static int read_script(parser_t *parser, span_t script)
{
	bool cut = script.len == LB_MAX_HINT_SCRIPT_BYTES;

	for (unsigned number = 1; script.len; number++) {
		span_t line;
		bool whole = span_cut(&script, '\n', &line) || !cut;

		if (is_command(line))
			return 0;
		if (!is_directive(line))
			continue;
		parser->saw_directive = true;
		line = span_after(line, strlen(DIRECTIVE));
		if (whole && read_directive(parser, line, number))
			return -1;
	}
	if (cut && parser->saw_directive)
		return lb_fail(parser->err,
			       "#LBHOA lines must end within the script's "
			       "first %zu MiB: use ranges and patterns",
			       LB_MAX_HINT_SCRIPT_BYTES >> 20);
	return 0;
}

lb_hints_t *lb_hints_parse(const char *comment, const char *script,
			   size_t script_len, lb_error_t *err)
{
	parser_t parser = {.hints = calloc(1, sizeof(lb_hints_t)), .err = err};
	span_t head = span_of("");

	if (!parser.hints) {
		lb_fail(err, "out of memory for hints");
		return NULL;
	}
	/* Slurm refuses such a comment, but only after job_submit has seen it.
	 */
	if (!comment ||
	    strnlen(comment, MAX_COMMENT_BYTES) == MAX_COMMENT_BYTES)
		comment = "";
	if (script_len > LB_MAX_HINT_SCRIPT_BYTES)
		script_len = LB_MAX_HINT_SCRIPT_BYTES;
	if (script)
		head = (span_t){script, strnlen(script, script_len)};

	/* A doubtful comment must not cost the script its hints. */
	if (read_comment(&parser, comment) || read_script(&parser, head) ||
	    (!parser.saw_directive && check_lone_token(&parser, comment))) {
		lb_hints_free(parser.hints);
		return NULL;
	}
	return parser.hints;
}

void lb_hints_free(lb_hints_t *hints)
{
	if (!hints)
		return;
	free(hints->work.items);
	free(hints->comm.items);
	free(hints);
}

int lb_hints_comment_type(const char *comment, lb_job_type_t *type,
			  lb_error_t *err)
{
	tokenizer_t tokenizer = {0};
	token_t token;

	*type = LB_TYPE_NONE;
	if (!comment || !strchr(comment, ':'))
		return 0;
	tokenizer.rest = span_of(comment);
	while (lb_token_next(&tokenizer, &token))
		if (token.key == HINT_TYPE &&
		    (lb_word_is_meant(&token) ||
		     is_whole_comment(&token, comment)) &&
		    read_type(&token, type, err))
			return -1;
	return 0;
}

lb_job_type_t lb_hints_type(const lb_hints_t *hints)
{
	return hints->type;
}

bool lb_hints_has_work(const lb_hints_t *hints)
{
	return hints->work.count > 0;
}

bool lb_hints_has_comm(const lb_hints_t *hints)
{
	return hints->comm.count > 0;
}

bool lb_hints_movable(const lb_hints_t *hints)
{
	return hints->movable;
}
