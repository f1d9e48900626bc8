/* What history must not show, take or run. */
#include "tests/support/history.h"

#define KEY "'-----BEGIN PRIVATE KEY-----' MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"

TEST(history_reveals_nothing_that_the_index_leaves_out)
{
    in_tree(
        "git init -q; mkdir hidden; lines a >a.c; lines gone >gone.c; lines m >hidden/moved.c; commit one\n"
        "echo hidden >.env; lines h >hidden/h.c; lines i >hidden.h; printf '%s\\n' " KEY " >hidden.pem\n"
        "(lines k; printf '%s\\n' " KEY ") >hidden.txt; commit hidden1\n"
        "echo 'int m;' >>hidden/moved.c; echo more >>.env; commit hidden2\n"
        "git rm -q --cached hidden.h; echo hidden.h >.git/info/exclude; git rm -q hidden/h.c; commit hidden3\n"
        "git mv hidden/moved.c moved.c; git rm -q gone.c; lines k >hidden.txt; git mv hidden.txt k.txt; commit two\n"
        "printf '%s\\n' " KEY " >notes.txt; commit three; echo clean >notes.txt; commit four");
    index_tree("--exclude", "hidden/", NULL);

    HttpReply root = ask("history", NULL);
    assert_subjects(root.json, "four three two one");
    assert_each(root.json, "commits.2.files", "path", "gone.c k.txt moved.c");
    assert_lacks(root.body, "hidden");
    assert_lacks(root.body, ".env");
    assert_subjects(query("history", "file", "moved.c", NULL), "two");
    assert_subjects(query("history", "file", "k.txt", NULL), "two");
    ck_assert_str_eq(credits_of(query("annotate", "file", "moved.c", "first_line", "10", NULL)), "two two");
    ck_assert_str_eq(credits_of(query("annotate", "file", "k.txt", "first_line", "10", NULL)), "two");
    assert_json(query("diff", "file", "moved.c", "new", "HEAD~2", NULL), "old.path", "null");
    assert_refused(ask("raw", "file", "moved.c", "revision", "HEAD~3", NULL), 404, "no file 'moved.c'");
    assert_each(query("search", "q", "hist:hidden", NULL), "files", "path", "");

    const char *const left_out[] = {".env",     "hidden",      "hidden/moved.c", "hidden.pem",
                                    "hidden.h", ".git/config", "../tree/a.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(left_out); i++) {
        ck_assert_int_eq(ask("history", "file", left_out[i], NULL).status, 404);
        ck_assert_int_eq(ask("raw", "file", left_out[i], "revision", "HEAD~5", NULL).status, 404);
    }
    assert_refused(ask("raw", "file", "notes.txt", "revision", "HEAD^", NULL), 404, "would leave it out");
    assert_refused(ask("annotate", "file", "notes.txt", "revision", "HEAD^", NULL), 404, "would leave it out");
    assert_refused(ask("diff", "file", "notes.txt", "new", "HEAD", NULL), 404, "would leave it out");
}

TEST(a_version_keeps_hiding_what_the_project_no_longer_excludes)
{
    in_tree("git init -q; lines a >a.c; lines h >hidden.c; commit one; git rm -q hidden.c; commit two");
    index_tree("--exclude", "hidden.c", NULL);
    index_tree("--version", "open", "--exclude", "", NULL);
    assert_subjects(query("history", NULL), "one");
    assert_subjects(query("history", "version", "open", NULL), "two one");
}

TEST(a_merge_is_credited_only_with_what_it_changed_in_the_indexed_directory)
{
    in_tree(
        "git init -q ..; echo 1 | tee ../notes notes >a.txt; commit one; git checkout -qb side\n"
        "echo 2 | tee ../notes >a.txt; commit two; git checkout -q main; echo 3 | tee ../notes >a.txt; commit three\n"
        "git merge -s ours --no-commit side; echo 4 | tee ../notes >a.txt; commit merged");
    index_tree(NULL);
    json_t *history = query("history", NULL);
    assert_subjects(history, "merged three two one");
    assert_each(history, "commits.0.files", "path", "a.txt");
    assert_each(query("search", "q", "hist:merged", NULL), "files", "path", "a.txt");
}

TEST(only_what_the_indexed_commit_reaches_is_a_revision)
{
    in_tree(
        "git init -q; echo one >a.txt; commit one; echo two >a.txt; commit two\n"
        "git checkout -q -b side; echo side >a.txt; commit side; git checkout -q main\n"
        "echo stashed >a.txt; git stash -q; git replace HEAD^ side; git rev-parse HEAD side | xargs >.git/info/grafts");
    index_tree(NULL);
    const char *const unreachable[] = {"side",
                                       "stash",
                                       "refs/stash",
                                       "HEAD~2",
                                       "HEAD^2",
                                       in_tree("git rev-parse side"),
                                       in_tree("git rev-parse HEAD:a.txt")};
    for (size_t i = 0; i < G_N_ELEMENTS(unreachable); i++)
        assert_refused(ask("raw", "file", "a.txt", "revision", unreachable[i], NULL), 404, "there is no revision");
    ck_assert_str_eq(ask("raw", "file", "a.txt", "revision", "main~", NULL).body, "one\n");

    const char *const malformed[] = {"--help", "-p",    "HEAD:a.txt",  "HEAD@{1}", "HEAD^..HEAD",
                                     "a..b",   ":/two", "HEAD^{tree}", "^HEAD",    "a b"};
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++) {
        assert_refused(ask("annotate", "file", "a.txt", "revision", malformed[i], NULL), 400, "revision must be");
        assert_refused(ask("diff", "file", "a.txt", "old", malformed[i], NULL), 400, "old must be");
    }
}

