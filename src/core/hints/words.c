/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/hints/words.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MAX_APP_BYTES 64

static const struct {
	const char *name;
	lb_job_type_t type;
} types[] = {
	{"cpu", LB_TYPE_CPU},		{"cpu_speed", LB_TYPE_CPU},
	{"parallel", LB_TYPE_PARALLEL}, {"cpu_total", LB_TYPE_PARALLEL},
	{"mem", LB_TYPE_MEM},		{"free_mem", LB_TYPE_MEM},
	{"net", LB_TYPE_NET},		{"band", LB_TYPE_NET},
};

static const char *const shape_names[] = {
	[SHAPE_RING] = "ring",
	[SHAPE_CHAIN] = "chain",
	[SHAPE_GRID] = "grid",
	[SHAPE_GROUPS] = "groups",
};

lb_job_type_t lb_word_type(span_t word)
{
	for (size_t i = 0; i < COUNT(types); i++)
		if (span_is(word, types[i].name))
			return types[i].type;
	return LB_TYPE_NONE;
}

shape_t lb_word_shape(span_t text, span_t *rest)
{
	for (shape_t shape = SHAPE_RING; shape <= SHAPE_GROUPS; shape++) {
		if (span_starts(text, shape_names[shape])) {
			*rest = span_after(text, strlen(shape_names[shape]));
			return shape;
		}
	}
	*rest = text;
	return SHAPE_PAIR;
}

static bool is_app_part(const char *at, size_t len)
{
	for (size_t i = 0; i < len; i++)
		if (!is_letter(at[i]) && !is_digit(at[i]) &&
		    !(i && strchr("_.+-", at[i])))
			return false;
	return len && len <= MAX_APP_BYTES;
}

bool lb_word_is_app(span_t word)
{
	const char *slash = memchr(word.at, '/', word.len);
	size_t len = slash ? (size_t) (slash - word.at) : word.len;

	return is_app_part(word.at, len) &&
	       (!slash || is_app_part(slash + 1, word.len - len - 1));
}

/* Starts with name, or differs from it by one letter or one swap. */
static bool resembles(span_t word, const char *name)
{
	size_t same = 0;

	while (same < word.len && name[same] &&
	       lower(word.at[same]) == name[same])
		same++;
	name += same;
	word = span_after(word, same);
	if (!*name || span_is(word, name + 1))
		return true;
	if (!word.len)
		return false;
	if (span_is(span_after(word, 1), name) ||
	    span_is(span_after(word, 1), name + 1))
		return true;
	return word.len > 1 && name[1] && lower(word.at[0]) == name[1] &&
	       lower(word.at[1]) == name[0] &&
	       span_is(span_after(word, 2), name + 2);
}

static bool resembles_type(span_t word)
{
	for (size_t i = 0; i < COUNT(types); i++)
		if (resembles(word, types[i].name))
			return true;
	return false;
}

static bool resembles_yes_or_no(span_t word)
{
	return resembles(word, "yes") || span_is(word, "no") ||
	       span_is(word, "y") || span_is(word, "true") ||
	       span_is(word, "on") || span_is(word, "1");
}

/* What precedes an entry's '=': indices, or a pattern's name. */
static bool resembles_target(hint_key_t key, span_t target)
{
	if (!target.len || span_run(target, "0123456789-+*["))
		return true;
	if (key != HINT_COMM)
		return false;
	while (target.len && is_digit(target.at[target.len - 1]))
		target.len--;
	for (shape_t shape = SHAPE_RING; shape <= SHAPE_GROUPS; shape++)
		if (resembles(target, shape_names[shape]))
			return true;
	return false;
}

/* A pair or a pattern whose cost was forgotten. */
static bool lacks_only_cost(span_t entry)
{
	span_t rest;
	bool pattern = lb_word_shape(entry, &rest) != SHAPE_PAIR;

	if (span_run(rest, "0123456789+") != rest.len)
		return false;
	return pattern || (rest.len && is_digit(*rest.at) &&
			   memchr(rest.at, '+', rest.len));
}

static bool resembles_table(hint_key_t key, span_t value)
{
	/* Values without their indices, as in work:120,30,45. */
	if (span_run(value, "0123456789.,") == value.len &&
	    memchr(value.at, ',', value.len))
		return true;
	while (value.len) {
		span_t entry, target;

		span_cut(&value, ',', &entry);
		if (span_cut(&entry, '=', &target)) {
			if (resembles_target(key, target))
				return true;
		} else if (key == HINT_COMM && lacks_only_cost(target)) {
			return true;
		}
	}
	return false;
}

/* A table under a misspelt key, as in wrok:0=120. */
static bool resembles_keyed_table(span_t text)
{
	span_t key;

	span_cut(&text, ':', &key);
	return key.len <= strlen("works") &&
	       ((resembles(key, "work") && lb_word_is_entry(HINT_WORK, text)) ||
		(resembles(key, "comm") && lb_word_is_entry(HINT_COMM, text)));
}

bool lb_word_is_meant(const token_t *token)
{
	switch (token->key) {
	case HINT_TYPE:
		return resembles_type(token->value);
	case HINT_WORK:
	case HINT_COMM:
		return resembles_table(token->key, token->value);
	case HINT_APP:
		return lb_word_is_app(token->value);
	case HINT_MOVE:
		return resembles_yes_or_no(token->value);
	default:
		return resembles_keyed_table(token->text);
	}
}

bool lb_word_is_entry(hint_key_t key, span_t text)
{
	span_t target, rest;

	if (!span_cut(&text, '=', &target) || !span_run(text, "0123456789."))
		return false;
	if (key == HINT_WORK)
		return target.len &&
		       span_run(target, "0123456789-") == target.len;
	lb_word_shape(target, &rest);
	return key == HINT_COMM && target.len &&
	       span_run(rest, "0123456789+") == rest.len;
}
