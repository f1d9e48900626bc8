#include "tests/support/hosting.h"

static void index_sources(void)
{
    write_file("tree/src/a.c", "struct list { int n; };\n"
                               "int size(struct list *p)\n"
                               "{\n"
                               "    int len = p->n & 7;\n"
                               "    return len; /* Out of memory */\n"
                               "}\n");
    write_file("tree/src/data.cpp", "namespace io { int length(int Len) { return Len; } }\n"
                                    "struct N { N operator*(N);\n N operator+(N); };\n");
    write_file("tree/test/notes on a.txt", "memory of size\nout\n");
    write_file("tree/latest.txt", "résumé size\n");
    write_bytes("tree/logo.png", "\x89PNG\0\0", 6);
    index_tree(NULL);
}

static json_t *get(const char *path)
{
    HttpReply reply = http_get("/source/api/v1/%s", path);
    ck_assert_msg(reply.status == 200 && reply.json, "%s: %ld %s", path, reply.status, reply.body);
    return reply.json;
}

static const char *dump(const json_t *value)
{
    return keep(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY), free);
}

/* Its parameters are escaped, but for `&` and `=`. */
static const char *search_path(const char *parameters)
{
    g_autofree char *escaped = g_uri_escape_string(parameters, "&=", false);
    return text_of("search?projects=%s&%s", project(), escaped);
}

/* The hits as "src/a.c:4,5 latest.txt:", or the error. */
static const char *hits_of(const char *parameters)
{
    HttpReply reply = http_get("/source/api/v1/%s&sort=fullpath", search_path(parameters));
    if (reply.status != 200)
        return text_of("%ld %s", reply.status, json_string_value(json_at(reply.json, "detail")));
    g_autoptr(GString) hits = g_string_new(NULL);
    const char *path;
    json_t *lines;
    json_object_foreach (json_at(reply.json, "results"), path, lines) {
        g_string_append_printf(hits, "%s%s", hits->len ? " " : "", path + strlen(project()) + 2);
        for (size_t i = 0; i < json_array_size(lines); i++)
            g_string_append_printf(hits, "%s%s", i ? "," : ":",
                                   json_string_value(json_at(json_array_get(lines, i), "lineNumber")));
    }
    return text_of("%s", hits->str);
}

TEST(lucene_queries_find_what_opengrok_would)
{
    static const char *const searches[][2] = {
        {"full=LEN", "src/a.c:4,5 src/data.cpp:1"},
        {"full=le", ""},
        {"full=RÉSUMÉ", "latest.txt:1"},
        {"full=leng*", "src/data.cpp:1"},
        {"full=?ist", "src/a.c:1,2"},
        {"full=\"out of memory\"", "src/a.c:5"},
        {"full=out memory", "src/a.c:5 test/notes on a.txt:1,2"},
        {"full=\"p -> n\"", "src/a.c:4"},
        {"full=p->n", "src/a.c:4"},
        {"full=size\\(struct", "src/a.c:2"},
        {"full=\"*p\"", "src/a.c:2"},
        {"full=+size -memory", "latest.txt:1"},
        {"full=size AND NOT (len OR résumé)", "test/notes on a.txt:1"},
        {"full=résumé OR length^2", "latest.txt:1 src/data.cpp:1"},
        {"full=résumé OR out +size", "latest.txt:1 src/a.c:2,5 test/notes on a.txt:1,2"},
        {"full=/LEN.+/", "src/data.cpp:1"},
        {"full=/out[^x]*memory/", ""},
        {"full=defs:len path:src/a.c", "src/a.c:4"},
        {"def=len", "src/a.c:4"},
        {"defs=Len&unknown=1&hist=&path=", "src/data.cpp:1"},
        {"def=io::length", "src/data.cpp:1"},
        {"def=len*", "src/a.c:4 src/data.cpp:1"},
        {"def=/[lL]en/", "src/a.c:4 src/data.cpp:1"},
        {"symbol=operator\\*", "src/data.cpp:2"},
        {"symbol=operator*", "src/data.cpp:2,3"},
        {"symbol=len", "src/a.c:4,5"},
        {"refs=len&maxhitsperfile=1", "src/a.c:4"},
        {"full=len&type=cxx", "src/data.cpp:1"},
        {"full=len&type=c", "src/a.c:4,5"},
        {"path=A.c", "src/a.c:"},
        {"path=*.txt", "latest.txt: test/notes on a.txt:"},
        {"path=/da.a/", "src/data.cpp:"},
        {"path=\"notes on\"", "test/notes on a.txt:"},
        {"full=size&path=-test", "latest.txt:1 src/a.c:2"},
        {"full=", "400 search needs one of full, def, symbol, path, hist and type"},
        {"full=size (a", "400 full is wrong at character 6: this ( is not closed"},
        {"def=\"a", "400 defs is wrong at character 1: this quote is not closed"},
        {"full=a OR", "400 full is wrong at character 5: a term is missing here"},
        {"full=/a(/", "400 full is wrong at character 1: this is not a regular expression"},
        {"full=size~2", "400 full is wrong at character 5: fuzzy and proximity searches are not supported"},
        {"full=a&start=-1", "400 start must be a whole number from 0, not '-1'"},
    };
    index_sources();
    g_autoptr(GString) wrong = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++)
        if (!g_str_equal(hits_of(searches[i][0]), searches[i][1]))
            g_string_append_printf(wrong, "\n%s gives '%s'", searches[i][0], hits_of(searches[i][0]));
    ck_assert_msg(wrong->len == 0, "%s", wrong->str);
    ck_assert_str_eq(hits_of(text_of("path=/%s/src/", project())), "src/a.c: src/data.cpp:");
}

