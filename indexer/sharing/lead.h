/* How a unit begins: the macros that it is given or defines, and the headers that it includes before any code. */
#pragma once

#include "indexer/commands/command.h"

#include <stdint.h>

typedef struct {
    uint64_t name;
    char *text;       /* "-DX=1", or a whole #define with its line end */
    char *stand_in;   /* the same for all macros of this shape that only make strings; else NULL */
    GArray *mentions; /* of uint64_t: the names in its body */
    guint includes_before;
    bool is_option;
} LeadMacro;

typedef struct {
    GPtrArray *flags;    /* the arguments that every parse needs, borrowed from the command */
    GPtrArray *forced;   /* those that a root header uses up: -include, -U and the like */
    GArray *macros;      /* of LeadMacro, in order */
    GPtrArray *includes; /* whole #include lines that work from any directory; none that a condition governs */
    size_t source_size;
} Lead;

/* A source that cannot be read has no includes. */
void lead_init(Lead *lead, const Command *command, const char *encoding);
void lead_release(Lead *lead);

/* The line that includes, from any directory, what `name` means in the file at `includer`. */
char *include_line(const char *includer, const char *name, bool is_angled);
