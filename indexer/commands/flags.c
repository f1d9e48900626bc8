#include "indexer/commands/flags.h"

#include <sys/utsname.h>

/* Where one spelling starts with another, the longer comes first. */
static const ValueOption value_options[] = {
    {"-D", VALUE_MACRO, "-D"},
    {"-U", VALUE_MACRO, "-U"},
    {"--define-macro", VALUE_MACRO, "-D"},
    {"--undefine-macro", VALUE_MACRO, "-U"},
    {"-I", VALUE_DIRECTORY, "-I"},
    {"--include-directory-after", VALUE_DIRECTORY, "-idirafter"},
    {"--include-directory", VALUE_DIRECTORY, "-I"},
    {"-iquote", VALUE_DIRECTORY, "-iquote"},
    {"-isystem-after", VALUE_DIRECTORY, "-idirafter"},
    {"-isystem", VALUE_DIRECTORY, "-isystem"},
    {"-cxx-isystem", VALUE_DIRECTORY, "-cxx-isystem"},
    {"-stdlib++-isystem", VALUE_DIRECTORY, "-stdlib++-isystem"},
    {"-idirafter", VALUE_DIRECTORY, "-idirafter"},
    {"-iframework", VALUE_DIRECTORY, "-iframework"},
    {"-F", VALUE_DIRECTORY, "-F"},
    {"-isysroot", VALUE_DIRECTORY, "-isysroot"},
    {"--sysroot", VALUE_DIRECTORY, "--sysroot="},
    {"--gcc-toolchain", VALUE_DIRECTORY, "--gcc-toolchain="},
    {"--gcc-install-dir", VALUE_DIRECTORY, "--gcc-install-dir="},
    {"-include-pch", VALUE_IGNORED, NULL},
    {"-include", VALUE_HEADER, "-include"},
    {"--include", VALUE_HEADER, "-include"},
    {"-imacros", VALUE_HEADER, "-imacros"},
    {"--imacros", VALUE_HEADER, "-imacros"},
    {"-x", VALUE_LANGUAGE, NULL},
    {"--language", VALUE_LANGUAGE, NULL},
    {"-target", VALUE_TARGET, NULL},
    {"--target", VALUE_TARGET, NULL},
    /* Their values could be taken for flags of the compiler. */
    {"-o", VALUE_IGNORED, NULL},
    {"-MF", VALUE_IGNORED, NULL},
    {"-MT", VALUE_IGNORED, NULL},
    {"-MQ", VALUE_IGNORED, NULL},
    {"-Xlinker", VALUE_IGNORED, NULL},
    {"-Xassembler", VALUE_IGNORED, NULL},
    {"-Xanalyzer", VALUE_IGNORED, NULL},
    {"-mllvm", VALUE_IGNORED, NULL},
};

static const char any_target_flags[] =
    "-pthread|-undef|-trigraphs|-nostdinc|-nostdinc\\+\\+|-nostdlibinc|-nobuiltininc|-stdlib=lib(std)?c\\+\\+|"
    "-f(no-)?(exceptions|cxx-exceptions|rtti|pic|PIC|pie|PIE|signed-char|unsigned-char|short-wchar|short-enums|"
    "builtin|asm|gnu-keywords|gnu89-inline|ms-extensions|ms-compatibility|declspec|blocks|char8_t|coroutines|"
    "sized-deallocation|aligned-new|aligned-allocation|access-control|operator-names|dollars-in-identifiers|"
    "fast-math|finite-math-only|math-errno|threadsafe-statics|delayed-template-parsing|stack-protector|"
    "experimental-library|fixed-point|trigraphs|pack-struct)|"
    "-f(freestanding|hosted|stack-protector-(all|strong)|enable-matrix)|"
    "-f(template-depth|constexpr-depth|constexpr-steps|bracket-depth|pack-struct)=[0-9]{1,9}|"
    "-f(gnuc|ms-compatibility)-version=[0-9.]+|"
    "-fsanitize=(undefined,)?(address(,leak)?|kernel-address|thread|undefined)(,undefined)?";

static const char c_standards[] = "-std=((c|gnu)(89|90|9x|99|1x|11|17|18|2x|23|2y)|iso9899:(199(0|409|9)|201[178]))";
static const char cxx_standards[] = "-std=(c|gnu)\\+\\+(98|03|0x|11|1y|14|1z|17|2a|20|2b|23|2c|26)";

typedef struct {
    const char *names; /* the first part of a triple */
    const char *flags;
    GRegex *compiled_names, *compiled_flags;
} Architecture;