TEST(a_search_has_opengroks_shape_and_pages)
{
    index_sources();
    json_t *answer = get(search_path("full=len&type=c"));
    ck_assert(json_is_integer(json_at(answer, "time")));
    json_object_del(answer, "time");
    ck_assert_str_eq(
        dump(answer),
        text_of("{\"results\":{\"/%s/src/a.c\":["
                "{\"line\":\"    int <b>len</b> = p-&gt;n &amp; 7;\",\"lineNumber\":\"4\",\"tag\":\"local\"},"
                "{\"line\":\"    return <b>len</b>; /* Out of memory */\",\"lineNumber\":\"5\",\"tag\":null}]},"
                "\"resultCount\":1,\"startDocument\":0,\"endDocument\":0}",
                project()));
    assert_contains(dump(get(search_path("full=size"))), "résumé <b>size</b>");
    assert_contains(dump(get(search_path("full=size"))), text_of("{\"results\":{\"/%s/src/a.c\"", project()));
    assert_contains(dump(get(search_path("full=\"out of\" \"of memory\""))), "<b>Out of</b><b> memory</b>");
    assert_contains(dump(get(search_path("type=cxx"))), "[{\"line\":\"...\",\"lineNumber\":\"\",\"tag\":null}]");
    assert_contains(dump(get(search_path("full=size&start=1&maxresults=5"))),
                    "\"resultCount\":3,\"startDocument\":1,\"endDocument\":2");
    ck_assert_str_eq(hits_of("full=size&start=1&maxresults=1"), "src/a.c:2");
    ck_assert_str_eq(hits_of("full=size&maxresults=0"), "");
    assert_contains(dump(get(text_of("search?full=size&projects=gone,%s", project()))), "\"resultCount\":3");
    assert_contains(dump(get("search?full=size&projects=gone")), "\"resultCount\":0");
}

