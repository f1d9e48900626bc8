#include "indexer/sharing/check.h"

#include "common/kinds.h"
#include "indexer/sharing/order.h"

/* The meaning of a macro that the root header was built with, standing in for each unit's own. */
#define MEANING_PRELUDE 1

typedef struct {
    const Trace *unit, *root;
    Order shared, plain;
    uint64_t shared_start; /* when the unit's own text began */
    uint64_t lead_end;     /* the offset of the unit's first include */
    uint32_t sound_links;
    char *reason;
    GArray *amendments;
} Check;

static bool is_in_project(const Trace *trace, uint32_t file)
{
    return trace_file(trace, file)->flags & FILE_IN_PROJECT;
}

/* Whether the definition has any bearing on the use. */
static bool bears_on(const Definition *definition, const Use *use)
{
    if (definition->type == DEFINES_DECLARATION)
        return definition->kind == KIND_FUNCTION && definition->parent == use->scope;
    return definition->type != DEFINES_USING &&
           (definition->type != DEFINES_FUNCTION_MACRO || (use->flags & (USE_CALLED | USE_TESTED)));
}

static void add_crossing(Trace *trace, const Use *use, const Definition *definition)
{
    /* System headers are written to work in any order among themselves. */
    bool matters = is_in_project(trace, use->at.file) || is_in_project(trace, definition->at.file);
    if (matters && bears_on(definition, use) && definition->at.file != use->at.file &&
        definition->at.file != COMMAND_LINE) {
        Crossing crossing = {*use, definition->at};
        g_array_append_val(trace->crossings, crossing);
    }
}

void check_prepare(Trace *trace)
{
    for (guint i = 0; i < trace->definitions->len; i++) {
        const Definition *definition = &g_array_index(trace->definitions, Definition, i);
        const Use *use;
        for (Matches m = trace_find(trace, uses, definition->name); (use = matches_next(&m));)
            add_crossing(trace, use, definition);
    }
    for (guint i = 0; i < trace->uses->len; i++) {
        const Use *use = &g_array_index(trace->uses, Use, i);
        const Definition *definition;
        for (Matches m = trace_find(trace->base, definitions, use->name); (definition = matches_next(&m));)
            add_crossing(trace, use, definition);
    }
}

/* The depth of the link that holds the file, or 0 for the unit's own, which no link can be blamed for. */
static uint32_t link_of(const Check *check, uint32_t file)
{
    return file < check->unit->first_file ? trace_owner(check->unit, file)->depth : 0;
}

static void conflict(Check *check, Spot a, Spot b, const char *what)
{
    uint32_t link = MAX(link_of(check, a.file), link_of(check, b.file));
    if (link >= check->sound_links)
        return;
    check->sound_links = link;
    g_free(check->reason);
    check->reason = g_strdup_printf("%s: %s@%u, %s@%u", what, trace_file_path(check->unit, a.file), a.offset,
                                    trace_file_path(check->unit, b.file), b.offset);
}

static bool is_in_prelude(const Check *check, uint64_t name)
{
    const Definition *definition;
    for (Matches m = trace_find(check->root, definitions, name); (definition = matches_next(&m));)
        if (definition->at.file == check->root->main_file)
            return true;
    return false;
}

static bool is_in_lead(const Check *check, Spot at)
{
    return at.file == check->unit->main_file && at.offset < check->lead_end;
}

static uint64_t macro_meaning(const Check *check, const Definition *definition)
{
    if (!definition || definition->type == DEFINES_NOTHING)
        return 0;
    bool is_prelude = definition->at.file == check->root->main_file ||
                      (is_in_lead(check, definition->at) && is_in_prelude(check, definition->name));
    return is_prelude ? MEANING_PRELUDE : definition->id;
}

/* The unit's own -D options take effect after the shared headers. */
static uint64_t time_of(const Check *check, const Order *order, const Trace *link, const Definition *definition)
{
    bool is_late = order == &check->shared && link == check->unit && definition->at.file == COMMAND_LINE;
    return is_late ? check->shared_start : order_time(order, definition->at);
}

typedef struct {
    uint64_t key; /* 0 for nothing */
    Amendment macro;
} Meaning;

