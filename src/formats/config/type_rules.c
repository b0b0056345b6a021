/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/type_rules.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "core/hints/words.h"
#include "formats/config/lines.h"
#include "formats/config/values.h"

/* These bound the work for one job, which is done under slurmctld's locks. */
#define MAX_RULES 100
#define MAX_PATTERNS 256
#define MAX_PATTERN_BYTES 128
#define MAX_FACT_BYTES 1024

#define CURLY_QUOTE "\xE2\x80\x9C"

typedef enum {
	PARTITION,
	QOS,
	JOB_NAME,
	COMMENT,
	FACT_COUNT
} fact_t;

static const struct {
	const char *key;
	lb_origin_t origin;
	bool list;
	int flags;
} facts[FACT_COUNT] = {
	[PARTITION] = {"Partition", LB_ORIGIN_PARTITION, true, 0},
	/* Slurm ignores the case of a QOS's name. */
	[QOS] = {"QOS", LB_ORIGIN_QOS, true, FNM_CASEFOLD},
	[JOB_NAME] = {"JobName", LB_ORIGIN_JOB_NAME, false, 0},
	[COMMENT] = {"Comment", LB_ORIGIN_COMMENT_RULE, false, 0},
};

/* Met if any of its patterns matches, or if it has none. */
typedef struct {
	size_t first, count;
} condition_t;

typedef struct {
	lb_job_type_t type;
	lb_origin_t origin;
	condition_t on[FACT_COUNT];
} rule_t;

struct lb_type_rules {
	size_t count, pattern_count;
	rule_t items[MAX_RULES];
	char patterns[MAX_PATTERNS][MAX_PATTERN_BYTES + 1];
};

static fact_t find_fact(const char *key)
{
	fact_t fact = 0;

	while (fact < FACT_COUNT && strcasecmp(key, facts[fact].key) != 0)
		fact++;
	return fact;
}

bool lb_is_rule_condition(const char *key)
{
	return find_fact(key) != FACT_COUNT;
}

static bool starts_as_condition(span_t text)
{
	for (fact_t fact = 0; fact < FACT_COUNT; fact++) {
		size_t len = strlen(facts[fact].key);

		if (text.len > len && text.at[len] == '=' &&
		    !strncasecmp(text.at, facts[fact].key, len))
			return true;
	}
	return false;
}

/* Up to the next comma that is not between brackets. */
static size_t list_item_len(const char *text)
{
	size_t len = 0;

	for (bool bracket = false; text[len] && (bracket || text[len] != ',');
	     len++)
		bracket = text[len] == '[' || (bracket && text[len] != ']');
	return len;
}

static int add_pattern(lb_type_rules_t *rules, fact_t fact, span_t pattern,
		       lb_error_t *err)
{
	const char *key = facts[fact].key;

	if (!pattern.len)
		return lb_fail(
			err,
			"%s has an empty pattern: write a name or a "
			"pattern such as big*, and no space after a comma",
			key);
	/* "Partition= QOS=high" would otherwise never match, and not say so. */
	if (fact != COMMENT && starts_as_condition(pattern))
		return lb_fail(err, "%s lacks its value before \"%.60s\"", key,
			       pattern.at);
	if (*pattern.at == '\'' || span_starts(pattern, CURLY_QUOTE))
		return lb_fail(
			err,
			"put the value of %s in plain double quotes, or none",
			key);
	if (pattern.len > MAX_PATTERN_BYTES)
		return lb_fail(err, "a pattern of %s is longer than %d bytes",
			       key, MAX_PATTERN_BYTES);
	if (rules->pattern_count == MAX_PATTERNS)
		return lb_fail(err,
			       "the DefaultType lines have more than %d "
			       "patterns: join some with *",
			       MAX_PATTERNS);
	memcpy(rules->patterns[rules->pattern_count++], pattern.at,
	       pattern.len);
	return 0;
}

