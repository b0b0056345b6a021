/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What is asked of the catalogue's store, as JSON objects with a "verb".
 *
 *   roles
 *   grant, revoke  role, to: a list of USER and @GROUP
 *   publish        app: a description
 *   deploy         key, nodes, path, probe, own_build, as
 *   retire         key, and for deployments nodes
 *   due            node; gives period, timeout, path_dir and orders, each with
 *                  id, file, path, uid, checksum, probe and due
 *   report         node, results: each with id, and a cause if it has failed
 */

#ifndef LBHOA_CATALOGUE_DESK_H
#define LBHOA_CATALOGUE_DESK_H

#include "catalogue/fields.h"
#include "catalogue/store.h"

#define LB_PUBLISHER "publisher"
#define LB_DEPLOYER "deployer"

typedef struct {
	lb_store_t *store;
	uid_t uid; /* who asks */
	uid_t slurm_uid;
	lb_probe_rules_t rules;
	double now_sec;
	void (*log)(const char *event, const char *format, ...)
		__attribute__((format(printf, 2, 3)));
} lb_desk_t;

static inline bool lb_desk_is_admin(const lb_desk_t *desk, uid_t uid)
{
	return !uid || uid == desk->slurm_uid;
}

/* The answer, or NULL with err set and nothing changed. */
json_object *lb_desk_serve(const lb_desk_t *desk, json_object *request,
			   lb_error_t *err);

/* A verb, called within a transaction. Returns 0, or -1 with err set. */
typedef int lb_verb_t(const lb_desk_t *desk, json_object *request,
		      json_object *answer, lb_error_t *err);

lb_verb_t lb_verb_roles, lb_verb_grant, lb_verb_revoke, lb_verb_publish,
	lb_verb_deploy, lb_verb_retire, lb_verb_due, lb_verb_report;

/* 0 if uid has the role or is an admin, or -1 with err set. */
int lb_role_check(const lb_desk_t *desk, uid_t uid, const char *role,
		  lb_error_t *err);

/* The user's name, or else the number. */
lb_word_t lb_who(uid_t uid);

#endif
