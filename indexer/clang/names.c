#include "indexer/clang/names.h"

#include "indexer/clang/uses.h"

/* Using-declarations are filed under this one name, since they are only ever wanted all together. */
#define USING_NAME declaration_name("using", strlen("using"))

static void add(Translation *translation, uint64_t name, const Symbol *symbol, Place place, DefinitionType type,
                CXCursor cursor)
{
    const SymbolDescription *description = &symbol->description;
    Definition definition = {
        .name = name,
        .id = description->id,
        .parent = description->parent,
        .at = spot_of(place.file, place.offset),
        .qualified_name =
            trace_add_string(translation->trace, description->qualified_name, strlen(description->qualified_name)),
        .shape = translation->is_cxx ? parameter_shape(cursor) : 0,
        .head = cursor.kind == CXCursor_FunctionTemplate ? parameter_head(cursor) : 0,
        .symbol_flags = description->flags,
        .kind = description->kind,
        .type = type,
    };
    g_array_append_val(translation->trace->definitions, definition);
}

void names_add_declaration(Translation *translation, CXCursor declaration, const Symbol *symbol, Place name)
{
    const SymbolDescription *description = &symbol->description;
    if (kind_is(description->kind,
                KINDS_TYPE | KIND_BIT(KIND_FUNCTION) | KIND_BIT(KIND_VARIABLE) | KIND_BIT(KIND_ENUMERATOR)) &&
        !symbol->is_specialization && !is_record_kind(clang_getCursorSemanticParent(declaration).kind))
        add(translation, declaration_name(description->name, strlen(description->name)), symbol, name,
            DEFINES_DECLARATION, declaration);
}

void names_add_using(Translation *translation, CXCursor using)
{
    CXCursor candidates = clang_getCursorReferenced(using);
    CXCursor target = clang_getNumOverloadedDecls(candidates) == 1 ? clang_getOverloadedDecl(candidates, 0) : using;
    const Symbol *alias = kind_of(target) == KIND_TYPEDEF ? symbol_of(translation, target) : NULL;
    Place place = place_of(translation, clang_getCursorLocation(using));
    /* A member's name, such as `type`, is too common to go by. */
    if (alias && place.file && !is_record_kind(clang_getCursorSemanticParent(using).kind))
        add(translation, USING_NAME, alias, place, DEFINES_USING, using);
}

static Symbol *find_member(Translation *translation, CXCursor record, const char *name)
{
    g_autoptr(GArray) members = cursor_children(record);
    for (guint i = 0; i < members->len; i++)
        if (clang_isDeclaration(cursor_at(members, i).kind) && cursor_is_named(cursor_at(members, i), name))
            return symbol_of(translation, cursor_at(members, i));
    for (guint i = 0; i < members->len; i++) {
        CXCursor base = clang_getTypeDeclaration(canonical_type_of(cursor_at(members, i)));
        bool is_base = cursor_at(members, i).kind == CXCursor_CXXBaseSpecifier &&
                       canonical_type_of(cursor_at(members, i)).kind == CXType_Record;
        Symbol *member = is_base ? find_member(translation, base, name) : NULL;
        if (member)
            return member;
    }
    return NULL;
}

/* Sets *count to the number of different symbols, up to 2. */
static Symbol *find_in_scope(Translation *translation, uint64_t scope, const PendingName *pending, int *count)
{
    const char *name = pending->name;
    Symbol *found = NULL;
    const Definition *definition;
    *count = 0;
    for (Matches m = trace_find(translation->trace, definitions, declaration_name(name, strlen(name)));
         (definition = matches_next(&m));) {
        bool is_in_scope = definition->parent == scope || (definition->kind == KIND_ENUMERATOR && scope == 0);
        /* A header's object is not one that some source declares later. An alias may come before its function. */
        bool is_foreign = pending->roles == ROLE_REFERENCE && !pending->place.file->is_source &&
                          trace_file(translation->trace, definition->at.file)->flags & FILE_SOURCE;
        if (definition->type != DEFINES_DECLARATION || !is_in_scope || is_foreign ||
            !kind_is(definition->kind, pending->kinds))
            continue;
        Symbol *symbol = symbol_of_definition(translation, m.trace, definition);
        *count = MIN(*count + (symbol != found), 2);
        found = symbol;
    }
    return found;
}