TEST(projects_and_files_have_opengroks_shapes)
{
    index_sources();
    assert_contains(dump(get("projects")), text_of("\"%s\"", project()));
    assert_contains(dump(get("projects/indexed")), text_of("\"%s\"", project()));
    HttpReply reply = http_get("/source/api/v1/system/ping");
    ck_assert(reply.status == 200 && reply.size == 0);
    ck_assert(g_regex_match_simple("^\"\\d{4}-\\d\\d-\\d\\dT[0-9:]+Z\"$",
                                   http_get("/source/api/v1/system/indextime").body, 0, 0));

    ck_assert_str_eq(http_get("/source/api/v1/file/content?path=/%s/latest.txt", project()).body, "résumé size\n");
    reply = http_get("/source/raw/%s/test/notes%%20on%%20a.txt", project());
    ck_assert_str_eq(reply.body, "memory of size\nout\n");
    assert_contains(http_header(reply, "Content-Security-Policy"), "sandbox");
    assert_contains(http_header(http_get("/source/download/%s/latest.txt", project()), "Content-Disposition"),
                    "attachment");
    ck_assert_int_eq(http_get("/source/raw/%s/missing.c", project()).status, 404);
    ck_assert_int_eq(http_get("/source/raw/").status, 404);
    ck_assert_int_eq(http_get("/source/api/v1/file/content").status, 400);
    ck_assert_int_eq(http_get("/source/api/v1/configuration").status, 404);
    ck_assert_str_eq(http_get("/source/api/v1/file/genre?path=%s/src/a.c", project()).body, "PLAIN");
    ck_assert_str_eq(http_get("/source/api/v1/file/genre?path=/%s/logo.png", project()).body, "IMAGE");
    ck_assert_int_eq(http_get("/source/api/v1/file/genre?path=/%s/src", project()).status, 404);

    assert_contains(
        dump(get(text_of("file/defs?path=/%s/src/data.cpp", project()))),
        "{\"type\":\"function\",\"signature\":\"(int Len)\",\"text\":\"namespace io { int length(int Len) { "
        "return Len; } }\",\"symbol\":\"length\",\"namespace\":\"io\",\"line\":1,\"lineStart\":19,\"lineEnd\":25}");
    assert_contains(dump(get(text_of("file/defs?path=/%s/src/a.c", project()))),
                    "\"text\":\"    int len = p->n & 7;\",\"symbol\":\"len\"");

    json_t *list = get(text_of("list?path=/%s/", project()));
    ck_assert_str_eq(json_string_value(json_at(list, "0.path")), text_of("/%s/latest.txt", project()));
    ck_assert_int_eq(json_integer_value(json_at(list, "0.size")), 14);
    ck_assert_int_eq(json_integer_value(json_at(list, "0.numLines")), 1);
    ck_assert_int_lt(llabs(json_integer_value(json_at(list, "0.date")) - g_get_real_time() / 1000), 3600000);
    ck_assert(json_is_true(json_at(list, "2.isDirectory")) && json_is_null(json_at(list, "2.size")));
    assert_contains(dump(get("list?path=/")), text_of("\"path\":\"/%s\"", project()));
}

TEST(suggestions_complete_the_word_at_the_caret)
{
    index_sources();
    json_t *answer = get(text_of("suggest?projects[]=%s&field=defs&defs=leng+OR+x&caret=4&full=", project()));
    ck_assert_str_eq(dump(json_at(answer, "suggestions")),
                     text_of("[{\"phrase\":\"length\",\"projects\":[\"%s\"],\"score\":1}]", project()));
    ck_assert_str_eq(json_string_value(json_at(answer, "queryText")),
                     text_of("%s OR x", json_string_value(json_at(answer, "identifier"))));
    assert_contains(dump(get(text_of("suggest?projects[]=%s&field=full&full=SIZ&caret=3", project()))),
                    "\"phrase\":\"size\"");
    assert_contains(dump(get(text_of("suggest?projects[]=%s&field=path&path=src/da&caret=6", project()))),
                    "\"phrase\":\"data\"");
    assert_contains(dump(get("suggest?field=defs&defs=&caret=0")), "\"suggestions\":[]");
}

static void commit(const char *date, const char *message)
{
    const char *tree = scratch_path("tree");
    ck_assert_int_eq(run(ARGUMENTS("git", "init", "-q", tree)).status, 0);
    ck_assert_int_eq(run(ARGUMENTS("git", "-C", tree, "add", ".")).status, 0);
    ck_assert_int_eq(run(ARGUMENTS("git", "-C", tree, "-c", "user.name=Tester", "-c", "user.email=tester@example.org",
                                   "commit", "-q", "--date", date, "-m", message))
                         .status,
                     0);
}