static Meaning meaning(const Check *check, const Order *order, const Use *use)
{
    uint64_t now = order_time(order, use->at), latest_time = 0;
    Amendment latest = {.at = use->at};
    const Definition *definition;
    for (Matches m = trace_find(check->unit, definitions, use->name); (definition = matches_next(&m));) {
        uint64_t time = time_of(check, order, m.trace, definition);
        if (time < now && time > latest_time && bears_on(definition, use)) {
            latest = (Amendment){use->at, m.trace, definition};
            latest_time = time;
        }
    }
    return (Meaning){macro_meaning(check, latest.definition), latest};
}

static bool is_declared_before(const Check *check, const Order *order, const Use *use, uint64_t function)
{
    const Definition *definition;
    for (Matches m = trace_find(check->unit, definitions, use->name); (definition = matches_next(&m));)
        if (definition->id == function && order_time(order, definition->at) < order_time(order, use->at))
            return true;
    return false;
}

/* Whether another overload could take the call from one that fits its arguments exactly. */
static bool could_win(const Definition *rival, const Use *use)
{
    if (use->shape == 0 || rival->shape)
        return use->shape == 0 || rival->shape == use->shape;
    return (use->flags & USE_TEMPLATE) && (!rival->head || rival->head == use->head);
}

/* An overload that a plain parse lacks matters if it was chosen, and one that only a plain parse has if it could be. */
static bool changes_overload(const Check *check, const Use *use)
{
    const Definition *rival;
    for (Matches m = trace_find(check->unit, definitions, use->name); (rival = matches_next(&m));) {
        bool is_chosen = rival->id == use->chosen || use->chosen == 0;
        if (!bears_on(rival, use) || !(is_chosen || could_win(rival, use)))
            continue;
        bool in_shared = is_declared_before(check, &check->shared, use, rival->id);
        if (in_shared != is_declared_before(check, &check->plain, use, rival->id) && (is_chosen || !in_shared))
            return true;
    }
    return false;
}

static bool is_also_declared(const Check *check, Amendment macro)
{
    const char *name = trace_string(macro.trace, macro.definition->qualified_name);
    Matches matches = trace_find(check->unit, definitions, declaration_name(name, strlen(name)));
    return matches_next(&matches) != NULL;
}

static bool is_list_that_undefines(const Trace *trace, uint64_t name, uint32_t file)
{
    const Definition *definition;
    for (Matches m = trace_find(trace, definitions, name); (definition = matches_next(&m));)
        if (definition->type == DEFINES_NOTHING && definition->at.file == file)
            return trace_file(trace, file)->flags & FILE_REPEATED;
    return false;
}

/* Whether the file defines the macro there, and then includes a list that undefines it. */
static bool is_passed_to_list(const Check *check, uint64_t name, Spot at)
{
    const IncludeGraph *graph = check->plain.graph;
    uint32_t next = graph->first[at.file];
    while (next < graph->first[at.file + 1] && graph->includes[next].at.offset < at.offset)
        next++;
    if (next == graph->first[at.file + 1] || !is_list_that_undefines(check->unit, name, graph->includes[next].target))
        return false;
    const Definition *definition;
    for (Matches m = trace_find(check->unit, definitions, name); (definition = matches_next(&m));)
        if (definition->at.file == at.file && definition->at.offset == at.offset)
            return true;
    return false;
}

/* Such a macro lasts for one reading of the list, so it is nothing to another reading, whichever comes first. */
static bool is_list_parameter(const Check *check, uint64_t name, Spot a, Spot b)
{
    bool a_passes = is_passed_to_list(check, name, a), b_passes = is_passed_to_list(check, name, b);
    return (a_passes && (b_passes || is_list_that_undefines(check->unit, name, b.file))) ||
           (b_passes && is_list_that_undefines(check->unit, name, a.file));
}

static void check_use(Check *check, const Use *use, Spot definition)
{
    if (!check->plain.entered[use->at.file] || is_list_parameter(check, use->name, use->at, definition))
        return;
    if (use->flags & USE_FUNCTION) {
        if (changes_overload(check, use))
            conflict(check, use->at, definition, "a call may choose another overload");
        return;
    }
    Meaning shared = meaning(check, &check->shared, use), plain = meaning(check, &check->plain, use);
    if (shared.key == plain.key)
        return;
    /* Code that compiles whether or not a constant is defined does nothing with it, but name it. */
    if ((use->flags & USE_CONSTANT) && plain.key == 0 && !is_also_declared(check, shared.macro))
        return;
    if ((use->flags & USE_INERT) && shared.key == 0 && plain.macro.definition->type == DEFINES_MACRO)
        g_array_append_val(check->amendments, plain.macro);
    else
        conflict(check, use->at, definition, "a name changes its meaning");
}

