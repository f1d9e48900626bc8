/* What an expression does with the thing that it names, worked out from the expressions around it. */
#pragma once

#include "indexer/clang/walk.h"

/* For a variable or field: read, write and address, and call if a function is called through it. */
uint32_t object_roles(const Frame *frame);
/* For a function: call, perhaps virtual, or else address. */
uint32_t function_roles(const Frame *frame, CXCursor function);

/* Parentheses, and what libclang does not name, which is mostly implicit conversions. */
static inline bool is_wrapper(const Frame *frame)
{
    return frame->cursor.kind == CXCursor_ParenExpr || frame->cursor.kind == CXCursor_UnexposedExpr;
}

static inline bool is_unary(const Frame *frame, enum CXUnaryOperatorKind kind)
{
    return frame->cursor.kind == CXCursor_UnaryOperator && clang_getCursorUnaryOperatorKind(frame->cursor) == kind;
}

static inline bool is_binary(const Frame *frame, enum CXBinaryOperatorKind kind)
{
    return frame->cursor.kind == CXCursor_BinaryOperator && clang_getCursorBinaryOperatorKind(frame->cursor) == kind;
}
