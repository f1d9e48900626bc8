#include "tests/support/project.h"
#include "tests/support/service.h"

#include <sys/stat.h>

static GPtrArray *notes;

static GPtrArray *try_load(const char *database, GError **error)
{
    notes = keep(g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
    return keep(commands_load(scratch_path(database), tree_scope(), tree_files(), (Witness){0}, notes, error),
                (GDestroyNotify)g_ptr_array_unref);
}

/* The commands, set off by " | ". */
static const char *load(const char *database)
{
    g_autoptr(GError) error = NULL;
    const GPtrArray *commands = try_load(database, &error);
    assert_no_error(error);
    const char *text = "";
    for (guint i = 0; i < commands->len; i++)
        text = text_of("%s%s%s", text, i ? " | " : "", describe_command(commands->pdata[i]));
    return text;
}

static void write_sources(void)
{
    const char *const empty[] = {"a.c", "b.cpp", "c.S", "d.m", "inc/x.h", "sys/y.h", "stale.h", "stale.h.gch"};
    for (size_t i = 0; i < G_N_ELEMENTS(empty); i++)
        write_file(text_of("tree/%s", empty[i]), "");
    write_file("tree/outer.rsp", "\xef\xbb\xbf-DA \"-DB=two words\"\r\n@inner.rsp\r\n-DD\r\n");
    write_file("tree/inner.rsp", "-DC @outer.rsp @inner.rsp");
    write_file("tree/cmake_pch.hxx", "#pragma GCC system_header\n#include <vector>\n#include \"inc/x.h\"\n");
    write_file("tree/kit/lib/gcc/readme", "");
    write_file("tree/kit/bin/arm-none-eabi-gcc", "");
    ck_assert_int_eq(chmod(scratch_path("tree/kit/bin/arm-none-eabi-gcc"), 0755), 0);
}

static const struct {
    const char *written, *parsed;
} translations[] = {
    /* One spelling for each option. */
    {"cc -D A=1 -UB -I inc -isystemsys -iquote ./inc/../sys -c a.c",
     "c -DA=1 -UB -IROOT/inc -isystem ROOT/sys -iquote ROOT/sys"},
    {"cc -Iinc -I./inc/ -Imissing --sysroot=/no/such -c a.c", "c -IROOT/inc"},
    {"cc --sysroot . -I=/inc --include=inc/x.h -imacros found_later.h a.c",
     "c --sysroot=ROOT -IROOT/inc -include ROOT/inc/x.h -imacros found_later.h"},
    {"cc '-DS=\"a b\"' -DT=\\\"c\\\" -c a.c", "c -DS=\"a b\" -DT=\"c\""},
    /* Only what changes a parse. */
    {"gcc -g3 -Wall -Werror -MD -MF a.d -MT -DNO -o a.o -frandom-seed=1 -fconserve-stack -pipe -c a.c", "c"},
    {"gcc -O1 -O3 -fPIC -pthread -funsigned-char -c a.c", "c -fPIC -pthread -funsigned-char -O2"},
    {"gcc -O2 -O0 -Xlinker -O1 -mllvm -DNO -fsanitize-coverage=trace-pc -fsanitize=address a.c",
     "c -fsanitize=address"},
    {"gcc -fopenmp a.c", "c -D_OPENMP=201511"},
    {"gcc -Wp,-MMD,.a.d -Wp,-DA,-UB -Xpreprocessor -DC a.c", "c -DA -UB -DC"},
    /* Nothing that loads, runs or writes. */
    {"clang -Xclang -load -Xclang x.so -fplugin=x.so -fpass-plugin=x.so --config=x.cfg -B. -specs=x -wrapper x a.c",
     "c"},
    {"clang -fmodules -fmodules-cache-path=x -save-temps -ftime-trace -MJ x -ivfsoverlay x --serialize-diagnostics x "
     "a.c",
     "c"},
    {"clang -include --driver-mode=cl -working-directory / -resource-dir x -gen-cdb-fragment-path x a.c", "c"},
    /* Wrappers and response files. */
    {"ccache distcc /usr/bin/g++ -DA -c a.c", "c++ -DA"},
    {"env -i CCACHE_CC=gcc sccache icecc clang++-17 -c a.c", "c++"},
    {"/bin/sh ../libtool --tag=CXX --mode=compile g++ -DA -c a.c", "c++ -DA"},
    {"ccache -DA -c a.c", "c -DA"},
    {"gcc @outer.rsp -c a.c", "c -DA -DB=two words -DC -DD"},
    /* Languages. */
    {"gcc -c b.cpp", "c++"},
    {"gcc -x c++ -std=c11 -std=gnu++17 -c a.c", "c++ -std=gnu++17"},
    {"g++ -xc -std=gnu++17 --std=c99 -c a.c", "c -std=c99"},
    {"gcc -std=c++17 -std=c77 -c a.c", "c"},
    {"gcc -std=c11 -ansi -c a.c", "c -std=c89"},
    {"gcc -c c.S", ""},
    {"gcc -c d.m", ""},
    {"gcc -x assembler-with-cpp -c a.c", ""},
    {"clang-cl /nologo /DA /I inc /std:c++17 -Od /W4 /c b.cpp", "c++ -std=c++17 -DA -IROOT/inc"},
    /* Targets. */
    {"x86_64-linux-gnu-gcc-12 -m32 -mavx2 -march=haswell -mno-fp-ret-in-387 -mthumb a.c",
     "c --target=x86_64-linux-gnu -m32 -mavx2 -march=haswell"},
    {"clang -target i686-linux-gnu -march=made-up -mabi=ms a.c", "c --target=i686-linux-gnu"},
    {"kit/bin/arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mthumb-interwork -mavx a.c",
     "c --target=arm-none-eabi -mcpu=cortex-m4 -mthumb --gcc-toolchain=ROOT/kit"},
    {"aarch64-linux-gnu-g++ -mabi=lp64 -march=armv8.2-a+crc b.cpp",
     "c++ --target=aarch64-linux-gnu -march=armv8.2-a+crc"},
    {"nios2-elf-gcc -DA a.c", "c -DA"},
    {"afl-gcc a.c", "c"},
    /* Precompiled headers. */
    {"g++ -include stale.h b.cpp", "c++ -include /dev/null -include ROOT/stale.h"},
    {"clang++ -Xclang -include-pch -Xclang cmake_pch.hxx.pch -Xclang -include -Xclang cmake_pch.hxx b.cpp",
     "c++ -include vector -include ROOT/inc/x.h"},
};

TEST_EACH(a_command_keeps_what_changes_its_parse, translations)
{
    write_sources();
    write_commands(translations[_i].written, NULL);
    ck_assert_str_eq(load("tree/compile_commands.json"), translations[_i].parsed);
}

static const struct {
    const char *text, *parsed;
} databases[] = {
    {"[]", ""},
    {"[{\"file\": \"../a.c\", \"arguments\": [\"cc\", \"-I../inc\"]}]", "c -IROOT/inc"},
    {"[{\"directory\": \"..\", \"file\": \"a.c\", \"command\": \"cc -Iinc\", \"output\": \"a.o\", \"x\": [1]}]",
     "c -IROOT/inc"},
    {"[{\"directory\": \"../deleted\", \"file\": \"../a.c\", \"command\": \"cc -I../inc\"}]", "c -IROOT/inc"},
    {"\xef\xbb\xbf[\r\n{\"file\": \"../a.c\", \"command\": \"cc -DA\"},\r\n]\r\n", "c -DA"},
    {"[{\"file\": \"../a.c\", \"command\": \"cc -DA=\xe9\"}]", "c -DA=\xef\xbf\xbd"},
    {"[{\"file\": \"../a.c\", \"command\": \"cc -c ../a.c -x c++ && cc -DNO\"}]", "c"},
    {"[{\"file\": \"all\", \"command\": \"\"}, {\"file\": \"x.txt\", \"command\": \"echo don't\"}]", ""},
    {"[{\"file\": \"../a.c\", \"command\": \"cc -DA -o 1.o\"}, {\"file\": \"../a.c\", \"command\": \"cc -DA -g -o "
     "2.o\"},"
     " {\"file\": \"../a.c\", \"command\": \"cc -DB\"}]",
     "c -DA | c -DB"},
};

TEST_EACH(a_database_is_read_as_generators_write_it, databases)
{
    write_sources();
    write_file("tree/build/compile_commands.json", databases[_i].text);
    ck_assert_str_eq(load("tree/build/compile_commands.json"), databases[_i].parsed);
}

TEST(a_database_may_be_utf16)
{
    write_sources();
    gsize size = 0;
    g_autofree char *text =
        g_convert("[{\"file\": \"a.c\", \"command\": \"cc -DA\"}]", -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    write_bytes("tree/compile_commands.json", text, size);
    ck_assert_str_eq(load("tree/compile_commands.json"), "c -DA");
}

static const struct {
    const char *text, *message;
} malformed[] = {
    {"", ":1:1: a compile database is a JSON list"},
    {"{\"file\": \"a.c\"}", ":1:1: a compile database is a JSON list"},
    {"[\n{\"file\": \"a.c\", \"command\": \"cc\"}", ":2:33: the list has no closing ']'"},
    {"[\n{\"file\": \"a.c\",\n \"command\" \"cc\"}]", ":3:15: ':' expected"},
    {"[{\"file\": \"a.c\", \"command\": \"cc\"} {}]", ":1:35: ',' or ']' expected"},
    {"[]\n[]", ":2:1: there is more text"},
    {"[1]", ":1:2: "},
    {"[\n\n  {\"command\": \"cc\"}]", ":3:3: the entry needs a \"file\""},
    {"[{\"file\": \"a.c\"}]", ":1:2: the entry needs an \"arguments\""},
    {"[{\"file\": \"a.c\", \"arguments\": [\"cc\", 1]}]", ":1:2: \"arguments\" holds"},
    {"[{\"file\": \"a.c\", \"directory\": 1, \"command\": \"cc\"}]", ":1:2: \"directory\""},
    {"[{\"file\": \"a.c\", \"command\": \"cc '-DA\"}]", ":1:2: \"command\" has a quote"},
};

TEST_EACH(a_malformed_database_is_refused_with_the_place, malformed)
{
    write_sources();
    write_file("tree/compile_commands.json", malformed[_i].text);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_load("tree/compile_commands.json", &error));
    assert_contains(error->message, text_of("compile_commands.json%s", malformed[_i].message));
}

TEST(a_fifo_is_neither_a_database_nor_a_response_file)
{
    write_sources();
    ck_assert_int_eq(mkfifo(scratch_path("tree/pipe"), 0600), 0);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_load("tree/pipe", &error));
    assert_contains(error->message, "not a regular file");
    write_commands("cc @pipe -DA a.c", NULL);
    ck_assert_str_eq(load("tree/compile_commands.json"), "c -DA");
    assert_contains((char *)notes->pdata[0], "response file");
}

