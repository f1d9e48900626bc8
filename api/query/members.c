/* A symbol knows its parent but not its members, so those are read from the files that declare the parent. */
#include "api/query/walk.h"
#include "api/read/extents.h"
#include "api/read/shelf.h"

typedef struct {
    Walk *walk;
    GArray *files; /* grows while it is read */
    GHashTable *queued;
    const File *batch;
} MemberSearch;

static void queue_file(MemberSearch *search, File file)
{
    if (file.document == NO_DOCUMENT || g_hash_table_contains(search->queued, &file))
        return;
    g_hash_table_add(search->queued, arena_copy(search->walk->query->arena, (const char *)&file, sizeof file));
    g_array_append_val(search->files, file);
}

/* NULL if the frontier lacks it. Beyond the first step, the walk does not go into functions. */
static const Symbol *find_holder(const Walk *walk, File file, uint64_t id)
{
    const Symbol *holder =
        g_hash_table_lookup(walk->frontier->members, &(Symbol){id, .project = file.snapshot->project});
    return holder && (walk->depth == 0 || !kind_is(holder->kind, KINDS_FUNCTION)) ? holder : NULL;
}

/* A body may come from another file, as in `enum { #include "opcodes.def" }`. */
static void queue_included_bodies(MemberSearch *search, File file, const Facts *facts)
{
    g_autoptr(GPtrArray) bodies = g_ptr_array_new();
    for (uint32_t i = 0; i < facts->count.extents; i++)
        if (find_holder(search->walk, file, facts->symbols[facts->extents[i].symbol].id))
            g_ptr_array_add(bodies, (Extent *)&facts->extents[i]);
    for (uint32_t i = 0; i < facts->count.occurrences; i++) {
        const SymbolRecord *record = &facts->symbols[facts->occurrences[i].symbol];
        for (guint k = 0; record->kind == KIND_FILE && k < bodies->len; k++)
            if (extent_holds(bodies->pdata[k], facts->occurrences[i].at)) {
                const char *path = facts_string(facts, record->name) + strlen(INCLUDE_PREFIX);
                queue_file(search, (File){file.snapshot, manifest_find(file.snapshot->manifest, path)});
            }
    }
}

static bool add_members(size_t index, const Facts *facts, void *data, GError **error G_GNUC_UNUSED)
{
    MemberSearch *search = data;
    Walk *walk = search->walk;
    File file = search->batch[index];
    for (uint32_t i = 0; i < facts->count.symbols; i++) {
        const Symbol *holder = facts->symbols[i].parent ? find_holder(walk, file, facts->symbols[i].parent) : NULL;
        Symbol member = symbol_from_facts(facts, i, file.snapshot->project);
        bool is_shown = member.kind != KIND_TEMPLATE_PARAMETER || kind_is(member.kind, walk->query->request->kinds);
        if (holder && is_shown && !symbol_set_has(walk->known, &member))
            g_array_append_val(walk->links, ((Link){holder, .far = symbol_set_add_copy(walk->known, member)}));
    }
    queue_included_bodies(search, file, facts);
    return true;
}

bool step_to_members(Walk *walk, GError **error)
{
    const Query *query = walk->query;
    const Selection *places = walk_find_frontier(walk, ROLE_DEFINITION | ROLE_DECLARATION, error);
    if (!places)
        return false;
    MemberSearch search = {walk, arena_new_array(query->arena, sizeof(File)),
                           .queued = arena_new_table(query->arena, file_hash, file_equal)};
    for (guint i = 0; i < places->found->len; i++)
        queue_file(&search, g_array_index(places->found, Found, i).file);
    while (search.files->len) {
        const GArray *batch = search.files;
        search.batch = (const File *)batch->data;
        search.files = arena_new_array(query->arena, sizeof(File));
        if (!files_visit_facts(query, search.batch, batch->len, sizeof(File), NEED_FACTS, add_members, &search, error))
            return false;
    }
    return true;
}
