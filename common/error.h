/* The one error domain. A message is a single line that names the cause and can be shown to the user as it is. */
#pragma once

#include <glib.h>

#define REFDEX_ERROR g_quark_from_static_string("refdex")

typedef enum {
    ERROR_INVALID,      /* the input is wrong */
    ERROR_NOT_FOUND,    /* it names something that does not exist */
    ERROR_GONE,         /* it names a snapshot that has expired */
    ERROR_UNAVAILABLE,  /* the database cannot be reached */
    ERROR_FAILED,       /* anything else */
    ERROR_UNAUTHORIZED, /* the caller has no valid token */
    ERROR_FORBIDDEN,    /* the caller is known, and has been granted nothing */
    ERROR_TOO_LARGE,    /* the request's body is past its limit */
    ERROR_BUSY,         /* it may work later */
} ErrorCode;

/* Sets *error and is false, for `return raise_error(error, ERROR_INVALID, "...", ...)`. */
#define raise_error(error, code, ...) (g_set_error((error), REFDEX_ERROR, (code), __VA_ARGS__), false)
