/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The catalogue as lbhoad last read it. Any thread may call these, with or
 * without the daemon's lock, and they never wait for I/O. The caller puts the
 * result, which shares nothing.
 *
 * An APP is one version of an application:
 *
 *   {"name": "hmmsearch", "version": "3.3.2", "description": "...",
 *    "homepage": "https://..." or null, "checksum": "sha256:..." or null,
 *    "type": "cpu", "parallel", "mem", "net" or null,
 *    "command": "{path} {evalue} {profile} {sequences}",
 *    "parameters": [PARAMETER...],
 *    "publisher": "alice", "published": seconds since the epoch,
 *    "retired": false, "deployed": 4, "healthy": 3 (both count nodes),
 *    "path_dir": "/var/lib/lbhoa-probe", "deployments": [DEPLOYMENT...]}
 *
 * PARAMETER, always with every key:
 *
 *   {"name": "evalue", "description": "...",
 *    "type": "text", "file", "integer", "number", "choice" or "flag",
 *    "required": false, "default": a string or null,
 *    "min": a number or null, "max": the same, "choices": [strings] or null,
 *    "option": "-E" or null}
 *
 * DEPLOYMENT, with a member of "health" for each state and cause:
 *
 *   {"deployer": "bob", "deployer_uid": 1001, "path": "/usr/bin/hmmsearch",
 *    "probe": "{path} -h" or null, "own_build": false,
 *    "health": [{"state": "healthy", "unprobed", "failing", "silent", "absent"
 *                         or "retired",
 *                "count": 3, "nodes": "n[1-3]", "cause": a string or null}]}
 */

#ifndef LBHOA_DAEMON_CATALOGUE_H
#define LBHOA_DAEMON_CATALOGUE_H

#include <json.h>
#include <stdbool.h>

#include "core/error.h"

/*
 * {"version": 1, "apps": [APP...]}, by name and then latest first, without
 * "deployments". Retired versions are left out unless all is set. NULL with
 * err set if the store cannot be read.
 */
json_object *lb_catalogue_list(bool all, lb_error_t *err);

/*
 * {"version": 1, "app": APP} for "NAME/VERSION" or "NAME", in any letter case.
 * NAME alone is its latest version that is healthy somewhere, or else its
 * latest. hide_nodes makes each "nodes" and "cause" null. NULL with err set if
 * there is no such application.
 */
json_object *lb_catalogue_show(const char *key, bool hide_nodes,
			       lb_error_t *err);

#endif
