/* How long a search may run. Only a few may run long or backtrack at once, so that threads are left for other requests.
 */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

#define SHORT_SEARCH_SECONDS 2
#define LONG_SEARCH_SECONDS 20
#define MAX_LONG_SEARCHES 4
#define MAX_BACKTRACKING_SEARCHES 2

typedef struct {
    int64_t start;
    int64_t end; /* the caller's own limit, on the monotonic clock; 0 for none */
    atomic_int state;
    atomic_bool is_backtracking, is_crowded_out;
} Deadline;

void deadline_init(Deadline *deadline);
void deadline_release(Deadline *deadline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Deadline, deadline_release)

/* Safe to call from several threads. Once true, it stays so. */
bool deadline_has_passed(Deadline *deadline);
/* If too many other searches do too, the deadline passes now. */
void deadline_note_backtracking(Deadline *deadline);
/* The limit that applies, once it has passed. */
int deadline_seconds(const Deadline *deadline);
