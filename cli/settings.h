/* The file of --settings: the service's environment, in lines of REFDEX_NAME=VALUE as in systemd's EnvironmentFile. */
#pragma once

#include <glib.h>

/* Names and values in turn; none if `path` is NULL. An error names a line, but never quotes it. */
GPtrArray *settings_read(const char *path, GError **error);
