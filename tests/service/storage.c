/* What is stored reads back, is shared, and is deleted when nothing needs it. */
#include "api/read/excerpt.h"
#include "common/facts_builder.h"
#include "common/postings.h"
#include "common/schema.h"
#include "indexer/store/ledger.h"
#include "indexer/store/store.h"
#include "tests/support/sql.h"

static Database *owner(void)
{
    return keep(database_new(shared_server()->database), (GDestroyNotify)database_free);
}

static int64_t number(const char *query_text)
{
    return g_ascii_strtoll(sql(text_of("SELECT (%s)::text", query_text)), NULL, 10);
}

static const Manifest *published_manifest(void)
{
    g_autoptr(GError) error = NULL;
    Manifest *manifest = manifest_load(owner(), number(THIS_PROJECT),
                                       number("SELECT snapshot FROM refdex.published WHERE project_name = $1"), &error);
    assert_no_error(error);
    return keep(manifest, (GDestroyNotify)manifest_unref);
}

static int64_t rows_in(const char *table)
{
    return number(text_of("SELECT count(*) FROM refdex.%s WHERE project = " THIS_PROJECT, table));
}

static const struct {
    const char *start, *line_end, *end;
} savings[] = {{"", "\n", "\n"}, {"\xEF\xBB\xBF", "\r\n", ""}, {"", "\r", "\r"}};

TEST_EACH(lines_and_bytes_read_back_across_chunks, savings)
{
    enum { LINES = 9000 };
    g_autoptr(GString) text = g_string_new(savings[_i].start);
    for (int line = 1; line <= LINES; line++)
        g_string_append_printf(text, "line %d%s", line, line < LINES ? savings[_i].line_end : savings[_i].end);
    write_file("tree/a.txt", text->str);
    index_tree(NULL);

    const Manifest *manifest = published_manifest();
    ck_assert_uint_gt(manifest->documents[0].chunk_count, 3);
    g_autoptr(Cache) cache = cache_new(_i % 2 ? 1 << 20 : 0);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GBytes) bytes = document_read_text(owner(), cache, manifest, 0, NULL);
    ck_assert_uint_eq(g_bytes_get_size(bytes), text->len);
    ck_assert(memcmp(g_bytes_get_data(bytes, NULL), text->str, text->len) == 0);

    Excerpt *excerpt = excerpt_new(arena, manifest, 0);
    size_t size;
    excerpt_want_lines(excerpt, LINES, LINES + 5);
    ck_assert(excerpts_fetch(owner(), cache, arena, &excerpt, 1, NULL));
    ck_assert_ptr_null(excerpt_line(excerpt, 1, &size));
    ck_assert_ptr_null(excerpt_line(excerpt, LINES + 1, &size));
    excerpt_want_lines(excerpt, 0, LINES);
    ck_assert(excerpts_fetch(owner(), cache, arena, &excerpt, 1, NULL));
    for (int i = 0; i < LINES; i++) {
        int line = i * 7 % LINES + 1;
        const char *found = excerpt_line(excerpt, line, &size);
        ck_assert_str_eq(text_of("%.*s", (int)size, found), text_of("line %d", line));
    }
}

enum { FILES = 40, NAMES_A_FILE = 4000 };

static char *generated_name(int number)
{
    /* Some are longer than an index key may be, and differ only at their end. */
    return g_strdup_printf("n%0*d", number % 97 == 0 ? 3000 : 1, number);
}