TEST(entries_that_are_passed_over_get_a_note_for_each_kind)
{
    write_sources();
    write_file("elsewhere.c", "");
    write_commands("cc gone.c", "cc lost.c", "cc ../elsewhere.c", "cc c.S", NULL);
    ck_assert_str_eq(load("tree/compile_commands.json"), "");
    ck_assert_uint_eq(notes->len, 3);
    ck_assert_str_eq(notes->pdata[0], "2 compile commands passed over, as the source does not exist (gone.c, ...)");
    assert_contains((char *)notes->pdata[1], "outside the project");
    assert_contains((char *)notes->pdata[2], "not C or C++ (c.S)");
}

static void write_database_for(const char *root)
{
    g_autoptr(GString) text = g_string_new(
        "[{'directory': 'OLD/build', 'file': '../a.c', 'command': 'cc -IOLD/inc @OLD/flags.rsp -IOLDer -c ../a.c'},"
        " {'directory': '/gone', 'file': 'OLD/b.cpp', 'command': 'c++ -Wp,-IOLD/sys --sysroot=OLD -c OLD/b.cpp'}]");
    g_string_replace(text, "OLD", root, 0);
    write_file("tree/compile_commands.json", g_strdelimit(text->str, "'", '"'));
    write_file("tree/flags.rsp", text_of("-include %s/inc/x.h", root));
}

