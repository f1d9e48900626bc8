#include "indexer/clang/overloads.h"

#include "common/hash.h"
#include "common/lexer.h"

/* The length of the `file.h@123` with which a USR can open, or go on after a `$`. */
static size_t location_length(const char *usr)
{
    size_t length = strcspn(usr, "@");
    if (usr[length] == '@' && g_ascii_isdigit(usr[length + 1]))
        length += 1 + strspn(usr + length + 1, "0123456789");
    return length;
}

/* Leaves out offsets, which change with any edit, and spaces, which differ with a precompiled header. */
static uint64_t hash_usr(const char *usr)
{
    g_autoptr(GString) kept = g_string_sized_new(256);
    usr += g_str_has_prefix(usr, "c:") ? 2 + location_length(usr + 2) : 0;
    for (; *usr; usr++) {
        if (*usr == '@' && g_ascii_isdigit(usr[1]))
            usr += strspn(usr + 1, "0123456789");
        else if (*usr != ' ')
            g_string_append_c(kept, *usr);
    }
    return hash_bytes(0, kept->str, kept->len);
}

uint64_t specialization_key(CXCursor record)
{
    g_auto(CXString) usr = clang_getCursorUSR(record);
    return hash_usr(cx_text(usr));
}

/* The words of a type, without those in which C and C++ differ. */
static uint64_t hash_type(uint64_t key, CXType type)
{
    static const char *const ignored[] = {"struct", "union", "enum", "restrict", "__restrict", "void"};
    g_auto(CXString) spelling = clang_getTypeSpelling(without_qualifiers(clang_getCanonicalType(type)));
    const char *text = cx_text(spelling), *unnamed = strstr(text, " at /");
    Lexer lexer;
    lexer_init(&lexer, text, unnamed ? (size_t)(unnamed - text) : strlen(text), 0);
    for (Token token; (token = lexer_next(&lexer)).type != TOKEN_END;) {
        bool counts = true;
        for (size_t i = 0; i < G_N_ELEMENTS(ignored); i++)
            counts &= !token_is(&lexer, token, ignored[i]);
        if (counts)
            key = token_is(&lexer, token, "_Bool") ? hash_string(key, "bool")
                                                   : hash_bytes(key, text + token.offset, token.length);
    }
    return hash_number(key, 1);
}

static uint64_t hash_parameters(uint64_t key, CXType function, bool only_member_pointers)
{
    function = clang_getCanonicalType(function);
    for (int i = 0; i < clang_getNumArgTypes(function); i++) {
        CXType type = clang_getArgType(function, i);
        if (!only_member_pointers || without_reference(type).kind == CXType_MemberPointer)
            key = hash_type(key, type);
    }
    return key;
}

static enum CXChildVisitResult hash_constraint_part(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, void *context)
{
    uint64_t *key = context;
    CXCursor target = clang_getCursorReferenced(cursor);
    if (clang_isExpression(cursor.kind))
        *key = hash_number(*key, cursor.kind + 1000U * clang_getCursorBinaryOperatorKind(cursor));
    if (cursor.kind == CXCursor_IntegerLiteral || cursor.kind == CXCursor_CXXBoolLiteralExpr) {
        CXTranslationUnit unit = clang_Cursor_getTranslationUnit(cursor);
        CXToken *token = clang_getToken(unit, clang_getCursorLocation(cursor));
        g_auto(CXString) value = token ? clang_getTokenSpelling(unit, *token) : (CXString){0};
        *key = hash_string(*key, cx_text(value));
        clang_disposeTokens(unit, token, token != NULL);
    }
    /* Parameters may be named differently in each declaration. */
    if ((clang_isReference(cursor.kind) || cursor.kind == CXCursor_DeclRefExpr) && target.kind != CXCursor_ParmDecl &&
        target.kind != CXCursor_TemplateTypeParameter && target.kind != CXCursor_NonTypeTemplateParameter) {
        g_auto(CXString) name = clang_getCursorSpelling(target);
        *key = hash_string(*key, cx_text(name));
    }
    return CXChildVisit_Recurse;
}

/* Only its text tells a requires-clause from a constructor's initializer. */
static bool has_requires_clause(CXCursor function)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    g_auto(CXString) text = clang_getCursorPrettyPrinted(function, policy);
    clang_PrintingPolicy_dispose(policy);
    return strstr(cx_text(text), " requires ") != NULL;
}

/* The concepts on its template parameters, and its requires-clauses. */
static uint64_t hash_constraints(uint64_t key, CXCursor function)
{
    g_autoptr(GArray) children = cursor_children(function);
    for (guint i = 0; i < children->len && cursor_at(children, i).kind != CXCursor_MemberRef; i++) {
        CXCursor child = cursor_at(children, i);
        if (child.kind == CXCursor_TemplateTypeParameter) {
            g_autoptr(GArray) parts = cursor_children(child);
            if (parts->len > 0 && clang_getCursorReferenced(cursor_at(parts, 0)).kind == CXCursor_ConceptDecl)
                hash_constraint_part(cursor_at(parts, 0), child, &key);
        } else if (clang_isExpression(child.kind) && has_requires_clause(function)) {
            hash_constraint_part(child, function, &key);
            clang_visitChildren(child, hash_constraint_part, &key);
        }
    }
    return key;
}

uint64_t overload_key(CXCursor function, bool is_cxx, bool is_header_static)
{
    if (is_header_static && function.kind == CXCursor_FunctionDecl &&
        clang_Cursor_isNull(clang_getSpecializedCursorTemplate(function)))
        return hash_parameters(1, clang_getCursorType(function), false);
    if (!is_cxx)
        return 0;

    g_auto(CXString) usr = clang_getCursorUSR(function);
    const char *text = cx_text(usr);
    if (function.kind == CXCursor_FunctionDecl && *text && !strchr(text, '#'))
        return 0;
    /* A USR leaves out pointers to members and constraints, and an invalid declaration may have none. */
    uint64_t key = hash_parameters(hash_usr(text), clang_getCursorType(function), *text);
    bool is_templated = strstr(text, "@FT@") || strstr(text, "@ST>") || strstr(text, "@SP>");
    return is_templated ? hash_constraints(key, function) : key;
}
