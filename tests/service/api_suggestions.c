/* Near names in an answer that finds nothing. */
#include "tests/support/service.h"

static const struct {
    const char *endpoint, *parameter, *value;
    const char *suggestions;
} questions[] = {
    {"references", "name", "tcp_pusj", "[\"tcp_push\",\"tcp_pull\"]"},
    {"definitions", "name", "TCP_PULL", "[\"tcp_pull\",\"tcp_push\"]"},
    {"callers", "name", "tcp_pu", "[\"tcp_push\",\"tcp_pull\"]"},
    {"symbol", "name", "struct socek", "[\"sock\"]"},
    {"references", "name", "queue::next", "[\"sock::next\"]"},
    {"references", "name", "budgte", "[\"budget\"]"},
    {"definitions", "name", "emti", "[\"emit\"]"},
    {"search", "q", "budgte", "[\"budget\"]"},
    {"references", "name", "zzzzzz", "[]"},
    {"callers", "name", "tcp_pull", "[]"},
};

TEST(near_names_come_with_an_empty_answer)
{
    write_file("tree/a.c",
               "struct sock { int next; };\nvoid tcp_push(void);\nvoid tcp_pull(int budget) { tcp_push(); }\n");
    write_file("tree/b.py", "def emit(): pass\n");
    index_tree(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(questions); i++) {
        json_t *answer = query(questions[i].endpoint, questions[i].parameter, questions[i].value, NULL);
        ck_assert_pstr_eq(keep(json_dumps(json_at(answer, "suggestions"), JSON_COMPACT), free),
                          questions[i].suggestions);
    }
    ck_assert_ptr_null(json_at(query("references", "name", "tcp_push", NULL), "suggestions"));
    ck_assert_pstr_eq(
        json_string_value(json_at(query("symbols", "q", "Sock", "match", "exact", NULL), "suggestions.0")), "sock");
    ck_assert_pstr_eq(
        json_string_value(json_at(query("call-path", "from", "tcp_pull", "to", "socks", NULL), "suggestions.0")),
        "sock");
    ck_assert_str_eq(ask("references", "name", "emti", "format", "text", NULL).body, "No match\nNear names: emit\n");
}
