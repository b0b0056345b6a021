/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "plugins/sched/lbhoa/move.h"

#include "plugins/sched/lbhoa/movable.h"

static const char no_node[] = "no light node is free for it";
static const char no_gain[] = "no move would pay";
static const char barred[] = "a limit could keep it from starting again";

typedef struct {
	uint32_t node, weight;
	double net_sec;
} target_t;

static int _compare_targets(const void *left, const void *right)
{
	const target_t *a = left, *b = right;

	if (a->net_sec != b->net_sec)
		return a->net_sec > b->net_sec ? -1 : 1;
	if (a->weight != b->weight)
		return a->weight < b->weight ? -1 : 1;
	return (a->node > b->node) - (a->node < b->node);
}

/* Adds the move to the note, and returns whether it is allowed and pays. */
static bool _weigh(const lb_move_scene_t *scene, const lb_stranded_t *stranded,
		   uint32_t to, double pair_sec, lb_move_note_t *note)
{
	const lb_move_node_t *from = &scene->nodes[stranded->node];
	lb_move_job_t move = stranded->move;

	move.wait_sec += pair_sec;
	note->at_sec = scene->now_sec;
	note->busy = from->busy;
	return lb_move_weigh(&move, from, &scene->nodes[to], scene->now_sec,
			     &note->balance) &&
	       lb_move_note_add(note,
				node_record_table_ptr[stranded->node]->name,
				node_record_table_ptr[to]->name);
}

/* Returns why there is no target, or NULL with the move added to the note. */
static const char *_choose_target(const lb_move_scene_t *scene,
				  const lb_stranded_t *stranded,
				  const job_record_t *job, bitstr_t *open,
				  lb_move_note_t *note)
{
	target_t *targets = xcalloc(node_record_count, sizeof(*targets));
	uint32_t *order = xcalloc(node_record_count, sizeof(*order));
	uint32_t count = 0, to;
	const node_record_t *node;
	bool any_loses = false;

	for (int i = 0; (node = next_node(&i)); i++) {
		lb_move_note_t trial;

		if (!bit_test(open, i) ||
		    !lb_move_is_target(scene->rules, &scene->nodes[i],
				       stranded->move.cpus))
			continue;
		trial = *note;
		if (_weigh(scene, stranded, i, 0, &trial))
			targets[count++] =
				(target_t){i, node->weight,
					   trial.balance.gain_sec -
						   trial.balance.loss_sec};
		else
			any_loses |= trial.balance.gain_sec <=
				     trial.balance.loss_sec;
	}
	qsort(targets, count, sizeof(*targets), _compare_targets);
	for (uint32_t t = 0; t < count; t++)
		order[t] = targets[t].node;
	to = count ? scene->board->first_fit(job, order, count) : LB_NO_NODE;
	xfree(targets);
	xfree(order);
	if (to == LB_NO_NODE)
		return any_loses ? no_gain : no_node;
	if (!lb_limits_allow_move(job, node_record_table_ptr[to]))
		return barred;
	return _weigh(scene, stranded, to,
		      lb_stranded_pair_sec(stranded, scene->tracker,
					   &scene->snapshot->links, to),
		      note)
		       ? NULL
		       : no_gain;
}

/* The note and the requeue are saved together, as both are in the job. */
static const char *_requeue(const lb_move_scene_t *scene, job_record_t *job,
			    const lb_move_note_t *note)
{
	char *text = lb_move_note_write(note);
	int rc = text ? lb_requeue(job) : ENOMEM;

	if (rc == SLURM_SUCCESS) {
		lb_explain(job, "");
		lb_replace_comment_part(job, LB_MOVE_PREFIX, text);
		scene->board->moved();
		schedule_job_save();
		schedule_node_save();
	}
	free(text);
	return rc == SLURM_SUCCESS ? NULL : "Slurm would not requeue it";
}

/* Returns why it stays, or NULL. */
static const char *_move(const lb_move_scene_t *scene,
			 const lb_stranded_t *stranded, job_record_t *job)
{
	const char *why = lb_why_not_movable(job);
	lb_move_note_t note;
	bitstr_t *open;

	if (why)
		return why;
	if (lb_move_note_read(job->system_comment, &note) &&
	    lb_move_load_came_with(scene->rules, &scene->nodes[stranded->node],
				   (double) job->start_time))
		return "the load came with its last move, and may be its own";
	if (!(open = lb_open_targets(job)))
		return "a waiting job would take its turn";
	why = _choose_target(scene, stranded, job, open, &note);
	FREE_NULL_BITMAP(open);
	if (why || (!scene->dry_run && (why = _requeue(scene, job, &note))))
		return why;
	info("lbhoa: %s %pJ from %s (%.0f%% busy) to %s: gain %.0f s, loss "
	     "%.0f s",
	     scene->dry_run ? "dry run: would move" : "moving", job,
	     note.left[0], note.busy * 100, note.to, note.balance.gain_sec,
	     note.balance.loss_sec);
	return NULL;
}

/* Whether what was worked out with no lock held is still true. */
static bool _still_stranded(const lb_move_scene_t *scene,
			    const lb_stranded_t *stranded,
			    const job_record_t *job)
{
	lb_move_node_t *node = &scene->nodes[stranded->node];

	if (slurmctld_config.shutdown_time || !job || !IS_JOB_RUNNING(job) ||
	    !job->details || !job->part_ptr ||
	    job->start_time != stranded->start_time ||
	    lb_first_node(job) != stranded->node ||
	    lb_time_limit_sec(job) != stranded->move.time_limit_sec ||
	    xstrcmp(job->comment, stranded->comment) ||
	    !scene->board->read_nodes(scene->nodes, scene->snapshot->node_count,
				      scene->snapshot->news.generation))
		return false;
	lb_move_watch(scene->rules, node, scene->now_sec);
	return node->heavy;
}

bool lb_try_move(const lb_move_scene_t *scene, lb_stranded_t *stranded)
{
	slurmctld_lock_t locks = {.conf = READ_LOCK,
				  .job = WRITE_LOCK,
				  .node = WRITE_LOCK,
				  .part = READ_LOCK,
				  .fed = READ_LOCK};
	bool moved = false;
	job_record_t *job;

	lb_lock(locks);
	job = find_job_record(stranded->job_id);
	if (_still_stranded(scene, stranded, job)) {
		const char *why = _move(scene, stranded, job);

		if (why && why != stranded->known.why_stays)
			info("lbhoa: %pJ stays on %s: %s", job, job->nodes,
			     why);
		stranded->known.why_stays = why;
		/* Slurm logs each refusal. */
		if (why == barred)
			stranded->known.rest_until_sec =
				scene->now_sec + scene->rules->cool_down_sec;
		moved = !why;
	}
	lb_unlock(locks);
	return moved;
}
