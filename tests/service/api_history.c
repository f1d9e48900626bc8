/* history, annotate, diff, raw at a revision, hist: and sort=modified. */
#include "tests/support/history.h"

static void make_renamed_file(void)
{
    in_tree("git init -q; mkdir src; lines a >src/old.c; lines b >b.c; commit one; git tag v1\n"
            "sed -i 2s/int/long/ src/old.c; commit two\n"
            "git mv src/old.c src/new.c; commit three\n"
            "echo 'int b;' >>b.c; commit four\n"
            "sed -i 10s/int/char/ src/new.c; commit $'five\\n\\nThe <b>body</b> & \\e[1m more'");
    index_tree(NULL);
}

TEST(a_files_history_follows_its_renames)
{
    make_renamed_file();
    in_tree("git checkout -q v1");
    json_t *history = query("history", "file", "src/new.c", NULL);
    assert_subjects(history, "five three two one");
    assert_each(history, "commits", "files.0.change", "modified renamed modified added");
    assert_each(history, "commits", "files.0.path", "src/new.c src/new.c src/old.c src/old.c");
    assert_json(history, "total", "{'commits':4,'exact':true}");
    assert_json(history, "commits.3.date", "'2020-01-02T00:00:00Z'");
    assert_json(history, "commits.3.author", "'Tester'");
    assert_contains(string_at(history, "commits.0.message"), "five\n\nThe <b>body</b>");
    ck_assert_str_eq(string_at(history, "commits.0.id"), in_tree("git rev-parse main"));
    assert_json(http_get("%s", string_at(history, "commits.2.files.0.diff")).json, "total", "{'added':1,'removed':1}");
    assert_json(http_get("%s", string_at(history, "commits.3.files.0.diff")).json, "old",
                "{'revision':null,'path':null}");

    assert_subjects(query("history", "file", "src/", NULL), "five three two one");
    assert_json(query("history", "file", "src", NULL), "commits.1.files.0.old_path", "'src/old.c'");
    assert_each(query("history", NULL), "commits.4.files", "path", "b.c src/old.c");
    assert_refused(ask("history", "file", "src/old.c", NULL), 404, "no file or directory");

    ck_assert_str_eq(credits_of(query("annotate", "file", "src/new.c", NULL)),
                     "one two one one one one one one one five");
    ck_assert_str_eq(credits_of(query("annotate", "file", "src/new.c", "revision", "HEAD~3", "last_line", "3", NULL)),
                     "one two one");
    ck_assert_str_eq(ask("raw", "file", "src/new.c", "revision", "v1", NULL).body, text_of("%s\n", in_tree("lines a")));
    assert_each(query("search", "q", "hist:TWO OR hist:two", NULL), "files", "path", "src/new.c");
    assert_each(query("search", "q", "hist:one -hist:\"the <b>body\" b_1", NULL), "files", "path", "b.c");
    assert_each(query("search", "q", "hist:Four OR hist:f.ur", NULL), "files", "path", "");
}

TEST(a_commits_diff_is_of_the_file_though_another_then_had_its_name)
{
    in_tree("git init -q; lines old >a.txt; lines new >draft.txt; commit one; echo more >>draft.txt; commit two\n"
            "git rm -q a.txt; commit three; git mv draft.txt a.txt; commit four");
    index_tree(NULL);
    json_t *history = query("history", "file", "a.txt", NULL);
    assert_subjects(history, "four two one");
    json_t *difference = http_get("%s", string_at(history, "commits.1.files.0.diff")).json;
    assert_json(difference, "total", "{'added':1,'removed':0}");
    ck_assert_str_eq(string_at(difference, "new.path"), "draft.txt");
}

TEST(history_has_pages_a_feed_and_text)
{
    make_renamed_file();
    json_t *first = query("history", "limit", "3", NULL);
    assert_subjects(first, "five four three");
    const char *feed = ask("history", "format", "atom", "limit", "2", NULL).body;
    write_file("feed.xml", feed);
    ck_assert_str_eq(in_tree("/usr/bin/python3 -c \"import xml.etree.ElementTree as t; f = t.parse('../feed.xml')\n"
                             "print(*[e.text for e in f.iterfind('{*}entry/{*}title')],"
                             " *[e.get('rel') + e.get('href')[:5] for e in f.iterfind('{*}link')])\""),
                     "five four selfhttp: alternatehttp: nexthttp:");
    HttpReply text = ask("history", "format", "text", "limit", "1", NULL);
    assert_contains(text.body, " 2020-01-06 Tester               five\n");
    ck_assert_str_eq(http_header(text, "Refdex-Truncated"), "1 of 5 commits");

    in_tree("echo 'int c;' >>b.c; commit six");
    assert_subjects(query("history", "limit", "1", NULL), "five");
    assert_refused(ask("raw", "file", "b.c", "revision", "main", NULL), 404, "no revision 'main'");
    index_tree(NULL);
    json_t *second = http_get("%s", string_at(first, "next")).json;
    assert_subjects(second, "two one");
    assert_json(second, "next", "null");
}

