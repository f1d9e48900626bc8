#include "cli/options.h"

#include "cli/account.h"
#include "common/database.h"

#include <fcntl.h>

#define DEFAULT_LISTEN "127.0.0.1:8080"
#define DEFAULT_USER_HEADER "X-Forwarded-User"

enum {
    NOT_GIVEN = G_MININT,
    MOST_JOBS = 1024,
    MOST_SECONDS = 7 * 24 * 3600,
    MOST_MEGABYTES = 1 << 24,
    MOST_SHARDS = 10000,
    MOST_RATE = 1000000
};

/* Options as they were written, which are parsed further. */
typedef struct {
    char *shard, *public_url;
    GStrv origins, proxies;
} Written;

static void written_release(Written *written)
{
    g_free(written->shard);
    g_free(written->public_url);
    g_strfreev(written->origins);
    g_strfreev(written->proxies);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Written, written_release)

static const char *const operand_names[] = {
    [OPERAND_NONE] = "",
    [OPERAND_DIRECTORY] = "DIR",
    [OPERAND_OPTIONAL_DIRECTORY] = "[DIR]",
    [OPERAND_PROJECT] = "PROJECT",
    [OPERAND_ACTION] = "add|list|revoke [NAME]",
};

char *subcommand_usage(const Subcommand *subcommand)
{
    return g_strconcat(subcommand->name, " ", operand_names[subcommand->operand], NULL);
}

/* Text is taken as "file names" throughout, which GLib passes on without a conversion from the locale. */
static void add_serving_entries(GOptionContext *context, ServeOptions *serve, Written *written)
{
    const GOptionEntry entries[] = {
        {"listen", 0, 0, G_OPTION_ARG_FILENAME, &serve->listen, "HOST:PORT or unix:PATH (" DEFAULT_LISTEN ")",
         "ADDRESS"},
        {"public-url", 0, 0, G_OPTION_ARG_FILENAME, &written->public_url, "Where clients reach the server, for links",
         "URL"},
        {"cors-origin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &written->origins,
         "Let pages from there call the API; repeatable", "ORIGIN"},
        {"public", 0, 0, G_OPTION_ARG_NONE, &serve->is_public, "Show every project to anyone, without a token", NULL},
        {"trusted-proxy", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &written->proxies,
         "Believe the user name from this address or range; repeatable", "ADDRESS"},
        {"user-header", 0, 0, G_OPTION_ARG_FILENAME, &serve->user_header,
         "Where such a proxy puts the name (" DEFAULT_USER_HEADER ")", "NAME"},
        {"tls-certificate", 0, 0, G_OPTION_ARG_FILENAME, &serve->certificate,
         "Serve HTTPS with this PEM certificate chain", "FILE"},
        {"tls-key", 0, 0, G_OPTION_ARG_FILENAME, &serve->key, "The certificate's private key", "FILE"},
        {"rate", 0, 0, G_OPTION_ARG_INT, &serve->rate,
         "Requests a second from one address (1000, and no limit for this machine)", "N"},
        {"settings", 0, 0, G_OPTION_ARG_FILENAME, &serve->settings,
         "Lines of REFDEX_NAME=VALUE, such as the chat secrets", "FILE"},
        {"log", 0, 0, G_OPTION_ARG_FILENAME, &serve->log, "Which requests to log (errors)", "all|errors"},
        {0},
    };
    g_option_context_add_main_entries(context, entries, NULL);
}

