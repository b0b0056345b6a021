/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "daemon/catalogue.h"

#include "catalogue/view.h"
#include "daemon/curator.h"

/* Protects both. Even reading may write to an object of json-c. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static json_object *offered;
static lb_error_t why_none = {"the catalogue has not been read yet"};

void lb_catalogue_offer(json_object *apps, const lb_error_t *fault)
{
	json_object *former;

	pthread_mutex_lock(&lock);
	former = offered;
	if (!(offered = apps))
		why_none = *fault;
	pthread_mutex_unlock(&lock);
	json_object_put(former);
}

bool lb_catalogue_is_offered(void)
{
	bool is;

	pthread_mutex_lock(&lock);
	is = offered;
	pthread_mutex_unlock(&lock);
	return is;
}

static json_object *_copy(json_object *app, bool with_deployments)
{
	json_object *copy = json_object_new_object();

	json_object_object_foreach(app, key, value)
	{
		json_object *own = NULL;

		if (!with_deployments && !strcmp(key, "deployments"))
			continue;
		if (value)
			json_object_deep_copy(value, &own, NULL);
		lb_put_value(copy, key, own);
	}
	return copy;
}

json_object *lb_catalogue_list(bool all, lb_error_t *err)
{
	json_object *answer = NULL, *apps, *app;

	pthread_mutex_lock(&lock);
	if (offered) {
		answer = lb_new_answer();
		apps = lb_put_value(answer, "apps", json_object_new_array());
		LB_EACH (app, offered)
			if (all || !lb_field_flag(app, "retired"))
				lb_append(apps, _copy(app, false));
	} else {
		lb_fail(err, "%s", why_none.text);
	}
	pthread_mutex_unlock(&lock);
	return answer;
}

void lb_catalogue_hide_nodes(json_object *app, uid_t uid)
{
	json_object *deployment, *group;

	LB_EACH (deployment, lb_field(app, "deployments")) {
		if (lb_field_whole(deployment, "deployer_uid") == uid)
			continue;
		LB_EACH (group, lb_field(deployment, "health")) {
			lb_put_value(group, "nodes", NULL);
			lb_put_value(group, "cause", NULL);
		}
	}
}

json_object *lb_catalogue_show(const char *key, bool hide_nodes,
			       lb_error_t *err)
{
	json_object *answer = NULL, *app;

	pthread_mutex_lock(&lock);
	if (!offered) {
		lb_fail(err, "%s", why_none.text);
	} else if ((app = lb_catalogue_choose(offered, key, err))) {
		answer = lb_new_answer();
		lb_put_value(answer, "app", _copy(app, true));
	}
	pthread_mutex_unlock(&lock);
	if (hide_nodes)
		lb_catalogue_hide_nodes(lb_field(answer, "app"), LB_NO_UID);
	return answer;
}
