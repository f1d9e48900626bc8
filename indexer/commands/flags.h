/*
 * Which flags reach the parser. A compile database is input, so these are lists of what is allowed: flags that change
 * a parse or define a macro, that clang accepts, and that load, run and write nothing.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    VALUE_IGNORED,
    VALUE_MACRO,
    VALUE_DIRECTORY,
    VALUE_HEADER,
    VALUE_LANGUAGE,
    VALUE_TARGET,
} ValueType;

/* An option whose value is attached to it or is the next word. */
typedef struct {
    const char *spelling;
    ValueType type;
    const char *passed_as; /* one word with its value if it has two characters or ends in = */
} ValueOption;

/* The option that `word` starts with, or NULL. `*value` is the rest of the word, or NULL if there is no rest. */
const ValueOption *flags_value_option(const char *word, const char **value);

/* For flags without a separate value. `target` is a triple, or NULL for this machine. */
bool flag_changes_parse(const char *flag, const char *target);
/* False for a flag that only the other language has, such as its -std. */
bool flag_suits_language(const char *flag, bool is_cxx);

/* Whether clang has a target for the architecture that a triple starts with. */
bool target_is_known(const char *triple);

/* Matches a whole text against a pattern that is compiled into `*compiled` on first use. */
bool matches_pattern(GRegex **compiled, const char *pattern, const char *text);
