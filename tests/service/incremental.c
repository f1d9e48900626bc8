/* A run parses only what a change can affect, and gives what a full run would. */
#include "common/text.h"
#include "tests/support/compare.h"

#include <glib/gstdio.h>

static void in_tree(const char *script)
{
    Run done = run(ARGUMENTS("sh", "-ec", text_of("cd \"$0\"; %s", script), scratch_path("tree")));
    ck_assert_msg(done.status == 0, "%s: %s", script, done.err);
}

static void write_project(void)
{
    write_file("tree/late/config.h", "#define LEVEL 1\nint late;\n");
    write_file("tree/early/.keep", "");
    write_file("tree/one.h", "int one;\n");
    write_file("tree/two.h", "int two;\n");
    write_file("outside/system.h", "typedef int word;\n");
    write_file("tree/flags", "-DPLAIN\n");
    write_file("tree/README", "words\n");
    write_file("tree/a.c", "#include <config.h>\nint a = LEVEL;\n");
    write_file("tree/b.c", "#include \"link.h\"\n#if __has_include(\"option.h\")\nint optional;\n#endif\n");
    write_file("tree/c.c", "#include <system.h>\n#ifdef FANCY\nword fancy;\n#endif\n");
    write_file("tree/d.c", "#include \"generated.h\"\n#if 0\n#include \"maybe.h\"\n#endif\nint d = MADE;\n");
    write_file("tree/e.c", "#include \"one.h\"\n#include \"two.h\"\nint e(void) { return one + two; }\n");
    in_tree("ln -s one.h link.h; git init -q; echo build > .gitignore");
    write_commands("cc -Iearly -Ilate -c a.c", "cc -c b.c", "cc -isystem ../outside @flags -c c.c", "cc -Ibuild -c d.c",
                   "cc -c e.c", NULL);
}

static const struct {
    const char *script, *parsed;
} edits[] = {
    {"true", "nothing"},
    {"touch a.c one.h", "0 of 5"},
    {"echo more >> README", "0 of 5"},
    {"echo 'int more;' >> a.c", "1 of 5"},
    {"cp -p a.c ../a; sed 's/int a/int z/' ../a > a.c; touch -r ../a a.c", "1 of 5"},
    {"echo 'int more;' >> one.h", "2 of 5"},
    {"echo 'int more;' >> two.h", "1 of 5"},
    /* A header shadows another, appears, is probed for, or is reached another way. */
    {"echo '#define LEVEL early' > early/config.h", "2 of 6"},
    {"mkdir build; echo '#define MADE 1' > build/generated.h", "1 of 5"},
    {"echo '#define MADE 1' > generated.h", "1 of 5"},
    {"touch option.h", "2 of 6"},
    {"ln -sf two.h link.h", "1 of 5"},
    {"rm two.h", "1 of 5"},
    {"mv late/config.h early", "1 of 5"},
    {"echo 'typedef long word;' > ../outside/system.h", "1 of 5"},
    /* What an include by spelling names. */
    {"mkdir sub; touch sub/maybe.h", "1 of 6"},
    /* Flags. */
    {"echo -DFANCY > flags", "1 of 5"},
    {"sed -i 's/cc -c e.c/cc -Done=uno -c e.c/' compile_commands.json", "1 of 5"},
    {"sed -i 's/cc -c e.c/cc -Wall -c e.c/' compile_commands.json", "0 of 5"},
    /* Sources. */
    {"echo 'int f;' > f.c", "1 of 6"},
    {"mv e.c moved.c", "1 of 5"},
    {"rm a.c", "1 of 5"},
    {"git add .; git -c user.name=test -c user.email=test@example.org commit -qm first", "0 of 5"},
};

TEST_EACH(a_run_parses_what_an_edit_affects, edits)
{
    write_project();
    ck_assert_str_eq(units_parsed(index_tree(NULL)), "5 of 5");
    in_tree(edits[_i].script);
    ck_assert_str_eq(units_parsed(index_tree(NULL)), edits[_i].parsed);
    assert_as_full(ARGUMENTS("search?q=refs:*", "includes?file=d.c&precise=false", "diagnostics?", "search?text=e"));
}

TEST(a_run_that_finds_nothing_changed_keeps_the_snapshot_and_repeats_what_was_degraded)
{
    write_project();
    index_tree(NULL);
    index_tree("--version", "other", NULL);
    const char *snapshots = sql("SELECT id::text FROM refdex.snapshots WHERE project = " THIS_PROJECT " ORDER BY 1");
    Run again = index_tree("--version", "other", "--default", NULL);
    ck_assert_str_eq(units_parsed(again), "nothing");
    assert_contains(again.out, "1 unit with compile errors: d.c");
    ck_assert_str_eq(sql("SELECT id::text FROM refdex.snapshots WHERE project = " THIS_PROJECT " ORDER BY 1"),
                     snapshots);
    ck_assert_str_eq(sql("SELECT version FROM refdex.published WHERE project_name = $1 AND preference = 1"), "other");
    ck_assert_str_eq(units_parsed(index_tree("--full", NULL)), "5 of 5");
}

