#include "source/shield.h"

#include "base/each.h"

#define NAME_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

enum { FIRST_GCC_WITHOUT_MASTER = 16 };

static const char directive_start[] = "#pragma omp ";
/* Clauses whose parentheses open with a word of OpenMP's, where a colon follows that. */
static const char *const modified[] = {"reduction", "depend", "lastprivate", NULL};

/* char: the directive's own words that the file's macros would replace. All else in it is the program's. */
static GPtrArray *replaced_words(Arena *arena, const SourceFile *file, const char *directive)
{
    GPtrArray *words = arena_list(arena);
    const char *clause = "";
    int depth = 0;
    for (const char *at = directive; *at && *at != '\n'; at += MAX(strspn(at, NAME_BYTES), 1)) {
        depth += (*at == '(') - (*at == ')');
        if (!g_ascii_isalpha(*at))
            continue;
        char *word = arena_printf(arena, "%.*s", (int)strspn(at, NAME_BYTES), at);
        const char *next = at + strlen(word) + strspn(at + strlen(word), " ");
        clause = depth ? clause : word;
        bool opens = depth == 1 && at[-1] == '(';
        bool is_own = !depth || (opens && (strcmp(clause, "schedule") == 0 ||
                                           (*next == ':' && g_strv_contains(modified, clause))));
        if (is_own && source_is_macro(file, word, *next == '(') &&
            !g_ptr_array_find_with_equal_func(words, word, g_str_equal, NULL))
            g_ptr_array_add(words, word);
    }
    return words;
}

/* GCC 16 warns of `master`. GCC 11 ignores `masked`, and all its threads would run the block, so the text has
 * both. Earlier compilers get the one line. cutask is built by the GCC that it serves. */
static const char *with_masked(Arena *arena, const char *text)
{
    if (__GNUC__ < FIRST_GCC_WITHOUT_MASTER)
        return text;
    g_autoptr(GRegex) master =
        g_regex_new("^([ \\t]*)#pragma omp master$", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return arena_keep(
        arena,
        g_regex_replace(
            master, text, -1, 0,
            "\\1#if defined _OPENMP && _OPENMP >= 202011\n\\1#pragma omp masked\n\\1#else\n\\0\n\\1#endif", 0,
            NULL),
        g_free);
}

const char *shield_directives(Arena *arena, const SourceFile *file, const char *text)
{
    GString *shielded = arena_text(arena);
    for (const char *line = with_masked(arena, text); *line;) {
        int length = (int)strcspn(line, "\n"), blanks = (int)strspn(line, " \t");
        const GPtrArray *words = g_str_has_prefix(line + blanks, directive_start)
                                     ? replaced_words(arena, file, line + blanks + strlen(directive_start))
                                     : NULL;
        EACH (const char, word, words)
            g_string_append_printf(shielded, "%.*s#pragma push_macro(\"%s\")\n%.*s#undef %s\n", blanks, line,
                                   word, blanks, line, word);
        g_string_append_len(shielded, line, length);
        EACH (const char, word, words)
            g_string_append_printf(shielded, "\n%.*s#pragma pop_macro(\"%s\")", blanks, line, word);
        if (line[length])
            g_string_append_c(shielded, line[length++]);
        line += length;
    }
    return shielded->str;
}
