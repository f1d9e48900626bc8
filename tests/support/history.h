/* For tests whose tree is a git repository. */
#pragma once

#include "tests/support/answers.h"

/* Runs commands in scratch_path("tree"), and gives their output without its final line end. There `commit MESSAGE`
 * commits everything, each time a day later, and `lines WORD` writes ten lines that no other word's resemble. */
static inline const char *in_tree(const char *commands)
{
    static const char prelude[] =
        "set -e; export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1; mkdir -p \"$0/tree\"; cd \"$0/tree\"\n"
        "git() { command git -c user.name=Tester -c user.email=t@example.org -c init.defaultBranch=main"
        " -c protocol.file.allow=always -c safe.directory='*' \"$@\"; }\n"
        "commit() { echo >>\"$0/days\"; local date=\"$((1577836800 + 86400 * $(wc -l <\"$0/days\"))) +0100\"\n"
        "  git add -A; GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date git commit -q -m \"$1\"; }\n"
        "lines() { seq -f \"int $1_%g;\" 10; }\n";
    Run done = run(ARGUMENTS("bash", "-c", text_of("%s%s", prelude, commands), scratch()));
    ck_assert_msg(done.status == 0, "%s\n%s", commands, done.err);
    return g_strchomp((char *)done.out);
}

/* One member of each element of a list, joined by spaces; `-` where it is not a string. */
static inline const char *each_of(const json_t *value, const char *list, const char *member)
{
    const char *text = "";
    size_t index;
    json_t *element;
    json_array_foreach (json_at(value, list), index, element) {
        const char *word = json_string_value(json_at(element, member));
        text = text_of("%s%s%s", text, index ? " " : "", word ? word : "-");
    }
    return text;
}

#define assert_each(value, list, member, expected) ck_assert_str_eq(each_of(value, list, member), expected)
#define assert_subjects(history, expected) assert_each(history, "commits", "subject", expected)

/* The subject of each line's commit, or `-`. */
static inline const char *credits_of(const json_t *annotation)
{
    const char *text = "";
    size_t index, number;
    json_t *line, *commit;
    json_array_foreach (json_at(annotation, "lines"), index, line) {
        const char *subject = json_is_null(json_at(line, "commit")) ? "-" : "(unlisted)";
        json_array_foreach (json_at(annotation, "commits"), number, commit) {
            if (json_equal(json_at(commit, "id"), json_at(line, "commit")))
                subject = string_at(commit, "subject");
        }
        text = text_of("%s%s%s", text, index ? " " : "", subject);
    }
    return text;
}

#define assert_refused(reply, expected, words)                                                                         \
    do {                                                                                                               \
        HttpReply refusal = (reply);                                                                                   \
        ck_assert_msg(refusal.status == (expected), "%ld: %.2000s", refusal.status, refusal.body);                     \
        assert_contains(refusal.body, words);                                                                          \
    } while (0)