static bool changes_order(const Check *check, Spot a, Spot b)
{
    return (order_time(&check->shared, a) < order_time(&check->shared, b)) !=
           (order_time(&check->plain, a) < order_time(&check->plain, b));
}

static void check_link(Check *check, const Trace *link)
{
    for (uint32_t file = link->first_file; file < trace_file_count(link); file++) {
        Spot start = {file, 0};
        if (file != link->main_file && !check->plain.entered[file])
            conflict(check, start, start, "the unit does not include");
        else if (is_in_project(link, file) && !(trace_file(link, file)->flags & FILE_REPEATED) &&
                 check->shared.is_braced[file] != check->plain.is_braced[file])
            conflict(check, start, start, "included inside braces in one order only");
    }
    for (guint i = 0; i < link->crossings->len && link->depth < check->sound_links; i++) {
        const Crossing *crossing = &g_array_index(link->crossings, Crossing, i);
        if (changes_order(check, crossing->use.at, crossing->definition))
            check_use(check, &crossing->use, crossing->definition);
    }
}

/* Reading the header again after the layers would undo what they made of its macros. */
static void check_macros_kept(Check *check, uint32_t header)
{
    for (guint i = 0; i < check->root->definitions->len; i++) {
        const Definition *own = &g_array_index(check->root->definitions, Definition, i), *other;
        if (own->at.file != header)
            continue;
        for (Matches m = trace_find(check->unit->base, definitions, own->name); (other = matches_next(&m));)
            if (other->at.file != header && order_time(&check->shared, other->at) > order_time(&check->shared, own->at))
                conflict(check, own->at, other->at, "a header with no guard replaces a macro");
    }
}

/* The root names a header with no guard only if the unit starts with it. */
static void check_first_header(Check *check)
{
    const IncludeGraph *graph = check->plain.graph;
    uint32_t main_file = check->root->main_file;
    for (uint32_t i = graph->first[main_file]; i < graph->first[main_file + 1]; i++) {
        Spot start = {graph->includes[i].target, 0};
        if (trace_file(check->unit, start.file)->flags & FILE_GUARDED)
            continue;
        bool is_repeated = order_count_includes(&check->plain, start.file) > 1;
        if (is_repeated == !!(graph->includes[i].flags & INCLUDE_IMPORT))
            conflict(check, start, start, "a header with no guard is not read as often as planned");
        else if (is_repeated)
            check_macros_kept(check, start.file);
    }
}

typedef struct {
    Check *check;
    const Definition *definition;
    uint64_t time;
} EarlyDefinition;

/* Each later use of the name, or of a macro that leads to it, should have seen the definition. */
static bool check_later_uses(uint64_t name, void *context)
{
    const EarlyDefinition *early = context;
    Check *check = early->check;
    bool is_project_macro =
        is_in_project(check->unit, early->definition->at.file) || early->definition->at.file == COMMAND_LINE;
    const Use *use;
    for (Matches m = trace_find(check->unit->base, uses, name); (use = matches_next(&m));) {
        bool is_direct = name == early->definition->name;
        Use reached = is_direct ? *use : (Use){.name = early->definition->name, .at = use->at, .flags = USE_CALLED};
        if (!is_direct && (use->flags & USE_TESTED))
            continue;
        if (order_time(&check->plain, use->at) > early->time && bears_on(early->definition, &reached) &&
            (is_project_macro || is_in_project(check->unit, use->at.file)))
            check_use(check, &reached, early->definition->at);
    }
    return false;
}

static void check_own_definitions(Check *check, uint64_t shared_end)
{
    const Trace *unit = check->unit;
    for (guint i = 0; i < unit->definitions->len; i++) {
        const Definition *own = &g_array_index(unit->definitions, Definition, i), *other;
        EarlyDefinition early = {check, own, order_time(&check->plain, own->at)};
        if (own->type == DEFINES_USING || early.time > shared_end ||
            (own->at.file < unit->first_file && own->at.file != COMMAND_LINE))
            continue;
        if (own->type == DEFINES_DECLARATION) {
            check_later_uses(own->name, &early);
            continue;
        }
        /* The unit's definition would outlast one that should have replaced it. */
        for (Matches m = trace_find(unit->base, definitions, own->name); (other = matches_next(&m));)
            if (other->at.file != COMMAND_LINE && order_time(&check->plain, other->at) != NEVER &&
                order_time(&check->plain, other->at) > early.time &&
                macro_meaning(check, other) != macro_meaning(check, own) &&
                !is_list_parameter(check, own->name, own->at, other->at) &&
                (own->at.file == COMMAND_LINE || is_in_project(unit, own->at.file) ||
                 is_in_project(unit, other->at.file)))
                conflict(check, own->at, other->at, "a macro is replaced");
        trace_any_leads_to(unit->base, own->name, false, check_later_uses, &early);
    }
}

