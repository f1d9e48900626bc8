#include "indexer/clang/classify.h"

bool is_in_function(CXCursor declaration)
{
    return is_function_kind(clang_getCursorSemanticParent(declaration).kind);
}

bool is_local_declaration(CXCursor declaration)
{
    return kind_is(kind_of(declaration), KINDS_LOCAL);
}

Kind kind_of(CXCursor declaration)
{
    enum CXCursorKind kind = declaration.kind;
    if (kind == CXCursor_ClassTemplate || kind == CXCursor_ClassTemplatePartialSpecialization ||
        kind == CXCursor_FunctionTemplate)
        kind = clang_getTemplateCursorKind(declaration);
    switch (kind) {
    case CXCursor_Namespace:
    case CXCursor_NamespaceAlias:
        return KIND_NAMESPACE;
    case CXCursor_ClassDecl:
        return KIND_CLASS;
    case CXCursor_StructDecl:
        return KIND_STRUCT;
    case CXCursor_UnionDecl:
        return KIND_UNION;
    case CXCursor_EnumDecl: /* or, if it is no type, a `using enum` */
        return clang_getCursorType(declaration).kind == CXType_Invalid ? KIND_NONE : KIND_ENUM;
    case CXCursor_EnumConstantDecl:
        return KIND_ENUMERATOR;
    case CXCursor_TypedefDecl:
    case CXCursor_TypeAliasDecl:
    case CXCursor_TypeAliasTemplateDecl:
        return KIND_TYPEDEF;
    case CXCursor_ConceptDecl:
        return KIND_CONCEPT;
    case CXCursor_FunctionDecl:
        return KIND_FUNCTION;
    case CXCursor_CXXMethod:
    case CXCursor_ConversionFunction:
        return KIND_METHOD;
    case CXCursor_Constructor:
        return KIND_CONSTRUCTOR;
    case CXCursor_Destructor:
        return KIND_DESTRUCTOR;
    case CXCursor_FieldDecl:
        return KIND_FIELD;
    case CXCursor_VarDecl:
        return is_in_function(declaration) && clang_getCursorLinkage(declaration) <= CXLinkage_NoLinkage
                   ? KIND_LOCAL
                   : KIND_VARIABLE;
    case CXCursor_UnexposedDecl: /* a variable template or a structured binding, if it has a name */
        return is_in_function(declaration) ? KIND_LOCAL : KIND_VARIABLE;
    case CXCursor_ParmDecl:
        return KIND_ARGUMENT;
    case CXCursor_TemplateTypeParameter:
    case CXCursor_NonTypeTemplateParameter:
    case CXCursor_TemplateTemplateParameter:
        return KIND_TEMPLATE_PARAMETER;
    case CXCursor_LabelStmt:
        return KIND_LABEL;
    default:
        return KIND_NONE;
    }
}

/* libclang tells an explicit specialization from an instantiation only by its text. */
static bool opens_with_empty_template(Translation *translation, CXCursor declaration)
{
    Lexer lexer = place_lexer(place_of(translation, clang_getRangeStart(clang_getCursorExtent(declaration))));
    return token_is(&lexer, lexer_next_code(&lexer), "template") && token_is(&lexer, lexer_next_code(&lexer), "<") &&
           token_is(&lexer, lexer_next_code(&lexer), ">");
}

bool is_explicit_specialization(Translation *translation, CXCursor declaration, CXCursor template)
{
    if (declaration.kind == CXCursor_ClassTemplatePartialSpecialization)
        return true;
    CXCursor definition = clang_getCursorDefinition(declaration);
    CXCursor latest = clang_Cursor_isNull(definition) ? declaration : definition;
    return !clang_equalLocations(clang_getCursorLocation(latest), clang_getCursorLocation(template)) &&
           opens_with_empty_template(translation, latest);
}

CXCursor instantiated_from(Translation *translation, CXCursor declaration)
{
    CXCursor template = translation->is_cxx ? clang_getSpecializedCursorTemplate(declaration) : clang_getNullCursor();
    if (clang_Cursor_isNull(template) || is_explicit_specialization(translation, declaration, template))
        return clang_getNullCursor();
    return template;
}

bool is_lambda_class(CXCursor record)
{
    if (record.kind != CXCursor_ClassDecl || !clang_Cursor_isAnonymous(record))
        return false;
    g_auto(CXString) spelling = clang_getCursorSpelling(record);
    return strstr(cx_text(spelling), "(lambda") != NULL;
}

bool is_undeclared_function(CXCursor function)
{
    CXSourceRange extent = clang_getCursorExtent(function);
    return clang_Cursor_isNull(clang_getCursorDefinition(function)) &&
           (clang_Range_isNull(extent) ||
            clang_equalLocations(clang_getCursorLocation(function), clang_getRangeStart(extent)));
}

bool is_inherited_constructor(Translation *translation, CXCursor function)
{
    if (function.kind != CXCursor_Constructor || is_implicit_member(function))
        return false;
    /* Clang puts it at the last word of the using-declaration. */
    Lexer lexer = place_lexer(place_of(translation, clang_getCursorLocation(function)));
    lexer_next_code(&lexer);
    return token_is(&lexer, lexer_next_code(&lexer), ";");
}

static bool takes_the_same(CXType a, CXType b)
{
    bool is_same = clang_getNumArgTypes(a) == clang_getNumArgTypes(b);
    for (int i = 0; is_same && i < clang_getNumArgTypes(a); i++)
        is_same = clang_equalTypes(clang_getArgType(a, i), clang_getArgType(b, i));
    return is_same;
}

CXCursor constructor_in_bases(CXType record, CXCursor inherited)
{
    g_auto(CXString) name = clang_getCursorSpelling(inherited);
    g_autoptr(GArray) bases = type_bases(record);
    CXCursor found = clang_getNullCursor();
    for (guint i = 0; i < bases->len && clang_Cursor_isNull(found); i++) {
        CXType base = canonical_type_of(cursor_at(bases, i));
        g_autoptr(GArray) methods = type_methods(base);
        for (guint j = 0; j < methods->len; j++) {
            CXCursor method = cursor_at(methods, j);
            if (method.kind == CXCursor_Constructor && cursor_is_named(method, cx_text(name)) &&
                takes_the_same(canonical_type_of(method), canonical_type_of(inherited)))
                return method;
        }
        found = constructor_in_bases(base, inherited);
    }
    return found;
}
