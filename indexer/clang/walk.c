#include "indexer/clang/walk.h"

#include "indexer/clang/attributes.h"
#include "indexer/clang/implicit.h"
#include "indexer/clang/names.h"
#include "indexer/clang/relations.h"
#include "indexer/clang/supplement.h"

void walk_init(Walk *walk, Translation *translation)
{
    *walk = (Walk){
        .translation = translation,
        .walked_tags = clang_createCXCursorSet(),
        .related = clang_createCXCursorSet(),
        .forwarded = cursor_table_new((GDestroyNotify)g_ptr_array_unref),
        .pending_names = g_array_new(false, false, sizeof(PendingName)),
    };
    for (Special special = 0; special < SPECIAL_COUNT; special++)
        walk->specials[special] = cursor_table_new((GDestroyNotify)g_ptr_array_unref);
}

void walk_release(Walk *walk)
{
    clang_disposeCXCursorSet(walk->walked_tags);
    clang_disposeCXCursorSet(walk->related);
    for (Special special = 0; special < SPECIAL_COUNT; special++)
        g_hash_table_unref(walk->specials[special]);
    g_hash_table_unref(walk->forwarded);
    g_array_unref(walk->pending_names);
    g_clear_pointer(&walk->supplement, supplement_free);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent_cursor G_GNUC_UNUSED, void *context)
{
    Frame *parent = context;
    Frame frame = {.walk = parent->walk, .cursor = cursor, .parent = parent, .index = parent->children++};
    bool is_cxx = frame.walk->translation->is_cxx;
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_StringLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_MacroExpansion:
    case CXCursor_MacroDefinition:
    case CXCursor_InclusionDirective:
        return CXChildVisit_Continue;
    case CXCursor_DeclRefExpr:
        record_value_reference(&frame);
        if (!is_cxx)
            return CXChildVisit_Continue;
        break;
    case CXCursor_MemberRefExpr:
    case CXCursor_SizeOfPackExpr:
        record_value_reference(&frame);
        break;
    case CXCursor_TypeRef:
    case CXCursor_TemplateRef:
    case CXCursor_NamespaceRef:
    case CXCursor_LabelRef:
        record_type_reference(&frame);
        return CXChildVisit_Continue;
    case CXCursor_MemberRef:
        record_member_reference(&frame);
        return CXChildVisit_Continue;
    case CXCursor_VariableRef:
        record_capture(&frame);
        return CXChildVisit_Continue;
    case CXCursor_OverloadedDeclRef:
        record_candidates(&frame);
        return CXChildVisit_Continue;
    case CXCursor_CXXBaseSpecifier:
        record_base(&frame);
        break;
    case CXCursor_CallExpr:
        if (is_cxx)
            record_call(&frame);
        break;
    case CXCursor_CXXDeleteExpr:
        record_deletion(&frame);
        break;
    case CXCursor_GenericSelectionExpr:
        record_association_types(&frame);
        break;
    case CXCursor_LabelStmt:
        walk_label(&frame);
        break;
    default:
        if (clang_isDeclaration(cursor.kind)) {
            walk_declaration(&frame);
            return CXChildVisit_Continue;
        }
        if (clang_isAttribute(cursor.kind)) {
            record_attribute(&frame);
            return CXChildVisit_Continue;
        }
    }
    walk_children(&frame);
    return CXChildVisit_Continue;
}

void walk_children(Frame *frame)
{
    clang_visitChildren(frame->cursor, visit, frame);
    g_clear_pointer(&frame->parts, g_array_unref);
}

void walk_translation(Walk *walk)
{
    Translation *translation = walk->translation;
    if (translation->is_cxx)
        walk->supplement = supplement_new(translation);
    Frame root = {.walk = walk, .cursor = clang_getTranslationUnitCursor(translation->unit)};
    walk_children(&root);
    if (walk->supplement)
        supplement_record(walk);
}
