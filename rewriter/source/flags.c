/* Which of GCC's arguments libclang gets: only those that decide what text the parser sees. Others make it
 * give up, or write files. Paths become absolute, since the unit was compiled in another directory. */
#include "source/parsed.h"

#include "base/gcc.h"
#include "source/settings.h"

#include <glob.h>
#include <stdlib.h>

static const char passed[] = "^-(ansi|pthread|trigraphs|O[0-3sg]?|Ofast|f(no-)?(un)?signed-char|ffast-math|"
                             "fms-extensions|fno-exceptions|fno-rtti|march=(native|x86-64(-v[234])?)|"
                             "m(sse[23]?|ssse3|sse4\\.[12]|avx2?|avx512(f|bw|dq|vl)|fma|bmi2?|popcnt))$";

static void add(GPtrArray *arguments, const char *text)
{
    g_ptr_array_add(arguments, g_strdup(text));
}

/* A name that is not in the unit's directory stays as it is: `-include` searches the include path. */
static char *absolute(const Unit *unit, const char *path)
{
    if (g_path_is_absolute(path))
        return g_strdup(path);
    g_autofree char *joined = g_build_filename(unit->directory, path, NULL);
    return g_file_test(joined, G_FILE_TEST_EXISTS) ? g_steal_pointer(&joined) : g_strdup(path);
}

/* Returns how many flags it took from `at` on. */
static guint add_with_operand(GPtrArray *arguments, const Unit *unit, guint at)
{
    const char *flag = unit->flags->pdata[at],
               *next = at + 1 < unit->flags->len ? unit->flags->pdata[at + 1] : NULL;
    IncludeFlag include = gcc_include_flag(flag, next);
    if (include.words) {
        add(arguments, include.option);
        g_ptr_array_add(arguments, absolute(unit, include.path));
        return (guint)include.words;
    }
    if (!g_str_has_prefix(flag, "-D") && !g_str_has_prefix(flag, "-U"))
        return 0;
    add(arguments, flag);
    if (flag[2] || !next)
        return 1;
    add(arguments, next);
    return 2;
}

static void add_flags(GPtrArray *arguments, const Unit *unit)
{
    g_autoptr(GRegex) allowed = g_regex_new(passed, G_REGEX_RAW, 0, NULL);
    for (guint at = 0, taken; unit->flags && at < unit->flags->len; at += MAX(taken, 1)) {
        const char *flag = unit->flags->pdata[at];
        taken = add_with_operand(arguments, unit, at);
        bool is_standard = g_str_has_prefix(flag, "-std=") && (strstr(flag, "++") != NULL) == unit->cxx;
        if (is_standard || g_regex_match(allowed, flag, 0, NULL))
            add(arguments, flag);
        /* With -fopenmp itself, the statements under a directive would be invisible. */
        if (strcmp(flag, "-fopenmp") == 0)
            add(arguments, "-D_OPENMP=201511");
    }
}

/* Last of all, search where GCC found the unit's files: its own headers, or those beside a link. */
static void add_fallback_folders(GPtrArray *arguments, const Unit *unit)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    EACH (const ProgramFile, file, unit->files) {
        char *folder = g_path_get_dirname(file->path);
        bool is_gcc = strstr(folder, "/lib/gcc/") && g_str_has_suffix(folder, "/include");
        if (g_hash_table_contains(seen, folder) || (file->system && !is_gcc)) {
            g_free(folder);
            continue;
        }
        g_hash_table_add(seen, folder);
        add(arguments, is_gcc ? "-idirafter" : "-iquote");
        add(arguments, folder);
    }
}

GPtrArray *source_reading_flags(const Unit *unit)
{
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
    add_flags(arguments, unit);
    EACH (const char, flag, unit->flags)
        if (g_str_has_prefix(flag, "-m"))
            add(arguments, flag);
    EACH (const HeaderFolder, folder, unit->folders)
        if (!folder->system)
            g_ptr_array_add(arguments, g_strconcat("-I", folder->path, NULL));
    add_fallback_folders(arguments, unit);
    return arguments;
}

/* conda's libclang does not find these by itself. */
static void add_clang_folder(GPtrArray *arguments)
{
    glob_t found = {0};
    if (glob(CUTASK_LLVM_DIR "/lib*/clang/*/include", 0, NULL, &found) == 0) {
        add(arguments, "-idirafter");
        add(arguments, found.gl_pathv[found.gl_pathc - 1]);
    }
    globfree(&found);
}

