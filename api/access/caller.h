/* Who asks. This is only a claim: query_open() checks it, and turns it into the projects that may be seen. */
#pragma once

#include "common/grants.h"

typedef enum {
    CALLER_STRANGER, /* has shown nothing, and is refused */
    CALLER_LOCAL,    /* the same on this machine: sees everything until the first token or user is added */
    CALLER_TOKEN,    /* sees what the grant with `key` allows */
    CALLER_USER,     /* the same, or else what ANY_USER is granted */
    CALLER_ADMITTED, /* needs no grant, and sees `projects`: a verified chat bot, or anyone under --public */
} CallerKind;

typedef struct Caller {
    CallerKind kind;
    const char *name;            /* for the log; NULL if there is none */
    const char *const *projects; /* for CALLER_ADMITTED: names up to a NULL, or NULL for every project */
    GrantKey key;
} Caller;

/* Sees these projects and no others. The list ends with NULL, and must outlive the caller. */
static inline Caller caller_limited_to(const char *name, const char *const *projects)
{
    static const char *const none[] = {NULL};
    return (Caller){CALLER_ADMITTED, name, .projects = projects ? projects : none};
}
