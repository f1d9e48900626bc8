/* Methods, errors, and answers that span projects and versions. */
#include "common/database.h"
#include "tests/support/answers.h"

#include <signal.h>

static const char *index_library(void)
{
    const char *name = text_of("%s-lib", project());
    ck_assert_int_eq(refdex("index", scratch_path("lib"), "--project", name, NULL).status, 0);
    return name;
}

TEST(head_has_no_body_and_other_methods_are_refused)
{
    HttpReply head = http_send((HttpRequest){"/api/v1/openapi.yaml", .method = "HEAD"});
    ck_assert(head.status == 200 && head.size == 0);
    ck_assert(g_str_has_prefix(http_get("/api/v1/openapi.yaml").body, "openapi: 3.1"));

    HttpReply post = http_send((HttpRequest){"/api/v1/health", .body = "x"});
    ck_assert_int_eq(post.status, 405);
    ck_assert_str_eq(http_header(post, "Allow"), "GET, HEAD");
    ck_assert_str_eq(http_header(http_get("/api/v1/impact"), "Allow"), "POST");
}

static const struct {
    const char *url;
    int status;
    const char *detail;
} problems[] = {
    {"nothing", 404, "no endpoint /api/v1/nothing"},
    {"references?name=x&project=no%FFne", 404, "no project 'no\uFFFDne'"},
    {"references?name=x&version=never-made", 404, "no version 'never-made'"},
    {"references?name=x&snapshot=zz", 400, "snapshot must come from"},
    {"references?name=x&snapshot=1", 410, "replaced or dropped"},
    {"references?name=x&format=dot", 400, "references has none"},
    {"references?name=x&path=:(magic)a", 400, "magic"},
    {"tree?format=grep", 400, "tree has no format=grep"},
    {"raw", 400, "raw needs file"},
    {"raw?file=../../etc/passwd", 404, "no file"},
    {"file?file=a.c&first_line=3&last_line=2", 400, "first_line"},
};

TEST_EACH(a_problem_names_its_cause, problems)
{
    HttpReply reply = http_get("/api/v1/%s", problems[_i].url);
    ck_assert_int_eq(reply.status, problems[_i].status);
    assert_contains(string_at(reply.json, "detail"), problems[_i].detail);
}

