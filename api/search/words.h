/* Finds the symbols that text hits fall on, from the postings of their words. */
#pragma once

#include "api/search/deadline.h"
#include "api/search/match.h"

/* Notes the word that the match touches. The word points into `line`. */
void words_note(Match *match, Span line);

/* `matches` are in order of file and position. Looks up at most that many distinct words, whole ones first. */
bool words_resolve(const Query *query, Match *const *matches, size_t count, size_t most_words, Deadline *deadline,
                   GError **error);
