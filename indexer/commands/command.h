/* Compile commands, in the one form that the parser takes. */
#pragma once

#include "common/kinds.h"
#include "common/scope.h"

typedef struct {
    char *directory; /* absolute, and exists */
    char *file;      /* a real path */
    /* The compiler's name, then only the flags that change a parse, each option and its value in one fixed spelling:
     * "-DX=1", "-UX", "-Idir", but "-include", "x.h" and "-isystem", "dir". Not among them: the source, -x, outputs,
     * warnings, and anything that clang would refuse or that loads, runs or writes something. */
    GStrv arguments;
    bool is_cxx;
    bool is_guarded; /* a header with a guard or #pragma once */
    Parsed parsed;   /* built or inferred */
} Command;

void command_free(Command *command);

/* The compile_commands.json or compile_flags.txt in `root` or just below it, or NULL. */
char *commands_find_database(const char *root);

/* Is told of each absolute path just before the commands come to depend on it: on its text, or else on what it is. */
typedef struct {
    void (*note)(const char *path, bool is_read, void *context);
    void *context;
} Witness;

static inline void witness_note(Witness witness, const char *path, bool is_read)
{
    if (witness.note)
        witness.note(path, is_read, witness.context);
}

/* The C and C++ commands whose source is in scope and exists, without repeats, in a GPtrArray that owns them.
 * `files` (of TreeFile) gives compile_flags.txt its sources. `notes` gets a line for each kind of entry passed over. */
GPtrArray *commands_load(const char *database, const Scope *scope, const GPtrArray *files, Witness witness,
                         GPtrArray *notes, GError **error);

/* Makes up commands for files that have none: the flags of the most similar built file, and the include directories
 * that the tree's own #include lines call for. Files that are alike get equal flags, so that they can share headers. */
typedef struct Inference Inference;

Inference *inference_new(const Scope *scope, const GPtrArray *files, const GPtrArray *built);
void inference_free(Inference *inference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inference, inference_free)

Command *inference_command(Inference *inference, const char *project_path);
