/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "core/solver/open.h"

#include <math.h>
#include <stdlib.h>

#define FIRST_CAPACITY 256

int lb_open_init(lb_open_t *open, const lb_model_t *model, size_t memory_bytes)
{
	*open = (lb_open_t){.taken = LB_NONE};
	open->max_states =
		memory_bytes / (sizeof(lb_state_t) + sizeof(uint32_t));
	if (open->max_states > INT32_MAX)
		open->max_states = INT32_MAX;
	open->stack = malloc(sizeof(lb_state_t) * model->task_count *
			     model->lane_count);
	open->path = malloc(sizeof(lb_choice_t) * model->task_count);
	return open->stack && open->path ? 0 : -1;
}

void lb_open_free(lb_open_t *open)
{
	if (!open)
		return;
	free(open->states);
	free(open->heap);
	free(open->stack);
	free(open->path);
}

static bool grow(lb_open_t *open)
{
	size_t capacity = open->capacity ? 2 * open->capacity : FIRST_CAPACITY;
	lb_state_t *states;
	uint32_t *heap;

	if (capacity > open->max_states)
		capacity = open->max_states;
	if (capacity == open->capacity)
		return false;
	states = realloc(open->states, capacity * sizeof(*states));
	if (!states)
		return false;
	open->states = states;
	heap = realloc(open->heap, capacity * sizeof(*heap));
	if (!heap)
		return false;
	open->heap = heap;
	open->capacity = capacity;
	return true;
}

static bool goes_first(const lb_open_t *open, uint32_t a, uint32_t b)
{
	const lb_state_t *x = &open->states[a], *y = &open->states[b];

	if (x->f_sec != y->f_sec)
		return x->f_sec < y->f_sec;
	return x->depth != y->depth ? x->depth > y->depth : a > b;
}

void lb_open_add(lb_open_t *open, lb_choice_t choice, uint32_t depth,
		 double f_sec)
{
	lb_state_t state = {f_sec, choice, depth, open->taken};
	uint32_t index = (uint32_t) open->state_count;
	size_t at;

	if (!open->depth_first && open->state_count == open->capacity)
		open->depth_first = !grow(open);
	if (open->depth_first) {
		open->stack[open->stack_count++] = state;
		return;
	}
	open->states[open->state_count++] = state;
	for (at = open->heap_count++;
	     at && goes_first(open, index, open->heap[(at - 1) / 2]);
	     at = (at - 1) / 2)
		open->heap[at] = open->heap[(at - 1) / 2];
	open->heap[at] = index;
}

static uint32_t pop_heap(lb_open_t *open)
{
	uint32_t *heap = open->heap;
	uint32_t top = heap[0], last = heap[--open->heap_count];
	size_t at = 0;

	for (size_t child = 1; child < open->heap_count; child = 2 * at + 1) {
		if (child + 1 < open->heap_count &&
		    goes_first(open, heap[child + 1], heap[child]))
			child++;
		if (!goes_first(open, heap[child], last))
			break;
		heap[at] = heap[child];
		at = child;
	}
	heap[at] = last;
	return top;
}

/* Redoes only the choices in which the state differs from partial. */
static void replay(lb_open_t *open, uint32_t index, lb_partial_t *partial)
{
	uint32_t depth = open->states[index].depth, same = 0;
	lb_choice_t *path = open->path;

	for (; index != LB_NONE; index = open->states[index].parent)
		path[open->states[index].depth - 1] =
			open->states[index].choice;
	while (same < depth && same < partial->depth &&
	       path[same].task == partial->path[same].task &&
	       path[same].lane == partial->path[same].lane)
		same++;
	lb_partial_retract(partial, same);
	while (same < depth)
		lb_partial_assign(partial, path[same++]);
}

double lb_open_take(lb_open_t *open, lb_partial_t *partial, double limit_sec)
{
	while (open->stack_count) {
		const lb_state_t *state = &open->stack[--open->stack_count];

		if (state->f_sec < limit_sec) {
			lb_partial_retract(partial, state->depth - 1);
			lb_partial_assign(partial, state->choice);
			return state->f_sec;
		}
	}
	if (!open->heap_count || open->states[open->heap[0]].f_sec >= limit_sec)
		return INFINITY;
	open->taken = pop_heap(open);
	replay(open, open->taken, partial);
	return open->states[open->taken].f_sec;
}

double lb_open_least_sec(const lb_open_t *open)
{
	double least_sec =
		open->heap_count ? open->states[open->heap[0]].f_sec : INFINITY;

	for (size_t i = 0; i < open->stack_count; i++)
		least_sec = lb_min(least_sec, open->stack[i].f_sec);
	return least_sec;
}
