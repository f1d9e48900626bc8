#pragma once

#include <glib.h>
#include <stdio.h>

/* Prints exactly one line, and flushes. Control characters in the values are shown as \xNN, so no terminal obeys them.
 */
void print_line(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);