TEST(a_path_or_a_word_is_only_itself)
{
    const char *const names[] = {"--all", "*", ":(top)x", ":!x", "a\nb \"\\\a\xff", "HEAD"};
    in_tree("git init -q");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        write_file(text_of("tree/%s", names[i]), text_of("%zu\n", i));
        in_tree(text_of("commit 'c%zu'", i));
    }
    index_tree(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_subjects(query("history", "file", names[i], NULL), text_of("c%zu", i));
        ck_assert_str_eq(credits_of(query("annotate", "file", names[i], NULL)), text_of("c%zu", i));
        ck_assert_str_eq(ask("raw", "file", names[i], "revision", "HEAD", NULL).body, text_of("%zu\n", i));
    }
    assert_each(query("search", "q", "hist:--all OR hist:c1", NULL), "files", "path", "*");
}

static void ask_everything(void)
{
    assert_subjects(query("history", "file", "a.txt", NULL), "three two one");
    assert_subjects(query("history", NULL), "three two one");
    assert_each(query("search", "q", "hist:two OR b.txt", "sort", "modified", NULL), "files", "path", "a.txt");
    assert_json(query("references", "name", "x", "sort", "modified", NULL), "total.files", "2");
}

#define HISTORY                                                                                                        \
    "lines a >old.txt; echo 'int x;' | tee x.c >y.c; commit one; git mv old.txt a.txt; commit two; echo z >>a.txt; "   \
    "commit three\n"
#define WITNESS "printf '#!/bin/sh\\ntouch %s/ran\\n' \"$0\" >\"$0/witness\"; chmod +x \"$0/witness\"\n"

TEST(no_program_of_the_repository_is_run)
{
    in_tree("git init -q; " HISTORY WITNESS "git cat-file commit HEAD | sed '/^committer/a gpgsig -----BEGIN PGP "
            "SIGNATURE-----\\n x\\n -----END PGP SIGNATURE-----' |"
            " git hash-object -t commit -w --stdin | xargs git update-ref HEAD; echo edit >>a.txt");
    index_tree(NULL);
    in_tree(
        "echo '* diff=d filter=f' >.git/info/attributes\n"
        "for key in diff.d.textconv diff.d.command diff.external filter.f.{clean,smudge,process} core.{fsmonitor,pager}"
        " pager.{log,blame} gpg.program; do git config $key \"$0/witness\"; done\n"
        "for pair in log.showSignature=true log.showRoot=false log.follow=true color.ui=always diff.orderFile=none"
        " blame.ignoreRevsFile=none format.pretty=raw i18n.logOutputEncoding=UTF-16 core.abbrev=7 diff.renames=copies"
        " log.diffMerges=off; do git config ${pair/=/ }; done");
    ask_everything();
    ck_assert_str_eq(credits_of(query("annotate", "file", "a.txt", "first_line", "10", NULL)), "one three -");
    assert_json(query("diff", "file", "a.txt", "old", "HEAD~2", NULL), "total", "{'added':2,'removed':0}");
    ck_assert_int_eq(ask("raw", "file", "a.txt", "revision", "HEAD", NULL).status, 200);
    ck_assert(!g_file_test(scratch_path("ran"), G_FILE_TEST_EXISTS));

    in_tree("git --no-pager log -1 --show-signature >/dev/null 2>&1 || :");
    ck_assert(g_file_test(scratch_path("ran"), G_FILE_TEST_EXISTS));
}

TEST(a_partial_clone_fetches_nothing)
{
    in_tree("git init -q ../whole; cd ../whole; git config uploadpack.allowFilter true\n"
            "lines a >old.c; commit one; git mv old.c a.c; commit two; echo 'int z;' >>a.c; commit three\n" WITNESS
            "git clone -q --filter=blob:none \"file://$PWD\" ../tree; git -C ../tree config remote.origin.uploadpack "
            "\"$0/witness\"");
    index_tree(NULL);
    assert_subjects(query("history", "file", "a.c", NULL), "three two one");
    assert_subjects(query("history", NULL), "three two one");
    ck_assert_int_eq(ask("raw", "file", "a.c", "revision", "HEAD", NULL).status, 200);
    assert_refused(ask("raw", "file", "a.c", "revision", "HEAD^", NULL), 404, "partial");
    assert_refused(ask("annotate", "file", "a.c", NULL), 404, "partial");
    ck_assert(!g_file_test(scratch_path("ran"), G_FILE_TEST_EXISTS));
}

/* Git waits for ever on a configuration that includes a pipe. */
TEST(stuck_history_holds_up_nothing_else)
{
    in_tree("git init -q; echo 'int x;' >a.c; commit one");
    index_tree(NULL);
    in_tree("mkfifo ../pipe; cp .git/config ../config; printf '[include]\\npath = %s/pipe\\n' \"$0\" >>.git/config");
    GPid clients =
        start(ARGUMENTS("curl", "-s", "--noproxy", "*", "--parallel", "--parallel-immediate", "--output", "/dev/null",
                        "--write-out", "%{stderr}%{http_code} ",
                        text_of("%s/api/v1/history?project=%s&limit=[1-22]", shared_server()->url, project())),
              scratch_path("statuses"));
    while (!strstr(read_file(scratch_path("statuses")), "429 429 429"))
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    assert_json(query("definitions", "name", "x", NULL), "total.files", "1");
    assert_lacks(read_file(scratch_path("statuses")), "200");

    in_tree("cp ../config .git/config; exec 3<>../pipe; mv ../config ../pipe");
    wait_for(clients);
    assert_contains(read_file(scratch_path("statuses")), "200");
}
