#include "api/endpoints.h"
#include "api/http/form.h"
#include "tests/support/service.h"

static Request *parse(const char *endpoint, const char *query, GError **error)
{
    Request *request = endpoint_new_request(endpoint_find(endpoint), keep(arena_new(), (GDestroyNotify)arena_free));
    return query_string_parse(query, request, error) ? request : NULL;
}

TEST(a_query_string_becomes_typed_values)
{
    g_autoptr(GError) error = NULL;
    const Request *request =
        parse("references", "at=a:b+c%2B%FF.c:3:14&&kind=field,+local&role=write&limit=all&path=x&path=", &error);
    assert_no_error(error);
    ck_assert_str_eq(request->at.path, "a:b c+\xff.c");
    ck_assert(request->at.line == 3 && request->at.column == 14);
    ck_assert_uint_eq(request->kinds, KIND_BIT(KIND_FIELD) | KIND_BIT(KIND_LOCAL));
    ck_assert_uint_eq(request->roles, ROLE_WRITE);
    ck_assert(request->limit == UNLIMITED && request->lines == 10 && request->paths->len == 2);
}

TEST(a_link_repeats_the_request_with_its_bytes_escaped)
{
    const Request *request = parse("references", "name=operator%2B&limit=3&path=a+b%26%FF", NULL);
    ck_assert_str_eq(request_link(request, TAKES(LIMIT))->str, "/api/v1/references?name=operator%2B&path=a%20b%26%FF");
}

static const struct {
    const char *query, *message;
} refusals[] = {
    {"colour=red", "unknown parameter 'colour'"},
    {"depth=2", "unknown parameter 'depth'"},
    {"name=", "name must be some text"},
    {"name=a&name=b", "name is given more than once"},
    {"name=%zz", "malformed % escape"},
    {"name=a%00b", "%00"},
    {"id=12", "16 hex digits"},
    {"at=a.c:3", "PATH:LINE:COLUMN"},
    {"at=a.c:0:1", "PATH:LINE:COLUMN"},
    {"kind=field,", "kind must be a comma-separated list of namespace, class"},
    {"role=reader", "not 'reader'"},
    {"limit=0", "limit must be a whole number from 1, or all"},
    {"lines=-1", "lines must be"},
    {"limit=99999999999999999999", "limit must be"},
    {"context=1001", "from 0 to 1000"},
    {"precise=yes", "true or false"},
    {"format=xml", "one of json, text, grep, dot"},
};

TEST_EACH(a_bad_parameter_is_named, refusals)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(parse("references", refusals[_i].query, &error));
    ck_assert_int_eq(error->code, ERROR_INVALID);
    assert_contains(error->message, refusals[_i].message);
}

/* A line for each operation: its method, its path, and its parameters, those that are required with a star. */
static const char list_operations[] =
    "import sys, yaml\n"
    "spec = yaml.safe_load(open(sys.argv[1], encoding='utf-8'))\n"
    "for path, methods in spec['paths'].items():\n"
    "    for method, operation in methods.items():\n"
    "        used = [spec['components']['parameters'][p['$ref'].split('/')[-1]]\n"
    "                for p in operation.get('parameters', [])]\n"
    "        print(method, path, *sorted(p['name'] + '*' * p.get('required', False) for p in used))\n";

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static const char *describe_endpoint(const Endpoint *endpoint)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (Parameter parameter = 0; parameter < PARAMETER_COUNT; parameter++)
        if ((endpoint->optional | endpoint->required | endpoint->one_of) & PARAMETER_BIT(parameter))
            g_ptr_array_add(words, (char *)text_of(" %s%s", parameter_name(parameter),
                                                   endpoint->required & PARAMETER_BIT(parameter) ? "*" : ""));
    g_ptr_array_sort(words, compare_strings);
    g_ptr_array_add(words, NULL);
    g_autofree char *parameters = g_strjoinv("", (char **)words->pdata);
    return text_of("%s /%s%s\n", endpoint->takes_content ? "post" : "get", endpoint->name, parameters);
}

TEST(the_endpoints_are_those_of_the_specification)
{
    const char *specification = SOURCE_DIRECTORY "/openapi.yaml";
    Run listing = run(ARGUMENTS("/usr/bin/python3", "-c", list_operations, specification));
    ck_assert_msg(listing.status == 0, "%s", listing.err);
    g_autoptr(GString) expected = g_string_new(NULL);
    for (const Endpoint *endpoint = endpoints; endpoint->name; endpoint++) {
        assert_contains(listing.out, describe_endpoint(endpoint));
        g_string_append(expected, describe_endpoint(endpoint));
    }
    ck_assert_uint_eq(strlen(listing.out), expected->len);
}
