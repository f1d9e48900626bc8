#include "indexer/clang/relations.h"

void record_base(Frame *frame)
{
    Walk *walk = frame->walk;
    if (walk->is_instantiation)
        return;
    CXCursor base = clang_getTypeDeclaration(canonical_type_of(frame->cursor));
    Symbol *symbol = is_record_kind(base.kind) ? symbol_of(walk->translation, base) : NULL;
    frame->symbol = symbol;
    record_relation(walk->translation, file_of(walk->translation, clang_getCursorLocation(frame->cursor), NULL),
                    RELATION_DERIVES, frame->parent->symbol, symbol);
    record_instance_relations(walk, canonical_type_of(frame->cursor));
}

void record_overrides(Walk *walk, CXCursor method)
{
    if (!clang_CXXMethod_isVirtual(method))
        return;
    Translation *translation = walk->translation;
    Symbol *symbol = symbol_of(translation, method);
    CXCursor *overridden;
    unsigned count;
    clang_getOverriddenCursors(method, &overridden, &count);
    for (unsigned i = 0; symbol && i < count; i++)
        record_relation(translation, translation->files->pdata[symbol->declared.file], RELATION_OVERRIDES, symbol,
                        symbol_of(translation, overridden[i]));
    if (overridden)
        clang_disposeOverriddenCursors(overridden);
}

void record_instance_relations(Walk *walk, CXType type)
{
    Translation *translation = walk->translation;
    CXCursor record = clang_getTypeDeclaration(type);
    if (type.kind != CXType_Record || !clang_CXCursorSet_insert(walk->related, record) ||
        !is_declared_in_project(translation, record) || clang_Cursor_isNull(instantiated_from(translation, record)))
        return;
    g_autoptr(GArray) bases = type_bases(type);
    for (guint i = 0; i < bases->len; i++) {
        CXType base = canonical_type_of(cursor_at(bases, i));
        record_relation(translation, file_of(translation, clang_getCursorLocation(cursor_at(bases, i)), NULL),
                        RELATION_DERIVES, symbol_of(translation, record),
                        symbol_of(translation, clang_getTypeDeclaration(base)));
        record_instance_relations(walk, base);
    }
    g_autoptr(GArray) methods = bases->len > 0 ? type_methods(type) : NULL;
    for (guint i = 0; methods && i < methods->len; i++)
        record_overrides(walk, cursor_at(methods, i));
}