static void check_own_uses(Check *check, const GArray *reliances, uint64_t shared_end)
{
    const Trace *unit = check->unit;
    for (guint i = 0; i < unit->uses->len; i++) {
        const Use *use = &g_array_index(unit->uses, Use, i);
        if (use->at.file < unit->first_file || order_time(&check->plain, use->at) > shared_end)
            continue;
        const Definition *definition;
        for (Matches m = trace_find(unit->base, definitions, use->name); (definition = matches_next(&m));)
            if (changes_order(check, use->at, definition->at))
                check_use(check, use, definition->at);
    }
    for (guint i = 0; i < reliances->len; i++) {
        const Reliance *reliance = &g_array_index(reliances, Reliance, i);
        if (reliance->user.file >= unit->first_file && reliance->provider.file < unit->first_file &&
            reliance->provider.file != check->root->main_file &&
            changes_order(check, reliance->provider, reliance->user))
            conflict(check, reliance->user, reliance->provider, "used before it is included");
    }
}

static void enter_links(Order *order, const Trace *link)
{
    if (link->base)
        enter_links(order, link->base);
    order_enter(order, link->main_file);
}

uint32_t check_unit(const Trace *unit, const GArray *reliances, GArray *amendments, char **reason)
{
    g_auto(IncludeGraph) graph;
    include_graph_init(&graph, unit);
    Check check = {
        .unit = unit, .root = trace_owner(unit, COMMAND_LINE), .sound_links = unit->depth, .amendments = amendments};
    bool includes_any = graph.first[unit->main_file] < graph.first[unit->main_file + 1];
    check.lead_end = includes_any ? graph.includes[graph.first[unit->main_file]].at.offset : UINT32_MAX;

    order_init(&check.plain, &graph);
    order_enter(&check.plain, COMMAND_LINE);
    order_enter(&check.plain, unit->main_file);
    order_init(&check.shared, &graph);
    order_enter(&check.shared, COMMAND_LINE);
    enter_links(&check.shared, unit->base);
    check.shared_start = (uint64_t)++check.shared.clock << 32;
    order_enter(&check.shared, unit->main_file);

    uint64_t shared_end = 0;
    for (uint32_t file = 0; file < unit->first_file; file++)
        if (check.plain.entered[file])
            shared_end = MAX(shared_end, order_time(&check.plain, (Spot){file, UINT32_MAX}));
    if (unit->main_file < unit->first_file)
        conflict(&check, (Spot){unit->main_file, 0}, (Spot){unit->main_file, 0}, "the unit itself is shared");
    for (const Trace *link = unit->base; link; link = link->base)
        check_link(&check, link);
    check_first_header(&check);
    check_own_definitions(&check, shared_end);
    check_own_uses(&check, reliances, shared_end);

    order_release(&check.plain);
    order_release(&check.shared);
    *reason = check.reason;
    return check.sound_links;
}

bool *check_batch(const Trace *batch, const GArray *reliances)
{
    g_auto(IncludeGraph) graph;
    include_graph_init(&graph, batch);
    bool *has_borrowed = g_new0(bool, graph.file_count);
    for (uint32_t i = graph.first[batch->main_file]; i < graph.first[batch->main_file + 1]; i++) {
        uint32_t header = graph.includes[i].target;
        g_auto(Order) alone;
        order_init(&alone, &graph);
        order_enter(&alone, COMMAND_LINE);
        order_enter(&alone, header);
        for (guint j = 0; j < reliances->len; j++) {
            const Reliance *reliance = &g_array_index(reliances, Reliance, j);
            has_borrowed[header] |= reliance->user.file == header && !alone.entered[reliance->provider.file] &&
                                    is_in_project(batch, reliance->provider.file);
        }
    }
    return has_borrowed;
}
