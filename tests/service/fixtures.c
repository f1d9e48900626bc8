/*
 * Each directory of tests/fixtures is a project whose comments give the answers about it:
 *
 *     total += step(); // total: read write in add; step: call; callers step: call
 *
 * A claim is a name, with an endpoint before it unless that is `references`, and what each match on the line is: its
 * roles, with its kind if it declares, and `spelled` if no compiler resolved it. ` in NAME` adds the enclosing
 * function. The claims about a name are its whole answer, hits by spelling included.
 */
#include "tests/support/service.h"

#define FIXTURES SOURCE_DIRECTORY "/tests/fixtures"

static const char *const fixtures[] = {"access",   "attributes", "declarations", "holders",
                                       "identity", "implicit",   "macros",       "templates"};

static void append_match(GString *text, const json_t *match)
{
    json_t *roles = json_object_get(match, "roles");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const char *primary = json_string_value(json_array_get(roles, 0));
    bool is_reference = g_str_equal(primary, "reference");
    if (json_is_false(json_object_get(match, "precise")))
        g_strv_builder_add(words, "spelled");
    if (!is_reference)
        g_strv_builder_add(words, json_string_value(json_object_get(match, "kind")));
    for (size_t i = is_reference && json_array_size(roles) > 1; i < json_array_size(roles); i++)
        g_strv_builder_add(words, json_string_value(json_array_get(roles, i)));
    g_auto(GStrv) all = g_strv_builder_end(words);
    g_autofree char *joined = g_strjoinv(" ", all);
    g_string_append_printf(text, "%s%s", text->len ? ", " : "", joined);
}

/* "path:line" -> what its matches are, and " in " the function of the last. */
static GHashTable *answer_lines(const char *question)
{
    const char *space = strchr(question, ' ');
    const char *endpoint = space ? text_of("%.*s", (int)(space - question), question) : "references";
    json_t *answer = query(endpoint, "name", space ? space + 1 : question, "limit", "all", "lines", "all", "precise",
                           space ? "true" : "false", NULL);
    GHashTable *lines = g_hash_table_new(g_str_hash, g_str_equal);
    size_t i, j, k, m;
    json_t *file, *group, *line, *match;
    json_array_foreach (json_object_get(answer, "files"), i, file) {
        json_array_foreach (json_object_get(file, "functions"), j, group) {
            const char *function = json_string_value(json_at(group, "function.name"));
            json_array_foreach (json_object_get(group, "lines"), k, line) {
                const char *place = text_of("%s:%d", json_string_value(json_object_get(file, "path")),
                                            (int)json_integer_value(json_object_get(line, "line")));
                const char *before = g_hash_table_lookup(lines, place);
                g_autoptr(GString) text = g_string_new_len(before, before ? strstr(before, " in ") - before : 0);
                json_array_foreach (json_object_get(line, "matches"), m, match)
                    append_match(text, match);
                g_hash_table_insert(lines, (char *)place,
                                    (char *)text_of("%s in %s", text->str, function ? function : "-"));
            }
        }
    }
    return lines;
}

static void check_claim(GHashTable *answers, const char *place, const char *claim, GString *faults)
{
    const char *colon = strstr(claim, ": ");
    ck_assert_msg(colon, "%s: cannot read \"%s\"", place, claim);
    const char *question = text_of("%.*s", (int)(colon - claim), claim), *wanted = colon + 2;
    if (!g_hash_table_contains(answers, question))
        g_hash_table_insert(answers, (char *)question, answer_lines(question));
    GHashTable *lines = g_hash_table_lookup(answers, question);
    const char *found = g_hash_table_lookup(lines, place);
    if (!found || !(g_str_equal(found, wanted) || g_str_has_prefix(found, text_of("%s in ", wanted))))
        g_string_append_printf(faults, "%s: %s, but it is: %s\n", place, claim, found ? found : "missing");
    g_hash_table_remove(lines, place);
}

static void check_file(GHashTable *answers, const char *path, GString *faults)
{
    g_auto(GStrv) lines = g_strsplit(read_file(scratch_path(text_of("tree/%s", path))), "\n", -1);
    for (int i = 0; lines[i]; i++) {
        const char *comment = strstr(lines[i], "// ");
        g_auto(GStrv) claims = comment ? g_strsplit(comment + 3, "; ", -1) : NULL;
        for (char **claim = claims; claim && *claim; claim++)
            check_claim(answers, text_of("%s:%d", path, i + 1), *claim, faults);
    }
}

TEST_EACH(a_fixture_has_the_answers_that_its_comments_give, fixtures)
{
    const char *directory = text_of(FIXTURES "/%s", fixtures[_i]);
    ck_assert_int_eq(run(ARGUMENTS("cp", "-r", directory, scratch_path("tree"))).status, 0);
    write_file("tree/compile_flags.txt", "-I.\n-std=c++20\n");
    index_tree(NULL);
    ck_assert_msg(json_array_size(json_object_get(query("diagnostics", NULL), "units")) == 0, "%s",
                  ask("diagnostics", NULL).body);

    g_autoptr(GHashTable) answers =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GString) faults = g_string_new(NULL);
    g_autoptr(GDir) files = g_dir_open(directory, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));)
        check_file(answers, name, faults);

    GHashTableIter each_answer, each_line;
    void *question, *lines, *place, *found;
    for (g_hash_table_iter_init(&each_answer, answers); g_hash_table_iter_next(&each_answer, &question, &lines);)
        for (g_hash_table_iter_init(&each_line, lines); g_hash_table_iter_next(&each_line, &place, &found);)
            g_string_append_printf(faults, "%s: does not claim %s: %s\n", (char *)place, (char *)question,
                                   (char *)found);
    ck_assert_uint_gt(g_hash_table_size(answers), 0);
    ck_assert_msg(faults->len == 0, "in %s:\n%.3000s", fixtures[_i], faults->str);
}
