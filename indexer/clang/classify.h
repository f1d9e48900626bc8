/* What sort of thing a declaration is. */
#pragma once

#include "indexer/clang/translation.h"

Kind kind_of(CXCursor declaration);
bool is_in_function(CXCursor declaration);
bool is_local_declaration(CXCursor declaration);
bool is_lambda_class(CXCursor record);
/* What C declares at its first call, or one of the compiler's own: there is no text before its name. */
bool is_undeclared_function(CXCursor function);

/* As opposed to an instantiation of `template`. */
bool is_explicit_specialization(Translation *translation, CXCursor declaration, CXCursor template);
/* The template, or member of a template, that the declaration was made from; else a null cursor. */
CXCursor instantiated_from(Translation *translation, CXCursor declaration);

/* One that the compiler made for `using Base::Base`. */
bool is_inherited_constructor(Translation *translation, CXCursor function);
/* The constructor that it stands for; a null cursor if that is a template. */
CXCursor constructor_in_bases(CXType record, CXCursor inherited);
