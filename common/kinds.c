#include "common/kinds.h"

#include <glib.h>

static const char *const kind_names[] = {
    [KIND_NAMESPACE] = "namespace",
    [KIND_CLASS] = "class",
    [KIND_STRUCT] = "struct",
    [KIND_UNION] = "union",
    [KIND_ENUM] = "enum",
    [KIND_ENUMERATOR] = "enumerator",
    [KIND_TYPEDEF] = "typedef",
    [KIND_CONCEPT] = "concept",
    [KIND_FUNCTION] = "function",
    [KIND_METHOD] = "method",
    [KIND_CONSTRUCTOR] = "constructor",
    [KIND_DESTRUCTOR] = "destructor",
    [KIND_FIELD] = "field",
    [KIND_VARIABLE] = "variable",
    [KIND_LOCAL] = "local",
    [KIND_ARGUMENT] = "argument",
    [KIND_TEMPLATE_PARAMETER] = "template_parameter",
    [KIND_MACRO] = "macro",
    [KIND_LABEL] = "label",
    [KIND_FILE] = "file",
};

static const struct {
    Role role;
    const char *name;
} role_names[] = {
    {ROLE_DEFINITION, "definition"}, {ROLE_DECLARATION, "declaration"},
    {ROLE_REFERENCE, "reference"},   {ROLE_READ, "read"},
    {ROLE_WRITE, "write"},           {ROLE_CALL, "call"},
    {ROLE_ADDRESS, "address"},       {ROLE_BASE, "base"},
    {ROLE_IMPLICIT, "implicit"},     {ROLE_VIRTUAL, "virtual"},
    {ROLE_INDIRECT, "indirect"},     {ROLE_CODE, "code"},
    {ROLE_COMMENT, "comment"},       {ROLE_STRING, "string"},
};

const char *kind_name(Kind kind)
{
    return kind < G_N_ELEMENTS(kind_names) ? kind_names[kind] : NULL;
}

Kind kind_from_name(const char *name)
{
    for (Kind kind = KIND_NAMESPACE; kind < G_N_ELEMENTS(kind_names); kind++)
        if (g_str_equal(name, kind_names[kind]))
            return kind;
    return KIND_NONE;
}

const char *role_name(Role role)
{
    for (size_t i = 0; i < G_N_ELEMENTS(role_names); i++)
        if (role_names[i].role == role)
            return role_names[i].name;
    return NULL;
}

Role role_from_name(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(role_names); i++)
        if (g_str_equal(name, role_names[i].name))
            return role_names[i].role;
    return 0;
}

const char *parsed_name(Parsed parsed)
{
    static const char *const names[] = {"built", "inferred", "spelled"};
    return names[parsed];
}
