/* Carries out jobs, one after another. */
#pragma once

#include "common/scope.h"
#include "indexer/workers/protocol.h"

typedef struct Worker Worker;

Worker *worker_new(const Scope *scope);
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

void worker_run(Worker *worker, const Job *job, Outcome *outcome);
