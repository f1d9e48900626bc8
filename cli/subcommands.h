/* What each subcommand does. */
#pragma once

#include "cli/options.h"

bool run_up(const Options *options, GCancellable *cancellable, GError **error);
bool run_index(const Options *options, GCancellable *cancellable, GError **error);
bool run_status(const Options *options, GCancellable *cancellable, GError **error);
bool run_token(const Options *options, GCancellable *cancellable, GError **error);
bool run_user(const Options *options, GCancellable *cancellable, GError **error);
bool run_drop(const Options *options, GCancellable *cancellable, GError **error);