static void add_entries(GOptionContext *context, Options *options, Written *written, const Subcommand *subcommand)
{
    IndexOptions *index = &options->index;
    const GOptionEntry indexing[] = {
        {"project", 0, 0, G_OPTION_ARG_FILENAME, &index->project, "The project's name (that of DIR)", "NAME"},
        {"version", 0, 0, G_OPTION_ARG_FILENAME, &index->version, "The version's name (current)", "NAME"},
        {"default", 0, 0, G_OPTION_ARG_NONE, &index->is_default, "Use this version for queries that name none", NULL},
        {"compdb", 0, 0, G_OPTION_ARG_FILENAME, &index->compdb,
         "compile_commands.json or compile_flags.txt (found in DIR or just below)", "FILE"},
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &index->excludes, "Leave these paths out; repeatable", "GLOB"},
        {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &index->encoding, "The encoding of the tree's text (UTF-8)", "NAME"},
        {"only-built", 0, 0, G_OPTION_ARG_NONE, &index->only_built,
         "Index files that no compile command reaches by spelling alone", NULL},
        {"full", 0, 0, G_OPTION_ARG_NONE, &index->full, "Parse every unit", NULL},
        {"watch", 0, 0, G_OPTION_ARG_NONE, &index->watch, "Keep running, and index again whenever the tree changes",
         NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &index->jobs, "Worker processes (one for each processor)", "N"},
        {"unit-seconds", 0, 0, G_OPTION_ARG_INT, &index->unit_seconds, "Give up on a unit after this long", "N"},
        {"unit-megabytes", 0, 0, G_OPTION_ARG_INT, &index->unit_megabytes, "Give up on a unit that needs more memory",
         "N"},
        {"no-sharing", 0, 0, G_OPTION_ARG_NONE, &index->no_sharing, "Parse the headers anew for every unit", NULL},
        {0},
    };
    const GOptionEntry sharding[] = {
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &written->shard,
         "Parse part I of N; the last part to end publishes them all", "I/N"},
        {0},
    };
    const GOptionEntry granting[] = {
        {"project", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->grant.projects,
         "For add: show only this project; repeatable (all of them)", "NAME"},
        {0},
    };
    const GOptionEntry dropping[] = {
        {"version", 0, 0, G_OPTION_ARG_FILENAME, &index->version, "Drop only this version", "NAME"},
        {0},
    };
    const GOptionEntry storing[] = {
        {"state", 0, 0, G_OPTION_ARG_FILENAME, &options->state,
         "Where the private database lives ($REFDEX_STATE, or $XDG_DATA_HOME/refdex)", "DIR"},
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &options->database, "Use your own PostgreSQL server ($REFDEX_DB)", "URI"},
        {0},
    };
    if (subcommand->serves)
        add_serving_entries(context, &options->serve, written);
    const GOptionEntry *const by_operand[] = {
        [OPERAND_DIRECTORY] = indexing,
        [OPERAND_OPTIONAL_DIRECTORY] = indexing,
        [OPERAND_PROJECT] = dropping,
        [OPERAND_ACTION] = granting,
    };
    if (by_operand[subcommand->operand])
        g_option_context_add_main_entries(context, by_operand[subcommand->operand], NULL);
    if (subcommand->operand == OPERAND_DIRECTORY)
        g_option_context_add_main_entries(context, sharding, NULL);
    g_option_context_add_main_entries(context, storing, NULL);
}

static bool settle_number(int *number, const char *option, int most, GError **error)
{
    if (*number == NOT_GIVEN)
        *number = 0;
    else if (*number < 1 || *number > most)
        return raise_error(error, ERROR_INVALID, "%s takes a number from 1 to %d, not %d", option, most, *number);
    return true;
}

static bool has_index_option(const IndexOptions *index)
{
    return index->project || index->version || index->is_default || index->compdb || index->excludes ||
           index->encoding || index->jobs || index->only_built || index->full || index->no_sharing || index->watch ||
           index->unit_seconds || index->unit_megabytes;
}

/* Before any server is started for it. */
static bool check_directory(const char *path, GError **error)
{
    auto_close int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return directory >= 0 || raise_errno(error, "cannot index", path);
}

static bool take_action(GrantOptions *grant, const Subcommand *subcommand, char **operands, GError **error)
{
    static const char *const words[] = {[ACTION_ADD] = "add", [ACTION_LIST] = "list", [ACTION_REVOKE] = "revoke"};
    while (grant->action < G_N_ELEMENTS(words) && g_strcmp0(operands[0], words[grant->action]) != 0)
        grant->action++;
    if (grant->action == G_N_ELEMENTS(words) || g_strv_length(operands) != (grant->action == ACTION_LIST ? 1 : 2))
        return raise_error(error, ERROR_INVALID, "%s takes add NAME, list, or revoke NAME", subcommand->name);
    if (grant->projects && grant->action != ACTION_ADD)
        return raise_error(error, ERROR_INVALID, "--project is only for %s add", subcommand->name);
    grant->name = g_strdup(operands[1]);
    return true;
}

static bool take_operand(Options *options, const Subcommand *subcommand, char **operands, GError **error)
{
    if (g_strcmp0(*operands, "--") == 0)
        operands++;
    if (subcommand->operand == OPERAND_ACTION)
        return take_action(&options->grant, subcommand, operands, error);
    guint count = g_strv_length(operands), most = subcommand->operand != OPERAND_NONE;
    if (count > most)
        return raise_error(error, ERROR_INVALID, "unexpected argument '%s'; see refdex %s --help", operands[most],
                           subcommand->name);
    if (count == 0 && subcommand->operand == OPERAND_OPTIONAL_DIRECTORY)
        return !has_index_option(&options->index) ||
               raise_error(error, ERROR_INVALID, "the options for indexing need a DIR to index");
    if (count < most)
        return raise_error(error, ERROR_INVALID, "%s needs a %s; see refdex %s --help", subcommand->name,
                           operand_names[subcommand->operand], subcommand->name);
    if (subcommand->operand == OPERAND_PROJECT)
        options->index.project = g_strdup(*operands);
    else if (count)
        options->index.directory = g_strdup(*operands);
    return !options->index.directory || check_directory(options->index.directory, error);
}

static char *from_environment(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? g_strdup(value) : NULL;
}

