/* Versions share what they have in common, and give back what they alone had. */
#include "tests/support/compare.h"

#include <glib/gstdio.h>

static int64_t number(const char *query_text)
{
    return g_ascii_strtoll(sql(text_of("SELECT (%s)::text", query_text)), NULL, 10);
}

static int64_t segments_of(const char *version)
{
    return number(text_of("SELECT cardinality(segments) FROM refdex.snapshots WHERE project = " THIS_PROJECT
                          " AND version = '%s' AND retired IS NULL",
                          version));
}

static void write_sources(int count)
{
    write_file("tree/shared.h", "int shared(int);\n");
    for (int i = 0; i < count; i++)
        write_file(text_of("tree/%02d.c", i),
                   text_of("#include \"shared.h\"\nint f%d(void) { return shared(1); }\n", i));
    write_file("tree/compile_flags.txt", "-I.\n");
}

TEST(several_segments_answer_as_one_does)
{
    write_file("tree/a.h", "struct Base { virtual void run(); };\nint shared(int);\ninline void once() {}\n");
    write_file("tree/m.cpp", "#include \"a.h\"\nstruct Stale : Base {};\nint gone() { once(); return shared(1); }\n");
    write_file("tree/z.cpp", "#include \"a.h\"\nint z(Base &b) { b.run(); return shared(2); }\n");
    index_tree("--version", "old", NULL);
    write_file("tree/m.cpp", "#include \"a.h\"\n\nstruct Fresh : Base { void run() override {} };\n"
                             "int shared(int n) { return shared(n); }\n");
    index_tree(NULL);
    ck_assert_int_eq(segments_of("current"), 2);
    assert_as_full(ARGUMENTS("references?name=shared", "references?name=gone", "definitions?name=Base",
                             "derived?name=Base", "callers?name=Fresh::run", "unreferenced?",
                             "symbols?q=sha&exclude=a.h", "symbols?q=gone", "symbols?q=shared", "symbol?name=shared",
                             "includers?file=a.h&depth=2", "file?file=z.cpp", "search?q=shared", "search?text=Stale",
                             "search?q=defs:*"));
}

static Run index_checkout(const char *directory, const char *version)
{
    Run done = refdex("index", scratch_path(directory), "--project", project(), "--version", version, NULL);
    ck_assert_msg(done.status == 0, "%s", done.err);
    return done;
}

TEST(another_checkout_costs_what_differs_from_the_version_most_like_it)
{
    write_sources(8);
    index_tree("--version", "first", NULL);
    for (int i = 0; i < 8; i++)
        write_file(text_of("far/%02d.c", i), text_of("int far%d;\n", i));
    index_checkout("far", "far");

    ck_assert_int_eq(run(ARGUMENTS("cp", "-r", scratch_path("tree"), scratch_path("topic"))).status, 0);
    write_file("topic/03.c", "int branch;\n");
    int64_t documents = number("SELECT sum(cardinality(documents)) FROM refdex.segments WHERE project = " THIS_PROJECT);
    ck_assert_str_eq(units_parsed(index_checkout("topic", "topic")), "1 of 8");
    ck_assert_int_eq(number("SELECT sum(cardinality(documents)) FROM refdex.segments WHERE project = " THIS_PROJECT),
                     documents + 1);
    ck_assert_str_eq(places(query("definitions", "name", "branch", "version", "topic", NULL)), "03.c:1");
    ck_assert_str_eq(places(query("definitions", "name", "f3", "version", "topic", NULL)), "");
    ck_assert_str_eq(places(query("definitions", "name", "f3", "version", "first", NULL)), "03.c:2");

    /* A switch of branches within one version finds the units of any other. */
    write_file("tree/03.c", "int branch;\n");
    ck_assert_str_eq(units_parsed(index_tree("--version", "first", NULL)), "0 of 8");
    assert_versions_equal("first", "topic", ARGUMENTS("search?q=refs:*"));
}

TEST(a_version_outlives_the_one_that_it_came_from)
{
    write_sources(4);
    index_tree("--version", "first", NULL);
    write_file("tree/includer.c", "#define f1 twice\n#include \"01.c\"\n");
    index_tree(NULL);
    ck_assert_int_eq(refdex("drop", project(), "--version", "first", NULL).status, 0);

    /* Only the first version had a document with just the facts of 01.c's own unit. */
    g_unlink(scratch_path("tree/includer.c"));
    ck_assert_str_eq(units_parsed(index_tree(NULL)), "0 of 4");
    ck_assert_str_eq(places(query("definitions", "name", "f1", NULL)), "01.c:2");
    assert_as_full(ARGUMENTS("search?q=refs:*"));
}

