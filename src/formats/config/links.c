/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "formats/config/links.h"

#include <strings.h>

#include "core/number.h"
#include "formats/config/grow.h"
#include "formats/config/values.h"
#include "formats/link_rules.h"

#define MAX_NAME_BYTES 64
#define MAX_RATE 1000

#define NAME_RULE "up to 64 letters, digits and _.-"

struct lb_group_name {
	span_t text;
	uint32_t group;
	const lb_line_t *only_linked_on; /* NULL once a Group key has it */
};

struct lb_link_line {
	uint32_t a, b;
	double rate;
	const lb_line_t *line;
};

static bool is_name(span_t text)
{
	for (size_t i = 0; i < text.len; i++)
		if (!is_letter(text.at[i]) && !is_digit(text.at[i]) &&
		    !strchr("_.-", text.at[i]))
			return false;
	return text.len && text.len <= MAX_NAME_BYTES;
}

static int compare_names(span_t a, span_t b)
{
	int order = strncasecmp(a.at, b.at, a.len < b.len ? a.len : b.len);

	return order ? order : (a.len > b.len) - (a.len < b.len);
}

/* The place of the first name that is not before text. */
static uint32_t find_place(const lb_link_lines_t *all, span_t text)
{
	uint32_t first = 0, end = all->name_count;

	while (first < end) {
		uint32_t middle = (first + end) / 2;

		if (compare_names(all->names[middle].text, text) < 0)
			first = middle + 1;
		else
			end = middle;
	}
	return first;
}

/* linked_on is NULL for the value of a Group key. */
static int number_name(lb_link_lines_t *all, span_t text,
		       const lb_line_t *linked_on, uint32_t *group,
		       lb_error_t *err)
{
	uint32_t place = find_place(all, text), count = all->name_count;
	lb_group_name_t *names = all->names;

	if (place == count || compare_names(names[place].text, text)) {
		if (count == LB_MAX_NAMED_GROUPS)
			return lb_fail(err, "more than %d groups: join some",
				       LB_MAX_NAMED_GROUPS);
		if (!(names = lb_grow(names, count, sizeof(*names))))
			return lb_fail(err, "out of memory");
		all->names = names;
		memmove(names + place + 1, names + place,
			(count - place) * sizeof(*names));
		names[place] =
			(lb_group_name_t){text, ++all->name_count, linked_on};
	}
	if (!linked_on)
		names[place].only_linked_on = NULL;
	*group = names[place].group;
	return 0;
}

int lb_link_lines_group(lb_link_lines_t *all, const char *name, uint32_t *group,
			lb_error_t *err)
{
	if (!is_name(span_of(name)))
		return lb_fail(err,
			       "bad Group \"%.60s\": expected one name "
			       "of " NAME_RULE,
			       name);
	return number_name(all, span_of(name), NULL, group, err);
}

static int read_ends(lb_link_lines_t *all, const char *text,
		     lb_link_line_t *link, lb_error_t *err)
{
	span_t ends[2] = {{0}, span_of(text)};
	uint32_t *groups[2] = {&link->a, &link->b};

	span_cut(&ends[1], ',', &ends[0]);
	for (int i = 0; i < 2; i++) {
		span_t end = lb_trim(ends[i]);

		if (span_is(end, "*"))
			*groups[i] = LB_ANY_GROUP;
		else if (!is_name(end))
			return lb_fail(err,
				       "bad Link \"%.60s\": expected two "
				       "groups with a comma and no space, such "
				       "as rackA,rackB or rackA,*",
				       text);
		else if (number_name(all, end, link->line, groups[i], err))
			return -1;
	}
	return 0;
}

