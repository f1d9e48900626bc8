#include "indexer/clang/access.h"

/* The outermost expression that still stands for the same function or pointer: `(*f)` for `f`. */
static const Frame *whole_callee(const Frame *frame)
{
    while (is_wrapper(frame->parent) || is_unary(frame->parent, CXUnaryOperator_Deref))
        frame = frame->parent;
    return frame;
}

uint32_t function_roles(const Frame *frame, CXCursor function)
{
    const Frame *callee = whole_callee(frame), *call = callee->parent;
    if (call->cursor.kind == CXCursor_CallExpr) {
        CXCursor called = clang_getCursorReferenced(call->cursor);
        bool is_operator =
            callee->index == 1 && clang_equalCursors(called, function) && function.kind != CXCursor_Constructor;
        g_auto(CXString) name = is_operator ? clang_getCursorSpelling(function) : (CXString){0};
        if (is_operator
                ? g_str_has_prefix(cx_text(name), "operator")
                : callee->index == 0 && (!is_function_kind(called.kind) || clang_equalCursors(called, function)))
            return ROLE_CALL |
                   (clang_CXXMethod_isVirtual(function) && clang_Cursor_isDynamicCall(call->cursor) ? ROLE_VIRTUAL : 0);
    }
    /* A call with an error in it is no call in the tree. */
    Lexer lexer = place_lexer(place_of(frame->walk->translation, clang_getCursorLocation(frame->cursor)));
    lexer_next_code(&lexer);
    return token_is(&lexer, lexer_next_code(&lexer), "(") ? ROLE_CALL : ROLE_ADDRESS;
}

static bool is_called_through(const Frame *frame)
{
    const Frame *callee = whole_callee(frame);
    /* An element of a table of functions. */
    while (callee->index == 0 && callee->parent->cursor.kind == CXCursor_ArraySubscriptExpr)
        callee = whole_callee(callee->parent);
    if (callee->index == 1 &&
        (is_binary(callee->parent, CXBinaryOperator_PtrMemD) || is_binary(callee->parent, CXBinaryOperator_PtrMemI)))
        callee = whole_callee(callee->parent);
    if (callee->index != 0 || callee->parent->cursor.kind != CXCursor_CallExpr)
        return false;
    CXCursor called = clang_getCursorReferenced(callee->parent->cursor);
    return !is_function_kind(called.kind) || cursor_is_named(called, "operator()");
}

static uint32_t asm_roles(const Frame *operand)
{
    CXCursor statement = operand->parent->cursor, expression;
    CXString constraint;
    if (operand->index >= clang_Cursor_getGCCAssemblyNumOutputs(statement) ||
        !clang_Cursor_getGCCAssemblyOutput(statement, operand->index, &constraint, &expression))
        return ROLE_READ;
    uint32_t roles = ROLE_WRITE | (strchr(cx_text(constraint), '+') ? ROLE_READ : 0);
    clang_disposeString(constraint);
    return roles;
}

static uint32_t access_of(const Frame *frame);

/* `*(volatile int *)&x` is x itself. */
static uint32_t address_roles(const Frame *address)
{
    const Frame *user = address->parent;
    while (is_wrapper(user) || is_cast_kind(user->cursor.kind))
        user = user->parent;
    return is_unary(user, CXUnaryOperator_Deref) ? access_of(user) : ROLE_ADDRESS;
}

/* For the left operand of an overloaded operator. */
static uint32_t operator_roles(const Frame *call)
{
    static const char *const updates[] = {
        "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--", NULL};
    g_auto(CXString) name = clang_getCursorSpelling(call->cursor);
    if (!g_str_has_prefix(cx_text(name), "operator"))
        return ROLE_READ;
    const char *sign = cx_text(name) + strlen("operator");
    if (g_str_equal(sign, "="))
        return ROLE_WRITE;
    if (g_str_equal(sign, "[]"))
        return access_of(call) | ROLE_READ;
    return g_strv_contains(updates, sign) ? ROLE_READ | ROLE_WRITE : ROLE_READ;
}

