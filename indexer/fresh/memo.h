/* What a version's latest run saw, so that the next run can tell what has changed without reading or parsing. */
#pragma once

#include "indexer/fresh/disk.h"
#include "indexer/store/store.h"

typedef enum {
    RECEIPT_IN_TREE = 1 << 0, /* rather than ignored by git or in the build directory */
    RECEIPT_SECRET = 1 << 1,
    RECEIPT_INVALID = 1 << 2, /* it has bytes that are not text in their encoding */
    RECEIPT_CHANGED = 1 << 3, /* after a unit read it */
} ReceiptFlag;

/* What went into one file's document. */
typedef struct {
    const char *path;
    Stamp stamp;
    uint64_t recipe;      /* ledger_recipe() */
    const char *includes; /* the operands of its includes by spelling, each with a line end; */
    uint64_t guesses;     /* and a hash of the files that those were taken to name */
    const char *hints;    /* as in TreeFile, but empty for none */
    uint32_t flags;
    uint32_t untagged_after; /* the seconds that Ctags had, if it failed; else 0 */
} Receipt;

/* Its texts are borrowed, from `storage` if it was loaded. */
typedef struct {
    /* The programs, encoding and exclusions. Only a run with the same reads the memo or starts from its snapshot. */
    Digest basis;
    Digest settings; /* all else that decided the run apart from files; zero if it cannot be vouched for */
    Digest result;   /* snapshot_digest() */
    const char *sample_name;
    GPtrArray *report; /* the lines of the summary */
    GArray *sightings;
    GArray *receipts; /* in path order */

    /* Only of one that was loaded. */
    int64_t snapshot;
    bool is_own; /* rather than another version's */
    GBytes *storage;
} Memo;

void memo_release(Memo *memo);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Memo, memo_release)

/* Of those with that basis: the version's own, or else that of the one most like `files` (of TreeFile). With none,
 * `storage` stays NULL. */
bool memo_load(Memo *memo, Store *store, const char *version, Digest basis, const GPtrArray *files, GError **error);
bool memo_save(const Memo *memo, Store *store, const char *version, const GPtrArray *files, GError **error);
/* The part of memo_load that reads the stored form. */
bool memo_decode(Memo *memo, const void *frame, size_t size, GError **error);

/* NULL if it has none. */
const Receipt *memo_receipt(const Memo *memo, const char *path);
/* Whether a run would surely publish the same again. */
bool memo_is_current(const Memo *memo, Digest settings, const GPtrArray *files, const Scope *scope);
/* Gives the TreeFiles that have not changed their hints. */
void memo_restore_hints(const Memo *memo, const GPtrArray *files);
