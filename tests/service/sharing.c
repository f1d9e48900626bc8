/* Sharing parsed headers changes no fact, whatever one unit does differently. */
#include "tests/support/sql.h"

#define SHARERS 5

/* Every unit but odd.cpp includes big.h, first.h and second.h, and nothing else. */
static const struct {
    const char *first, *second, *own; /* the text of those headers, and of one that only odd.cpp has */
    const char *odd, *odd_flags;
    int shared_units;
} cases[] = {
#define ALL "#include \"big.h\"\n#include \"first.h\"\n#include \"second.h\"\n"
    /* Nothing in the way. */
    {"int f();", "inline int g() { return f(); }", "", ALL "int odd = g();", "", SHARERS + 1},
    /* A macro that a shared header tests: from the command, the lead, a header, and through another macro. */
    {"#ifdef FAST\nint fast;\n#else\nint slow;\n#endif", "", "", ALL, "-DFAST", SHARERS},
    {"#ifdef FAST\nint fast;\n#else\nint slow;\n#endif", "", "", "#define FAST\n" ALL, "", SHARERS},
    {"#ifdef FAST\nint fast;\n#else\nint slow;\n#endif", "", "#define FAST", "#include \"own.h\"\n" ALL, "", SHARERS},
    {"#define NAME chosen", "int NAME;", "#define chosen other", "#include \"own.h\"\n" ALL, "", SHARERS},
    {"#ifdef FAST\nint fast;\n#endif", "", "", "#if 1\n#define FAST\n#endif\n" ALL, "", SHARERS},
    /* The shared headers in another order. */
    {"#define WIDE", "#ifdef WIDE\nlong wide;\n#else\nint narrow;\n#endif", "",
     "#include \"big.h\"\n#include \"second.h\"\n#include \"first.h\"\n", "", SHARERS},
    {"void draw(int);", "void draw(long);\ninline void show() { draw(1); }", "",
     "#include \"big.h\"\n#include \"second.h\"\n#include \"first.h\"\n", "", SHARERS},
    /* A header of its own before them, which must not see them, or which they must see. */
    {"void draw(int);", "", "void draw(long);\ninline void show() { draw(1); }", "#include \"own.h\"\n" ALL, "",
     SHARERS},
    {"void draw(long);\ninline void show() { draw(1); }", "", "void draw(int);", "#include \"own.h\"\n" ALL, "",
     SHARERS},
    {"#define WIDE", "", "#ifndef WIDE\nint narrow;\n#endif", "#include \"own.h\"\n" ALL, "", SHARERS},
    {"#undef SIZE\n#define SIZE 2", "", "#define SIZE 1", "#include \"own.h\"\n" ALL "int odd[SIZE];", "", SHARERS},
    {"void plain();", "", "extern \"C\" {\n#include \"first.h\"\n}",
     "#include \"own.h\"\n" ALL "void odd() { plain(); }", "", SHARERS},
    {"template <class T> struct Box {};\ntemplate <class T> void put(T &);\ninline void show(Box<int> b) { put(b); }",
     "", "template <class T> struct Box;\ntemplate <class T> void put(Box<T> &);", "#include \"own.h\"\n" ALL, "",
     SHARERS},
    {"#ifndef ITEM\n#define ITEM(x) int first_##x;\n#endif\n#include \"list.def\"", "", "#define ITEM(x) long own_##x;",
     "#include \"own.h\"\n" ALL, "", SHARERS},
    /* What differs and needs no parse of its own. */
    {"#define ITEM(x) int first_##x;\n#include \"list.def\"", "",
     "#define ITEM(x) long own_##x;\n#include \"list.def\"", "#include \"own.h\"\n" ALL, "", SHARERS + 1},
    {"template <class T> void put(T &);\ninline void show(int n) { put(n); }", "",
     "template <class T> struct Box;\ntemplate <class T> void put(Box<T> &);", "#include \"own.h\"\n" ALL, "",
     SHARERS + 1},
    {"void draw(char *);", "void draw(int);\ninline void show() { draw(1); }", "",
     "#include \"big.h\"\n#include \"second.h\"\n#include \"first.h\"\n", "", SHARERS + 1},
    {"void draw(int);\ninline void show() { draw(1); }", "", "void draw(long);", "#include \"own.h\"\n" ALL, "",
     SHARERS + 1},
    {"#define LOG() say(PREFIX)\nvoid say(const char *);", "", "", ALL "#define PREFIX \"odd\"\nvoid odd() { LOG(); }",
     "", SHARERS + 1},
    {"template <class T> void start(T &t) { t.go(); }", "", "",
     ALL "struct Odd { void go(); } odd;\nvoid run() { start(odd); }", "", SHARERS + 1},
    {"inline const char *name() { return MODULE; }", "", "", ALL, "", SHARERS + 1},
    {"#define TEXT(x) QUOTE(x)\n#define QUOTE(x) #x\ninline auto text = TEXT(LEVEL);", "#define LEVEL 3", "",
     "#include \"big.h\"\n#include \"second.h\"\n#include \"first.h\"\n", "", SHARERS + 1},
    {"#include <stddef.h>\n#define HERE __LINE__ + offsetof(Pair, b)", "struct Pair { int a, b; };", "",
     ALL "#define NONE NULL + __COUNTER__\nint odd = HERE + offsetof(Pair, a);", "", SHARERS + 1},
    {"struct Lock { ~Lock(); Lock() = default; };", "", "", ALL "Lock odd;", "", SHARERS + 1},
    {"template <class T> struct View;\ntemplate <class T> struct View<T *> {};\nvoid show(View<int *>);", "", "",
     ALL "View<int *> odd;", "", SHARERS + 1},
    {"namespace n {\ntemplate <class T> struct Pool { static T *top; };\ntemplate <class T> T *Pool<T>::top;\n}", "",
     "", ALL "long *odd = n::Pool<long>::top;", "", SHARERS + 1},
    {"int broken = missing;", "", "", ALL, "", SHARERS + 1},
#undef ALL
};

