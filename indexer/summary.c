#include "indexer/summary.h"

#include "common/printable.h"
#include "indexer/store/snapshot.h"

#define PATHS_NAMED 5
#define FAILURES_NAMED 50

void summary_print_opening(const Project *project, bool only_built)
{
    if (project->compdb)
        print_line(stdout, "Indexing %s with %s.", project->scope.root, project->compdb);
    else
        print_line(stdout, "No compile_commands.json in or just below %s, so %s; name one with --compdb FILE.",
                   project->scope.root,
                   only_built ? "files are indexed by spelling alone" : "commands will be inferred");
    if (project->excludes[0]) {
        g_autofree char *patterns = g_strjoinv(", ", project->excludes);
        print_line(stdout, "Excluding %s.", patterns);
    }
    if (project->scope.encoding)
        print_line(stdout, "Reading text as %s.", project->scope.encoding);
    for (GStrv pattern = project->excludes; *pattern; pattern++)
        if (project_lacks(project, *pattern))
            print_line(stdout, "  Nothing matches %s; a pattern starts at the top of the tree, and **/ at any depth.",
                       *pattern);
}

static const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void report_paths(GPtrArray *report, const char *noun, const char *trouble, const GPtrArray *paths)
{
    if (paths->len == 0)
        return;
    g_autofree const char **sorted = g_memdup2(paths->pdata, paths->len * sizeof(char *));
    qsort(sorted, paths->len, sizeof *sorted, compare_texts);
    g_autoptr(GString) list = g_string_new(sorted[0]);
    for (guint i = 1; i < MIN(paths->len, PATHS_NAMED); i++)
        g_string_append_printf(list, ", %s", sorted[i]);
    if (paths->len > PATHS_NAMED)
        g_string_append_printf(list, " and %u more", paths->len - PATHS_NAMED);
    g_ptr_array_add(report,
                    g_strdup_printf("%u %s%s %s: %s", paths->len, noun, plural(paths->len), trouble, list->str));
}

static void report_units(GPtrArray *report, const GPtrArray *units)
{
    g_autoptr(GPtrArray) with_errors = g_ptr_array_new();
    g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < units->len; i++) {
        const Unit *unit = units->pdata[i];
        const char *name = unit->path ? unit->path : "a batch of headers";
        if (unit->is_shared)
            continue;
        if (unit->failure)
            g_ptr_array_add(failures, g_strdup_printf("%s failed: %s", name, unit->failure));
        else if (unit->errors > 0)
            g_ptr_array_add(with_errors, (char *)name);
    }
    report_paths(report, "unit", "with compile errors", with_errors);
    g_ptr_array_sort(failures, compare_texts);
    for (guint i = 0; i < MIN(failures->len, FAILURES_NAMED); i++)
        g_ptr_array_add(report, g_strdup(failures->pdata[i]));
    if (failures->len > FAILURES_NAMED)
        g_ptr_array_add(report, g_strdup_printf("%u more failed.", failures->len - FAILURES_NAMED));
    if (with_errors->len + failures->len > 0)
        g_ptr_array_add(report, g_strdup("/api/v1/diagnostics has the details."));
}

static void report_documents(GPtrArray *report, const Contents *contents, Content content, const char *trouble)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < contents->documents->len; i++) {
        const Document *document = &g_array_index(contents->documents, Document, i);
        bool is_c = language_is_c_or_cxx(document->language);
        bool is_as_expected = content == CONTENT_TEXT && (!is_c || document->parsed != PARSED_SPELLED);
        if (document->content == content && !is_as_expected)
            g_ptr_array_add(paths, (char *)contents_path(contents, document));
    }
    report_paths(report, "file", trouble, paths);
}

/* With no `flag`, those that Ctags failed on. */
static void report_receipts(GPtrArray *report, const Contents *contents, ReceiptFlag flag, const char *trouble)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < contents->receipts->len; i++) {
        const Receipt *receipt = &g_array_index(contents->receipts, Receipt, i);
        if (flag ? receipt->flags & flag : receipt->untagged_after)
            g_ptr_array_add(paths, (char *)receipt->path);
    }
    report_paths(report, "file", trouble, paths);
}