TEST(a_diff_is_the_one_that_git_gives)
{
    in_tree("git init -q; seq 40 >a.txt; commit one; sed -i '1d; 5s/$/x/; 12a new\n20,22d; $a end' a.txt; commit two");
    index_tree(NULL);
    for (int context = 0; context < 5; context++) {
        const char *ours = ask("diff", "file", "a.txt", "old", "HEAD^", "new", "HEAD", "format", "text", "context",
                               text_of("%d", context), NULL)
                               .body;
        ck_assert_str_eq(ours, text_of("%s\n", in_tree(text_of("git diff -U%d HEAD^ | tail -n +3 |"
                                                               " sed -E '/^@@/s/([-+][0-9]+) /\\1,1 /g'",
                                                               context))));
    }
    assert_json(query("diff", "file", "a.txt", "new", "HEAD", "context", "0", NULL), "hunks.1",
                "{'old_line':5,'old_count':1,'new_line':4,'new_count':1,'lines':['-5','+5x']}");
    assert_json(query("diff", "file", "a.txt", NULL), "hunks", "[]");
}

TEST(annotations_line_up_with_the_indexed_text)
{
    in_tree("git init -q; printf 'a\\nb\\nc\\n' >a.txt; printf '\\xef\\xbb\\xbfa\\nb\\n' >dos.txt; : >empty.txt\n"
            "wide() { printf '\\xff\\xfe'; printf \"$1\" | iconv -f UTF-8 -t UTF-16LE; }\n"
            "wide '上\\r\\nb\\r\\nc\\r\\n' >wide.txt; commit one\n"
            "wide '上\\r\\nB\\r\\nc\\r\\n' >wide.txt; sed -i s/b/B/ a.txt dos.txt; commit two\n"
            "printf 'new\\nB\\nnew\\nc' >a.txt; sed -i 's/$/\\r/' dos.txt; echo u >untracked.txt");
    index_tree(NULL);
    in_tree("echo later >a.txt; commit three");
    json_t *annotation = query("annotate", "file", "a.txt", NULL);
    ck_assert_str_eq(credits_of(annotation), "- two - one");
    assert_each(annotation, "lines", "text", "new B new c");
    assert_json(query("diff", "file", "a.txt", NULL), "hunks.0.lines", "['-a','+new',' B','+new',' c']");
    ck_assert_str_eq(credits_of(query("annotate", "file", "dos.txt", NULL)), "one two");
    ck_assert_str_eq(credits_of(query("annotate", "file", "wide.txt", NULL)), "one two one");
    assert_json(query("diff", "file", "wide.txt", "new", "HEAD", NULL), "hunks.0.lines", "[' 上','-b','+B',' c']");
    ck_assert_str_eq(credits_of(query("annotate", "file", "untracked.txt", NULL)), "-");
    assert_subjects(query("history", "file", "untracked.txt", NULL), "");
    assert_json(query("annotate", "file", "empty.txt", NULL), "lines", "[]");
    assert_contains(ask("annotate", "file", "a.txt", "format", "text", NULL).body,
                    "2020-01-03 Tester                   2 B\n");
}

TEST(merged_branches_keep_their_commits)
{
    in_tree("git init -q; lines a >old.c; commit one; git mv old.c a.c; commit two; git branch side\n"
            "sed -i 1s/int/long/ a.c; commit three; git checkout -q side; sed -i 9s/int/long/ a.c; commit four\n"
            "git checkout -q main; git merge -q --no-commit side 2>&1; commit merge");
    index_tree(NULL);
    assert_subjects(query("history", "file", "a.c", NULL), "merge four three two one");
    assert_subjects(query("history", NULL), "merge four three two one");
    assert_json(query("diff", "file", "a.c", "new", "HEAD", "context", "0", NULL), "hunks.0.new_line", "9");
}

static const char *const layouts[] = {
    "git init -q ../main; cd ../main; history; git worktree add -q ../tree 2>&1",
    "cd ..; git init -q; echo days >.gitignore; cd tree; history; echo x >../outside.txt; commit outside",
    "git init -q --object-format=sha256; history",
    "git init -q; history; git gc -q; chmod -R go= .; chown -R 12345 . 2>/dev/null || :",
};

TEST_EACH(any_work_tree_has_its_history, layouts)
{
    in_tree(
        text_of("history() { lines a >old.c; commit one; git mv old.c a.c; sed -i 2s/int/long/ a.c; commit two; }\n%s",
                layouts[_i]));
    index_tree(NULL);
    assert_subjects(query("history", "file", "a.c", NULL), "two one");
    assert_subjects(query("history", NULL), "two one");
    ck_assert_str_eq(credits_of(query("annotate", "file", "a.c", "last_line", "2", NULL)), "one two");
    assert_each(query("search", "q", "hist:one", NULL), "files", "path", "a.c");
}

