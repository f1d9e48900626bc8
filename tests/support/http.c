#include "tests/support/service.h"

#include <curl/curl.h>

enum { TIMEOUT_SECONDS = 120 };

const char *answers_path(void)
{
    return text_of("%s/answers.jsonl", run_directory());
}

static size_t collect(const char *bytes, size_t size, size_t count, void *string)
{
    g_string_append_len(string, bytes, (gssize)(size * count));
    return size * count;
}

static void release_json(void *value)
{
    json_decref(value);
}

/* For validate_answers.py, which runs once after all tests. */
static void record_answer(const char *method, const char *url, HttpReply reply, const char *type)
{
    g_autofree char *shown = g_utf8_make_valid(url, -1);
    json_auto_t *record = json_pack("{ss ss ss si ss sO}", "test", tcase_name(), "method", method, "url", shown,
                                    "status", (int)reply.status, "type", type, "body", reply.json);
    FILE *file = fopen(answers_path(), "ae");
    ck_assert(file && json_dumpf(record, file, JSON_COMPACT) == 0 && fputc('\n', file) == '\n' && fclose(file) == 0);
}

HttpReply http_send(HttpRequest request)
{
    const char *url = request.url[0] == '/' ? text_of("%s%s", shared_server()->url, request.url) : request.url;
    const char *method = request.method ? request.method : request.body ? "POST" : "GET";
    GString *headers = g_string_new(NULL), *body = g_string_new(NULL);
    struct curl_slist *sent = NULL;
    for (const char *const *header = request.headers; header && *header; header++)
        sent = curl_slist_append(sent, *header);

    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, request.unix_socket);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)g_str_equal(method, "HEAD"));
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, sent);
    curl_easy_setopt(curl, CURLOPT_CAINFO, request.authority);
    curl_easy_setopt(curl, CURLOPT_INTERFACE, request.source);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, request.takes_gzip ? "gzip" : NULL);
    if (request.body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    HttpReply reply = {0};
    if (curl_easy_perform(curl) == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(sent);

    reply.size = body->len;
    reply.body = keep(g_string_free(body, false), g_free);
    reply.headers = keep(g_string_free(headers, false), g_free);
    const char *type = http_header(reply, "Content-Type");
    if (reply.status && reply.size && type && strstr(type, "json")) {
        json_error_t fault;
        reply.json =
            keep(json_loadb(reply.body, reply.size, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &fault),
                 release_json);
        ck_assert_msg(reply.json, "%.500s gave bad JSON: %s", url, fault.text);
        if (strstr(url, "/api/v1/") == strchr(url + strlen("https://"), '/') || strstr(type, "problem"))
            record_answer(method, url, reply, type);
    }
    return reply;
}

HttpReply http_get(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *url = g_strdup_vprintf(format, values);
    va_end(values);
    return http_send((HttpRequest){.url = url});
}

const char *http_header(HttpReply reply, const char *name)
{
    const char *line = strcasestr(reply.headers, text_of("\r\n%s: ", name));
    const char *value = line ? line + strlen(name) + strlen("\r\n: ") : NULL;
    return value ? text_of("%.*s", (int)strcspn(value, "\r"), value) : NULL;
}

static HttpReply ask_with(const char *endpoint, va_list parameters)
{
    g_autoptr(GString) url = g_string_new(NULL);
    g_string_printf(url, "/api/v1/%s?project=%s", endpoint, project());
    for (const char *name; (name = va_arg(parameters, const char *));) {
        g_string_append_printf(url, "&%s=", name);
        g_string_append_uri_escaped(url, va_arg(parameters, const char *), NULL, false);
    }
    return http_send((HttpRequest){.url = url->str});
}

HttpReply ask(const char *endpoint, ...)
{
    va_list parameters;
    va_start(parameters, endpoint);
    HttpReply reply = ask_with(endpoint, parameters);
    va_end(parameters);
    return reply;
}

json_t *query(const char *endpoint, ...)
{
    va_list parameters;
    va_start(parameters, endpoint);
    HttpReply reply = ask_with(endpoint, parameters);
    va_end(parameters);
    ck_assert_msg(reply.status == 200 && reply.json, "%s gave %ld: %.1000s", endpoint, reply.status, reply.body);
    return reply.json;
}

const char *places(const json_t *answer)
{
    GString *text = g_string_new(NULL);
    size_t i, j, k;
    const json_t *file, *group, *line;
    json_array_foreach (json_at(answer, "files"), i, file)
        json_array_foreach (json_at(file, "functions"), j, group)
            json_array_foreach (json_at(group, "lines"), k, line)
                g_string_append_printf(text, "%s%s:%d", text->len ? " " : "", json_string_value(json_at(file, "path")),
                                       (int)json_integer_value(json_at(line, "line")));
    return keep(g_string_free(text, false), g_free);
}

json_t *json_at(const json_t *value, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", 0);
    for (char **step = steps; *step; step++)
        value = json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*step, NULL, 10))
                                     : json_object_get(value, *step);
    return (json_t *)value;
}
