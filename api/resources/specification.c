/* openapi.yaml and openapi.json. */
#include "api/render/values.h"
#include "api/resources/resources.h"

#include <yaml.h>

extern const char openapi_yaml[];

bool serve_specification(const Query *query G_GNUC_UNUSED, Reply *reply, GError **error G_GNUC_UNUSED)
{
    reply->content_type = "application/yaml";
    g_string_append(reply->body, openapi_yaml);
    return true;
}

/* An unquoted scalar that JSON can read is a number, a boolean or null. */
static json_t *scalar_value(const yaml_node_t *node)
{
    const char *text = (const char *)node->data.scalar.value;
    json_t *typed = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    return typed ? typed : value_of_string(text);
}

static json_t *node_value(yaml_document_t *document, const yaml_node_t *node)
{
    if (node->type == YAML_SCALAR_NODE)
        return scalar_value(node);
    if (node->type == YAML_SEQUENCE_NODE) {
        json_t *array = json_array();
        for (const int *item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++)
            json_array_append_new(array, node_value(document, yaml_document_get_node(document, *item)));
        return array;
    }
    json_t *object = json_object();
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top; pair++)
        json_object_set_new(object, (const char *)yaml_document_get_node(document, pair->key)->data.scalar.value,
                            node_value(document, yaml_document_get_node(document, pair->value)));
    return object;
}

bool serve_specification_as_json(const Query *query G_GNUC_UNUSED, Reply *reply, GError **error)
{
    yaml_parser_t parser;
    yaml_document_t document;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)openapi_yaml, strlen(openapi_yaml));
    bool is_loaded = yaml_parser_load(&parser, &document);
    yaml_parser_delete(&parser);
    if (!is_loaded)
        return raise_error(error, ERROR_FAILED, "openapi.yaml is malformed");
    value_reply(reply, node_value(&document, yaml_document_get_root_node(&document)));
    yaml_document_delete(&document);
    return true;
}