/* A member of an enclosing class, or the project's one thing of that name in the nearest enclosing namespace. */
static Symbol *look_up(Translation *translation, const PendingName *pending)
{
    const char *name = pending->name;
    for (CXCursor scope = clang_getCursorSemanticParent(pending->declaration);;
         scope = clang_getCursorSemanticParent(scope)) {
        bool is_global = !clang_isDeclaration(scope.kind);
        Symbol *found = is_record_kind(scope.kind) ? find_member(translation, scope, name) : NULL;
        int count = found != NULL;
        const Symbol *namespace = scope.kind == CXCursor_Namespace ? symbol_of(translation, scope) : NULL;
        if (is_global || namespace)
            found = find_in_scope(translation, namespace ? namespace->description.id : 0, pending, &count);
        if (count > 0 || is_global)
            return count == 1 ? found : NULL;
    }
}

static void record_in_file(Translation *translation, File *file, GHashTable *aliases)
{
    Lexer lexer = source_lexer(file->source, 0);
    for (Token token, before = {0}; (token = lexer_next_code(&lexer)).type != TOKEN_END; before = token) {
        if (token.type == TOKEN_DIRECTIVE)
            directive_skip(&lexer, token);
        if (token.type != TOKEN_IDENTIFIER || is_resolved(file, token.offset))
            continue;
        Symbol *alias =
            g_hash_table_lookup(aliases, GSIZE_TO_POINTER(macro_name(lexer.text + token.offset, token.length)));
        bool is_member = before.type == TOKEN_PUNCTUATION && strchr(".>:", lexer.text[before.offset]) &&
                         before.offset + 1 == token.offset;
        bool is_in_std = token.offset >= strlen("std::") &&
                         memcmp(lexer.text + token.offset - strlen("std::"), "std::", strlen("std::")) == 0;
        if (alias && (!is_member || is_in_std) && !file_is_inactive(file, token.offset))
            record_occurrence(translation, place_written(file, token.offset), alias, ROLE_REFERENCE, (Enclosing){0});
    }
}

void record_used_typedefs(Translation *translation)
{
    /* A name that stands for two typedefs maps to NULL. */
    g_autoptr(GHashTable) aliases = g_hash_table_new(NULL, NULL);
    const Definition *definition;
    for (Matches m = trace_find(translation->trace, definitions, USING_NAME); (definition = matches_next(&m));) {
        Symbol *alias = symbol_of_definition(translation, m.trace, definition);
        gpointer key = GSIZE_TO_POINTER(macro_name(alias->description.name, strlen(alias->description.name))), known;
        bool is_clash = g_hash_table_lookup_extended(aliases, key, NULL, &known) && known != alias;
        g_hash_table_insert(aliases, key, is_clash ? NULL : alias);
    }
    for (guint number = 1; number < translation->files->len && g_hash_table_size(aliases) > 0; number++) {
        File *file = translation->files->pdata[number];
        if (in_project(file) && file->entries > 0)
            record_in_file(translation, file, aliases);
    }
}

void record_pending_names(const Walk *walk)
{
    for (guint i = 0; i < walk->pending_names->len; i++) {
        const PendingName *pending = &g_array_index(walk->pending_names, PendingName, i);
        Place place = pending->place;
        /* A macro, or something that the same macro also puts into the tree. */
        if (pending->roles == ROLE_REFERENCE && !place.is_expanded && is_resolved(place.file, place.offset))
            continue;
        Symbol *symbol = pending->local ? pending->local : look_up(walk->translation, pending);
        record_occurrence(walk->translation, place, symbol, pending->roles, pending->enclosing);
    }
}
