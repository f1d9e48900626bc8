/* `cmake --install` and the Debian package. A sanitizer build is never installed. */
#include "tests/support/service.h"

#ifndef __SANITIZE_ADDRESS__

/* Runs in scratch(), with the build directory in $1 and the source in $2. */
static const char *shell(const char *script)
{
    Run done = run(ARGUMENTS("env", "-C", scratch(), "bash", "-euo", "pipefail", "-c", script, "bash", BUILD_DIRECTORY,
                             SOURCE_DIRECTORY));
    ck_assert_msg(done.status == 0, "%s: %.1500s%.1500s", script, done.out, done.err);
    return done.out;
}

static void install(void)
{
    shell("umask 077; cmake --install \"$1\" --prefix usr");
}

static void assert_works(void)
{
    ck_assert_str_eq(shell("find usr ! -type l \\( ! -perm -o=r -o -perm /go=w \\)"), "");
    ck_assert_str_eq(shell("find usr -type l -exec realpath -e --relative-base=usr {} + | sort"),
                     "lib/refdex/refdex\nshare/refdex/web\n");

    write_file("tree/a.c", "#include <stddef.h>\nsize_t n;\n");
    Server *server =
        server_start(ARGUMENTS(scratch_path("usr/bin/refdex"), "up", scratch_path("tree")), scratch_path("state"));
    json_t *answer = http_get("%s/api/v1/definitions?name=n&precise=true", server->url).json;
    ck_assert_str_eq(places(answer), "a.c:2");
    ck_assert_int_eq(json_integer_value(json_at(answer, "files.0.errors")), 0);
    ck_assert_str_eq(http_get("%s/", server->url).body, read_file(SOURCE_DIRECTORY "/web/index.html"));
    ck_assert_str_eq(http_get("%s/api/v1/openapi.yaml", server->url).body, read_file(SOURCE_DIRECTORY "/openapi.yaml"));
    ck_assert_int_eq(server_stop(server, SIGTERM), 0);
}

TEST(an_installation_can_be_moved_and_then_indexes_and_serves)
{
    shell("umask 077; cmake --install \"$1\" --prefix first; mv first usr");
    assert_works();
}

TEST(the_debian_package_needs_no_checkout_and_indexes_and_serves)
{
    shell(
        "umask 077; cpack --config \"$1/CPackConfig.cmake\" -B .; umask 022; dpkg-deb --raw-extract refdex_*.deb root; "
        "mv root/* .");
    const char *depends = shell("dpkg-deb --field refdex_*.deb Depends");
    const char *const needed[] = {"libclang1-", "libclang-common-", "libfcgi",        "libmimalloc", "libpq5", "git",
                                  "nginx",      "postgresql",       "universal-ctags"};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        assert_contains(depends, needed[i]);
    ck_assert_str_eq(shell("find etc -type f -printf '/%p\\n'"), read_file(scratch_path("DEBIAN/conffiles")));
    /* Assertions name their source file; nothing else may name the checkout. */
    ck_assert_str_eq(shell("{ grep -raohP \"\\Q$2/\\E[[:graph:]]*\" usr etc || true; } | sed '/\\.[ch]$/d'"), "");
    assert_works();
}

TEST(the_installed_units_and_site_name_their_prefix_and_pass_systemds_checks)
{
    install();
    Run done = run(ARGUMENTS("env", text_of("MANPATH=%s", scratch_path("usr/share/man")), "systemd-analyze", "verify",
                             scratch_path("usr/lib/systemd/system/refdex-api.service"),
                             scratch_path("usr/lib/systemd/system/refdex-api.socket"),
                             scratch_path("usr/lib/systemd/system/refdex-index@.service"),
                             scratch_path("usr/lib/systemd/system/refdex-index@.timer")));
    ck_assert_msg(done.status == 0 && !strstr(done.err, "refdex-"), "%.3000s", done.err);
    shell("for unit in usr/lib/systemd/system/*.service; do "
          "systemd-analyze security --offline=true --threshold=20 \"$unit\"; done");
    const char *site = read_file(scratch_path("usr/share/refdex/nginx/site.conf"));
    assert_contains(site, text_of("root %s;", scratch_path("usr/share/refdex/web")));
    assert_contains(site, text_of("include %s;", scratch_path("usr/share/refdex/nginx/refdex.conf")));
}

static const char *complete_in_bash(const char *words)
{
    return shell(text_of("source usr/share/bash-completion/completions/refdex; COMP_WORDS=(refdex %s); "
                         "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _refdex; printf '%%s\\n' \"${COMPREPLY[@]}\" | sort",
                         words));
}

static const char *complete_in_fish(const char *words)
{
    return shell(text_of("HOME=$PWD PATH=$PWD/usr/bin:$PATH fish --no-config -c 'source usr/share/fish/*/refdex.fish; "
                         "complete -C \"refdex %s\"' | cut -f1 | sort",
                         words));
}

TEST(the_man_page_and_the_completions_have_every_option_of_every_command)
{
    install();
    const char *manual = shell("MANWIDTH=200 LC_ALL=C man --warnings=w -l usr/share/man/man1/refdex.1.gz 2>warnings");
    assert_contains(shell("LC_ALL=C man --warnings=w -l usr/share/man/man8/refdex-api.8.gz 2>>warnings"),
                    "--threads N");
    ck_assert_str_eq(read_file(scratch_path("warnings")), "");
    const char *zsh = shell("zsh -n usr/share/zsh/*/_refdex; cat usr/share/zsh/*/_refdex");

    g_auto(GStrv) commands = g_strsplit(g_strchomp((char *)complete_in_bash("''")), "\n", 0);
    ck_assert(g_strv_contains((const char *const *)commands, "index"));
    for (char **command = commands; *command; command++) {
        const char *options =
            shell(text_of("usr/bin/refdex %s --help | grep -oP '^  (-., )?\\K--[^= ]+' | sort", *command));
        ck_assert_str_eq(complete_in_bash(text_of("%s --", *command)), options);
        ck_assert_str_eq(complete_in_fish(text_of("%s --", *command)), options);
        g_auto(GStrv) names = g_strsplit(g_strchomp((char *)options), "\n", 0);
        for (char **name = names; *name; name++) {
            assert_contains(zsh, *name);
            if (!g_str_equal(*name, "--help"))
                assert_contains(manual, *name);
        }
    }
    ck_assert_str_eq(complete_in_bash("token re"), "revoke\n");
    ck_assert_str_eq(complete_in_fish("index --compdb warn"), "warnings\n");
}

#endif