static int add_condition(lb_type_rules_t *rules, rule_t *rule, fact_t fact,
			 const char *value, lb_error_t *err)
{
	condition_t *condition = &rule->on[fact];
	bool list = facts[fact].list;

	if (condition->count)
		return lb_fail(err, "%s is given twice: write a line for each",
			       facts[fact].key);
	condition->first = rules->pattern_count;
	for (;;) {
		span_t item = {value,
			       list ? list_item_len(value) : strlen(value)};

		if (add_pattern(rules, fact, list ? lb_trim(item) : item, err))
			return -1;
		condition->count++;
		if (!value[item.len])
			return 0;
		value += item.len + 1;
	}
}

int lb_type_rules_add(lb_config_t *config, const char *type, char *rest,
		      lb_error_t *err)
{
	/* A line with no condition is as Partition=*. */
	rule_t rule = {lb_word_type(span_of(type)), LB_ORIGIN_PARTITION, {{0}}};
	lb_type_rules_t *rules = config->type_rules;
	char *key, *value;
	int rc;

	if (!rule.type && strcasecmp(type, "none") != 0)
		return lb_fail(err,
			       "bad DefaultType \"%.60s\": expected cpu, "
			       "parallel, mem, net or none",
			       type);
	if (!rules && !(rules = config->type_rules = calloc(1, sizeof(*rules))))
		return lb_fail(err, "out of memory");
	if (rules->count == MAX_RULES)
		return lb_fail(err, "more than %d DefaultType lines",
			       MAX_RULES);
	for (size_t i = 0;
	     (rc = lb_line_next_pair(&rest, &key, &value, err)) > 0; i++) {
		fact_t fact = find_fact(key);

		if (fact == FACT_COUNT)
			return lb_fail(
				err,
				"unknown condition \"%.60s\": DefaultType "
				"takes Partition, QOS, JobName and Comment",
				key);
		if (add_condition(rules, &rule, fact, value, err))
			return -1;
		if (!i)
			rule.origin = facts[fact].origin;
	}
	if (!rc)
		rules->items[rules->count++] = rule;
	return rc;
}

static bool matches(const lb_type_rules_t *rules, const rule_t *rule,
		    const char *const texts[FACT_COUNT])
{
	for (fact_t fact = 0; fact < FACT_COUNT; fact++) {
		const condition_t *condition = &rule->on[fact];
		bool met = !condition->count;

		for (size_t i = 0; !met && i < condition->count; i++)
			met = !fnmatch(rules->patterns[condition->first + i],
				       texts[fact], facts[fact].flags);
		if (!met)
			return false;
	}
	return true;
}

static const char *bounded(const char *text, char room[MAX_FACT_BYTES + 1])
{
	if (!text)
		return "";
	if (strnlen(text, MAX_FACT_BYTES + 1) <= MAX_FACT_BYTES)
		return text;
	room[MAX_FACT_BYTES] = '\0';
	return memcpy(room, text, MAX_FACT_BYTES);
}

lb_job_type_t lb_config_default_type(const lb_config_t *config,
				     const lb_job_facts_t *job,
				     lb_origin_t *origin)
{
	const lb_type_rules_t *rules = config->type_rules;
	const char *texts[FACT_COUNT] = {[PARTITION] = job->partition,
					 [QOS] = job->qos,
					 [JOB_NAME] = job->name,
					 [COMMENT] = job->comment};
	char room[FACT_COUNT][MAX_FACT_BYTES + 1];

	if (!rules)
		return LB_TYPE_NONE;
	for (fact_t fact = 0; fact < FACT_COUNT; fact++)
		texts[fact] = bounded(texts[fact], room[fact]);
	for (size_t i = 0; i < rules->count; i++) {
		const rule_t *rule = &rules->items[i];

		if (matches(rules, rule, texts)) {
			*origin = rule->origin;
			return rule->type;
		}
	}
	return LB_TYPE_NONE;
}