/* An option outranks both variables. */
static bool settle_storage(Options *options, GError **error)
{
    if ((options->state && !*options->state) || (options->database && !*options->database))
        return raise_error(error, ERROR_INVALID, "--state and --db cannot be empty");
    if (!options->state && !options->database)
        options->database = from_environment("REFDEX_DB");
    g_autofree char *state = options->state ? options->state : from_environment("REFDEX_STATE");
    options->state =
        state ? g_canonicalize_filename(state, NULL) : g_build_filename(g_get_user_data_dir(), "refdex", NULL);
    options->index.state = options->state;
    return !options->database || database_check_connection(options->database, error);
}

static bool settle_shard(IndexOptions *index, const char *text, GError **error)
{
    if (!text)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    guint64 shard = 0, count = 0;
    if (g_strv_length(parts) != 2 || !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &shard, NULL))
        return raise_error(error, ERROR_INVALID, "--shard takes I/N, with I from 1 to N and N at most %d, not '%s'",
                           MOST_SHARDS, text);
    index->shard = (int)shard;
    index->shard_count = (int)count;
    return !index->watch || raise_error(error, ERROR_INVALID, "--shard and --watch cannot be used together");
}

static bool settle_origins(ServeOptions *serve, char **texts, GError **error)
{
    serve->origins = g_ptr_array_new_with_free_func(g_free);
    for (char **text = texts; text && *text; text++) {
        g_auto(WebAddress) address = {0};
        if (!web_address_parse(&address, *text, "--cors-origin", error))
            return false;
        if (!g_str_equal(address.origin, address.whole))
            return raise_error(error, ERROR_INVALID, "an origin has no path: use --cors-origin %s", address.origin);
        if (!g_ptr_array_find_with_equal_func(serve->origins, address.origin, g_str_equal, NULL))
            g_ptr_array_add(serve->origins, g_steal_pointer(&address.origin));
    }
    return true;
}

static bool settle_serving(ServeOptions *serve, const Written *written, GError **error)
{
    if (serve->user_header && !written->proxies)
        return raise_error(error, ERROR_INVALID, "--user-header needs --trusted-proxy");
    if (!serve->user_header)
        serve->user_header = g_strdup(DEFAULT_USER_HEADER);
    if (!serve->listen)
        serve->listen = g_strdup(DEFAULT_LISTEN);
    if (!serve->log)
        serve->log = g_strdup("errors");
    if (!g_regex_match_simple("^[A-Za-z0-9-]{1,64}\\z", serve->user_header, G_REGEX_RAW, 0))
        return raise_error(error, ERROR_INVALID, "--user-header takes a header's name, not '%s'", serve->user_header);
    if (!g_str_equal(serve->log, "all") && !g_str_equal(serve->log, "errors"))
        return raise_error(error, ERROR_INVALID, "--log takes all or errors, not '%s'", serve->log);
    if (!serve->certificate != !serve->key)
        return raise_error(error, ERROR_INVALID, "--tls-certificate and --tls-key go together");
    serve->proxies = network_parse_ranges(written->proxies, "--trusted-proxy", error);
    return serve->proxies && settle_number(&serve->rate, "--rate", MOST_RATE, error) &&
           settle_origins(serve, written->origins, error) &&
           (!written->public_url || web_address_parse(&serve->public_url, written->public_url, "--public-url", error));
}

bool options_parse(Options *options, const Subcommand *subcommand, char **arguments, GError **error)
{
    IndexOptions *index = &options->index;
    index->jobs = index->unit_seconds = index->unit_megabytes = options->serve.rate = NOT_GIVEN;
    g_auto(Written) written = {0};
    g_autofree char *program = g_strconcat("refdex ", subcommand->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(operand_names[subcommand->operand]);
    g_option_context_set_summary(context, subcommand->summary);
    add_entries(context, options, &written, subcommand);
    g_auto(GStrv) rest = g_strdupv(arguments);
    if (!g_option_context_parse_strv(context, &rest, error))
        return false;
    return settle_serving(&options->serve, &written, error) && settle_shard(index, written.shard, error) &&
           settle_number(&index->jobs, "--jobs", MOST_JOBS, error) &&
           settle_number(&index->unit_seconds, "--unit-seconds", MOST_SECONDS, error) &&
           settle_number(&index->unit_megabytes, "--unit-megabytes", MOST_MEGABYTES, error) &&
           take_operand(options, subcommand, rest + 1, error) && settle_storage(options, error);
}

static void serving_release(ServeOptions *serve)
{
    g_free(serve->listen);
    web_address_release(&serve->public_url);
    g_clear_pointer(&serve->origins, g_ptr_array_unref);
    g_clear_pointer(&serve->proxies, g_ptr_array_unref);
    g_free(serve->user_header);
    g_free(serve->certificate);
    g_free(serve->key);
    g_free(serve->settings);
    g_free(serve->log);
}

void options_release(Options *options)
{
    g_free(options->state);
    g_free(options->database);
    serving_release(&options->serve);
    g_free(options->grant.name);
    g_strfreev(options->grant.projects);
    g_free(options->index.directory);
    g_free(options->index.project);
    g_free(options->index.version);
    g_free(options->index.compdb);
    g_free(options->index.encoding);
    g_strfreev(options->index.excludes);
}