TEST(a_submodule_has_its_own_history)
{
    in_tree("git init -q ../library; (cd ../library; lines l >l.c; commit inner)\n"
            "git init -q; lines a >a.c; git submodule -q add ../library vendor/library; commit outer\n"
            "cd vendor/library; echo 'int m;' >>l.c; commit ahead");
    index_tree(NULL);
    assert_subjects(query("history", "file", "vendor/library/l.c", NULL), "ahead inner");
    assert_subjects(query("history", "file", "vendor/library", NULL), "ahead inner");
    assert_subjects(query("history", "file", "vendor", NULL), "outer");
    ck_assert_str_eq(credits_of(query("annotate", "file", "vendor/library/l.c", "first_line", "10", NULL)),
                     "inner ahead");
    assert_each(query("search", "q", "hist:inner", NULL), "files", "path", "vendor/library/l.c");
    assert_each(query("search", "q", "int", "sort", "modified", NULL), "files", "path", "vendor/library/l.c a.c");
}

TEST(a_shallow_clone_says_so)
{
    in_tree("git init -q ../whole; cd ../whole; for n in 1 2 3; do echo $n >>a.txt; commit c$n; done\n"
            "git clone -q --depth 2 \"file://$PWD\" ../tree");
    index_tree(NULL);
    assert_subjects(query("history", "file", "a.txt", NULL), "c3 c2");
    assert_json(query("history", NULL), "shallow", "true");
    ck_assert_str_eq(credits_of(query("annotate", "file", "a.txt", NULL)), "c2 c2 c3");
    assert_refused(ask("raw", "file", "a.txt", "revision", "HEAD~2", NULL), 404, "no revision");
}

TEST(links_lead_to_what_there_is)
{
    in_tree("echo 'int x;' >'a b.c'; printf '\\0x' >x.bin");
    index_tree(NULL);
    const char *place = text_of("project=%s&version=current&file=a%%20b.c", project());
    assert_json(query("definitions", "name", "x", NULL), "files.0.links",
                text_of("{'view':'/?view=file&%s','download':'/api/v1/raw?%s'}", place, place));
    assert_json(query("projects", NULL), "projects.0.versions.0.history", "false");
    assert_refused(ask("history", "file", "a b.c", NULL), 404, "not indexed from a git repository");
    assert_refused(ask("annotate", "file", "a b.c", NULL), 404, "not indexed from a git repository");
    assert_contains(string_at(query("search", "q", "hist:x", NULL), "total.stopped"), "git repository");

    in_tree("git init -q; commit one");
    index_tree(NULL);
    json_t *links = json_at(query("definitions", "name", "x", NULL), "files.0.links");
    assert_subjects(http_get("%s", string_at(links, "history")).json, "one");
    ck_assert_str_eq(credits_of(http_get("%s", string_at(links, "annotate")).json), "one");
    ck_assert(json_equal(links, json_at(query("file", "file", "a b.c", NULL), "links")));
    json_t *tree = query("tree", NULL);
    ck_assert(json_equal(links, json_at(tree, "entries.0.links")));
    assert_json(tree, "entries.1.links.annotate", "(missing)");
    assert_subjects(http_get("%s", string_at(tree, "links.history")).json, "one");
}

TEST(a_repository_that_is_gone_is_explained)
{
    in_tree("git init -q; echo 'int x;' >a.c; echo 'int x;' >b.c; commit one");
    index_tree(NULL);
    in_tree("rm -rf .git; git init -q; commit other");
    assert_refused(ask("history", NULL), 404, "no longer has the indexed commit");
    in_tree("rm -rf .git");
    assert_refused(ask("annotate", "file", "a.c", NULL), 404, "is gone");
    in_tree("rm -rf ../tree");
    assert_refused(ask("diff", "file", "a.c", NULL), 404, "cannot be reached");
    assert_contains(string_at(query("search", "q", "hist:one", NULL), "total.stopped"), "cannot be reached");
    assert_json(query("search", "q", "x", "sort", "modified", NULL), "total.files", "2");
    ck_assert_str_eq(ask("raw", "file", "a.c", NULL).body, "int x;\n");
}

TEST(files_are_sorted_by_their_last_change)
{
    in_tree("for name in a b c d e; do echo 'extern int x;' >$name.c; done\n"
            "touch -d 2001-01-03 a.c; touch -d 2001-01-05 b.c; touch -d 2001-01-04 c.c; touch -d 2001-01-01 d.c e.c");
    index_tree(NULL);
    assert_each(query("references", "name", "x", "sort", "modified", NULL), "files", "path", "b.c c.c a.c d.c e.c");

    in_tree("git init -q; commit one; echo >>e.c; commit two; echo >>a.c; commit three; echo >>d.c\n"
            "echo 'extern int x;' >f.c; touch -d 2001-01-01 a.c e.c; touch -d 2021-01-01 d.c; touch -d 2022-01-01 f.c");
    index_tree(NULL);
    assert_each(query("references", "name", "x", "sort", "modified", NULL), "files", "path", "f.c d.c a.c e.c b.c c.c");
    json_t *first = query("search", "text", "x;", "sort", "modified", "limit", "3", NULL);
    assert_each(first, "files", "path", "f.c d.c a.c");
    assert_each(http_get("%s", string_at(first, "next")).json, "files", "path", "e.c b.c c.c");
}
