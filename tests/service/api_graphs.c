/* Edges, dot and impact. */
#include "tests/support/answers.h"

static void index_jobs(void)
{
    write_file("tree/a.cpp", "#include <exception>\n"
                             "struct Job : std::exception { virtual void run(); };\n"
                             "struct Copy : Job { void run() override; };\n"
                             "void leaf() {}\n"
                             "void Copy::run()\n"
                             "{\n"
                             "    leaf();\n"
                             "}\n");
    write_file("tree/b.cpp",
               "struct Job;\nvoid work(Job &);\nvoid top(Job &j) { work(j); }\nvoid again(Job &j) { work(j); }\n");
    write_file("tree/c.cpp", "#include \"a.cpp\"\nvoid work(Job &j) { j.run(); }\n");
    index_tree(NULL);
}

TEST(edges_run_from_caller_to_callee_and_from_derived_to_base)
{
    index_jobs();
    ck_assert_str_eq(edges_of(query("callers", "name", "leaf", "depth", "2", NULL)), "Copy::run>leaf work>Copy::run");
    ck_assert_str_eq(edges_of(query("callees", "name", "work", NULL)), "work>Job::run work>Copy::run");
    ck_assert_str_eq(edges_of(query("call-path", "from", "top", "to", "leaf", NULL)),
                     "top>work work>Copy::run Copy::run>leaf");
    ck_assert_str_eq(edges_of(query("derived", "name", "Job", NULL)), "Copy>Job");
    ck_assert_str_eq(edges_of(query("bases", "name", "Copy", "depth", "2", NULL)), "Job>std::exception Copy>Job");
    ck_assert_str_eq(edges_of(query("callers", "name", "work", "lines", "1", NULL)), "top>work again>work");
    ck_assert_str_eq(edges_of(query("includers", "file", "a.cpp", NULL)), "c.cpp>a.cpp");
    ck_assert_str_eq(edges_of(query("includes", "file", "c.cpp", "depth", "2", NULL)), "a.cpp><exception> c.cpp>a.cpp");
}