/* Large enough to be worth sharing. */
static void write_big_header(void)
{
    g_autoptr(GString) text = g_string_new("#pragma once\n");
    for (int i = 0; i < 2000; i++)
        g_string_append_printf(text, "/* %0100d */\n", i);
    write_file("tree/big.h", text->str);
}

static const char *all_facts(void)
{
    return sql(
        "SELECT format('%s:%s:%s %s %s %s %s\n', path, line, byte_column, symbol, qualified_name, roles, function) "
        "FROM refdex.occurrences WHERE project = $1 ORDER BY 1");
}

static const char *all_documents(void)
{
    return sql("SELECT path || ' ' || md5(facts) FROM refdex.files WHERE project = $1 AND path <> "
               "'compile_commands.json' ORDER BY 1");
}

static const char *shared_units(void)
{
    return sql("SELECT count(*)::text FROM refdex.units WHERE project = " THIS_PROJECT
               " AND base IS NOT NULL AND NOT is_shared");
}

static void assert_sharing_changes_no_fact(int count)
{
    index_tree("--only-built", NULL);
    ck_assert_str_eq(shared_units(), text_of("%d", count));
    const char *facts = all_facts(), *documents = all_documents();
    ck_assert_int_eq(refdex("drop", project(), NULL).status, 0);
    index_tree("--only-built", "--no-sharing", NULL);
    ck_assert_str_eq(shared_units(), "0");
    ck_assert_str_eq(facts, all_facts());
    ck_assert_str_eq(documents, all_documents());
}