TEST(each_version_remembers_its_own_compile_database)
{
    write_file("tree/a.c", "int NAME;\n");
    write_file("tree/debug/compile_flags.txt", "-DNAME=checked\n");
    write_file("tree/release/compile_flags.txt", "-DNAME=fast\n");
    index_tree("--compdb", scratch_path("tree/release"), NULL);
    index_tree("--version", "debug", "--compdb", scratch_path("tree/debug"), NULL);
    ck_assert_str_eq(units_parsed(index_tree(NULL)), "nothing");
    ck_assert_str_eq(places(query("definitions", "name", "fast", NULL)), "a.c:1");
}

static int64_t rows_in(const char *table, const char *what)
{
    return number(text_of("SELECT count(%s) FROM refdex.%s WHERE project = " THIS_PROJECT, what, table));
}

TEST(a_new_exclusion_leaves_no_trace_once_every_version_has_it)
{
    write_sources(4);
    write_file("tree/secret.c", "int hidden;\n");
    index_tree(NULL);
    index_tree("--version", "other", NULL);
    Run first = index_tree("--exclude", "secret.c", NULL);
    ck_assert_str_eq(units_parsed(first), "0 of 4");
    assert_contains(first.out, "1 other version may show what is now excluded, until indexed again or dropped: other");
    assert_lacks(index_tree("--version", "other", NULL).out, "other version");

    ck_assert_int_eq(rows_in("snapshots", "*"), 2);
    ck_assert_int_eq(rows_in("documents", "*"), 6);
    ck_assert_int_eq(rows_in("chunks", "*"), 6);
    ck_assert_int_eq(rows_in("units", "nullif(path = 'secret.c', false)"), 0);
    ck_assert_str_eq(sql("SELECT cardinality(documents)::text FROM refdex.segments WHERE project = " THIS_PROJECT),
                     "6");
}

TEST(a_memo_from_another_build_is_not_read_and_versions_share_again)
{
    write_sources(2);
    index_tree(NULL);
    index_tree("--version", "other", NULL);
    sql("UPDATE refdex.memos SET basis = gen_random_uuid(), data = 'unknown' WHERE project = " THIS_PROJECT);
    index_tree(NULL);
    index_tree("--version", "other", NULL);
    ck_assert_int_eq(rows_in("snapshots", "DISTINCT segments"), 2);
}

TEST(a_run_with_nothing_to_do_uses_up_no_project_id)
{
    write_file("tree/a.txt", "words\n");
    index_tree(NULL);
    int64_t last = number("SELECT last_value FROM refdex.projects_id_seq");
    index_tree(NULL);
    ck_assert_int_eq(number("SELECT last_value FROM refdex.projects_id_seq"), last);
}

TEST(edit_after_edit_leaves_few_segments)
{
    enum { FILES = 60 };
    for (int i = 0; i < FILES; i++)
        write_file(text_of("tree/%02d.txt", i), "before\n");
    index_tree(NULL);
    int64_t most = 0;
    for (int i = 0; i < FILES; i += 2) {
        write_file(text_of("tree/%02d.txt", i), "after\n");
        write_file(text_of("tree/%02d.txt", i + 1), "after\n");
        index_tree(NULL);
        most = MAX(most, segments_of("current"));
    }
    ck_assert_int_ge(most, 2);
    ck_assert_int_le(most, 4);
    assert_as_full(ARGUMENTS("search?text=before", "search?text=after"));
}

static void write_noise(const char *directory)
{
    for (int file = 0; file < 40; file++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int line = 0; line < 4000; line++)
            g_string_append_printf(text, "%08x%08x%08x\n", g_random_int(), g_random_int(), g_random_int());
        write_file(text_of("%s/%d.txt", directory, file), text->str);
    }
}

static int64_t size_after(const Server *server, const char *const *arguments)
{
    static const Statement measure = {"measure", "SELECT pg_database_size(current_database())"};
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, REFDEX);
    g_strv_builder_addv(command, (const char **)arguments);
    g_strv_builder_add_many(command, "--state", server->state, NULL);
    Run done = run(keep(g_strv_builder_end(command), (GDestroyNotify)g_strfreev));
    ck_assert_msg(done.status == 0, "%s", done.err);
    g_autoptr(Database) database = database_new(server->database);
    g_autoptr(Rows) rows = database_query(database, &measure, NO_VALUES, NULL);
    return rows_integer(rows, 0, 0);
}

TEST(a_drop_shrinks_the_database_though_later_rows_stay)
{
    Server *server = server_start(ARGUMENTS(REFDEX, "up"), scratch_path("state"));
    write_noise("older");
    write_noise("newer");
    int64_t empty = size_after(server, ARGUMENTS("status"));
    size_after(server, ARGUMENTS("index", scratch_path("older")));
    int64_t both = size_after(server, ARGUMENTS("index", scratch_path("newer"))) - empty;
    ck_assert_int_lt(size_after(server, ARGUMENTS("drop", "older")) - empty, both * 7 / 10);
    HttpReply kept = http_send((HttpRequest){.url = text_of("%s/api/v1/raw?file=7.txt", server->url)});
    ck_assert(g_str_equal(kept.body, read_file(scratch_path("newer/7.txt"))));
    ck_assert_int_lt(size_after(server, ARGUMENTS("drop", "newer")) - empty, both / 10);
    server_stop(server, SIGINT);
}

