#include "indexer/clang/supplement.h"

#include "indexer/clang/implicit.h"

typedef struct {
    CXSourceLocation location;
    CXCursor target;
    CXSymbolRole roles;
} Found;

struct Supplement {
    GArray *found;
    GHashTable *named; /* location -> 1 + index in `found`, for what names a class or takes a function's address */
    GHashTable *seen, *constructed; /* of locations */
};

/* Locations of one translation differ in this number alone. */
static gpointer location_key(CXSourceLocation location)
{
    return GUINT_TO_POINTER(location.int_data);
}

static void on_reference(CXClientData context, const CXIdxEntityRefInfo *reference)
{
    Supplement *supplement = context;
    Found found = {clang_indexLoc_getCXSourceLocation(reference->loc), reference->referencedEntity->cursor,
                   reference->role};
    if (reference->kind != CXIdxEntityRef_Direct || (found.roles & CXSymbolRole_Implicit))
        return;
    g_array_append_val(supplement->found, found);
    if (is_record_kind(found.target.kind) ||
        (is_function_kind(found.target.kind) && !(found.roles & CXSymbolRole_Call)))
        g_hash_table_insert(supplement->named, location_key(found.location), GUINT_TO_POINTER(supplement->found->len));
}

Supplement *supplement_new(Translation *translation)
{
    Supplement *supplement = g_new(Supplement, 1);
    *supplement = (Supplement){g_array_new(false, false, sizeof(Found)), g_hash_table_new(NULL, NULL),
                               g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    CXIndex index = clang_createIndex(true, false);
    CXIndexAction action = clang_IndexAction_create(index);
    IndexerCallbacks callbacks = {.indexEntityReference = on_reference};
    clang_indexTranslationUnit(action, supplement, &callbacks, sizeof callbacks, CXIndexOpt_None, translation->unit);
    clang_IndexAction_dispose(action);
    clang_disposeIndex(index);
    return supplement;
}

void supplement_free(Supplement *supplement)
{
    g_array_unref(supplement->found);
    g_hash_table_unref(supplement->named);
    g_hash_table_unref(supplement->constructed);
    g_hash_table_unref(supplement->seen);
    g_free(supplement);
}

void supplement_note(const Walk *walk, CXSourceLocation location)
{
    /* What an instantiation shows must not hide anything: another unit may not have that instantiation. */
    if (walk->supplement && !walk->is_instantiation)
        g_hash_table_add(walk->supplement->seen, location_key(location));
}

void supplement_note_construction(const Walk *walk, CXSourceLocation location)
{
    if (!walk->is_instantiation)
        g_hash_table_add(walk->supplement->constructed, location_key(location));
}

CXCursor supplement_named(const Walk *walk, CXSourceLocation location)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(walk->supplement->named, location_key(location)));
    return number ? g_array_index(walk->supplement->found, Found, number - 1).target : clang_getNullCursor();
}

CXCursor supplement_specialization(const Walk *walk, CXSourceLocation location, CXCursor template)
{
    CXCursor named = supplement_named(walk, location);
    if (!is_record_kind(named.kind) || template.kind != CXCursor_ClassTemplate)
        return template;
    const Symbol *symbol = symbol_of(walk->translation, named);
    return symbol && symbol->is_specialization ? named : template;
}

static uint32_t roles_of(CXSymbolRole roles)
{
    return ROLE_REFERENCE | (roles & CXSymbolRole_Read ? ROLE_READ : 0) |
           (roles & CXSymbolRole_Write ? ROLE_WRITE : 0) | (roles & CXSymbolRole_Call ? ROLE_CALL : 0) |
           (roles & CXSymbolRole_AddressOf ? ROLE_ADDRESS : 0);
}

void supplement_record(Walk *walk)
{
    const Supplement *supplement = walk->supplement;
    for (guint i = 0; i < supplement->found->len; i++) {
        const Found *found = &g_array_index(supplement->found, Found, i);
        if (found->target.kind == CXCursor_Constructor) {
            if ((found->roles & CXSymbolRole_Call) &&
                !g_hash_table_contains(supplement->constructed, location_key(found->location)))
                record_unseen_construction(walk, found->target, found->location);
            continue;
        }
        if (g_hash_table_contains(supplement->seen, location_key(found->location)) ||
            is_local_declaration(found->target))
            continue;
        Symbol *symbol = walk_symbol(walk, found->target);
        /* An operator is either seen by the walk or one of several candidates. */
        if (symbol && symbol->description.name && !g_str_has_prefix(symbol->description.name, "operator"))
            record_reference(walk, found->location, symbol, roles_of(found->roles));
    }
}
