/* One Lucene term as a term of `q` that finds what OpenGrok's tokens would. */
#pragma once

#include "api/adapters/opengrok/lucene.h"

/* Bytes that UTF-8 never has stand for the wildcards, so that a `*` in a term is just that. */
#define WILD_ANY '\xFE'
#define WILD_ONE '\xFF'

/* A word or a phrase that is not blank, with its escapes undone. */
void term_append_words(GString *q, LuceneField field, const char *text);
/* What stood between slashes. Returns NULL, or a complaint. */
const char *term_append_regex(GString *q, LuceneField field, const char *regex);
