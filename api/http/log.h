/*
 * One JSON object a line, on standard error. A thread of its own writes them, so a reader that stalls loses lines but
 * holds up no request. Query strings, headers and bodies are never logged: they may hold secrets.
 */
#pragma once

#include "api/http/exchange.h"

/* Without `logs_all`, only requests that fail in the service, are shed, or are slow get a line. */
void log_start(bool logs_all);
void log_exchange(const Exchange *exchange, int64_t microseconds);
/* Writes what is left. */
void log_stop(void);