TEST(an_include_that_no_parse_followed_is_found_by_spelling)
{
    write_file("tree/src/a.c", "#include \"b.h\"\n"
                               "#if 0\n"
                               "#  include <lib/win.h>\n"
                               "#include <string.h>\n"
                               "#include \"io.h\"\n"
                               "#include \"../../src/b.h\"\n"
                               "/*\n#include \"b.h\"\n*/\n"
                               "#endif\n");
    write_file("tree/include/lib/win.h", "#include \"../../src/b.h\"\n");
    const char *const empty[] = {"src/b.h", "tools/include/lib/win.h", "compat/string.h", "arm/io.h", "x86/io.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(empty); i++)
        write_file(text_of("tree/%s", empty[i]), "");
    write_commands("cc -c src/a.c", NULL);
    index_tree("--only-built", NULL);

    json_t *answer = query("includes", "file", "src/a.c", "depth", "2", NULL);
    ck_assert_str_eq(places(answer), "src/a.c:1");
    assert_json(answer, "total.omitted", "4");
    assert_json(answer, "symbols.0.location", "{'path':'src/b.h','line':1,'column':1}");
    assert_json(answer, "symbols.0.counts.references", "1");
    ck_assert_str_eq(edges_of(query("includes", "file", "src/a.c", "depth", "2", "precise", "false", NULL)),
                     "include/lib/win.h>src/b.h src/a.c>src/b.h src/a.c>include/lib/win.h src/a.c><string.h> "
                     "src/a.c>\"io.h\" src/a.c>\"../../src/b.h\"");
    ck_assert_str_eq(places(query("includers", "file", "src/b.h", "depth", "2", NULL)), "src/a.c:1");
    answer = query("includers", "file", "src/b.h", "depth", "2", "precise", "false", NULL);
    ck_assert_str_eq(places(answer), "include/lib/win.h:1 src/a.c:1 src/a.c:3");
    assert_json(answer, "files.0.functions.0.lines.0.matches.0.precise", "false");
    ck_assert_str_eq(places(query("includers", "file", "string.h", "precise", "false", NULL)), "src/a.c:4");
}

TEST(dot_draws_the_edges)
{
    index_jobs();
    json_t *answer = query("callers", "name", "Copy::run", NULL);
    const char *graph = ask("callers", "name", "Copy::run", "format", "dot", NULL).body;
    ck_assert(g_str_has_prefix(graph, "digraph ") && g_str_has_suffix(graph, "}\n"));
    assert_contains(graph, "[label=\"work\", tooltip=\"c.cpp:2\"]");
    assert_contains(graph, text_of("\"%s\" -> \"%s\" [style=dashed];", string_at(answer, "edges.0.from"),
                                   string_at(answer, "edges.0.to")));
    assert_contains(ask("includes", "file", "c.cpp", "format", "dot", NULL).body, "[label=\"a.cpp\"");
}

static HttpReply post_diff(const char *parameters, const char *diff)
{
    return http_send((HttpRequest){text_of("/api/v1/impact?project=%s%s", project(), parameters), .body = diff});
}

static const char *touched_by(const char *diff)
{
    HttpReply reply = post_diff("", diff);
    ck_assert_msg(reply.status == 200, "%s", reply.body);
    const char *names = "";
    size_t index;
    json_t *id;
    json_array_foreach (json_at(reply.json, "touched"), index, id) {
        names = text_of("%s%s%s", names, index ? " " : "", symbol_named_by(reply.json, id));
    }
    return names;
}

TEST(a_diff_touches_the_functions_whose_lines_it_changes)
{
    index_jobs();
    ck_assert_str_eq(touched_by("--- a/a.cpp\n+++ b/a.cpp\n@@ -4,4 +4,5 @@\n void leaf() {}\n void Copy::run()\n {\n"
                                "+    leaf();\n     leaf();\n"),
                     "Copy::run");
    ck_assert_str_eq(touched_by("--- a/a.cpp\n+++ b/a.cpp\n@@ -4,0 +5 @@\n+int between;\n@@ -8,0 +10 @@\n+int last;\n"),
                     "");
    ck_assert_str_eq(touched_by("--- a.cpp.orig\t1\r\n+++ new/a.cpp\t2\r\n@@ -4 +4 @@\r\n-void leaf() {}\r\n+\r\n"),
                     "leaf");
    ck_assert_str_eq(touched_by("--- a/a.cpp \n+++ b/a.cpp \n@@ -4 +4 @@ \n-void leaf() {} \n+ \n"), "leaf");
    ck_assert_str_eq(touched_by("diff --git a/c.cpp b/d.cpp\nrename from c.cpp\nrename to d.cpp\n--- a/c.cpp\n"
                                "+++ b/d.cpp\n@@ -2 +1,0 @@\n-void work(Job &j) { j.run(); }\n"
                                "--- /dev/null\n+++ b/e.cpp\n@@ -0,0 +1 @@\n+void added() {}\n"),
                     "work");
}

TEST(impact_gives_the_calls_that_lead_to_a_change)
{
    index_jobs();
    const char *diff = "--- a/a.cpp\n+++ b/a.cpp\n@@ -4 +4 @@\n-void leaf() {}\n+void leaf() { throw 1; }\n";
    ck_assert_str_eq(places(post_diff("", diff).json), "a.cpp:7");
    json_t *page = post_diff("&depth=9&limit=1", diff).json;
    assert_json(page, "total.lines", "4");
    ck_assert_str_eq(places(http_get("%s", string_at(page, "next")).json), "b.cpp:3 b.cpp:4");
}

static const struct {
    const char *diff, *detail;
} misfits[] = {
    {"--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-int y;\n+int z;\n", "the hunk @@ -1 +1 @@ of a.c does not fit"},
    {"--- a/a.c\n+++ b/a.c\n@@ -7,0 +8 @@\n+int z;\n", "the hunk @@ -7,0 +8 @@ of a.c does not fit"},
    {"--- a/b.c\n+++ b/b.c\n@@ -1 +1 @@\n-int x;\n+int z;\n", "the hunk @@ -1 +1 @@ changes a/b.c"},
    {"--- /dev/null\n+++ b/a.c\n@@ -0,0 +1 @@\n+int x;\n", "the hunk @@ -0,0 +1 @@ makes a.c"},
};

TEST(a_hunk_that_does_not_fit_is_named)
{
    write_file("tree/a.c", "int x;\n");
    index_tree(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(misfits); i++) {
        HttpReply reply = post_diff("", misfits[i].diff);
        ck_assert_int_eq(reply.status, 400);
        assert_contains(string_at(reply.json, "detail"), misfits[i].detail);
    }
}
