#include "api/query/order.h"

#include "api/history/recent.h"
#include "api/query/rank.h"
#include "api/support/sorting.h"

static int compare_ranks(const void *left, const void *right)
{
    uint32_t a = ((const Found *)left)->rank, b = ((const Found *)right)->rank;
    return (a > b) - (a < b);
}

/* A file comes where its best subject does. */
static void sort_by_subjects(Selection *selection)
{
    g_autoptr(GHashTable) places = g_hash_table_new(symbol_hash, symbol_equal);
    for (guint i = 0; i < selection->subjects->len; i++)
        g_hash_table_insert(places, selection->subjects->pdata[i], GUINT_TO_POINTER(i));
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(Mark));
    for (guint i = 0; i < selection->found->len; i++) {
        Found *found = &g_array_index(selection->found, Found, i);
        found->rank = UINT32_MAX;
        selection_read_marks(selection, found, marks);
        for (guint k = 0; k < marks->len; k++) {
            uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(places, g_array_index(marks, Mark, k).symbol));
            found->rank = MIN(found->rank, place);
        }
    }
    g_array_sort(selection->found, compare_ranks);
}

static int compare_relevance(const void *left, const void *right)
{
    const Found *a = left, *b = right;
    ORDER_BY(a->rank, b->rank);
    if (a->rank & RANK_REFERENCE)
        ORDER_BY(b->lines, a->lines);
    return file_compare(a, b);
}

static void sort_by_relevance(Selection *selection)
{
    for (guint i = 0; i < selection->found->len; i++) {
        Found *found = &g_array_index(selection->found, Found, i);
        found->rank |= file_document(found->file)->parsed << 1;
    }
    const Request *request = selection->query->request;
    SORT_BEST(selection->found, Found, (size_t)request->offset + request->limit, compare_relevance);
}

bool selection_order(Selection *selection, GError **error)
{
    Sort sort = selection->is_ordered ? SORT_PATH : selection->query->request->sort;
    if (sort == SORT_RELEVANCE)
        (selection->is_ranked ? sort_by_subjects : sort_by_relevance)(selection);
    return sort != SORT_MODIFIED || files_sort_by_time(selection->query, selection->found, error);
}