/* An implicit conversion reads a scalar, but only re-labels an object and turns an array into its address. */
static uint32_t conversion_roles(const Frame *frame)
{
    const Frame *conversion = frame->parent, *user = conversion->parent;
    CXType type = canonical_type_of(frame->cursor);
    if (is_array_type(type)) {
        if (is_array_type(canonical_type_of(conversion->cursor)))
            return access_of(conversion);
        bool takes_element = user->cursor.kind == CXCursor_ArraySubscriptExpr ||
                             user->cursor.kind == CXCursor_MemberRefExpr || is_unary(user, CXUnaryOperator_Deref);
        return takes_element ? access_of(user) : ROLE_ADDRESS;
    }
    if (type.kind == CXType_Record && frame->walk->translation->is_cxx)
        return access_of(conversion);
    /* What has an error in it has no proper type, and may still be assigned to. */
    return canonical_type_of(conversion->cursor).kind == CXType_Dependent ? access_of(conversion) : ROLE_READ;
}

static bool is_pointer(const Frame *frame)
{
    return canonical_type_of(frame->cursor).kind == CXType_Pointer;
}

static uint32_t unary_roles(const Frame *operation)
{
    switch (clang_getCursorUnaryOperatorKind(operation->cursor)) {
    case CXUnaryOperator_PreInc:
    case CXUnaryOperator_PreDec:
    case CXUnaryOperator_PostInc:
    case CXUnaryOperator_PostDec:
        return ROLE_READ | ROLE_WRITE;
    case CXUnaryOperator_AddrOf:
        return address_roles(operation);
    case CXUnaryOperator_Extension:
    case CXUnaryOperator_Real:
    case CXUnaryOperator_Imag:
        return access_of(operation);
    default:
        return ROLE_READ;
    }
}

static uint32_t access_of(const Frame *frame)
{
    const Frame *parent = frame->parent;
    switch (parent->cursor.kind) {
    case CXCursor_ParenExpr:
        return access_of(parent);
    case CXCursor_UnexposedExpr:
        return conversion_roles(frame);
    case CXCursor_MemberRefExpr:
        /* Writing a member writes what contains it, but only reads a pointer to that. */
        return is_pointer(frame) || is_function_kind(clang_getCursorReferenced(parent->cursor).kind)
                   ? ROLE_READ
                   : access_of(parent);
    case CXCursor_ArraySubscriptExpr:
        return frame->index == 0 && is_array_type(canonical_type_of(frame->cursor)) ? access_of(parent) : ROLE_READ;
    case CXCursor_BinaryOperator:
        if (frame->index == 0 && is_binary(parent, CXBinaryOperator_PtrMemD))
            return access_of(parent);
        return frame->index == 0 && is_binary(parent, CXBinaryOperator_Assign) ? ROLE_WRITE : ROLE_READ;
    case CXCursor_CompoundAssignOperator:
        return frame->index == 0 ? ROLE_READ | ROLE_WRITE : ROLE_READ;
    case CXCursor_UnaryOperator:
        return unary_roles(parent);
    case CXCursor_ConditionalOperator:
        return frame->index == 0 ? ROLE_READ : access_of(parent);
    case CXCursor_CallExpr:
        return frame->index == 0 ? operator_roles(parent) : ROLE_READ;
    case CXCursor_GCCAsmStmt:
        return asm_roles(frame);
    case CXCursor_UnaryExpr: /* sizeof and alignof */
        return 0;
    default:
        /* What is cast without being converted first is cast to a reference. */
        if (is_cast_kind(parent->cursor.kind))
            return access_of(parent);
        if (clang_isDeclaration(parent->cursor.kind) && frame->cursor.kind != CXCursor_ParenExpr)
            return ROLE_READ; /* the size of an array */
        /* C converts whatever else it reads, so this is the operand of a typeof. */
        return frame->walk->translation->is_cxx ? ROLE_READ : 0;
    }
}

uint32_t object_roles(const Frame *frame)
{
    uint32_t roles = access_of(frame);
    return (roles & ROLE_READ) && is_called_through(frame) ? roles | ROLE_CALL | ROLE_INDIRECT : roles;
}