static Architecture architectures[] = {
    {.names = "x86_64|amd64|i[3-6]86",
     .flags =
         "-m(16|32|x32|64)|-mcmodel=(small|kernel|medium|large)|-fcf-protection(=(full|branch|return|none))?|"
         "-march=(native|x86-64(-v[234])?|i[3-6]86|pentium([234]|pro|-m|-mmx)?|prescott|nocona|core2|corei7(-avx)?|"
         "core-avx(2|-i)|nehalem|westmere|(sandy|ivy)bridge|(has|broad)well|skylake(-avx512)?|atom|bonnell|"
         "(silver|gold|tre)mont|(cannon|cascade|cooper|tiger|rocket|alder|raptor|meteor|arrow|lunar)lake|"
         "icelake-(client|server)|(sapphire|emerald|granite)rapids|k8|opteron|athlon(64)?|amdfam10|btver[12]|"
         "bdver[1-4]|znver[1-5])|"
         "-m(no-)?(mmx|sse|sse[23]|ssse3|sse4|sse4\\.[12]|sse4a|avx2?|avxvnni|fma4?|f16c|xop|bmi2?|lzcnt|popcnt|"
         "avx512(f|cd|bw|dq|vl|ifma|vbmi2?|vnni|bitalg|vpopcntdq|bf16|fp16)|amx-(tile|int8|bf16)|aes|vaes|pclmul|"
         "vpclmulqdq|gfni|sha|crc32|adx|rdrnd|rdseed|rtm|movbe|cx16|fsgsbase|prfchw|xsave(c|s|opt)?|clflushopt|clwb|"
         "waitpkg|shstk|ms-bitfields)"},
    {.names = "aarch64(_be)?|arm64(e|_32)?",
     .flags = "-march=armv[89](\\.[1-9])?-[ar](\\+[a-z0-9-]+)*|-mcpu=(cortex|neoverse|apple)-[a-z0-9+-]+|"
              "-m(big|little)-endian|-mgeneral-regs-only|-mstrict-align|"
              "-mbranch-protection=(none|standard|bti|pac-ret(\\+leaf)?(\\+bti)?)"},
    {.names = "(arm|thumb)(eb)?(v[4-9][a-z0-9.]*)?",
     .flags = "-march=armv[4-9][a-z0-9.+-]*|-mcpu=(cortex-|arm[0-9])[a-z0-9+-]+|-mthumb|-marm|-m(big|little)-endian|"
              "-mfloat-abi=(soft|softfp|hard)|-m(soft|hard)-float|-mfpu=(vfp|neon|fpv|fp-armv8|crypto)[a-z0-9-]*|"
              "-mabi=(aapcs(-linux)?|apcs-gnu)|-mcmse|-m(no-)?unaligned-access"},
    {.names = "riscv(32|64)",
     .flags = "-march=rv(32|64)[ieg][a-z0-9_]*|-mabi=(ilp32|lp64)[fde]?|-mcmodel=med(low|any)"},
    {.names = "(powerpc|ppc)(64)?(le)?",
     .flags = "-m(32|64)|-mcpu=(power[4-9]|power1[01]|powerpc(64(le)?)?|e500(mc)?|e5500)|-mabi=elfv[12]|"
              "-m(no-)?(altivec|vsx|htm|crypto|spe)|-m(soft|hard)-float|-m(big|little)-endian"},
    {.names = "mips(isa)?(32|64)?(r6)?(el)?",
     .flags = "-m(arch=m)?ips([1-5]|(32|64)(r[2356])?)|-mabi=(32|o32|n32|64|n64)|-m(soft|hard)-float|-E[BL]|-mmsa"},
    {.names = "s390x", .flags = "-march=(z(10|196|EC12|1[3-7])|arch(8|9|1[0-5]))|-m(no-)?(vx|zvector)|-msoft-float"},
    {.names = "loongarch(32|64)", .flags = "-mabi=(ilp32|lp64)[sfd]|-m(no-)?la?sx"},
    {.names = "wasm(32|64)", .flags = "-m(no-)?(simd128|atomics|bulk-memory)"},
    {.names = "avr|msp430", .flags = "-mmcu=[a-z0-9]+"},
    {.names = "sparc(64|v9|el)?|m68k|hexagon|bpf(eb|el)?|xtensa|csky|xcore|lanai|ve", .flags = "-m(soft|hard)-float"},
};

bool matches_pattern(GRegex **compiled, const char *pattern, const char *text)
{
    if (g_once_init_enter(compiled)) {
        g_autofree char *whole = g_strdup_printf("\\A(?:%s)\\z", pattern);
        g_once_init_leave(compiled, g_regex_new(whole, G_REGEX_RAW | G_REGEX_NO_AUTO_CAPTURE, 0, NULL));
    }
    return g_regex_match(*compiled, text, 0, NULL);
}

const ValueOption *flags_value_option(const char *word, const char **value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(value_options); i++) {
        const ValueOption *option = &value_options[i];
        if (!g_str_has_prefix(word, option->spelling))
            continue;
        const char *rest = word + strlen(option->spelling);
        bool is_long = word[1] == '-';
        if (is_long && *rest && *rest != '=')
            continue;
        *value = *rest ? rest + is_long : NULL;
        return option;
    }
    return NULL;
}

static Architecture *architecture_of(const char *triple)
{
    struct utsname host;
    if (!triple)
        triple = uname(&host) == 0 ? host.machine : "";
    g_autofree char *name = g_strndup(triple, strcspn(triple, "-"));
    for (size_t i = 0; i < G_N_ELEMENTS(architectures); i++)
        if (matches_pattern(&architectures[i].compiled_names, architectures[i].names, name))
            return &architectures[i];
    return NULL;
}

bool target_is_known(const char *triple)
{
    return architecture_of(triple) != NULL;
}

static bool is_standard(const char *flag, bool is_cxx)
{
    static GRegex *c, *cxx;
    return is_cxx ? matches_pattern(&cxx, cxx_standards, flag) : matches_pattern(&c, c_standards, flag);
}

bool flag_changes_parse(const char *flag, const char *target)
{
    static GRegex *any_target;
    if (g_str_has_prefix(flag, "-W") || g_str_has_prefix(flag, "-g"))
        return false; /* most flags, and quickly */
    if (g_str_has_prefix(flag, "-std="))
        return is_standard(flag, false) || is_standard(flag, true);
    if (matches_pattern(&any_target, any_target_flags, flag))
        return true;
    Architecture *architecture = architecture_of(target);
    return architecture && matches_pattern(&architecture->compiled_flags, architecture->flags, flag);
}

bool flag_suits_language(const char *flag, bool is_cxx)
{
    if (g_str_has_prefix(flag, "-std="))
        return is_standard(flag, is_cxx);
    return !g_str_equal(flag, is_cxx ? "-fgnu89-inline" : "-fcoroutines");
}
