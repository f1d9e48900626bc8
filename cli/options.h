/* The command line. */
#pragma once

#include "indexer/index.h"

typedef struct {
    char *state;    /* absolute */
    char *database; /* the user's own server, or NULL for the private cluster */
    char *listen;
    IndexOptions index; /* also holds the project and version to drop */
} Options;

typedef enum {
    OPERAND_NONE,
    OPERAND_DIRECTORY,
    OPERAND_OPTIONAL_DIRECTORY,
    OPERAND_PROJECT,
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
