#include "spell/copy.h"

#include "source/copying.h"

const char *spell_copy_name(Arena *arena, const Definition *definition, const char *original)
{
    return source_name_for(definition, arena_printf(arena, "my_%s", original), original);
}

static char *as_one_word(Arena *arena, const char *path)
{
    GString *word = arena_text(arena);
    if (g_str_has_prefix(path, "this->"))
        path += strlen("this->");
    for (const char *at = path; *at; at++)
        if (g_ascii_isalnum(*at))
            g_string_append_c(word, *at);
        else if (word->len && g_ascii_isalnum(at[1]))
            g_string_append_c(word, '_');
    return word->str;
}

const char *spell_path_name(Arena *arena, const Definition *definition, const char *path)
{
    const char *wish = as_one_word(arena, path);
    bool is_name =
        g_str_has_suffix(path, wish) && (strcmp(path, wish) == 0 || g_str_has_prefix(path, "this->"));
    const char *prefix = is_name || !g_ascii_isalpha(*wish) ? "my_" : "";
    return source_name_for(definition, arena_printf(arena, "%s%s", prefix, wish), path);
}

const char *spell_target_name(Arena *arena, const Definition *definition, const char *path)
{
    return source_name_for(definition, arena_printf(arena, "own_%s", as_one_word(arena, path)), path);
}

const char *spell_copy_declarator(Arena *arena, CopyShape shape, const char *original, const char *name)
{
    return arena_printf(arena, "__typeof__(%s%s) %s%s", original, shape == SHAPE_ELEMENTS ? "[0]" : "",
                        shape == SHAPE_SAME ? "" : "*", name);
}

/* The value of `?:` has no qualifiers, in C and in C++. */
const char *spell_mutable_declarator(Arena *arena, const char *original, const char *name)
{
    return arena_printf(arena, "__typeof__(1 ? %s : 0) %s", original, name);
}

const char *spell_stand_in(Arena *arena, CopyShape shape, const char *name)
{
    return shape == SHAPE_WHOLE ? arena_printf(arena, "(*%s)", name) : name;
}
