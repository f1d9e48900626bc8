/* The vocabulary of answers. The numbers are stored, and schema.sql repeats them for its views. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    KIND_NONE,
    KIND_NAMESPACE,
    KIND_CLASS,
    KIND_STRUCT,
    KIND_UNION,
    KIND_ENUM,
    KIND_ENUMERATOR,
    KIND_TYPEDEF,
    KIND_CONCEPT,
    KIND_FUNCTION,
    KIND_METHOD,
    KIND_CONSTRUCTOR,
    KIND_DESTRUCTOR,
    KIND_FIELD,
    KIND_VARIABLE,
    KIND_LOCAL,
    KIND_ARGUMENT,
    KIND_TEMPLATE_PARAMETER,
    KIND_MACRO,
    KIND_LABEL,
    /* An #include line is an occurrence of such a symbol, named INCLUDE_PREFIX and the included file's
     * path in the project; for a file outside it, or one not found, the prefix and the operand as written. */
    KIND_FILE,
} Kind;

#define INCLUDE_PREFIX "#"

/* Sets of kinds. */
#define KIND_BIT(kind) (UINT32_C(1) << (kind))
#define KINDS_RECORD (KIND_BIT(KIND_CLASS) | KIND_BIT(KIND_STRUCT) | KIND_BIT(KIND_UNION))
#define KINDS_TYPE (KINDS_RECORD | KIND_BIT(KIND_ENUM) | KIND_BIT(KIND_TYPEDEF))
#define KINDS_FUNCTION                                                                                                 \
    (KIND_BIT(KIND_FUNCTION) | KIND_BIT(KIND_METHOD) | KIND_BIT(KIND_CONSTRUCTOR) | KIND_BIT(KIND_DESTRUCTOR))
#define KINDS_LOCAL                                                                                                    \
    (KIND_BIT(KIND_LOCAL) | KIND_BIT(KIND_ARGUMENT) | KIND_BIT(KIND_LABEL) | KIND_BIT(KIND_TEMPLATE_PARAMETER))

static inline bool kind_is(Kind kind, uint32_t kinds)
{
    return (KIND_BIT(kind) & kinds) != 0;
}

typedef enum {
    ROLE_DEFINITION = 1 << 0,
    ROLE_DECLARATION = 1 << 1,
    ROLE_REFERENCE = 1 << 2,
    ROLE_READ = 1 << 3,
    ROLE_WRITE = 1 << 4,
    ROLE_CALL = 1 << 5,
    ROLE_ADDRESS = 1 << 6,
    ROLE_BASE = 1 << 7,
    ROLE_IMPLICIT = 1 << 8,  /* nobody wrote this use; it stands at the name of something else */
    ROLE_VIRTUAL = 1 << 9,   /* a call that is dispatched at run time */
    ROLE_INDIRECT = 1 << 10, /* a call through this field or variable */

    /* Stored with the roles, never shown as roles. */
    ROLE_EXPANDED = 1 << 11,   /* made by a macro's body; it stands at the name of that macro */
    ROLE_MACRO_BODY = 1 << 12, /* the same thing, where the body spells it */
    ROLE_SPELLED = 1 << 13,    /* no compiler resolved it: "precise": false */

    /* A text hit has one of these alone. They are not stored. */
    ROLE_CODE = 1 << 16,
    ROLE_COMMENT = 1 << 17,
    ROLE_STRING = 1 << 18,
} Role;

#define ROLES_PRIMARY (ROLE_DEFINITION | ROLE_DECLARATION | ROLE_REFERENCE)
#define ROLES_TEXT (ROLE_CODE | ROLE_COMMENT | ROLE_STRING)

/* How a file was read, best first. */
typedef enum {
    PARSED_BUILT,
    PARSED_INFERRED,
    PARSED_SPELLED,
} Parsed;

/* The words of the API. A name is NULL, and a lookup 0, for what has no word. */
const char *kind_name(Kind kind);
Kind kind_from_name(const char *name);
const char *role_name(Role role);
Role role_from_name(const char *name);
const char *parsed_name(Parsed parsed);
