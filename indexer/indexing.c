#include "indexer/indexing.h"

#include "common/encoding.h"
#include "indexer/fresh/tools.h"

#define DEFAULT_UNIT_SECONDS 300
#define DEFAULT_UNIT_MEGABYTES 4096

void indexing_init(Indexing *indexing, const IndexOptions *options, Store *store, GCancellable *cancellable)
{
    *indexing = (Indexing){.options = options,
                           .store = store,
                           .crew = {options->jobs ? (unsigned)options->jobs : g_get_num_processors(), cancellable},
                           .limits = {options->unit_seconds ? options->unit_seconds : DEFAULT_UNIT_SECONDS,
                                      options->unit_megabytes ? options->unit_megabytes : DEFAULT_UNIT_MEGABYTES}};
}

void indexing_release(Indexing *indexing)
{
    memo_release(&indexing->earlier);
    indexing->earlier = (Memo){0};
    tree_release(&indexing->tree);
}

/* The exclusions count, since a segment that was kept would still hold the names of the files that it masks. */
static Digest basis_of(const Project *project)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    append_bytes(bytes, (Digest[]){tools_writer()}, sizeof(Digest));
    append_string(bytes, project->scope.encoding ? project->scope.encoding : "");
    for (GStrv pattern = project->excludes; *pattern; pattern++)
        append_string(bytes, *pattern);
    return digest_of(bytes->data, bytes->len);
}

bool indexing_survey(Indexing *indexing, const Project *project, GError **error)
{
    indexing_release(indexing);
    indexing->project = project;
    indexing->basis = basis_of(project);
    return tree_scan(&indexing->tree, &project->scope, error) &&
           (indexing->options->full || memo_load(&indexing->earlier, indexing->store, project->version, indexing->basis,
                                                 indexing->tree.files, error));
}

Digest indexing_settings(const Indexing *indexing)
{
    const Project *project = indexing->project;
    g_autofree char *tools = tools_whereabouts();
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    const char *const texts[] = {tools, project->scope.root, project->compdb, project->named_compdb};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        append_string(bytes, texts[i] ? texts[i] : "");
    APPEND_VARINTS(bytes, indexing->options->only_built, indexing->options->no_sharing, indexing->limits.seconds,
                   indexing->limits.megabytes, geteuid());
    append_bytes(bytes, &indexing->tree.links, sizeof indexing->tree.links);
    const GPtrArray *const lists[] = {indexing->tree.repositories, indexing->tree.commits, indexing->tree.unreadable};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (guint j = 0; j < lists[i]->len; j++)
            append_string(bytes, lists[i]->pdata[j]);
    return digest_of(bytes->data, bytes->len);
}
