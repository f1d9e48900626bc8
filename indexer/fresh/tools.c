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
    /* The PATH finds Ctags, and the compilers whose own headers are used. */
    return g_strjoin("\n", worker, or_empty(g_getenv("PATH")), or_empty(g_getenv("LD_LIBRARY_PATH")), includes, NULL);
}

static void add_program(GByteArray *identity, Disk *disk, const char *path)
{
    if (path)
        append_bytes(identity, &disk_look_at_path(disk, LOOK_READ, path)->text, sizeof(Digest));
}

bool tools_identify(Tools *tools, Disk *disk, const Scope *scope, bool shares_headers, GError **error)
{
    g_autofree char *worker = worker_program();
    g_auto(GStrv) library = worker_library(error);
    if (!library)
        return false;
    disk_look_at_path(disk, LOOK_READ, library[1]);
    g_autofree char *includes = include_environment();
    g_autoptr(GByteArray) parser = g_byte_array_new();
    add_program(parser, disk, worker);
    append_string(parser, library[0]);
    append_string(parser, includes);
    append_string(parser, or_empty(scope->encoding));
    APPEND_VARINTS(parser, shares_headers);

    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *ctags = g_find_program_in_path(CTAGS_PROGRAM);
    g_autoptr(GByteArray) writer = g_byte_array_new();
    add_program(writer, disk, self);
    add_program(writer, disk, ctags);
    append_string(writer, or_empty(scope->encoding));
    *tools = (Tools){digest_of(parser->data, parser->len), digest_of(writer->data, writer->len)};
    return true;
}
