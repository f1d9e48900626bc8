/*
 * What one parse included, defined and read, by name. A precompiled header keeps its trace beside it, so that a unit on
 * top can resolve names against it and can be checked against the order in which it would have met those headers.
 *
 * Traces form a chain like the precompiled headers. File numbers run on through the chain, and file 0 is the command
 * line. A file that is entered several times counts as one.
 */
#pragma once

#include "indexer/sharing/directives.h"

#define COMMAND_LINE 0

typedef struct {
    uint32_t file, offset;
} Spot;

typedef enum {
    FILE_IN_PROJECT = 1 << 0,
    FILE_GUARDED = 1 << 1,
    FILE_SOURCE = 1 << 2,   /* not a header */
    FILE_MADE_UP = 1 << 3,  /* the main file of a layer, survey or batch */
    FILE_REPEATED = 1 << 4, /* a list with no guard, which is read anew wherever it is included */
} FileFlag;

typedef struct {
    uint32_t real_path; /* offset into the strings, like the other text in these records */
    uint32_t size;
    uint32_t flags;
} TraceFile;

typedef enum {
    INCLUDE_ANGLED = 1 << 0,
    INCLUDE_BRACED = 1 << 1,  /* it stands inside braces */
    INCLUDE_SPECIAL = 1 << 2, /* #include_next or a macro: the name alone does not repeat it */
    INCLUDE_IMPORT = 1 << 3,
} IncludeFlag;

/* An #include that was carried out and found its file, even if a guard then kept the file out. */
typedef struct {
    Spot at;
    uint32_t target;
    uint32_t name;
    uint32_t flags;
} Include;

typedef enum {
    DEFINES_MACRO,
    DEFINES_FUNCTION_MACRO,
    DEFINES_NOTHING,     /* #undef */
    DEFINES_DECLARATION, /* in the project, at namespace scope */
    DEFINES_USING,       /* a using-declaration of a typedef */
} DefinitionType;

/* The first member of this and the next records is a name: macro_name(), or declaration_name(). */
typedef struct {
    uint64_t name;
    uint64_t id, parent; /* of the symbol */
    Spot at;
    uint32_t sequence; /* counts the preprocessor's events in this parse */
    uint32_t qualified_name;
    uint32_t shape; /* of a function's parameters; 0 for a template */
    uint32_t head;  /* of a template's first parameter, if that is a class whatever the arguments; else 0 */
    uint16_t symbol_flags;
    uint8_t kind, type;
} Definition;

typedef enum {
    MENTION_BODY, /* in the body of a macro */
    MENTION_TEST, /* in a condition, at a time when no such macro was defined */
    MENTION_UNDEF,
    MENTION_PRELUDE, /* a use of a macro that each unit on this header defines for itself */
} MentionType;

/* A word that stands for whatever macro of that name the unit has, even a later one. */
typedef struct {
    Word word;
    uint64_t macro; /* the name of the macro whose body it is */
    uint32_t file;
    uint8_t type;
    bool is_settled; /* its own file defines the name */
} Mention;

typedef enum {
    USE_CALLED = 1 << 0, /* a function-like macro of that name would be expanded */
    USE_TESTED = 1 << 1, /* only defined, undefined or asked after: any macro of that name counts, but not its body */
    /* An upper-case word in the project's code, which only a macro or a declaration in the trace could give a meaning.
     */
    USE_CONSTANT = 1 << 2,
    USE_INERT = 1 << 3, /* a constant that meant nothing, like one that ends up in a string; each of these is listed */
    USE_FUNCTION = 1 << 4,
    USE_TEMPLATE = 1 << 5, /* the function that was chosen is one */
} UseFlag;

/* An identifier in active code or a directive, once between two includes; or a call of an overloadable function. */
typedef struct {
    uint64_t name;
    uint64_t scope; /* the function's parent */
    Spot at;
    uint32_t flags;
    /* For a function: */
    uint32_t shape;  /* of the arguments, if they fit it with no conversion; else 0 */
    uint32_t head;   /* of the first of them */
    uint64_t chosen; /* its id; 0 if it was the only candidate of a call that is still open */
} Use;

/* A use and a definition of one name in two files, which some unit might meet in the other order. */
typedef struct {
    Use use;
    Spot definition;
} Crossing;

typedef struct Trace Trace;
struct Trace {
    const Trace *base;
    uint32_t depth;      /* 0 without a base */
    uint32_t first_file; /* the number of files[0] */
    uint32_t main_file;
    uint32_t skipped_ranges; /* in the whole chain */
    GArray *files, *includes;
    /* These are in order of name after trace_sort. */
    GArray *definitions, *mentions, *uses;
    GArray *expanded; /* of uint64_t: the macros that the project's text expands */
    GArray *crossings;
    GArray *strings;
};

static inline uint64_t declaration_name(const char *text, size_t length)
{
    return hash_bytes(1, text, length);
}

Trace *trace_new(const Trace *base);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

uint32_t trace_add_string(Trace *trace, const char *text, size_t length);
void trace_sort(Trace *trace);

bool trace_save(const Trace *trace, const char *path, GError **error);
Trace *trace_load(const char *path, const Trace *base, GError **error);

static inline const char *trace_string(const Trace *trace, uint32_t offset)
{
    return trace->strings->data + offset;
}

static inline uint32_t trace_file_count(const Trace *trace)
{
    return trace->first_file + trace->files->len;
}

/* The trace in the chain that first read the file. */
const Trace *trace_owner(const Trace *trace, uint32_t file);
const TraceFile *trace_file(const Trace *trace, uint32_t file);
const char *trace_file_path(const Trace *trace, uint32_t file);

/* What a made-up file defines stands in for what each unit on it defines. */
static inline bool trace_is_prelude(const Trace *trace, uint32_t file)
{
    return trace_file(trace, file)->flags & FILE_MADE_UP;
}

/* Steps through the records of one name in a chain: `for (Matches m = trace_find(...); (r = matches_next(&m));)`. */
typedef struct {
    const Trace *trace; /* holds the record last returned */
    size_t member;
    uint64_t name;
    guint index;
} Matches;

#define trace_find(trace, array, name) matches_start((trace), offsetof(Trace, array), (name))
Matches matches_start(const Trace *trace, size_t member, uint64_t name);
const void *matches_next(Matches *matches);

/* Calls `visit` with the name, and with each macro whose body leads to it, until that returns true. */
bool trace_any_leads_to(const Trace *trace, uint64_t name, bool only_project,
                        bool (*visit)(uint64_t name, void *context), void *context);
