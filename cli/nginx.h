/* The files of the nginx that `refdex up` runs. */
#pragma once

#include "cli/child.h"
#include "cli/options.h"
#include "common/listener.h"

#define NGINX_HEALTH_SOCKET "health.socket"

/* Writes the configuration into `directory`, with copies of the web front-end and of the certificate, since `owner`
 * may be unable to read them where they are. It can be done again while nginx runs. */
bool nginx_prepare(const char *directory, Account owner, const ServeOptions *options, const Listener *listener,
                   GError **error);
/* Whether nginx accepts those files, by a trial beside `directory`. */
bool nginx_try(const char *directory, Account owner, const ServeOptions *options, const Listener *listener,
               GError **error);

/* `more` is one more argument, or NULL. */
GStrv nginx_arguments(const char *more);
/* nginx, in a prepared directory and on the listener's socket. */
Child nginx_child(const char *const *arguments, int directory, Account account, const Listener *listener);