/* libclang's own stdarg.h and the like take the place of GCC's, whose stdatomic.h it cannot read. */
static void add_searched_folders(GPtrArray *arguments, const Unit *unit)
{
    bool is_late = false;
    EACH (const HeaderFolder, folder, unit->folders) {
        g_autofree char *own = g_build_filename(folder->path, "stdarg.h", NULL);
        if (folder->system && g_file_test(own, G_FILE_TEST_EXISTS)) {
            is_late = true;
            add_clang_folder(arguments);
            continue;
        }
        add(arguments, is_late ? "-idirafter" : folder->system ? "-isystem" : "-I");
        add(arguments, folder->path);
    }
    if (is_late)
        add(arguments, "-nostdlibinc");
}

/* Every libclang knows the newest standards by the names of their drafts. */
static void rename_standard(char *flag)
{
    static const char *const DRAFTS[][2] = {{"++23", "++2b"}, {"++26", "++2c"}, {"23", "2x"}, {"2y", "2x"}};
    for (size_t i = 0; i < G_N_ELEMENTS(DRAFTS) && g_str_has_prefix(flag, "-std="); i++)
        if (g_str_has_suffix(flag, DRAFTS[i][0]))
            strcpy(flag + strlen(flag) - strlen(DRAFTS[i][0]), DRAFTS[i][1]);
}

GPtrArray *flags_for_clang(const Unit *unit)
{
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
    add(arguments, unit->cxx ? "-xc++" : "-xc");
    const char *usual = unit->cxx ? "gnu++17" : "gnu17";
    g_ptr_array_add(arguments, g_strconcat("-std=", unit->standard ? unit->standard : usual, NULL));
    EACH (const char, feature, unit->features)
        g_ptr_array_add(arguments, g_strconcat("-D", feature, NULL));
    add(arguments, "-Wno-everything");
    add(arguments, "-ferror-limit=0");
    add(arguments, "-fno-spell-checking");
    add_flags(arguments, unit);
    add_searched_folders(arguments, unit);
    add_fallback_folders(arguments, unit);
    EACH (char, argument, arguments)
        rename_standard(argument);
    add(arguments, unit->source->path);
    return arguments;
}

static const char *standard_of(const Unit *unit)
{
    const char *standard = "";
    EACH (const char, flag, unit->flags)
        if (g_str_has_prefix(flag, "-std=") || strcmp(flag, "-ansi") == 0)
            standard = flag;
    return standard;
}

bool flags_mean_c89(const Unit *unit)
{
    static const char *const old[] = {"-ansi",
                                      "-std=c89",
                                      "-std=c90",
                                      "-std=gnu89",
                                      "-std=gnu90",
                                      "-std=iso9899:1990",
                                      "-std=iso9899:199409",
                                      NULL};
    return !unit->cxx && g_strv_contains(old, standard_of(unit));
}

bool flags_mean_cxx98(const Unit *unit)
{
    static const char *const old[] = {"-ansi",        "-std=c++98",   "-std=c++03",
                                      "-std=gnu++98", "-std=gnu++03", NULL};
    return unit->cxx && g_strv_contains(old, standard_of(unit));
}

static bool has_fused_instruction(const Unit *unit)
{
    static const char without[] = "^-march=(x86-64(-v2)?|core2|nehalem|westmere|sandybridge|ivybridge)$";
#ifdef __x86_64__
    bool has_instruction = false;
#else
    bool has_instruction = true;
#endif
    EACH (const char, flag, unit->flags) {
        if (g_str_has_prefix(flag, "-march="))
            has_instruction |= !g_regex_match_simple(without, flag, G_REGEX_RAW, 0);
        has_instruction |= g_str_has_prefix(flag, "-mfma") || g_str_has_prefix(flag, "-mavx512");
    }
    return has_instruction;
}

static bool contracts(const Unit *unit)
{
    bool is_on = true;
    EACH (const char, flag, unit->flags)
        if (g_str_has_prefix(flag, "-ffp-contract="))
            is_on = !g_str_equal(flag, "-ffp-contract=off");
    return is_on;
}

bool source_may_fuse(const Definition *definition)
{
    return has_fused_instruction(definition->function->unit) && contracts(definition->function->unit);
}

/* clang fuses only within one expression, and does not define this macro. */
const Setting *source_pin_unfused(Sources *sources, const Definition *definition)
{
    const Macro macro = {.name = "__FP_FAST_FMAF", .is_plain = true};
    const Unit *unit = definition->function->unit;
    if (has_fused_instruction(unit) || !contracts(unit))
        return NULL;
    Setting *setting =
        (Setting *)source_pin(sources, definition->function, &macro, "!defined(__FP_FAST_FMAF)");
    if (setting)
        setting->is_lasting = true;
    return setting;
}