TEST(every_name_is_found_whatever_the_runs_ranges_and_blocks)
{
    for (int file = 0; file < FILES; file++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < NAMES_A_FILE; i++) {
            g_autofree char *name = generated_name(file * NAMES_A_FILE / 2 + i);
            g_string_append_printf(text, "%s(everywhere, everywhere);\n", name);
        }
        write_file(text_of("tree/%02d.c", file), text->str);
    }
    index_tree("--only-built", "--jobs", "3", NULL);
    ck_assert_int_gt(rows_in("blocks"), 100);

    const Manifest *manifest = published_manifest();
    Database *database = owner();
    int names = (FILES + 1) * NAMES_A_FILE / 2, wrong = 0;
    for (int i = 0; i < names + 100; i += 7) {
        g_autofree char *name = generated_name(i);
        g_autoptr(GPtrArray) found = postings_load(database, manifest, name, NULL);
        wrong += found->len != (i < names);
        if (found->len == 0)
            continue;
        uint32_t documents = 0;
        for (PostingsCursor cursor = postings_cursor(found->pdata[0]); postings_next_document(&cursor); documents++)
            wrong += !hits_next(&cursor.hits) || cursor.hits.hit.at.line != i - cursor.document * NAMES_A_FILE / 2 + 1;
        wrong += documents != (i < NAMES_A_FILE / 2 || i >= names - NAMES_A_FILE / 2 ? 1 : 2);
    }
    ck_assert_int_eq(wrong, 0);

    json_t *answer = query("references", "name", "everywhere", NULL);
    ck_assert_int_eq(json_integer_value(json_at(answer, "total.files")), FILES);
    ck_assert_int_eq(json_integer_value(json_at(answer, "total.lines")), FILES * NAMES_A_FILE);
    const char *absent[] = {"", "a", "everywher", "everywherf", "n", "zz"};
    g_autoptr(GPtrArray) none = postings_load_many(database, manifest, absent, G_N_ELEMENTS(absent), NULL);
    for (guint i = 0; i < G_N_ELEMENTS(absent); i++)
        ck_assert_uint_eq(((GPtrArray *)none->pdata[i])->len, 0);
}

TEST(the_views_show_symbols_and_occurrences)
{
    write_file("tree/a.c", "struct s { int x; };\nint get(struct s *p) { return p->x; }\n");
    write_file("tree/notes", "x\n");
    write_commands("cc -c a.c", NULL);
    index_tree(NULL);
    ck_assert_str_eq(sql("SELECT qualified_name || '/' || kind FROM refdex.symbols WHERE project = $1 ORDER BY name"),
                     "get/function get::p/argument s/struct s::x/field");
    ck_assert_str_eq(sql("SELECT concat_ws(':', path, line, byte_column, roles, function) FROM refdex.occurrences "
                         "WHERE project = $1 AND name = 'x' ORDER BY line"),
                     "a.c:1:16:{definition} a.c:2:34:{reference,read}:get");
    ck_assert_str_eq(sql("SELECT id FROM refdex.symbols WHERE project = $1 AND name = 'get'"),
                     json_string_value(json_at(query("definitions", "name", "get", NULL), "symbols.0.id")));
}

TEST(the_views_have_the_words_of_the_api)
{
    for (Kind kind = KIND_NAMESPACE; kind < KIND_FILE; kind++)
        ck_assert_str_eq(sql(text_of("SELECT refdex.kind_name(%d)", kind)), kind_name(kind));
    for (Role role = 1; role < ROLE_EXPANDED; role <<= 1)
        ck_assert_str_eq(sql(text_of("SELECT unnest(refdex.role_names(%d))", role)), role_name(role));
}

static void index_two_states(const char *first_version, const char *second_version)
{
    write_file("tree/same.c", "int same;\n");
    write_file("tree/changed.c", "int before = undeclared;\n");
    write_commands("cc -c same.c", "cc -c changed.c", NULL);
    index_tree("--version", first_version, NULL);
    write_file("tree/changed.c", "int after;\n");
    index_tree("--version", second_version, NULL);
}

/* The compile database is a document too. */
static const char *row_counts(void)
{
    return text_of("%d snapshots, %d segments, %d dictionaries, %d documents, %d chunks, %d units, %d diagnostics",
                   (int)rows_in("snapshots"), (int)rows_in("segments"), (int)rows_in("dictionaries"),
                   (int)rows_in("documents"), (int)rows_in("chunks"), (int)rows_in("units"),
                   (int)rows_in("diagnostics"));
}

