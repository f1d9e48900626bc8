#include "indexer/fresh/tools.h"

#include "common/encoding.h"
#include "indexer/tags/ctags.h"
#include "indexer/workers/pool.h"

static char *include_environment(void)
{
    static const char *const names[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_getenv(names[i]))
            g_string_append_printf(text, "%s=%s\n", names[i], g_getenv(names[i]));
    return g_string_free(text, false);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

char *tools_whereabouts(void)
{
    g_autofree char *worker = worker_program();
    g_autofree char *includes = include_environment();
    /* The PATH finds the compilers whose own headers are used. */
    return g_strjoin("\n", worker, or_empty(g_getenv("PATH")), or_empty(g_getenv("LD_LIBRARY_PATH")), includes, NULL);
}

static Digest digest_of_program(const char *path)
{
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, false, NULL) : NULL;
    return file ? digest_of(g_mapped_file_get_contents(file), g_mapped_file_get_length(file)) : (Digest){0};
}

Digest tools_writer(void)
{
    g_autofree char *ctags = g_find_program_in_path(CTAGS_PROGRAM);
    return digest_of((Digest[]){digest_of_program("/proc/self/exe"), digest_of_program(ctags)}, 2 * sizeof(Digest));
}

bool tools_parser(Digest *parser, Disk *disk, const Scope *scope, bool shares_headers, GError **error)
{
    g_autofree char *worker = worker_program();
    g_auto(GStrv) library = worker_library(error);
    if (!library)
        return false;
    disk_look_at_path(disk, LOOK_READ, library[1]);
    g_autofree char *includes = include_environment();
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    /* This program decides how a unit's inputs are stored. */
    const Digest programs[] = {disk_look_at_path(disk, LOOK_READ, worker)->text, digest_of_program("/proc/self/exe")};
    append_bytes(bytes, programs, sizeof programs);
    append_string(bytes, library[0]);
    append_string(bytes, includes);
    append_string(bytes, or_empty(scope->encoding));
    APPEND_VARINTS(bytes, shares_headers);
    *parser = digest_of(bytes->data, bytes->len);
    return true;
}
