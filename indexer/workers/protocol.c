#include "indexer/workers/protocol.h"

#include "common/facts.h"

#define JOB_TYPE "(uayayaaybaayay)"
#define OUTCOME_TYPE "(uumsa(ayuus)a(ayayayay)aay)"

void outcome_release(Outcome *outcome)
{
    g_clear_pointer(&outcome->unit, unit_free);
}

static bool send_message(GOutputStream *stream, GVariant *floating)
{
    g_autoptr(GVariant) message = g_variant_ref_sink(floating);
    uint64_t size = g_variant_get_size(message);
    GOutputVector parts[] = {{&size, sizeof size}, {g_variant_get_data(message), size}};
    return g_output_stream_writev_all(stream, parts, G_N_ELEMENTS(parts), NULL, NULL, NULL);
}

static bool read_exactly(GInputStream *stream, void *buffer, size_t size)
{
    gsize count;
    return g_input_stream_read_all(stream, buffer, size, &count, NULL, NULL) && count == size;
}

static GVariant *receive_message(GInputStream *stream, const char *type)
{
    uint64_t size;
    if (!read_exactly(stream, &size, sizeof size))
        return NULL;
    g_autofree void *data = g_try_malloc(size);
    if (!data || !read_exactly(stream, data, size))
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_take(g_steal_pointer(&data), size);
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, true));
}

bool job_send(GOutputStream *stream, const Job *job)
{
    return send_message(stream, g_variant_new("(u^ay^ay^aayb^aay^ay)", job->type, job->directory, job->file,
                                              job->arguments, job->is_cxx, job->layers, job->model ? job->model : ""));
}

bool job_receive(GInputStream *stream, bool (*run)(const Job *job, void *context), void *context)
{
    g_autoptr(GVariant) message = receive_message(stream, JOB_TYPE);
    if (!message)
        return false;
    Job job;
    guint32 type;
    gboolean is_cxx;
    g_autofree const char **arguments = NULL, **layers = NULL;
    g_variant_get(message, "(u^&ay^&ay^a&ayb^a&ay^&ay)", &type, &job.directory, &job.file, &arguments, &is_cxx, &layers,
                  &job.model);
    job.type = type;
    job.is_cxx = is_cxx;
    job.arguments = arguments;
    job.layers = layers;
    return run(&job, context);
}

static GVariant *digest_variant(const Digest *digest)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, digest->bytes, sizeof digest->bytes, 1);
}

static Digest variant_digest(GVariant *variant)
{
    Digest digest = {0};
    if (g_variant_get_size(variant) == sizeof digest.bytes)
        g_variant_store(variant, digest.bytes);
    return digest;
}

bool outcome_send(GOutputStream *stream, const Outcome *outcome)
{
    const Unit *unit = outcome->unit;
    GVariantBuilder diagnostics, contributions;
    g_variant_builder_init(&diagnostics, G_VARIANT_TYPE("a(ayuus)"));
    for (guint i = 0; i < unit->diagnostics->len; i++) {
        const Diagnostic *diagnostic = &g_array_index(unit->diagnostics, Diagnostic, i);
        g_variant_builder_add(&diagnostics, "(^ayuus)", diagnostic->path ? diagnostic->path : "", diagnostic->at.line,
                              diagnostic->at.column, diagnostic->message);
    }
    g_variant_builder_init(&contributions, G_VARIANT_TYPE("a(ayayayay)"));
    for (guint i = 0; i < unit->contributions->len; i++) {
        const Contribution *contribution = &g_array_index(unit->contributions, Contribution, i);
        g_variant_builder_add(&contributions, "(^ay@ay@ay@ay)", contribution->path, digest_variant(&contribution->text),
                              digest_variant(&contribution->digest),
                              g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, contribution->facts, true));
    }
    g_autofree char *failure = unit->failure ? g_utf8_make_valid(unit->failure, -1) : NULL;
    return send_message(stream,
                        g_variant_new("(uumsa(ayuus)a(ayayayay)^aay)", outcome->sound_layers, unit->errors, failure,
                                      &diagnostics, &contributions, unit->loners ? unit->loners : (char *[]){NULL}));
}

bool outcome_receive(GInputStream *stream, Outcome *outcome)
{
    g_autoptr(GVariant) message = receive_message(stream, OUTCOME_TYPE);
    if (!message)
        return false;
    Unit *unit = outcome->unit = unit_new();
    g_autoptr(GVariantIter) diagnostics = NULL, contributions = NULL;
    g_variant_get(message, "(uumsa(ayuus)a(ayayayay)^aay)", &outcome->sound_layers, &unit->errors, &unit->failure,
                  &diagnostics, &contributions, &unit->loners);

    Diagnostic diagnostic;
    while (g_variant_iter_next(diagnostics, "(^ayuus)", &diagnostic.path, &diagnostic.at.line, &diagnostic.at.column,
                               &diagnostic.message)) {
        if (!*diagnostic.path)
            g_clear_pointer(&diagnostic.path, g_free);
        g_array_append_val(unit->diagnostics, diagnostic);
    }
    for (;;) {
        char *path;
        g_autoptr(GVariant) text = NULL, digest = NULL, facts = NULL;
        if (!g_variant_iter_next(contributions, "(^ay@ay@ay@ay)", &path, &text, &digest, &facts))
            return true;
        /* The copy is aligned, and does not keep the whole message alive. */
        Contribution contribution = {path, variant_digest(text), variant_digest(digest),
                                     g_bytes_new(g_variant_get_data(facts), g_variant_get_size(facts)), false};
        const FactsHeader *header = g_bytes_get_data(contribution.facts, NULL);
        contribution.is_whole = g_variant_get_size(facts) >= sizeof *header && (header->flags & FACTS_WHOLE);
        g_array_append_val(unit->contributions, contribution);
    }
}
