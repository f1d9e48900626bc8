/*
 * For tests/service/: one real `refdex up` serves each lane of the run, and each test has a project of its own in it.
 *
 *     write_file("tree/a.c", "int x;\n");
 *     index_tree(NULL);
 *     json_t *answer = query("references", "name", "x", NULL);
 *
 * Every JSON answer is also checked against openapi.yaml. What these functions return is valid until the test ends.
 */
#pragma once

#include "tests/support/test.h"

#include <gio/gio.h>
#include <jansson.h>

#define REFDEX BUILD_DIRECTORY "/refdex"
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    int status; /* the exit status, or 128 and the signal */
    const char *out, *err;
} Run;

/* Runs any program to its end: run(ARGUMENTS("git", "init", scratch())). */
Run run(const char *const *arguments);

typedef struct {
    GPid pid;
    char *state;    /* for --state */
    char *url;      /* http://127.0.0.1:PORT */
    char *database; /* a libpq connection string for the owner of the private database */
    char *output;   /* the file that has what it printed */
} Server;

const Server *shared_server(void);
/* For a test that needs its own: runs `COMMAND... --state STATE --listen ...`, where COMMAND is some `refdex up`, and
 * waits until it says that it is serving. */
Server *server_start(const char *const *command, const char *state);
/* Signals it, waits for it and frees it. Returns its exit status. */
int server_stop(Server *server, int signal);

/* Starts a program that ends with the test at the latest, with both its outputs in a file. */
GPid start(const char *const *arguments, const char *output);
/* Its exit status, or 128 and the signal. */
int wait_for(GPid pid);
/* The text of a file; empty if there is none. */
const char *read_file(const char *path);

/* Polls, since nothing signals it, and fails if it stays false. */
#define await(condition)                                                                                               \
    for (int waited = 0; !(condition); waited++, g_usleep(10 * G_TIME_SPAN_MILLISECOND))                               \
    ck_assert_msg(waited < 6000, "it never came true: %s", #condition)

/* A project name that no other test has. */
const char *project(void);
/* Runs `refdex ARGUMENT... --state` on the shared server. The list ends with NULL. */
Run refdex(const char *argument, ...);
/* Indexes scratch_path("tree") as project(), with these further options, and asserts success. */
Run index_tree(const char *option, ...);
/* Writes tree/compile_commands.json from shell commands that run in the tree and end with their source. */
void write_commands(const char *command, ...);

typedef struct {
    const char *url;            /* whole, or from "/" on for the shared server */
    const char *method;         /* GET, or POST if there is a body */
    const char *const *headers; /* "Name: value" */
    const char *body;
    const char *unix_socket;
    const char *authority; /* the certificate to trust */
    const char *source;    /* the loopback address to come from */
    bool takes_gzip;       /* the reply's body is then what it unpacks to */
} HttpRequest;

typedef struct {
    long status;         /* 0 if the transfer failed or was cut short */
    const char *headers; /* as they were sent */
    const char *body;
    size_t size;
    json_t *json; /* NULL unless its type is JSON */
} HttpReply;

HttpReply http_send(HttpRequest request);
/* http_get("/api/v1/health"). Nothing is escaped. */
HttpReply http_get(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The value of a header, or NULL. */
const char *http_header(HttpReply reply, const char *name);

/* GET /api/v1/ENDPOINT in project(), with names and values, which get escaped, up to a NULL. */
HttpReply ask(const char *endpoint, ...) G_GNUC_NULL_TERMINATED;
/* The same, but asserts a 200 and gives its JSON. */
json_t *query(const char *endpoint, ...) G_GNUC_NULL_TERMINATED;
/* The lines of an answer as "a.c:1 a.c:4 b.c:2". */
const char *places(const json_t *answer);
/* Follows keys and indexes: json_at(answer, "files.0.path"). NULL if there is no such value. */
json_t *json_at(const json_t *value, const char *path);

/* For the harness: the life of the shared server, and the file in which answers wait to be checked. */
bool shared_server_start(void);
int shared_server_stop(void);
const char *answers_path(void);
bool has_sanitizer_report(const char *output);