static int read_rate(char *rest, double *rate, lb_error_t *err)
{
	char *key, *value;
	int rc;

	while ((rc = lb_line_next_pair(&rest, &key, &value, err)) > 0) {
		if (strcasecmp(key, "Rate") != 0)
			return lb_fail(err,
				       "a Link line takes only Rate: put "
				       "\"%.60s\" on another line",
				       key);
		if (*rate > 0)
			return lb_fail(err, "Rate is given twice: keep one");
		if (!lb_read_decimal(value, strlen(value), MAX_RATE, rate) ||
		    *rate < LB_MIN_RATE)
			return lb_fail(err,
				       "bad Rate \"%.60s\": expected a number "
				       "from %g to %d, such as 0.25",
				       value, LB_MIN_RATE, MAX_RATE);
	}
	if (!rc && *rate == 0)
		return lb_fail(err, "Link lacks its rate: add one, such as "
				    "Rate=0.25");
	return rc;
}

int lb_link_lines_add(lb_link_lines_t *all, const lb_line_t *line,
		      const char *ends, char *rest, lb_error_t *err)
{
	lb_link_line_t link = {.line = line}, *items;

	if (read_ends(all, ends, &link, err) ||
	    read_rate(rest, &link.rate, err))
		return -1;
	if (!(items = lb_grow(all->lines, all->line_count, sizeof(*items))))
		return lb_fail(err, "out of memory");
	all->lines = items;
	items[all->line_count++] = link;
	return 0;
}

static int check_names(const lb_link_lines_t *all, lb_error_t *err)
{
	for (uint32_t i = 0; i < all->name_count; i++) {
		const lb_group_name_t *name = &all->names[i];

		if (name->only_linked_on)
			return lb_line_fail(name->only_linked_on, err,
					    "unknown group \"%.*s\": no "
					    "NodeName line has it as its Group",
					    (int) name->text.len,
					    name->text.at);
	}
	return 0;
}

static int add_rules(const lb_link_lines_t *all, lb_link_rule_t *rules,
		     lb_error_t *err)
{
	for (size_t i = 0; i < all->line_count; i++) {
		const lb_link_line_t *link = &all->lines[i];
		const lb_link_rule_t *earlier =
			lb_link_rules_add(rules, link->a, link->b,
					  (lb_link_rule_t){link->rate, i});

		if (earlier)
			return lb_line_fail(
				link->line, err,
				"this Link already has another "
				"Rate, from %s:%u: keep one",
				all->lines[earlier->index].line->path,
				all->lines[earlier->index].line->number);
	}
	return 0;
}

static span_t name_of(const lb_link_lines_t *all, uint32_t group)
{
	const lb_group_name_t *name = all->names;

	while (name->group != group)
		name++;
	return name->text;
}

static int fail_clash(const lb_link_lines_t *all, const lb_link_clash_t *clash,
		      lb_error_t *err)
{
	int later = clash->index[1] > clash->index[0];
	const lb_line_t *earlier = all->lines[clash->index[!later]].line;
	span_t a = name_of(all, clash->group[0]);
	span_t b = name_of(all, clash->group[1]);

	return lb_line_fail(all->lines[clash->index[later]].line, err,
			    "Link=%.*s,%.*s needs a line of its own, as this "
			    "one gives it another Rate than %s:%u",
			    (int) a.len, a.at, (int) b.len, b.at, earlier->path,
			    earlier->number);
}

int lb_link_lines_merge(const lb_link_lines_t *all, lb_config_t *config,
			lb_error_t *err)
{
	size_t count = (size_t) all->name_count + 1;
	lb_link_rule_t *rules;
	lb_link_clash_t clash = {0};
	int rc;

	if (check_names(all, err))
		return -1;
	config->group_count = (uint32_t) count;
	config->link_scale = calloc(count * count, sizeof(double));
	rules = lb_link_rules_create(all->name_count);
	if (!config->link_scale || !rules) {
		free(rules);
		return lb_fail(err, "out of memory for the links");
	}
	rc = add_rules(all, rules, err);
	if (!rc && lb_link_rules_scales(rules, LB_ANY_GROUP, count,
					config->link_scale, &clash))
		rc = fail_clash(all, &clash, err);
	free(rules);
	return rc;
}

void lb_link_lines_clear(lb_link_lines_t *all)
{
	free(all->names);
	free(all->lines);
	*all = (lb_link_lines_t){0};
}
