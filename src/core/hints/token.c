/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/hints/token.h"

#include <stdio.h>

#define MAX_QUOTED_BYTES 40

static const char *const key_names[] = {
	[HINT_TYPE] = "type:", [HINT_WORK] = "work:", [HINT_COMM] = "comm:",
	[HINT_APP] = "app:",   [HINT_MOVE] = "move:", [HINT_UNKNOWN] = "",
};

hint_key_t lb_token_key(span_t text)
{
	hint_key_t key = HINT_TYPE;

	while (!span_starts(text, key_names[key]))
		key++;
	return key;
}

/* An #LBHOA line may quote its hints, as an #SBATCH line quotes values. */
static bool is_separator(const tokenizer_t *tokenizer, char c)
{
	return is_space(c) || c == ';' ||
	       (tokenizer->line && (c == '"' || c == '\''));
}

/* Ours or another tool's: in "type:cpu,owner:ann" the type is cpu. */
static bool starts_with_any_key(span_t text)
{
	size_t len = 0;

	while (len < text.len && (is_letter(text.at[len]) ||
				  (len && strchr("_-.", text.at[len]))))
		len++;
	return len && len < text.len && text.at[len] == ':';
}

/* The length of the {...} that text starts with, or 0 if it never closes. */
static size_t object_len(span_t text)
{
	size_t depth = 0;
	bool quoted = false;

	for (size_t i = 0; i < text.len; i++) {
		char c = text.at[i];

		if (quoted && c == '\\')
			i++;
		else if (c == '"')
			quoted = !quoted;
		else if (!quoted && c == '{')
			depth++;
		else if (!quoted && c == '}' && !--depth)
			return i + 1;
	}
	return 0;
}

/* In a comment, a JSON object stays in one token, whatever it holds. */
static size_t token_len(tokenizer_t *tokenizer)
{
	span_t text = tokenizer->rest;
	size_t len = 0;

	while (len < text.len && !is_separator(tokenizer, text.at[len])) {
		size_t skip = 0;

		if (text.at[len] == ',' &&
		    starts_with_any_key(span_after(text, len + 1)))
			break;
		if (text.at[len] == '{' && !tokenizer->line &&
		    !tokenizer->unclosed_brace) {
			skip = object_len(span_after(text, len));
			/* Searching again would take quadratic time. */
			tokenizer->unclosed_brace = !skip;
		}
		len += skip ? skip : 1;
	}
	return len;
}

bool lb_token_next(tokenizer_t *tokenizer, token_t *token)
{
	span_t *rest = &tokenizer->rest;
	span_t text;

	while (rest->len &&
	       (is_separator(tokenizer, *rest->at) || *rest->at == ','))
		*rest = span_after(*rest, 1);
	if (!rest->len)
		return false;
	text = (span_t){rest->at, token_len(tokenizer)};
	*rest = span_after(*rest, text.len);
	while (text.at[text.len - 1] == ',')
		text.len--;

	token->key = lb_token_key(text);
	token->text = text;
	token->value = span_after(text, strlen(key_names[token->key]));
	token->line = tokenizer->line;
	return true;
}

int lb_token_fail(const token_t *token, span_t part, const char *advice,
		  lb_error_t *err)
{
	char quoted[MAX_QUOTED_BYTES + 1] = "";
	char place[32] = "comment";

	/* The text goes on to logs, terminals and sacct's '|' columns. */
	for (size_t i = 0; i < part.len && i < MAX_QUOTED_BYTES; i++) {
		quoted[i] = part.at[i];
		if (quoted[i] < ' ' || quoted[i] > '~' || quoted[i] == '|')
			quoted[i] = '?';
	}
	if (token->line)
		snprintf(place, sizeof(place), "#LBHOA on line %u",
			 token->line);
	return lb_fail(err, "%s: bad hint \"%s%s%s%s\": %s", place,
		       key_names[token->key],
		       part.at == token->value.at ? "" : "...", quoted,
		       part.len > MAX_QUOTED_BYTES ? "..." : "", advice);
}
