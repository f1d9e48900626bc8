/*
 * Lends root's login to the user's own server to the service, which does not run as root. The server may know root by
 * its account, a password file or a certificate, and the service can use none of those as they are.
 */
#pragma once

#include "cli/child.h"

/* A connection string for a child that runs as `account`, and has `directory` as CHILD_FIRST. It names the role and
 * its password, copies of the TLS files, and a relay in place of each Unix socket. `descriptor` is that directory. */
char *login_lend(const char *uri, const char *directory, int descriptor, Account account, GError **error);
