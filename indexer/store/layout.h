/*
 * Decides which segments of an earlier snapshot a new one keeps. Their documents need not be inverted again, and those
 * that the new snapshot lacks are masked. Every segment costs each query a lookup, so the small ones are given up and
 * their documents join the new segment: sizes grow geometrically, and a document is rewritten only a few times.
 */
#pragma once

#include "common/manifest.h"
#include "indexer/store/store.h"

typedef struct Layout Layout;

/* `earlier` may be NULL. */
Layout *layout_new(Store *store, const Manifest *earlier, GError **error);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* Counts a document that is expected to stay as it is or, with NULL, a new one. */
void layout_expect(Layout *layout, const Digest *key, uint64_t bytes);
/* Comes after those, and before the calls below. */
void layout_decide(Layout *layout);

/* Whether a segment that is kept has the document. Safe to call from several threads. */
bool layout_has(const Layout *layout, Digest key);

/* The Segments for these Documents, in a GArray that owns them. Those that no kept segment has make up the last, with
 * that `id`. No segment is empty. */
GArray *layout_segments(const Layout *layout, const GArray *documents, int64_t id);
