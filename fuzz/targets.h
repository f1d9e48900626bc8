/*
 * A target feeds any bytes to some parsers, and aborts if one breaks a promise of its header. fuzz/run explores with
 * them, and tests/unit/fuzz.c replays fuzz/corpus/TARGET/. Each says at its top how it reads its input.
 */
#pragma once

#include "api/support/unicode.h"

void fuzz_bodies(Span input);
void fuzz_commands(Span input);
void fuzz_diff(Span input);
void fuzz_query(Span input);
void fuzz_search(Span input);
void fuzz_source(Span input);
void fuzz_stored(Span input);

#define require(condition) g_assert_true(condition)

/* Removes a line from the input, and gives it as a string in the arena. */
char *take_line(Arena *arena, Span *input);
/* A copy that ends where its allocation does, so that AddressSanitizer sees a read past it. */
Span copy_exactly(Arena *arena, Span bytes);

bool lies_within(Span part, Span whole);
/* Reads every byte, for AddressSanitizer to judge. */
void touch(const void *bytes, size_t size);
void touch_string(const char *text);
/* A parser either succeeds or says why not. Frees the error, and returns `is_parsed`. */
bool settle(bool is_parsed, GError **error);
