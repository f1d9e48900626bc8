#include "indexer/sharing/group.h"

#include "indexer/sharing/plan.h"

/* Bounds the time that planning takes, and the disk that the layers in use take. */
#define MAX_GROUP_SIZE 3000

static void member_free(void *element)
{
    Member *member = element;
    lead_release(&member->lead);
    g_strfreev(member->layer_arguments);
    g_free(member);
}

static void group_free(void *element)
{
    Group *group = element;
    g_ptr_array_unref(group->members);
    g_ptr_array_unref(group->layers);
    g_free(group);
}

static char *group_key(const Member *member)
{
    GString *key = g_string_new(member->command->is_cxx ? "c++ " : "c ");
    g_string_append(key, member->command->directory);
    const GPtrArray *parts[] = {member->lead.flags, member->lead.forced};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        for (guint j = 0; j < parts[i]->len; j++)
            g_string_append_printf(key, "\n%s", (const char *)parts[i]->pdata[j]);
    return g_string_free(key, false);
}

GPtrArray *groups_new(const GPtrArray *commands, const char *encoding)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) open_groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < commands->len; i++) {
        Member *member = g_new0(Member, 1);
        member->command = commands->pdata[i];
        lead_init(&member->lead, member->command, encoding);

        g_autofree char *key = group_key(member);
        Group *group = g_hash_table_lookup(open_groups, key);
        if (!group || group->members->len == MAX_GROUP_SIZE) {
            group = g_new(Group, 1);
            *group = (Group){g_ptr_array_new_with_free_func(member_free), g_ptr_array_new_with_free_func(layer_free)};
            g_ptr_array_add(groups, group);
            g_hash_table_replace(open_groups, g_steal_pointer(&key), group);
        }
        g_ptr_array_add(group->members, member);
    }
    return groups;
}

char *group_survey_source(const Group *group, GHashTable *offsets)
{
    GString *source = g_string_new("void survey(void) {\n");
    for (guint i = 0; i < group->members->len; i++) {
        const GPtrArray *includes = ((const Member *)group->members->pdata[i])->lead.includes;
        for (guint j = 0; j < includes->len; j++) {
            if (!g_hash_table_contains(offsets, includes->pdata[j])) {
                g_hash_table_insert(offsets, includes->pdata[j], GSIZE_TO_POINTER(source->len));
                g_string_append(source, includes->pdata[j]);
            }
        }
    }
    return g_string_free(g_string_append(source, "}\n"), false);
}
