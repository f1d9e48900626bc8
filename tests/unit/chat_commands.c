#include "api/adapters/chat/command.h"
#include "api/adapters/chat/platform.h"
#include "tests/support/test.h"

/* The request that the text becomes, less its layout; or the error. */
static const char *parse(Arena *arena, const char *text)
{
    g_autoptr(GError) error = NULL;
    Request *request;
    if (!command_parse(arena, text, &request, &error))
        return text_of("%s", error->message);
    if (!request)
        return "help";
    const char *link = request_link(request, TAKES(LINES) | TAKES(BODY))->str;
    return keep(g_uri_unescape_string(link + strlen(API_ROOT), NULL), g_free);
}

static const char *const typed[][2] = {
    {"", "help"},
    {"  HELP me", "help"},
    {"def tcp_push", "definitions?name=tcp_push"},
    {"Def\u00A0`tcp_push()`?", "definitions?name=tcp_push()"},
    {"def ```\nstruct stat\n```", "definitions?name=struct stat"},
    {"def struct  stat.", "definitions?name=struct stat"},
    {"def “Queue::push”", "definitions?name=Queue::push"},
    {"def *bold*", "definitions?name=bold"},
    {"def Box::operator*", "definitions?name=Box::operator*"},
    {"def path::iterator", "definitions?name=path::iterator"},
    {"refs sk_buff→len role:write path:\"my dir\"", "references?role=write&path=my dir&name=sk_buff->len"},
    {"refs net/tcp.c:12:30", "references?at=net/tcp.c:12:30"},
    {"callers project:`a` f", "callers?project=a&name=f"},
    {"find “out of memory” path:net/", "search?q=\"out of memory\" path:net/"},
    {"find \"in project:x\" project:y", "search?project=y&q=\"in project:x\""},
    {"find `puts(\"a b\")` -test", "search?q=\"puts(\\\"a b\\\")\" -test"},
    {"find `/a.* b/`", "search?q=/a.* b/"},
    {"find i— `“` @\u200Bparam", "search?q=i-- “ @param"},
    {"find `", "search?q=`"},
    {"def", "a name is missing"},
    {"def ``", "definitions?name=``"},
    {"find project:a", "say what to find"},
    {"de x", "there is no command 'de'"},
    {"refs x precise:1 version:1 version:2", "version is given more than once"},
};

TEST_EACH(a_command_is_read_as_people_type_it, typed)
{
    g_autoptr(Arena) arena = arena_new();
    ck_assert_str_eq(parse(arena, typed[_i][0]), typed[_i][1]);
}

static const char *const from_slack[][2] = {
    {"def Box&lt;int&gt;::operator&amp;", "def Box<int>::operator&"},
    {"def vector<int>", "def vector<int>"},
    {"find &amp;lt;", "find &lt;"},
    {"refs <http://sock.cc|sock.cc>", "refs sock.cc"},
    {"find <https://example.org/?a&amp;b>", "find https://example.org/?a&b"},
    {"find <mailto:a@example.org|a@example.org>", "find a@example.org"},
    {"find <#C123|define> <@U123|param> <!here>", "find #define @param @here"},
    {"find <@ <", "find <@ <"},
};

TEST_EACH(slack_markup_is_undone, from_slack)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *text = g_uri_escape_string(from_slack[_i][0], NULL, false);
    ChatEvent event;
    ck_assert(slack_platform.read(arena, span_of(text_of("command=%%2Fcode&text=%s", text)), &event, NULL));
    ck_assert_str_eq(event.text, from_slack[_i][1]);
}
