#include "common/git_commands.h"

#include <string.h>

#define MAX_REVISION_BYTES 1024

/* In a word, @I is the indexed commit. @C, @R, @P and @T take the next argument: a commit id, a revision, a path or
 * any text. */
#define GIT                                                                                                            \
    "git --no-pager --literal-pathspecs --no-replace-objects --no-optional-locks -c safe.directory=* "                 \
    "-c core.fsmonitor= -c core.hooksPath=/dev/null -c core.quotePath=false -c diff.orderFile=/dev/null "              \
    "-c log.follow=false -c mailmap.file=/dev/null -c mailmap.blob=@I:.mailmap "
/* Git ignores --relative for a merge. */
#define CHANGES " --raw --no-abbrev --no-relative --no-ext-diff --no-textconv --ignore-submodules=none"
#define COMMITS                                                                                                        \
    GIT "log -z --no-show-signature --no-notes --no-color --no-decorate --encoding=UTF-8 "                             \
        "--format=%H%x00%P%x00%aN%x00%aE%x00%at%x00%ct%x00%B"
#define LOG COMMITS CHANGES " -c --root --no-renames"
#define RENAMES GIT "diff-tree -z -r --no-commit-id --diff-filter=R -l2000" CHANGES

static const char *const templates[GIT_COMMAND_COUNT] = {
    [GIT_LOCATE] = GIT "rev-parse --is-shallow-repository --show-prefix --verify --quiet @I^{commit}",
    [GIT_RESOLVE] = GIT "rev-parse --verify --quiet @R^{commit}",
    [GIT_IS_INDEXED] = GIT "merge-base --is-ancestor @C @I",
    [GIT_LOG] = LOG " @C -- @P",
    [GIT_LOG_SINCE] = LOG " @C ^@C -- @P",
    [GIT_LOG_RECENT] = LOG " --max-count=" G_STRINGIFY(GIT_RECENT_COMMITS) " @I -- .",
    [GIT_GREP] = LOG " --fixed-strings --grep=@T @I --",
    [GIT_GREP_ANY_CASE] = LOG " --fixed-strings --regexp-ignore-case --grep=@T @I --",
    [GIT_DESCRIBE] = COMMITS " --no-walk --stdin",
    [GIT_RENAMES] = RENAMES " -M @C -- .",
    [GIT_EXACT_RENAMES] = RENAMES " -M100% @C -- .",
    [GIT_LIST] = GIT "ls-tree -z -r @C -- @P",
    [GIT_LIST_NOW] = GIT "ls-tree -z -r HEAD -- @P",
    [GIT_BLOBS] = GIT "cat-file --batch-command",
    [GIT_BLAME] = GIT "blame --incremental --no-progress --no-textconv --no-ignore-revs-file @C -- @P",
    [GIT_COMPARE] = "diff --text --unchanged-group-format= --changed-group-format=%df,%dn,%dF,%dN; - /dev/fd/3",
    [GIT_IS_ON_DISK] = "@P",
};

bool git_is_plain_revision(const char *text)
{
    size_t name = 0;
    while (g_ascii_isalnum(text[name]) || text[name] & 0x80 || (text[name] && strchr(name ? "_./+-" : "_", text[name])))
        name++;
    const char *steps = text + name;
    return name > 0 && strlen(text) <= MAX_REVISION_BYTES && !strstr(text, "..") &&
           steps[strspn(steps, "~^" G_CSET_DIGITS)] == '\0';
}

static bool is_commit_id(const char *text)
{
    size_t size = strspn(text, G_CSET_DIGITS "abcdef");
    return !text[size] && (size == 40 || size == 64);
}

static bool stays_below(const char *path)
{
    g_autofree char *enclosed = g_strconcat("/", path, "/", NULL);
    return *path && *path != '/' && !strstr(enclosed, "/../");
}

static bool fits(char type, const char *value)
{
    if (type == 'R')
        return git_is_plain_revision(value);
    if (type == 'P')
        return stays_below(value);
    return type == 'T' || is_commit_id(value);
}

GStrv git_command_line(GitCommand command, const char *commit, const char *const *arguments)
{
    g_auto(GStrv) words = g_strsplit(templates[command], " ", -1);
    for (char **word = words; *word; word++) {
        char *mark = strchr(*word, '@');
        if (!mark)
            continue;
        const char *value = mark[1] == 'I' ? commit : *arguments++;
        if (!value || !fits(mark[1], value))
            return NULL;
        g_autofree char *template = *word;
        *word = g_strdup_printf("%.*s%s%s", (int)(mark - template), template, value, mark + 2);
    }
    return *arguments ? NULL : g_steal_pointer(&words);
}

GStrv git_environment(void)
{
    static const char *const variables[] = {
        "LC_ALL=C.UTF-8",
        "GIT_CONFIG_NOSYSTEM=1",
        "GIT_CONFIG_GLOBAL=/dev/null",
        "GIT_GRAFT_FILE=/dev/null/none", /* a graft could make any commit an ancestor */
        /* A partial clone fetches what it lacks, through programs of its choosing. */
        "GIT_NO_LAZY_FETCH=1",
        "GIT_ALLOW_PROTOCOL=",
        NULL,
    };
    return g_strdupv((char **)variables);
}