TEST(options_count_as_changes)
{
    write_project();
    write_file("tree/loose.c", "int loose;\n");
    index_tree("--only-built", NULL);
    ck_assert_str_eq(units_parsed(index_tree(NULL)), "1 of 6");
    ck_assert_str_eq(units_parsed(index_tree("--exclude", "two.h", NULL)), "1 of 6");
    ck_assert_int_eq(ask("file", "file", "two.h", NULL).status, 404);
    assert_as_full(ARGUMENTS("search?q=refs:*"));
    ck_assert_str_eq(units_parsed(index_tree("--encoding", "latin1", NULL)), "6 of 6");
    ck_assert_str_eq(units_parsed(index_tree(NULL)), "nothing");
}

TEST(a_key_that_a_unit_reads_is_in_no_message_and_costs_no_parse)
{
    const char *const keys[] = {"tree/key.pem", "tree/key.h", "tree/key.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        write_file(keys[i], "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC;\nMIIsecond+line;\n");
    write_file("tree/a.c", "#include \"key.pem\"\nint a;\n");
    assert_contains(index_tree(NULL).out, "3 files left out for holding a private key");
    assert_lacks(ask("diagnostics", NULL).body, "MII");
    write_file("tree/README", "words\n");
    ck_assert_str_eq(units_parsed(index_tree(NULL)), "0 of 3");
}

TEST(a_header_that_is_too_large_to_store_costs_no_parse)
{
    g_autofree char *spaces = g_strnfill(TEXT_MAX_BYTES + 1, ' ');
    write_file("tree/large.inc", spaces);
    write_file("tree/a.c", "#include \"large.inc\"\nint a;\n");
    assert_contains(index_tree(NULL).out, "skipped as larger than 32 MiB: large.inc");
    write_file("tree/README", "words\n");
    ck_assert_str_eq(units_parsed(index_tree(NULL)), "0 of 1");
}

TEST(a_link_that_moves_to_a_hard_link_of_its_target_is_followed)
{
    write_file("tree/old/one.h", "int one;\n");
    write_file("tree/a.c", "#include \"now/one.h\"\n");
    write_commands("cc -c a.c", NULL);
    in_tree("cp -al old new; ln -s old now; sleep 0.05");
    index_tree("--only-built", NULL);
    in_tree("ln -sfn new now");
    index_tree("--only-built", NULL);
    ck_assert_str_eq(places(query("definitions", "name", "one", "precise", "true", NULL)), "new/one.h:1");
}

TEST(a_message_does_not_name_the_checkout)
{
    write_file("tree/a.c", "struct { int x; } unnamed;\nint f(void) { return unnamed; }\n");
    index_tree(NULL);
    assert_contains(ask("diagnostics", NULL).body, " at a.c:1:1)");
}

TEST(another_build_of_the_parser_parses_everything_again)
{
    write_project();
    ck_assert_int_eq(g_mkdir(scratch_path("bin"), 0755), 0);
    ck_assert_int_eq(run(ARGUMENTS("cp", REFDEX, REFDEX "-parse", scratch_path("bin"))).status, 0);
    const char *const *command = ARGUMENTS(scratch_path("bin/refdex"), "index", scratch_path("tree"), "--project",
                                           project(), "--state", shared_server()->state);
    index_tree(NULL);
    ck_assert_str_eq(units_parsed(run(command)), "nothing");
    in_tree("echo >> ../bin/refdex-parse");
    ck_assert_str_eq(units_parsed(run(command)), "5 of 5");
}

TEST(a_unit_that_passed_a_limit_is_tried_again_when_the_limit_or_what_it_read_changes)
{
    write_file("tree/big.h", "#define A(x) x x x x x x x x x x\nint big[] = {A(A(A(A(A(A(A(A(1 +)))))))) 1};\n");
    write_file("tree/a.c", "#include \"big.h\"\n");
    write_file("tree/b.c", "int b;\n");
    write_commands("cc -c a.c", "cc -c b.c", NULL);
    assert_contains(index_tree("--only-built", "--unit-seconds", "1", NULL).out, "a.c failed");
    write_file("tree/b.c", "int c;\n");
    Run after_edit = index_tree("--only-built", "--unit-seconds", "1", NULL);
    ck_assert_str_eq(units_parsed(after_edit), "1 of 2");
    assert_contains(after_edit.out, "a.c failed");
    ck_assert_str_eq(units_parsed(index_tree("--only-built", "--unit-megabytes", "300", NULL)), "1 of 2");
    write_file("tree/big.h", "int big;\n");
    assert_lacks(index_tree("--only-built", "--unit-megabytes", "300", NULL).out, "failed");
}

enum { SEEDS = 3, STEPS = 10, NAMES = 6 };

static const char *random_path(GRand *random)
{
    static const char *const forms[] = {"src/s%d.c", "src/s%d.c", "src/h%d.h", "include/h%d.h", "include/h%d.h",
                                        "lib/t%d.c", "lib/h%d.h", "tool%d.py", "notes%d.txt"};
    const char *form = forms[g_rand_int_range(random, 0, G_N_ELEMENTS(forms))];
    const char *number = strstr(form, "%d");
    return text_of("tree/%.*s%d%s", (int)(number - form), form, g_rand_int_range(random, 0, NAMES), number + 2);
}

/* In each, @ is a number. They declare before they use, so most units have no errors, and some do. */
static const char *const statements[] = {
    "#include \"h@.h\"",
    "#include <h@.h>",
    "#if __has_include(\"h@.h\")\n#include \"h@.h\"\n#endif",
    "#undef CALL@\n#define CALL@() f@()",
    "#define FLAG@",
    "#ifdef FLAG@\nextern int on@;\n#else\nextern long off@;\n#endif",
    "#if 0\n#include \"h@.h\"\nf@();\n#endif",
    "int f@(void);",
    "int f@(void);\n#ifdef CALL@\nstatic int caller@(void) { return CALL@() + f@(); }\n#endif",
    "struct pair@ { int (*hook)(void); };",
    "int f@(void);\nint (*pointer@)(void) = f@;",
    "int f@(void) { return @; }",
    "/* f@ */",
};

static void write_random_file(GRand *random, const char *path)
{
    g_autoptr(GString) text = g_string_new(g_str_has_suffix(path, ".h") ? "#pragma once\n" : "#include \"big.h\"\n");
    for (int count = g_rand_int_range(random, 1, 7); count > 0; count--) {
        int which = g_rand_int_range(random, 0, G_N_ELEMENTS(statements));
        g_string_append_printf(text, "%s\n",
                               g_str_has_suffix(path, ".py") ? "def f@(): return f0()" : statements[which]);
        g_string_replace(text, "@", text_of("%d", g_rand_int_range(random, 0, NAMES)), 0);
    }
    write_file(path, text->str);
}

static void write_random_commands(GRand *random)
{
    const char *commands[NAMES];
    for (int i = 0; i < NAMES; i++)
        commands[i] = text_of("cc -Iinclude -Ilib %s -c src/s%d.c", g_rand_int_range(random, 0, 4) ? "" : "-DFLAG1", i);
    write_commands(commands[0], commands[1], commands[2], commands[3], commands[4], "cc -Ilib -Iinclude -c src/s0.c",
                   NULL);
}

static void edit_at_random(GRand *random)
{
    const char *path = random_path(random), *other = random_path(random);
    int choice = g_rand_int_range(random, 0, 10);
    if (choice < 6)
        write_random_file(random, path);
    else if (choice < 7)
        g_unlink(scratch_path(path));
    else if (choice < 9)
        g_rename(scratch_path(path), scratch_path(other));
    else
        write_random_commands(random);
}

/* REFDEX_SEED starts other sequences. */
TEST_TIMES(after_random_edits_the_index_equals_a_full_one, SEEDS)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(g_ascii_strtoull(g_getenv("REFDEX_SEED") ?: "0", NULL, 10) + _i);
    g_autoptr(GString) big = g_string_new("#pragma once\n#define BIG(x) x\n");
    for (int i = 0; i < 2000; i++)
        g_string_append_printf(big, "/* %0100d */\n", i);
    write_file("tree/include/big.h", big->str);
    for (int i = 0; i < 40; i++)
        write_random_file(random, random_path(random));
    write_random_commands(random);
    index_tree(NULL);

    for (int step = 0; step < STEPS; step++) {
        for (int count = g_rand_int_range(random, 1, 4); count > 0; count--)
            edit_at_random(random);
        if (step % 3 == 2)
            sql("UPDATE refdex.snapshots SET retired = retired - interval '1 hour' WHERE project = " THIS_PROJECT);
        index_tree(NULL);
        assert_as_full(ARGUMENTS("search?q=refs:*&lines=all", "search?text=f1&lines=all", "symbols?q=f", "symbols?q=on",
                                 "unreferenced?lines=all", "callers?name=f2&depth=3", "targets?name=pointer1",
                                 "definitions?name=f3", "references?name=CALL0", "file?file=include/h0.h",
                                 "includers?file=include/h1.h&precise=false", "includers?file=src/h2.h&precise=false",
                                 "diagnostics?"));
    }
}