TEST_EACH(sharing_headers_changes_no_fact, cases)
{
    write_big_header();
    write_file("tree/first.h", text_of("#pragma once\n%s\n", cases[_i].first));
    write_file("tree/second.h", text_of("#pragma once\n%s\n", cases[_i].second));
    write_file("tree/own.h", text_of("#pragma once\n%s\n", cases[_i].own));
    write_file("tree/list.def", "#ifndef ITEM\n#error\n#endif\nITEM(a)\n#undef ITEM\n");
    write_file("tree/odd.cpp", cases[_i].odd);
    const char *commands[SHARERS];
    for (int i = 0; i < SHARERS; i++) {
        write_file(text_of("tree/%d.cpp", i), "#include \"big.h\"\n#include \"first.h\"\n#include \"second.h\"\n");
        commands[i] = text_of("c++ -std=c++17 '-DMODULE=\"m%d\"' -c %d.cpp", i, i);
    }
    write_commands(commands[0], commands[1], commands[2], commands[3], commands[4],
                   text_of("c++ -std=c++17 '-DMODULE=\"odd\"' %s -c odd.cpp", cases[_i].odd_flags), NULL);
    assert_sharing_changes_no_fact(cases[_i].shared_units);
}

static const struct {
    const char *all, *odd; /* what they have after the headers */
    int shared_units;
} configured[] = {
    {"", "int odd = LEVEL;", SHARERS + 1},
    {"", "#include \"again.h\"\nint odd = LEVEL;", SHARERS},
    {"#include \"also.h\"", "int odd = LEVEL;", SHARERS + 1},
    {"#include \"also.h\"\n#include \"other.h\"\n#if LEVEL == 3\nint three;\n#endif", "", 0},
    {"", "int x;\n#undef LEVEL\n#include \"config.h\"\nint odd = LEVEL;", SHARERS},
};

TEST_EACH(a_first_header_with_no_guard_is_shared_where_that_changes_nothing, configured)
{
    write_big_header();
    write_file("tree/config.h", "#define LEVEL 2\n#ifndef WIDE\n#define WIDE\n#endif\n");
    write_file("tree/also.h", "#pragma once\n#include \"config.h\"\n");
    write_file("tree/other.h", "#pragma once\n#undef LEVEL\n#define LEVEL 3\n");
    write_file("tree/again.h", "#pragma once\n#undef LEVEL\n#include \"config.h\"\n");
    write_file("tree/first.h", "#pragma once\n#ifdef WIDE\nlong wide;\n#else\nint narrow;\n#endif\n");
    const char *commands[SHARERS + 1];
    for (int i = 0; i <= SHARERS; i++) {
        write_file(text_of("tree/%d.c", i),
                   text_of("#include \"config.h\"\n#include \"big.h\"\n#include \"first.h\"\n%s\n%s\n",
                           configured[_i].all, i == SHARERS ? configured[_i].odd : ""));
        commands[i] = text_of("cc -c %d.c", i);
    }
    write_commands(commands[0], commands[1], commands[2], commands[3], commands[4], commands[5], NULL);
    assert_sharing_changes_no_fact(configured[_i].shared_units);
}

TEST(a_header_in_a_batch_does_not_see_the_others)
{
    write_file(
        "tree/a.h",
        "#ifndef CONFIG_H\n#define CONFIG_H\n#define limit 9\n#define FAST\nvoid draw(int);\nnamespace a {}\n#endif\n");
    write_file("tree/b.h", "#pragma once\nnamespace b {}\nint limit;\n");
    write_file("tree/c.h", "#pragma once\nnamespace c {}\n#ifndef FAST\nint slow;\n#endif\n");
    write_file("tree/d.h", "#pragma once\nnamespace d {}\nvoid draw(long);\ninline void show() { draw(1); }\n");
    write_file("tree/e.h", "#ifndef CONFIG_H\n#define CONFIG_H\nnamespace e { int twin; }\n#endif\n");
    index_tree(NULL);
    ck_assert_str_eq(places(query("definitions", "name", "limit", "kind", "variable", NULL)), "b.h:3");
    ck_assert_str_eq(places(query("definitions", "name", "slow", NULL)), "c.h:4");
    ck_assert_str_eq(places(query("references", "at", "d.h:3:6", NULL)), "d.h:3 d.h:4");
    ck_assert_str_eq(places(query("definitions", "name", "e::twin", NULL)), "e.h:3");
}