TEST(the_service_answers_503_without_its_database_and_then_recovers)
{
    Server *server = server_start(ARGUMENTS(REFDEX, "up"), scratch_path("state"));
    g_autoptr(Database) database = database_new(server->database);
    ck_assert(database_script(database,
                              "ALTER ROLE refdex_reader NOLOGIN; COMMIT; SELECT pg_terminate_backend(pid, 10000)"
                              " FROM pg_stat_activity WHERE usename = 'refdex_reader'",
                              NULL));
    HttpReply reply = http_get("%s/api/v1/references?name=x", server->url);
    ck_assert_int_eq(reply.status, 503);
    assert_contains(string_at(reply.json, "detail"), "the database cannot be reached");
    ck_assert_int_eq(http_get("%s/api/v1/health", server->url).status, 503);
    ck_assert_int_eq(http_get("%s/api/v1/openapi.yaml", server->url).status, 200);

    ck_assert(database_script(database, "ALTER ROLE refdex_reader LOGIN", NULL));
    ck_assert_int_eq(http_get("%s/api/v1/health", server->url).status, 200);
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(an_external_name_is_one_symbol_in_every_project_and_a_static_is_not)
{
    write_file("tree/a.c", "int shared_by_two(void);\nstatic int own;\nint f(void) { return shared_by_two(); }\n");
    write_file("lib/a.c", "int shared_by_two(void) { return 0; }\nstatic int own;\n");
    index_tree(NULL);
    const char *library = index_library();

    json_t *both = query("references", "name", "shared_by_two", "project", library, NULL);
    ck_assert_uint_eq(json_array_size(json_at(both, "symbols")), 1);
    assert_json(both, "symbols.0.counts", "{'definitions':1,'declarations':1,'references':1}");
    ck_assert_uint_eq(json_array_size(json_at(query("references", "name", "own", "project", library, NULL), "symbols")),
                      2);
    ck_assert_str_eq(ask("references", "name", "own", "project", library, "format", "grep", NULL).body,
                     text_of("%s/a.c:2:12:static int own;\n%s/a.c:2:12:static int own;\n", project(), library));

    const char *id = string_at(query("references", "name", "own", NULL), "symbols.0.id");
    assert_json(query("references", "id", id, "project", library, NULL), "total.files", "1");
    index_tree("--version", "next", NULL);
    ck_assert_str_eq(string_at(query("references", "name", "own", "version", "next", NULL), "symbols.0.id"), id);

    json_t *beyond = query("definitions", "at", "a.c:3:22", NULL);
    ck_assert_str_eq(places(beyond), "a.c:1");
    ck_assert_str_eq(string_at(beyond, "files.0.project"), library);
    json_t *alone = query("definitions", "name", "shared_by_two", NULL);
    ck_assert_str_eq(places(alone), "");
    ck_assert_str_eq(string_at(alone, "symbols.0.project"), library);
    assert_json(query("file", "file", "a.c", NULL), "occurrences.0.link", "'definition'");

    HttpReply ambiguous = ask("raw", "file", "a.c", "project", library, NULL);
    ck_assert_int_eq(ambiguous.status, 400);
    assert_contains(string_at(ambiguous.json, "detail"), text_of("%s, %s", project(), library));
}

TEST(a_version_skips_the_projects_that_lack_it)
{
    write_file("tree/a.c", "int x;\n");
    index_tree("--version", "old", NULL);
    write_file("tree/a.c", "\nint x;\n");
    index_tree(NULL);
    write_file("lib/b.c", "int x;\n");
    const char *library = index_library();
    ck_assert_str_eq(places(query("definitions", "name", "x", "project", library, "version", "old", NULL)), "a.c:1");
    ck_assert_str_eq(places(query("definitions", "name", "x", "project", library, NULL)), "a.c:2 b.c:1");

    json_t *projects = query("projects", NULL);
    ck_assert_uint_eq(json_array_size(json_at(projects, "projects")), 1);
    assert_json(projects, "projects.0.default_version", "'current'");
    assert_json(projects, "projects.0.versions.1.name", "'old'");
}

TEST(diagnostics_name_the_units_with_errors)
{
    write_file("tree/bad.c", "/* ☃ */ int x = missing;\n");
    write_file("tree/good.c", "int y;\n");
    write_commands("cc -c bad.c", "cc -c good.c", NULL);
    index_tree(NULL);
    json_t *answer = query("diagnostics", "format", "json", NULL);
    assert_json(answer, "total.units", "1");
    assert_json(answer, "units.0.path", "'bad.c'");
    assert_json(answer, "units.0.diagnostics.0.column", "17");
    assert_contains(string_at(answer, "units.0.diagnostics.0.message"), "missing");
    assert_json(query("diagnostics", "path", "good.c", NULL), "units", "[]");
    assert_json(query("projects", NULL), "projects.0.versions.0.coverage.with_errors", "1");
}

TEST(a_diagnostic_quotes_no_text_from_outside)
{
    write_file("outside.h", "#define WORDS \"secret\"\n"
                            "void old() __attribute__((unavailable(\"secret\")));\n"
                            "void gone() = delete(\"secret\");\n");
    write_file("tree/a.cpp", "#include \"../outside.h\"\n"
                             "static_assert(sizeof(int) == 0, WORDS);\n"
                             "static_assert(false, \"our own words\");\n"
                             "void f() { old(); gone(); }\n"
                             "#include WORDS\n");
    index_tree(NULL);
    HttpReply reply = ask("diagnostics", NULL);
    assert_json(reply.json, "units.0.errors", "5");
    assert_contains(reply.body, "our own words");
    assert_lacks(reply.body, "secret");
}
