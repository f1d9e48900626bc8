/* What the indexer asks of a worker process, and what comes back. Each message is a size and a GVariant. */
#pragma once

#include "indexer/unit.h"

#include <gio/gio.h>

/* The worker reads and writes this socket. */
#define WORKER_FD 3
/* To this file it appends a Stamp, a LookKind in one byte and an absolute path with its NUL, for each look. */
#define LOOKS_FD 4

typedef enum {
    JOB_UNIT,
    JOB_SURVEY, /* only preprocess, and save the trace */
    JOB_LAYER,  /* save a precompiled header and its trace */
    JOB_BATCH,  /* the file only includes headers that nothing else does */
} JobType;

#define PCH_SUFFIX ".pch"
#define TRACE_SUFFIX ".trace"

/* Everything is borrowed. What a job saves is named by its file and a suffix. */
typedef struct {
    JobType type;
    const char *directory, *file;
    const char *const *arguments;
    bool is_cxx;
    const char *const *layers; /* the files of the layers to parse on, from the root; never NULL */
    const char *model;         /* for a layer: a unit that must have each error that the layer has */
} Job;

typedef struct {
    Unit *unit; /* its contributions, diagnostics, own errors, failure and loners */
    /* Fewer than the job's layers if the others changed the unit's meaning; the failure then says how. */
    uint32_t sound_layers;

} Outcome;

void outcome_release(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_release)

bool job_send(GOutputStream *stream, const Job *job);
bool outcome_send(GOutputStream *stream, const Outcome *outcome);

/* Calls `run` with the next job. False when the stream has ended or `run` fails. */
bool job_receive(GInputStream *stream, bool (*run)(const Job *job, void *context), void *context);
bool outcome_receive(GInputStream *stream, Outcome *outcome);
