/* Shows how far a long step is: a bar with the time left on a terminal, a plain line now and then elsewhere. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct Progress Progress;

/* `label` says what is going on ("Parsing"). Nothing else may write to `stream` until the progress is freed. */
Progress *progress_new(FILE *stream, const char *label);
/* Cheap enough to call for every item, from one thread at a time. `total` may change. `share` is how much of the work
 * is done, from 0 to 1; the bar and the time left go by that. */
void progress_update(Progress *progress, unsigned done, unsigned total, double share);
/* Wipes the bar. */
void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

/* The line after `seconds`: with a bar, in fewer than `columns` columns, or plain if that is 0. */
char *progress_line(const char *label, unsigned done, unsigned total, double share, double seconds, unsigned columns);
