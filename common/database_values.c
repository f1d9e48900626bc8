/* PostgreSQL's binary forms: of parameters, arrays and COPY rows, and of the columns of a result. */
#include "common/database.h"

#include <libpq-fe.h>

static Value value_small(const void *data, size_t size)
{
    Value value = {.size = size};
    memcpy(value.small, data, size);
    return value;
}

Value value_null(void)
{
    return (Value){.size = -1};
}

Value value_boolean(bool truth)
{
    return value_small(&truth, 1);
}

Value value_int32(int32_t number)
{
    return value_small(&(int32_t){GINT32_TO_BE(number)}, sizeof number);
}

Value value_int64(int64_t number)
{
    return value_small(&(int64_t){GINT64_TO_BE(number)}, sizeof number);
}

Value value_digest(Digest digest)
{
    return value_small(digest.bytes, sizeof digest.bytes);
}

Value value_string(const char *text)
{
    return text ? value_bytes(text, strlen(text)) : value_null();
}

Value value_bytes(const void *data, size_t size)
{
    return (Value){.data = data, .size = size};
}

Value value_blob(GBytes *bytes)
{
    return value_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static void append_value(GByteArray *bytes, const Value *value)
{
    int32_t size = GINT32_TO_BE(value->size);
    g_byte_array_append(bytes, (const uint8_t *)&size, sizeof size);
    g_byte_array_append(bytes, value_data(value), MAX(value->size, 0));
}

/* Big-endian, followed by the elements. */
typedef struct {
    uint32_t dimensions, has_nulls, type, count, first_index;
} ArrayHeader;

GByteArray *array_new(ElementType type)
{
    ArrayHeader header = {.dimensions = GUINT32_TO_BE(1), .type = GUINT32_TO_BE(type), .first_index = GUINT32_TO_BE(1)};
    return g_byte_array_append(g_byte_array_sized_new(256), (const uint8_t *)&header, sizeof header);
}

void array_add(GByteArray *array, Value element)
{
    append_value(array, &element);
    ArrayHeader *header = (ArrayHeader *)array->data;
    uint32_t count = GUINT32_FROM_BE(header->count) + 1;
    header->count = GUINT32_TO_BE(count);
}

Value value_array(const GByteArray *array)
{
    return value_bytes(array->data, array->len);
}

void copy_add_row(GByteArray *rows, const Value *values, size_t count)
{
    uint16_t columns = GUINT16_TO_BE(count);
    g_byte_array_append(rows, (const uint8_t *)&columns, sizeof columns);
    for (size_t i = 0; i < count; i++)
        append_value(rows, &values[i]);
}

void rows_free(Rows *rows)
{
    PQclear(rows);
}

int rows_count(const Rows *rows)
{
    return PQntuples(rows);
}

bool rows_is_null(const Rows *rows, int row, int column)
{
    return PQgetisnull(rows, row, column);
}

bool rows_boolean(const Rows *rows, int row, int column)
{
    return rows_integer(rows, row, column) != 0;
}

int64_t rows_integer(const Rows *rows, int row, int column)
{
    const uint8_t *bytes = (const uint8_t *)PQgetvalue(rows, row, column);
    size_t size = rows_size(rows, row, column);
    uint64_t number = size > 0 && bytes[0] >= 128 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return (int64_t)number;
}

int64_t rows_time(const Rows *rows, int row, int column)
{
    const int64_t year_2000 = INT64_C(946684800) * G_USEC_PER_SEC;
    return year_2000 + rows_integer(rows, row, column);
}

Digest rows_digest(const Rows *rows, int row, int column)
{
    Digest digest = {0};
    memcpy(digest.bytes, PQgetvalue(rows, row, column), MIN(rows_size(rows, row, column), sizeof digest.bytes));
    return digest;
}

const char *rows_string(const Rows *rows, int row, int column)
{
    return rows_is_null(rows, row, column) ? NULL : PQgetvalue(rows, row, column);
}

size_t rows_size(const Rows *rows, int row, int column)
{
    return PQgetlength(rows, row, column);
}
