/* A snapshot may take its documents from several segments, each of which also has some that it lacks. */
#include "common/manifest.h"
#include "tests/support/answers.h"

static const Statement find_version = {
    "test_find_version", "SELECT project, snapshot FROM refdex.published WHERE project_name = $1 AND version = $2"};

static const Statement replace_manifest = {
    "test_replace_manifest",
    "UPDATE refdex.snapshots SET manifest = $3::bytea WHERE project = $1::integer AND id = $2::bigint"};

static Manifest *load_version(Database *database, const char *version)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Rows) rows =
        database_query(database, &find_version, VALUES(value_string(project()), value_string(version)), &error);
    assert_no_error(error);
    Manifest *manifest = manifest_load(database, rows_integer(rows, 0, 0), rows_integer(rows, 0, 1), &error);
    assert_no_error(error);
    ck_assert_uint_eq(manifest->segment_count, 1);
    return manifest;
}

/* Makes the version `mixed` take from the segment of `old` every document that the two share. */
static void mix_segments(void)
{
    g_autoptr(Database) database = database_new(shared_server()->database);
    g_autoptr(Manifest) old = load_version(database, "old");
    g_autoptr(Manifest) fresh = load_version(database, "mixed");
    g_autofree uint32_t *from_old = g_new(uint32_t, old->document_count);
    g_autofree uint32_t *from_fresh = g_memdup2(fresh->segments[0].documents, fresh->document_count * sizeof(uint32_t));
    unsigned shared = 0;
    for (uint32_t i = 0; i < old->document_count; i++) {
        uint32_t same = manifest_find(fresh, manifest_path(old, i));
        bool is_shared =
            same != NO_DOCUMENT && !memcmp(&fresh->documents[same].key, &old->documents[i].key, sizeof(Digest));
        from_old[i] = is_shared ? same : NO_DOCUMENT;
        if (is_shared)
            from_fresh[same] = NO_DOCUMENT;
        shared += is_shared;
    }
    ck_assert_uint_eq(shared, 2);

    Segment segments[] = {{old->segments[0].id, old->document_count, from_old, false},
                          {fresh->segments[0].id, fresh->document_count, from_fresh, false}};
    Manifest mixed = *fresh;
    mixed.segments = segments;
    mixed.segment_count = G_N_ELEMENTS(segments);
    g_autoptr(GBytes) encoded = manifest_encode(&mixed);
    ck_assert(database_run(database, &replace_manifest,
                           VALUES(value_int32(mixed.project), value_int64(mixed.snapshot), value_blob(encoded)), NULL));
}

static const char *const questions[] = {
    "references?name=shared",
    "references?name=gone",
    "definitions?name=Base",
    "derived?name=Base",
    "callers?name=Fresh::run",
    "unreferenced?",
    "symbols?q=sha&exclude=a.h",
    "symbols?q=gone",
    "symbols?q=shared",
    "symbol?name=shared",
    "includers?file=a.h&depth=2",
    "file?file=z.cpp",
    "search?q=shared",
    "search?text=Stale",
    "search?q=defs:*",
};

TEST(several_segments_answer_as_one_does)
{
    write_file("tree/a.h", "struct Base { virtual void run(); };\nint shared(int);\ninline void once() {}\n");
    write_file("tree/m.cpp", "#include \"a.h\"\nstruct Stale : Base {};\nint gone() { once(); return shared(1); }\n");
    write_file("tree/z.cpp", "#include \"a.h\"\nint z(Base &b) { b.run(); return shared(2); }\n");
    index_tree("--version", "old", NULL);
    write_file("tree/m.cpp", "#include \"a.h\"\n\nstruct Fresh : Base { void run() override {} };\n"
                             "int shared(int n) { return shared(n); }\n");
    index_tree("--version", "whole", NULL);
    index_tree("--version", "mixed", NULL);
    mix_segments();

    for (size_t i = 0; i < G_N_ELEMENTS(questions); i++) {
        HttpReply whole = http_get("/api/v1/%s&project=%s&version=whole", questions[i], project());
        g_autoptr(GString) mixed =
            g_string_new(http_get("/api/v1/%s&project=%s&version=mixed", questions[i], project()).body);
        g_string_replace(mixed, "mixed", "whole", 0);
        ck_assert_int_eq(whole.status, 200);
        ck_assert_msg(g_str_equal(whole.body, mixed->str), "%s\n%.1900s\n%.1900s", questions[i], whole.body,
                      mixed->str);
    }
}
