#include "indexer/unit.h"

static void contribution_clear(void *element)
{
    Contribution *contribution = element;
    g_free(contribution->path);
    g_bytes_unref(contribution->facts);
}

static void diagnostic_clear(void *element)
{
    Diagnostic *diagnostic = element;
    g_free(diagnostic->path);
    g_free(diagnostic->message);
}

Unit *unit_new(void)
{
    Unit *unit = g_new0(Unit, 1);
    unit->contributions = g_array_new(false, false, sizeof(Contribution));
    g_array_set_clear_func(unit->contributions, contribution_clear);
    unit->diagnostics = g_array_new(false, false, sizeof(Diagnostic));
    g_array_set_clear_func(unit->diagnostics, diagnostic_clear);
    return unit;
}

void unit_free(Unit *unit)
{
    g_free(unit->path);
    g_array_unref(unit->contributions);
    g_array_unref(unit->diagnostics);
    g_free(unit->failure);
    g_strfreev(unit->loners);
    g_bytes_unref(unit->log);
    g_bytes_unref(unit->inputs);
    g_free(unit);
}
