#include "api/resources/comment.h"
#include "tests/support/test.h"

/* The declaration is `int x`. */
static const struct {
    const char *text, *doc;
} comments[] = {
    {"/// One.\n/// Two.\nint x;", "One.\nTwo."},
    {"/**\r\n * One.\r\n *\r\n *   code\r\n **/\r\nint x;", "One.\n\n  code"},
    {"//! One.\nEXPORT int x;", "One."},
    {"/* Licence. */\n\nint x;", NULL},
    {"// Apart.\n\n// One.\nint x;", "One."},
    {"int w; // About w.\nint x;", NULL},
    {"int w;\n///< About w.\nint x;", NULL},
    {"// About s.\nstruct s { int x; };", NULL},
    {"// About the include.\n#include <a.h>\nint x;", NULL},
    {"int x; /* Trails. */\n/* About y. */\nint y;", "Trails."},
    {"// Group.\nint x; ///< One.\n       ///< Two.\n", "One.\nTwo."},
    {"int x; int y; // About y.\n", NULL},
    {"int x;\n// About y.\nint y;", NULL},
    {"// One.\n#define int x\n", "One."},
    {"char *s = \"/* no */\";\nint x;", NULL},
    {"/**/\nint x;", NULL},
};

TEST_EACH(a_doc_comment_is_just_above_or_just_after, comments)
{
    g_autoptr(Arena) arena = arena_new();
    const char *text = comments[_i].text;
    uint32_t start = strstr(text, "int x") - text;
    ck_assert_pstr_eq(comment_find(arena, span_of(text), start, start + strlen("int x")), comments[_i].doc);
}
