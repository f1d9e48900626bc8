/* What the answers about one file or directory start with. */
#pragma once

#include "api/read/query.h"
#include "api/render/values.h"

static inline json_t *value_of_place(const Snapshot *snapshot, const char *path)
{
    json_t *value = json_object();
    put(value, "project", value_of_string(snapshot->name));
    put(value, "version", value_of_string(snapshot->version));
    put(value, "path", value_of_string(path));
    return value;
}

static inline json_t *value_of_range(uint32_t first, uint32_t last)
{
    json_t *value = json_object();
    put(value, "first_line", json_integer(first));
    put(value, "last_line", json_integer(last));
    return value;
}
