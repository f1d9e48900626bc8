#include "cli/options.h"

#include "cli/child.h"
#include "common/error.h"

#include <fcntl.h>

#define DEFAULT_LISTEN "127.0.0.1:8080"

enum { NOT_GIVEN = G_MININT, MOST_JOBS = 1024, MOST_SECONDS = 7 * 24 * 3600, MOST_MEGABYTES = 1 << 24 };

static const char *const operand_names[] = {
    [OPERAND_NONE] = "",
    [OPERAND_DIRECTORY] = "DIR",
    [OPERAND_OPTIONAL_DIRECTORY] = "[DIR]",
    [OPERAND_PROJECT] = "PROJECT",
};

char *subcommand_usage(const Subcommand *subcommand)
{
    return g_strconcat(subcommand->name, " ", operand_names[subcommand->operand], NULL);
}

/* Text is taken as "file names" throughout, which GLib passes on without a conversion from the locale. */
static void add_entries(GOptionContext *context, Options *options, const Subcommand *subcommand)
{
    IndexOptions *index = &options->index;
    const GOptionEntry serving[] = {
        {"listen", 0, 0, G_OPTION_ARG_FILENAME, &options->listen,
         "A loopback HOST:PORT, or unix:PATH (" DEFAULT_LISTEN ")", "ADDRESS"},
        {0},
    };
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
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &index->jobs, "Worker processes (one for each processor)", "N"},
        {"unit-seconds", 0, 0, G_OPTION_ARG_INT, &index->unit_seconds, "Give up on a unit after this long", "N"},
        {"unit-megabytes", 0, 0, G_OPTION_ARG_INT, &index->unit_megabytes, "Give up on a unit that needs more memory",
         "N"},
        {"no-sharing", 0, 0, G_OPTION_ARG_NONE, &index->no_sharing, "Parse the headers anew for every unit", NULL},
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
        g_option_context_add_main_entries(context, serving, NULL);
    if (subcommand->operand != OPERAND_NONE)
        g_option_context_add_main_entries(context, subcommand->operand == OPERAND_PROJECT ? dropping : indexing, NULL);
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
           index->encoding || index->jobs || index->only_built || index->full || index->no_sharing ||
           index->unit_seconds || index->unit_megabytes;
}

/* Before any server is started for it. */
static bool check_directory(const char *path, GError **error)
{
    auto_close int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return directory >= 0 || raise_errno(error, "cannot index", path);
}

static bool take_operand(Options *options, const Subcommand *subcommand, char **operands, GError **error)
{
    if (g_strcmp0(*operands, "--") == 0)
        operands++;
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
    return true;
}

bool options_parse(Options *options, const Subcommand *subcommand, char **arguments, GError **error)
{
    IndexOptions *index = &options->index;
    index->jobs = index->unit_seconds = index->unit_megabytes = NOT_GIVEN;
    g_autofree char *program = g_strconcat("refdex ", subcommand->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(operand_names[subcommand->operand]);
    g_option_context_set_summary(context, subcommand->summary);
    add_entries(context, options, subcommand);
    g_auto(GStrv) rest = g_strdupv(arguments);
    if (!g_option_context_parse_strv(context, &rest, error))
        return false;
    if (!options->listen)
        options->listen = g_strdup(DEFAULT_LISTEN);
    return settle_number(&index->jobs, "--jobs", MOST_JOBS, error) &&
           settle_number(&index->unit_seconds, "--unit-seconds", MOST_SECONDS, error) &&
           settle_number(&index->unit_megabytes, "--unit-megabytes", MOST_MEGABYTES, error) &&
           take_operand(options, subcommand, rest + 1, error) && settle_storage(options, error);
}

void options_release(Options *options)
{
    g_free(options->state);
    g_free(options->database);
    g_free(options->listen);
    g_free(options->index.directory);
    g_free(options->index.project);
    g_free(options->index.version);
    g_free(options->index.compdb);
    g_free(options->index.encoding);
    g_strfreev(options->index.excludes);
}
