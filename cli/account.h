/* The accounts that the servers run as, and the files, directories and sockets that are made for them. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    uid_t uid;
    gid_t gid;
} Account;

/* Under root the named user, or else nobody; for anyone else, themselves. */
Account account_unprivileged(const char *name);

/* A descriptor that closes with its scope. */
#define auto_close __attribute__((cleanup(close_descriptor)))
void close_descriptor(int *descriptor);

/* Makes a directory if it is missing, and opens it. -1 on error. */
int open_directory(const char *path, mode_t mode, GError **error);
/* The same, for one in which `guest` can add files, but cannot replace those of this process with links. */
int open_shared_directory(const char *path, Account guest, GError **error);
/* A listening Unix socket in a directory, for `owner` alone. -1 on error. */
int open_owned_socket(int directory, const char *name, Account owner, GError **error);
/* Replaces a file with one that only `owner` can read. */
bool write_owned_file(const char *directory, const char *name, const char *text, Account owner, GError **error);
/* The same, with the bytes of the file at `source`. */
bool copy_owned_file(const char *directory, const char *name, const char *source, Account owner, GError **error);
/* Sets *error to "WHAT PATH: " and the text of errno, and is false. */
bool raise_errno(GError **error, const char *what, const char *path);
