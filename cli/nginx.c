#include "cli/nginx.h"

#include "common/files.h"

#include <fcntl.h>
#include <fts.h>
#include <sys/resource.h>
#include <sys/stat.h>

extern const char nginx_main_configuration[], nginx_site_configuration[];

enum { MOST_WORKERS = 4, MOST_FILES = 16384, DEFAULT_RATE = 1000, BURST_SECONDS = 2 };

G_GNUC_PRINTF(3, 4) static void fill(GString *text, const char *name, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *value = g_strdup_vprintf(format, values);
    va_end(values);
    g_string_replace(text, name, value, 0);
}

/* A request takes a descriptor for the client, one for the service, and one for what the client has not read yet. */
static void fill_capacity(GString *text, int rate)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    unsigned files = MIN(limit.rlim_max, MOST_FILES);
    fill(text, "@WORKERS@", "%u", MIN(g_get_num_processors(), MOST_WORKERS));
    fill(text, "@FILES@", "%u", files);
    fill(text, "@CONNECTIONS@", "%u", files * 2 / 3);
    fill(text, "@RATE@", "%d", rate ? rate : DEFAULT_RATE);
    fill(text, "@BURST@", "%d", (rate ? rate : DEFAULT_RATE) * BURST_SECONDS);
    fill(text, "@UNLIMITED@", "%s", rate ? "" : "127.0.0.1 ''; ::1 ''; unix: ''; ~^127[.] '';");
}

static void fill_trust(GString *text, const ServeOptions *options, const Listener *listener)
{
    g_autoptr(GString) origins = g_string_new(NULL), proxies = g_string_new(NULL), real = g_string_new(NULL);
    for (guint i = 0; i < options->origins->len; i++)
        g_string_append_printf(origins, "%s $http_origin; ", (char *)options->origins->pdata[i]);
    for (guint i = 0; i < options->proxies->len; i++) {
        g_autofree char *range = g_inet_address_mask_to_string(options->proxies->pdata[i]);
        g_string_append_printf(proxies, "%s 1; ", range);
        g_string_append_printf(real, "set_real_ip_from %s; ", range);
    }
    g_autofree char *header = g_strdelimit(g_ascii_strdown(options->user_header, -1), "-", '_');
    const char *host = options->public_url.host;
    g_autofree char *public_host = host ? g_strdup_printf("'~^\\Q%s\\E$' 0;", host) : g_strdup("");
    fill(text, "@ORIGINS@", "%s", origins->str);
    fill(text, "@PROXIES@", "%s", proxies->str);
    fill(text, "@REAL_ADDRESSES@", "%s", real->str);
    fill(text, "@USER_HEADER@", "%s", header);
    fill(text, "@CHECKS_HOST@", "%d", listener->is_local);
    fill(text, "@PUBLIC_HOST@", "%s", public_host);
}

static char *main_configuration(const ServeOptions *options, const Listener *listener)
{
    g_autoptr(GString) address = g_string_new(listener->name);
    g_string_replace(address, "\\", "\\\\", 0);
    g_string_replace(address, "\"", "\\\"", 0);
    GString *text = g_string_new(nginx_main_configuration);
    fill_capacity(text, options->rate);
    fill_trust(text, options, listener);
    fill(text, "@TLS@", "%s", options->key ? "ssl http2" : "");
    fill(text, "@CERTIFICATE@", "%s",
         options->key ? "ssl_certificate certificate.pem; ssl_certificate_key key.pem;" : "");
    fill(text, "@DIRECTORY@", CHILD_FIRST);
    fill(text, "@LISTEN@", "%s", address->str); /* last, since a path can hold anything */
    return g_string_free(text, false);
}

static bool copy_entry(const FTSENT *entry, const char *directory, const char *name, Account owner, GError **error)
{
    if (entry->fts_info == FTS_F)
        return copy_owned_file(directory, name, entry->fts_path, owner, error);
    if (entry->fts_info != FTS_D)
        return true;
    g_autofree char *path = g_build_filename(directory, name, NULL);
    auto_close int made = open_directory(path, 0700, error);
    return made >= 0 && (fchmod(made, 0755) == 0 || raise_errno(error, "cannot prepare", path));
}

static bool copy_front_end(const char *directory, Account owner, GError **error)
{
    g_autofree char *programs = program_directory(error);
    if (!programs)
        return false;
    g_autofree char *source = g_build_filename(programs, "web", NULL);
    FTS *walk = fts_open((char *[]){source, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!walk)
        return raise_errno(error, "cannot read", source);
    bool is_copied = true;
    for (const FTSENT *entry; is_copied && (entry = fts_read(walk));)
        is_copied = copy_entry(entry, directory, entry->fts_path + strlen(programs), owner, error);
    fts_close(walk);
    return is_copied;
}

bool nginx_prepare(const char *directory, Account owner, const ServeOptions *options, const Listener *listener,
                   GError **error)
{
    g_autofree char *configuration = main_configuration(options, listener);
    return write_owned_file(directory, "nginx.conf", configuration, owner, error) &&
           write_owned_file(directory, "refdex.conf", nginx_site_configuration, owner, error) &&
           copy_front_end(directory, owner, error) &&
           (!options->key || (copy_owned_file(directory, "certificate.pem", options->certificate, owner, error) &&
                              copy_owned_file(directory, "key.pem", options->key, owner, error)));
}

GStrv nginx_arguments(const char *more)
{
    g_autofree char *found = g_find_program_in_path("nginx");
    return g_strdupv((char *[]){found ? found : "/usr/sbin/nginx", "-p", CHILD_FIRST, "-c", "nginx.conf", "-e",
                                "/dev/null", (char *)more, NULL});
}

Child nginx_child(const char *const *arguments, int directory, Account account, const Listener *listener)
{
    static const char *const inherited_socket[] = {"NGINX", "4;", NULL};
    return (Child){.arguments = arguments,
                   .environment = inherited_socket,
                   .account = account,
                   .descriptors = {directory, g_socket_get_fd(listener->socket)}};
}

bool nginx_try(const char *directory, Account owner, const ServeOptions *options, const Listener *listener,
               GError **error)
{
    /* Beside the directory that the running nginx can write to, where nothing can be swapped for a link. */
    g_autofree char *path = g_strconcat(directory, ".trial", NULL);
    remove_tree(path);
    auto_close int trial = open_shared_directory(path, owner, error);
    g_auto(GStrv) arguments = nginx_arguments("-tq");
    Child child = nginx_child((const char *const *)arguments, trial, owner, listener);
    bool is_good = trial >= 0 && nginx_prepare(path, owner, options, listener, error) && child_run(&child, error);
    remove_tree(path);
    return is_good;
}
