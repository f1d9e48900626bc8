/* The command line. */
#pragma once

#include "common/network.h"
#include "indexer/index.h"

/* NULL, 0 and false mean "not given". */
typedef struct {
    char *listen;
    WebAddress public_url;
    GPtrArray *origins; /* as browsers send them */
    GPtrArray *proxies; /* of GInetAddressMask */
    char *user_header;
    char *certificate, *key; /* paths */
    char *settings;          /* a path */
    char *log;
    int rate;
    gboolean is_public;
} ServeOptions;

typedef enum { ACTION_ADD, ACTION_LIST, ACTION_REVOKE } Action;

typedef struct {
    Action action;
    char *name;
    GStrv projects; /* NULL for all */
} GrantOptions;

typedef struct {
    char *state;    /* absolute */
    char *database; /* the user's own server, or NULL for the private cluster */
    ServeOptions serve;
    GrantOptions grant;
    IndexOptions index; /* also holds the project and version to drop */
} Options;

typedef enum {
    OPERAND_NONE,
    OPERAND_DIRECTORY,
    OPERAND_OPTIONAL_DIRECTORY,
    OPERAND_PROJECT,
    OPERAND_ACTION,
} Operand;

typedef struct {
    const char *name;
    Operand operand;
    bool serves;
    const char *summary;
    bool (*run)(const Options *options, GCancellable *cancellable, GError **error);
} Subcommand;

/* "index DIR". */
char *subcommand_usage(const Subcommand *subcommand);

/* `arguments` starts with the subcommand's name. For --help it prints the help and exits. */
bool options_parse(Options *options, const Subcommand *subcommand, char **arguments, GError **error);
void options_release(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_release)
