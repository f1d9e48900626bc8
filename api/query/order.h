#pragma once

#include "api/query/selection.h"

/* Puts a finished selection's files in the order of `sort`, as far as the page reaches. */
bool selection_order(Selection *selection, GError **error);
