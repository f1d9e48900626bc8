#include "tests/support/test.h"

#include <glib/gstdio.h>

typedef struct {
    void *memory;
    GDestroyNotify destroy;
} Kept;

static GArray *kept;

void *keep(void *memory, GDestroyNotify destroy)
{
    if (!kept)
        kept = g_array_new(false, false, sizeof(Kept));
    Kept entry = {memory, destroy};
    if (memory)
        g_array_append_val(kept, entry);
    return memory;
}

void release_kept(void)
{
    for (guint i = kept ? kept->len : 0; i > 0; i--) {
        Kept entry = g_array_index(kept, Kept, i - 1);
        entry.destroy(entry.memory);
    }
    g_clear_pointer(&kept, g_array_unref);
}

const char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(text, g_free);
}

const char *run_directory(void)
{
    static char *directory;
    if (!directory) {
        g_autofree char *made = g_dir_make_tmp("refdex-tests-XXXXXX", NULL);
        g_assert(made);
        g_chmod(made, 0755); /* some tests run refdex as another user */
        directory = realpath(made, NULL);
    }
    return directory;
}

const char *scratch(void)
{
    static char *directory;
    if (!directory) {
        directory = g_build_filename(run_directory(), "test-XXXXXX", NULL);
        ck_assert_ptr_nonnull(g_mkdtemp_full(directory, 0755));
    }
    return directory;
}

const char *scratch_path(const char *relative)
{
    return text_of("%s/%s", scratch(), relative);
}

void write_bytes(const char *relative, const void *bytes, size_t size)
{
    const char *path = scratch_path(relative);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(parent, 0755);
    g_unlink(path); /* this way of writing does not truncate */
    g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0644, &error);
    assert_no_error(error);
}

void write_file(const char *relative, const char *text)
{
    write_bytes(relative, text, strlen(text));
}