static GPid start_index(const char *log, const char *option, const char *value)
{
    return start(ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--project", project(), "--state",
                           shared_server()->state, option, value),
                 scratch_path(log));
}

static const char *const *shard_questions(void)
{
    static const char *const questions[] = {
        "search?q=refs:*&lines=all", "callers?name=shared", "symbols?q=f", "unreferenced?", "diagnostics?", NULL};
    return questions;
}

TEST(four_shards_side_by_side_give_the_index_of_one_run)
{
    write_sources(12);
    write_file("tree/loose.h", "int loose = undeclared;\n");
    write_commands("cc -c 00.c", "cc -c 01.c", "cc -c 02.c", "cc -Dshared=other -c 02.c", "cc -c 03.c", NULL);
    GPid shards[3];
    for (int i = 0; i < 3; i++)
        shards[i] = start_index(text_of("%d.log", i), "--shard", text_of("%d/4", i + 2));
    for (int i = 0; i < 3; i++)
        ck_assert_msg(wait_for(shards[i]) == 0, "%s", read_file(scratch_path(text_of("%d.log", i))));
    ck_assert_int_eq(ask("definitions", "name", "f1", NULL).status, 404);

    Run last = index_tree("--shard", "1/4", NULL);
    assert_contains(last.out, "Parsed 4 of 4 units.");
    assert_contains(last.out, "Parsed 1 of 14 units.");
    assert_as_full(shard_questions());
    ck_assert_int_eq(number("SELECT count(*) FROM refdex.shards WHERE project = " THIS_PROJECT), 0);
}

TEST(shards_of_different_trees_are_not_mixed)
{
    write_sources(4);
    index_tree(NULL);
    write_file("tree/00.c", "int abandoned;\n");
    assert_contains(index_tree("--shard", "1/2", NULL).out, "once 1 more shard");
    write_file("tree/00.c", "int wanted;\n");
    assert_contains(index_tree("--shard", "2/2", NULL).out, "once 1 more shard");
    ck_assert_str_eq(places(query("definitions", "name", "f0", NULL)), "00.c:2");
    assert_contains(index_tree("--shard", "1/2", NULL).out, "Published");
    assert_as_full(shard_questions());
}

TEST(rounds_of_two_trees_may_overlap)
{
    write_file("tree/a.c", "int older;\n");
    write_file("newer/a.c", "int newest;\n");
    const char *const order[][2] = {{"tree", "1/2"}, {"newer", "1/2"}, {"tree", "2/2"}, {"newer", "2/2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        Run done = refdex("index", scratch_path(order[i][0]), "--project", project(), "--shard", order[i][1], NULL);
        assert_contains(done.out, i < 2 ? "once 1 more shard" : "Published");
        if (i == 2)
            assert_contains(refdex("status", NULL).out, "current: 1 of 2 shards are in");
    }
    ck_assert_str_eq(places(query("definitions", "name", "newest", NULL)), "a.c:1");
}

TEST(a_shard_keeps_an_exclusion_that_came_while_it_parsed)
{
    write_file("tree/secret.txt", "words\n");
    write_file("tree/slow.c", "#define A(x) x x x x x x x x x x\nint big[] = {A(A(A(A(A(A(A(A(1 +)))))))) 1};\n");
    GPid shard = start(ARGUMENTS(REFDEX, "index", scratch_path("tree"), "--project", project(), "--state",
                                 shared_server()->state, "--shard", "1/1", "--unit-seconds", "2"),
                       scratch_path("log"));
    await(*read_file(scratch_path("log")));
    index_tree("--exclude", "secret.txt", "--exclude", "slow.c", NULL);
    ck_assert_msg(wait_for(shard) == 0, "%s", read_file(scratch_path("log")));
    ck_assert_int_eq(ask("raw", "file", "secret.txt", NULL).status, 404);
}

TEST(a_project_that_has_only_shards_can_be_dropped)
{
    write_sources(2);
    index_tree("--shard", "1/2", NULL);
    int64_t id = number(THIS_PROJECT);
    ck_assert_int_eq(refdex("drop", project(), NULL).status, 0);
    ck_assert_int_eq(number(text_of("SELECT count(*) FROM refdex.units WHERE project = %d", (int)id)), 0);
}

TEST(runs_on_one_project_at_once_leave_every_version_whole)
{
    write_sources(6);
    GPid runs[4];
    for (int i = 0; i < 4; i++)
        runs[i] = start_index(text_of("%d.log", i), "--version", i % 2 ? "current" : "other");
    for (int i = 0; i < 4; i++)
        ck_assert_msg(wait_for(runs[i]) == 0, "%s", read_file(scratch_path(text_of("%d.log", i))));
    assert_versions_equal("current", "other", shard_questions());
    assert_as_full(shard_questions());
}