TEST(history_and_annotation_have_opengroks_shapes)
{
    write_file("tree/a.c", "int one;\n");
    write_file("tree/b.c", "int other;\n");
    commit("1600000000 +0000", "Begin");
    write_file("tree/a.c", "int one;\nint two;\n");
    commit("1700000000 +0200", "Fix an Overflow");
    write_file("tree/a.c", "int one;\nint two;\nint three;\n");
    index_tree(NULL);

    json_t *history = get(text_of("history?path=/%s/a.c&start=1&max=1&withFiles=true", project()));
    const char *first = json_string_value(json_at(history, "entries.0.revision"));
    ck_assert_str_eq(
        dump(history),
        text_of("{\"entries\":[{\"revision\":\"%s\",\"date\":1600000000000,\"author\":\"Tester <tester@example.org>\","
                "\"tags\":null,\"message\":\"Begin\",\"files\":[\"/%s/a.c\"]}],\"start\":1,\"count\":1,\"total\":2}",
                first, project()));
    assert_contains(dump(get(text_of("history?path=/%s", project()))),
                    "\"files\":[]}],\"start\":0,\"count\":2,\"total\":2");
    ck_assert_str_eq(http_get("/source/raw/%s/a.c?r=%s", project(), first).body, "int one;\n");

    json_t *lines = get(text_of("annotation?path=/%s/a.c", project()));
    ck_assert_uint_eq(json_array_size(lines), 3);
    ck_assert_str_eq(json_string_value(json_at(lines, "0.revision")), first);
    ck_assert_str_eq(json_string_value(json_at(lines, "0.author")), "Tester");
    ck_assert_str_eq(json_string_value(json_at(lines, "1.version")), "2/2");
    assert_contains(json_string_value(json_at(lines, "1.description")), "Fix an Overflow");
    ck_assert_str_eq(json_string_value(json_at(lines, "2.revision")), "");
    ck_assert_str_eq(hits_of("hist=OVERFLOW"), "a.c:");
    ck_assert_str_eq(hits_of("hist=beg* -overflow"), "b.c:");
}

static const char *const links[][2] = {
    {"", "/"},
    {"/xref/", "/"},
    {"/xref/p", "/?view=tree&project=p"},
    {"/xref/p/src/", "/?view=tree&project=p&path=src"},
    {"/xref/p/a%20b/c++.h", "/?view=file&project=p&file=a%20b/c%2B%2B.h"},
    {"/xref/p/a%0D%0Ab.c?r=1f2e", "/?view=file&project=p&file=a%0D%0Ab.c&revision=1f2e"},
    {"/xref/p/a.c?a=true", "/?view=annotate&project=p&file=a.c"},
    {"/history/p/src/", "/?view=history&project=p&file=src"},
    {"/diff/p/a.c?r2=/p/a.c@22&r1=/p/a.c@11", "/?view=diff&project=p&file=a.c&old=11&new=22"},
    {"/rss/p/a.c", "/api/v1/history?project=p&file=a.c&format=atom"},
    {"/search?full=&defs=main&refs=&path=&hist=&type=&project=p&project=q&si=defs",
     "/?q=defs:main&project=p&project=q"},
    {"/search?q=Foo&sort=fullpath", "/?q=full:foo&sort=path"},
    {"/search?project=p", "/?project=p"},
    {"/s?defs=main&project=p", "/?q=defs:main&project=p"},
    {"/more/p/a%5B1%5D.c?refs=len", "/?project=p&q=refs:len&path=:%28literal%29a%5B1%5D.c&lines=all"},
};

TEST_EACH(a_pasted_link_leads_to_the_front_end, links)
{
    HttpReply reply = http_get("/source%s", links[_i][0]);
    ck_assert_int_eq(reply.status, 302);
    ck_assert_str_eq(http_header(reply, "Location"), text_of("%s%s", shared_server()->url, links[_i][1]));
}

TEST(only_a_browser_is_redirected_without_a_token)
{
    own_project("p", "int x;\n");
    const char *token = own_refdex(ARGUMENTS("token", "add", "plugin"));
    Server *server = own_server(ARGUMENTS(NULL));
    const char *link = text_of("%s/source/xref/p/a.c", server->url), *raw = text_of("%s/source/raw/p/a.c", server->url);
    ck_assert_int_eq(http_send((HttpRequest){.url = link}).status, 401);
    ck_assert_int_eq(http_send((HttpRequest){link, .headers = ARGUMENTS("Accept: text/html")}).status, 302);
    ck_assert_int_eq(http_send((HttpRequest){raw, .headers = ARGUMENTS("Accept: text/html")}).status, 401);
    ck_assert_str_eq(
        http_send((HttpRequest){raw, .headers = ARGUMENTS(text_of("Authorization: Bearer %s", token))}).body,
        "int x;\n");
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}
