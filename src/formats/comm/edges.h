/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A vector of lb_pair_t, on its way from directed edges to pairs. */

#ifndef LBHOA_FORMATS_COMM_EDGES_H
#define LBHOA_FORMATS_COMM_EDGES_H

#include "core/problem.h"
#include "formats/vector.h"

/* Every pair, in both directions. */
#define LB_MAX_EDGES (2 * LB_MAX_PAIRS)

int lb_edges_add(lb_vector_t *list, lb_pair_t edge, lb_error_t *err);

/* Sorts the edges from first on by their lower end, then their higher. */
void lb_edges_sort(lb_vector_t *list, size_t first);

void lb_edges_drop_free(lb_vector_t *list);

/*
 * A pair costs its larger direction, so that a symmetric matrix, one triangle
 * of it and a list in one or both directions all mean the same.
 */
int lb_edges_merge(lb_vector_t *list, lb_error_t *err);

#endif