GPtrArray *summary_report(const Summary *summary)
{
    const Contents *contents = summary->contents;
    Coverage coverage = coverage_of(contents);
    g_autofree char *size = g_format_size(coverage.bytes);
    GPtrArray *report = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(
        report, g_strdup_printf("%u file%s, %s.", contents->documents->len, plural(contents->documents->len), size));
    g_ptr_array_add(report, g_strdup_printf("%u parsed cleanly, %u with errors, %u not parsed, %u skipped.",
                                            coverage.clean, coverage.with_errors, coverage.spelled, coverage.skipped));
    if (coverage.inferred > 0)
        g_ptr_array_add(report, g_strdup_printf("%u file%s parsed with an inferred command.", coverage.inferred,
                                                plural(coverage.inferred)));
    for (guint i = 0; i < summary->notes->len; i++)
        g_ptr_array_add(report, g_strdup(summary->notes->pdata[i]));

    g_autofree char *too_large = g_strdup_printf("skipped as larger than %u MiB", TEXT_MAX_BYTES >> 20);
    report_documents(report, contents, CONTENT_TEXT, "of C or C++ indexed by spelling only");
    report_documents(report, contents, CONTENT_BINARY, "skipped as binary");
    report_documents(report, contents, CONTENT_TOO_LARGE, too_large);
    report_documents(report, contents, CONTENT_UNREADABLE, "skipped as unreadable");
    const char *encoding = summary->project->scope.encoding;
    g_autofree char *invalid = g_strdup_printf("not valid %s (see --encoding)", encoding ? encoding : "UTF-8");
    report_receipts(report, contents, RECEIPT_INVALID, invalid);
    report_receipts(report, contents, 0, "with no definitions, since Ctags crashed or passed a limit");
    report_paths(report, "path", "that could not be listed", summary->unreadable);
    report_receipts(report, contents, RECEIPT_SECRET, "left out for holding a private key");
    report_receipts(report, contents, RECEIPT_CHANGED, "changed during the run, so index again");
    report_units(report, summary->units);
    return report;
}

static void print_work(const GPtrArray *units)
{
    unsigned parsed = 0, total = 0;
    for (guint i = 0; i < units->len; i++) {
        const Unit *unit = units->pdata[i];
        total += !unit->is_shared;
        parsed += !unit->is_shared && unit->is_new;
    }
    if (total > 0)
        print_line(stdout, "  Parsed %u of %u unit%s.", parsed, total, plural(total));
}

void summary_print(const Project *project, double seconds, const GPtrArray *units, const GPtrArray *report,
                   const GPtrArray *laggards)
{
    print_line(stdout, "%s %s, version %s, in %.1f s: %s", units ? "Published" : "Found nothing changed in",
               project->name, project->version, seconds, (const char *)report->pdata[0]);
    if (units)
        print_work(units);
    g_autoptr(GPtrArray) advice = g_ptr_array_new_with_free_func(g_free);
    report_paths(advice, "other version", "may show what is now excluded, until indexed again or dropped", laggards);
    for (guint i = 1; i < report->len; i++)
        print_line(stdout, "  %s", (const char *)report->pdata[i]);
    if (advice->len > 0)
        print_line(stdout, "  %s", (const char *)advice->pdata[0]);
}

void summary_print_shard(const Project *project, const IndexOptions *options, double seconds, const GPtrArray *units,
                         int lacking)
{
    print_line(stdout, "Stored shard %d/%d of %s, version %s, in %.1f s.", options->shard, options->shard_count,
               project->name, project->version, seconds);
    print_work(units);
    if (lacking > 0)
        print_line(stdout, "  It is published once %d more shard%s of this tree %s in.", lacking, plural(lacking),
                   lacking == 1 ? "is" : "are");
}
