/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/learn/remarks.h"

#include "core/hints/words.h"

#define NOTE_PREFIX "lbhoa: "

/* The value of the comment's last hint with that key; empty if none. */
static span_t _hint(const char *comment, hint_key_t key)
{
	tokenizer_t tokenizer = {0};
	span_t value = span_of("");
	token_t token;

	if (!comment || !strchr(comment, ':'))
		return value;
	tokenizer.rest = span_of(comment);
	while (lb_token_next(&tokenizer, &token))
		if (token.key == key && lb_word_is_meant(&token))
			value = token.value;
	return value;
}

lb_app_hint_t lb_comment_app_hint(const char *comment)
{
	span_t value = _hint(comment, HINT_APP);
	lb_app_hint_t app = {""};

	if (!lb_word_is_app(value))
		return app;
	for (size_t i = 0; i < value.len && i + 1 < sizeof(app.text); i++)
		app.text[i] = (char) lower(value.at[i]);
	return app;
}

lb_app_name_t lb_comment_app(const char *comment)
{
	lb_app_hint_t hint = lb_comment_app_hint(comment);
	lb_app_name_t app = {""};

	memcpy(app.text, hint.text, strcspn(hint.text, "/"));
	return app;
}

bool lb_placed_by_work(const lb_run_t *run)
{
	if (run->index == LB_NO_TASK)
		return false;
	if (strstr(run->admin_comment, NOTE_PREFIX))
		return strstr(run->admin_comment, LB_BY_WORK);
	/* Where the site uses that field, our note is not kept. */
	return *run->admin_comment || _hint(run->comment, HINT_WORK).len;
}