TEST_TIMES(a_database_follows_a_tree_that_was_moved_or_copied, 2)
{
    write_sources();
    if (_i) {
        write_file("original/a.c", "");
        write_file("original/b.cpp", "");
        write_file("original/inc/x.h", "");
    }
    write_database_for(scratch_path("original"));
    ck_assert_str_eq(load("tree/compile_commands.json"),
                     "c -IROOT/inc -include ROOT/inc/x.h | c++ -IROOT/sys --sysroot=ROOT");
    ck_assert_uint_eq(notes->len, 1);
    assert_contains((char *)notes->pdata[0], text_of("written for %s,", scratch_path("original")));
}

TEST(a_namesake_in_another_tree_is_no_sign_of_a_move)
{
    write_sources();
    write_commands("cc /other/a.c", "cc /other/x.c", "cc /other/y.c", NULL);
    ck_assert_str_eq(load("tree/compile_commands.json"), "");
    write_commands("cc -DOTHER /other/a.c", "cc b.cpp", NULL);
    ck_assert_str_eq(load("tree/compile_commands.json"), "c++");
}

TEST(compile_flags_apply_to_every_source)
{
    write_sources();
    write_file("tree/compile_flags.txt",
               "\xef\xbb\xbf# ours\r\n-std=c++17\r\n\r\n-I inc\r\n-isystem\r\nsys\r\n-Wall -DA \r\n");
    ck_assert_str_eq(load("tree/compile_flags.txt"),
                     "c -IROOT/inc -isystem ROOT/sys -DA | c++ -std=c++17 -IROOT/inc -isystem ROOT/sys -DA");
}

TEST(compile_flags_apply_to_the_headers_of_a_library_without_sources)
{
    write_file("tree/only.h", "");
    write_file("tree/compile_flags.txt", "-std=c++20\n");
    ck_assert_str_eq(load("tree/compile_flags.txt"), "c++ -std=c++20");
}

TEST(the_nearest_database_is_found)
{
    const char *const in_rising_order[] = {"z/compile_flags.txt",         "compile_flags.txt",
                                           "z/compile_commands.json",     "a/compile_commands.json",
                                           "build/compile_commands.json", "compile_commands.json"};
    write_file("tree/too/deep/compile_commands.json", "[]");
    ck_assert_ptr_null(commands_find_database(scratch_path("tree")));
    for (size_t i = 0; i < G_N_ELEMENTS(in_rising_order); i++) {
        const char *path = text_of("tree/%s", in_rising_order[i]);
        write_file(path, "");
        g_autofree char *found = commands_find_database(scratch_path("tree"));
        ck_assert_str_eq(found, scratch_path(path));
    }
}
