#include "tests/support/project.h"
#include "tests/support/service.h"

#define ORPHAN_C_HEADER "int f(void);"

static const struct {
    const char *files[12]; /* paths and texts in turn; the first is the file that needs a command */
    const char *inferred;
    const char *commands[2];
} trees[] = {
    /* Include directories. */
    {{"src/a.c", "#include <lib/q.h>\n#include \"own.h\"\n#include <none.h>", "src/own.h", "", "include/lib/q.h", ""},
     .inferred = "c -IROOT/include"},
    {{"a.c", "#include \"one.h\"", "x/one.h", "#include \"two.h\"", "y/two.h", ""}, .inferred = "c -IROOT/x -IROOT/y"},
    {{"a.c", "// #include \"one.h\"", "x/one.h", ""}, .inferred = "c"},
    {{"b/src/a.c", "#include \"config.h\"", "a/include/config.h", "", "b/include/config.h", "", "config.h", ""},
     .inferred = "c -IROOT/b/include"},
    {{"src/a.c", "#include <api.h>", "mocks/api.h", "", "vendor/deep/lib/api.h", ""},
     .inferred = "c -IROOT/vendor/deep/lib"},
    {{"src/a.c", "#include <curl/curl.h>", "tests/curl/curl.h", ""}, .inferred = "c -idirafter ROOT/tests"},
    /* A project's own string.h never hides the library's. */
    {{"src/a.c", "#include <string.h>", "util/string.h", ""}, .inferred = "c"},
    {{"src/a.c", "#include <string.h>\n#include \"list.h\"", "util/string.h", "", "util/list.h", ""},
     .inferred = "c -iquote ROOT/util"},
    {{"src/a.c", "#include <list.h>", "util/sys/types.h", "", "util/list.h", ""},
     .inferred = "c -iquote ROOT/util -idirafter ROOT/util"},
    {{"src/a.c", "#include \"string.h\"", "util/string.h", ""}, .inferred = "c -iquote ROOT/util"},
    {{"src/a.c", "#include \"stdio.h\"", "compat/stdio.h", ""}, .inferred = "c"},
    /* Nor does another platform's header hide the right one. */
    {{"arch/m68k/mm/a.c", "#include <asm/io.h>\n#include <asm/rare.h>", "arch/alpha/include/asm/io.h", "",
      "arch/alpha/include/asm/rare.h", "", "arch/m68k/include/asm/io.h", ""},
     .inferred = "c -IROOT/arch/m68k/include -idirafter ROOT/arch/alpha/include"},
    {{"src/a.c", "#include \"port.h\"", "os/darwin/port.h", "", "os/linux/port.h", ""},
     .inferred = "c -IROOT/os/linux"},
    {{"arch/m68k/a.c", "#include <asm/io.h>", "tools/include/asm/io.h", "", "arch/m68k/include/uapi/asm/io.h", ""},
     .inferred = "c -IROOT/arch/m68k/include/uapi"},
    /* The nearest built command. */
    {{"net/new/a.c", "#include <x.h>", "net/b.c", "", "fs/c.c", "", "inc/x.h", "", "inc2/x.h", ""},
     .inferred = "c -std=c99 -DNET -IROOT/inc2",
     {"cc -DFS fs/c.c", "cc -std=c99 -DNET -Iinc2 net/b.c"}},
    {{"two/a.c", "#include <config.h>", "one/b.c", "", "one/config.h", "", "two/config.h", ""},
     .inferred = "c -IROOT/two -IROOT/one",
     {"cc -Ione one/b.c"}},
    {{"a.cpp", "", "b.c", ""}, .inferred = "c++ -std=gnu++20 -DB", {"cc -std=c99 -DB b.c"}},
    {{"app/sub/a.c", "", "app/b.c", ""}, .inferred = "c++ -std=c++11", {"g++ -std=c++11 app/b.c"}},
    {{"lib/a.c", "", "app/b.c", ""}, .inferred = "c", {"g++ -std=c++11 app/b.c"}},
    /* A header's language. */
    {{"a.hpp", "", "b.c", ""}, .inferred = "c++ -std=gnu++20"},
    {{"a.h", "namespace n {}", "b.c", ""}, .inferred = "c++ -std=gnu++20"},
    {{"a.h", "#include <vector>", "b.c", ""}, .inferred = "c++ -std=gnu++20"},
    {{"a.h", "#ifdef __cplusplus\nextern \"C\" {\n#endif\nstruct class c, *template;", "b.c", ""}, .inferred = "c"},
    {{"a.h", ORPHAN_C_HEADER, "b.cpp", "", "c.cpp", "", "d.c", "#include \"a.h\""}, .inferred = "c"},
    {{"a.h", ORPHAN_C_HEADER, "b.c", "", "c.c", "", "d.cpp", "#include \"a.h\""}, .inferred = "c++ -std=gnu++20"},
    {{"a.h", "#include \"b.h\"", "b.h", "template <class T> T f();", "c.c", "", "d.c", ""},
     .inferred = "c++ -std=gnu++20"},
    {{"x/include/a.h", ORPHAN_C_HEADER, "x/src/b.cpp", "", "y/c.c", "", "y/d.c", ""}, .inferred = "c++ -std=gnu++20"},
};

TEST_EACH(a_file_without_a_command_gets_a_fitting_one, trees)
{
    for (const char *const *file = trees[_i].files; *file; file += 2)
        write_file(text_of("tree/%s", file[0]), file[1]);
    write_commands(trees[_i].commands[0], trees[_i].commands[1], NULL);
    const GPtrArray *files = tree_files();
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) built =
        commands_load(scratch_path("tree/compile_commands.json"), tree_scope(), files, (Witness){0}, notes, NULL);
    g_autoptr(Inference) inference = inference_new(tree_scope(), files, built);

    const Command *command = keep(inference_command(inference, trees[_i].files[0]), (GDestroyNotify)command_free);
    ck_assert_str_eq(describe_command(command), trees[_i].inferred);
    ck_assert_str_eq(command->file, scratch_path(text_of("tree/%s", trees[_i].files[0])));
    ck_assert_int_eq(command->parsed, PARSED_INFERRED);
}
