/* Hands tasks to the workers, the most pressing first, and passes their units on. */
#pragma once

#include "indexer/commands/command.h"
#include "indexer/workers/pool.h"

typedef struct Schedule Schedule;

/* The work of any parse, and of reading a usual set of headers. */
#define WORK_OF_PARSE 8000
#define WORK_OF_HEADERS 400000

/* In order of urgency. */
typedef enum {
    RANK_LAYER, /* many units wait for it */
    RANK_SURVEY,
    RANK_UNIT,
} Rank;

/* The first member of each kind of task. */
typedef struct Task Task;
struct Task {
    /* Both return false for an error that ends the run. */
    bool (*start)(Task *task, Schedule *schedule, GError **error);
    bool (*finish)(Task *task, Schedule *schedule, Outcome *outcome, GError **error);
    Rank rank;
    unsigned wave; /* earlier waves go first */
    uint64_t work; /* larger tasks go first, so that none is left to run alone at the end */
};

struct Schedule {
    const ParseRequest *request;
    Pool *pool;
    GSequence *waiting;
    GHashTable *reached;            /* the paths of the files that have been parsed whole, */
    GHashTable *reachers;           /* and the units that have added theirs */
    unsigned done, total;           /* files */
    uint64_t work_done, work_total; /* estimates, as so many bytes of a unit's own source */
    unsigned scratch_files;
};

void schedule_init(Schedule *schedule, const ParseRequest *request);
void schedule_release(Schedule *schedule);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Schedule, schedule_release)

/* Counts more work for a task, which need not be added yet. */
void schedule_expect(Schedule *schedule, Task *task, uint64_t work);
/* The task is borrowed. */
void schedule_add(Schedule *schedule, Task *task);
/* Returns when no task is left. */
bool schedule_run(Schedule *schedule, GError **error);

/* Writes a made-up source, and returns its path. */
char *schedule_write_source(Schedule *schedule, const char *text, GError **error);
/* Gives the unit to the request's callback. `files` of them are now done. */
bool schedule_deliver(Schedule *schedule, Unit *unit, unsigned files, GError **error);
/* Sets each of `found` to a stored unit that stands for that command and counts as delivered, or to NULL. */
bool schedule_recall(Schedule *schedule, const Digest *commands, size_t count, const Unit **found, GError **error);

/* A Unit's `command`: of the command's flags and what they apply to, with the project's directories left out. */
Digest command_key(const Schedule *schedule, const Command *command, const char *subject);
