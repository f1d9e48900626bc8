#include "common/lexer.h"
#include "tests/support/test.h"

/* Each token as a letter for its type and its text. */
static const char *tokens_of(const char *text)
{
    GString *tokens = g_string_new(NULL);
    Lexer lexer;
    lexer_init(&lexer, text, strlen(text), 0);
    for (Token token; (token = lexer_next(&lexer)).type != TOKEN_END;)
        g_string_append_printf(tokens, "%s%c:%.*s", tokens->len ? " " : "", "-inscpde"[token.type], (int)token.length,
                               text + token.offset);
    return keep(g_string_free(tokens, false), g_free);
}

static const struct {
    const char *text, *tokens;
} texts[] = {
    {"a->b$1", "i:a p:- p:> i:b$1"},
    {"\xEF\xBB\xBF#if caf\xC3\xA9", "d:# i:if i:caf\xC3\xA9 e:"},
    {"1'000'000ul 0x1p-3 .5e+2f x.y", "n:1'000'000ul n:0x1p-3 n:.5e+2f i:x p:. i:y"},
    {"\"a\\\"b\" '\\'' c", "s:\"a\\\"b\" s:'\\'' i:c"},
    {"u8\"a\" L'b' PRI\"c\"", "s:u8\"a\" s:L'b' i:PRI s:\"c\""},
    {"LR\"x(a)\"\n)x\" b", "s:LR\"x(a)\"\n)x\" i:b"},
    {"R\"a b\"", "i:R s:\"a b\""},
    {"don't hide\nthis'", "i:don p:' i:t i:hide i:this p:'"},
    {"\"a\\\r\nb\" c", "s:\"a\\\r\nb\" i:c"},
    {"/*/ a **/ b /* c", "c:/*/ a **/ i:b c:/* c"},
    {"/* a *\\\n/ b", "c:/* a *\\\n/ i:b"},
    {"/* a *\n/ b */ c", "c:/* a *\n/ b */ i:c"},
    {"// a \\\n b\r\nc", "c:// a \\\n b i:c"},
    {"#define A \\ \r\n #b\nc # d", "d:# i:define i:A p:# i:b e: i:c p:# i:d"},
    {"/**/ # include <a//b.h> // c", "c:/**/ d:# i:include s:<a//b.h> c:// c e:"},
    {"#if __has_include(<a>) < b>", "d:# i:if i:__has_include p:( s:<a> p:) p:< i:b p:> e:"},
    {"#a /*\n*/ b\r#c", "d:# i:a c:/*\n*/ i:b e: d:# i:c e:"},
};

TEST_EACH(text_splits_into_tokens, texts)
{
    ck_assert_str_eq(tokens_of(texts[_i].text), texts[_i].tokens);
}

TEST(any_bytes_give_tokens_in_order_and_every_directive_ends)
{
    static const char alphabet[] = "\"'\\\n\r/*#<>()R8u1.e+ \0\xFF";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    bool is_sound = true;
    for (int round = 0; round < 50000; round++) {
        size_t size = g_rand_int_range(random, 1, 16);
        g_autofree char *text = g_malloc(size);
        for (size_t i = 0; i < size; i++)
            text[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        Lexer lexer;
        lexer_init(&lexer, text, size, 0);
        uint32_t end = 0, open = 0;
        for (Token token; (token = lexer_next(&lexer)).type != TOKEN_END; end = token.offset + token.length) {
            open += (token.type == TOKEN_DIRECTIVE) - (token.type == TOKEN_DIRECTIVE_END);
            is_sound &= token.offset >= end && token.offset + token.length <= size && open <= 1;
        }
        is_sound &= open == 0;
    }
    ck_assert(is_sound);
}
