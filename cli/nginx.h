/* The files of the nginx that `refdex up` runs. */
#pragma once

#include "cli/child.h"
#include "cli/options.h"
#include "common/listener.h"

/* Writes the configuration into `directory`, with copies of the web front-end and of the certificate, since `owner`
 * may be unable to read them where they are. It can be done again while nginx runs. */
bool nginx_prepare(const char *directory, Account owner, const ServeOptions *options, const Listener *listener,
                   GError **error);