TEST(versions_share_rows_and_a_drop_takes_only_what_is_its_own)
{
    index_two_states("v1", "v2");
    ck_assert_str_eq(row_counts(),
                     "2 snapshots, 2 segments, 4 dictionaries, 4 documents, 4 chunks, 3 units, 1 diagnostics");
    ck_assert_int_eq(refdex("drop", project(), "--version", "v1", NULL).status, 0);
    ck_assert_str_eq(row_counts(),
                     "1 snapshots, 2 segments, 4 dictionaries, 3 documents, 3 chunks, 2 units, 0 diagnostics");
    ck_assert_str_eq(places(query("definitions", "name", "same", NULL)), "same.c:1");

    int64_t id = number(THIS_PROJECT);
    assert_contains(refdex("drop", project(), "--version", "v1", NULL).err, "no version 'v1'");
    ck_assert_int_eq(refdex("drop", project(), "--version", "v2", NULL).status, 0);
    const char *tables[] = {"snapshots", "segments", "blocks", "documents", "chunks", "units", "contributions"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        ck_assert_int_eq(number(text_of("SELECT count(*) FROM refdex.%s WHERE project = %d", tables[i], (int)id)), 0);
    assert_contains(refdex("drop", project(), NULL).err, "no project");
}

TEST(a_retired_snapshot_is_kept_for_ten_minutes_and_then_collected)
{
    index_two_states("current", "current");
    sql("UPDATE refdex.snapshots SET retired = retired - interval '10 minutes' WHERE project = " THIS_PROJECT);
    index_tree(NULL);
    ck_assert_str_eq(row_counts(),
                     "2 snapshots, 2 segments, 4 dictionaries, 4 documents, 4 chunks, 3 units, 1 diagnostics");
    sql("UPDATE refdex.snapshots SET retired = retired - interval '2 minutes' WHERE project = " THIS_PROJECT);
    index_tree(NULL);
    ck_assert_str_eq(row_counts(),
                     "1 snapshots, 2 segments, 4 dictionaries, 3 documents, 3 chunks, 2 units, 0 diagnostics");
    ck_assert_str_eq(places(query("definitions", "name", "after", NULL)), "changed.c:1");
}

TEST(reading_a_snapshot_that_was_dropped_is_an_error_rather_than_an_empty_answer)
{
    write_file("tree/a.c", "int a;\n");
    index_tree("--only-built", NULL);
    const Manifest *manifest = published_manifest();
    refdex("drop", project(), NULL);
    g_autoptr(GError) of_postings = NULL;
    g_autoptr(GError) of_text = NULL;
    ck_assert_ptr_null(postings_load(owner(), manifest, "a", &of_postings));
    g_autoptr(Cache) cache = cache_new(0);
    ck_assert_ptr_null(document_read_text(owner(), cache, manifest, 0, &of_text));
    ck_assert_int_eq(of_postings->code, ERROR_GONE);
    ck_assert_int_eq(of_text->code, ERROR_GONE);
}

TEST(a_schema_of_another_format_is_refused_and_left_alone)
{
    sql(text_of("CREATE DATABASE \"%s\"", project()));
    const char *connection = text_of("%s dbname=%s", shared_server()->database, project());
    g_autoptr(Database) database = database_new(connection);
    ck_assert(schema_ensure(database, NULL));
    ck_assert(database_script(database, "UPDATE refdex.format SET version = 99", NULL));

    write_file("tree/a.c", "int a;\n");
    Run refused = run(ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--db", connection));
    ck_assert_int_eq(refused.status, 1);
    assert_contains(refused.err, "format 99");
    static const Statement list = {"list", "SELECT FROM refdex.projects"};
    g_autoptr(Rows) projects = database_query(database, &list, NO_VALUES, NULL);
    ck_assert_int_eq(rows_count(projects), 0);
}

TEST(a_lost_connection_is_made_again_unless_it_is_pinned)
{
    static const Statement identify = {"identify", "SELECT pg_backend_pid()"};
    Database *database = owner();
    for (int is_pinned = 0; is_pinned <= 1; is_pinned++) {
        g_autoptr(Rows) rows = database_query(database, &identify, NO_VALUES, NULL);
        if (is_pinned)
            database_pin(database);
        sql(text_of("SELECT pg_terminate_backend(%d, 10000)::text", (int)rows_integer(rows, 0, 0)));
        g_autoptr(GError) error = NULL;
        ck_assert_int_eq(database_run(database, &identify, NO_VALUES, &error), !is_pinned);
        ck_assert(!is_pinned || error->code == ERROR_UNAVAILABLE);
    }
}

static Unit *add_unit(Ledger *ledger, Unit model, const char *path, const char *text, uint32_t flags)
{
    Unit *unit = unit_new();
    unit->parsed = model.parsed;
    unit->errors = model.errors;
    unit->base = model.base;
    unit->is_shared = model.is_shared;
    unit->inputs = g_bytes_new("", 0);
    if (path) {
        GBytes *facts = facts_builder_finish(keep(facts_builder_new(flags), (GDestroyNotify)facts_builder_free), false);
        Contribution contribution = {g_strdup(path), digest_of(text, strlen(text)),
                                     digest_of(g_bytes_get_data(facts, NULL), g_bytes_get_size(facts)), facts,
                                     flags & FACTS_WHOLE};
        g_array_append_val(unit->contributions, contribution);
    }
    ck_assert(ledger_add(ledger, unit, NULL));
    return unit;
}

static const char *standing_of(const Ledger *ledger, const char *path)
{
    MergedFile merged;
    ck_assert(ledger_merge(ledger, path, digest_of("now", 3), &merged, NULL));
    g_bytes_unref(merged.facts);
    return text_of("%s %u%s", parsed_name(merged.parsed), merged.errors, merged.is_changed ? " changed" : "");
}

TEST(a_file_stands_as_the_best_unit_that_parsed_its_present_text)
{
    g_autoptr(Store) store = store_open(shared_server()->database, project(), NULL, NULL);
    ck_assert(store_begin(store, ARGUMENTS(NULL), NULL, NULL));
    g_autoptr(Ledger) ledger = ledger_new(store, scratch(), NULL);
    add_unit(ledger, (Unit){.parsed = PARSED_INFERRED}, "best.h", "now", FACTS_WHOLE);
    add_unit(ledger, (Unit){.errors = 5}, "best.h", "now", FACTS_WHOLE);
    add_unit(ledger, (Unit){.errors = 3}, "best.h", "now", FACTS_WHOLE);
    add_unit(ledger, (Unit){.errors = 0}, "best.h", "now", 0);
    add_unit(ledger, (Unit){.errors = 0}, "edited.c", "before", FACTS_WHOLE);
    add_unit(ledger, (Unit){.is_shared = true}, "unused.h", "now", FACTS_WHOLE);
    Unit *bottom = add_unit(ledger, (Unit){.is_shared = true}, "shared.h", "now", FACTS_WHOLE);
    Unit *middle = add_unit(ledger, (Unit){.is_shared = true, .base = bottom}, NULL, NULL, 0);
    add_unit(ledger, (Unit){.parsed = PARSED_INFERRED, .errors = 2, .base = middle}, NULL, NULL, 0);
    ck_assert(ledger_close(ledger, NULL));

    ck_assert_str_eq(standing_of(ledger, "best.h"), "built 3");
    ck_assert_str_eq(standing_of(ledger, "edited.c"), "spelled 0 changed");
    ck_assert_str_eq(standing_of(ledger, "unused.h"), "spelled 0");
    ck_assert_str_eq(standing_of(ledger, "shared.h"), "inferred 2");
}
