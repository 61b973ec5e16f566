#include "workspace/rebase.h"

/* What shells, Make, Ninja and CMake put around or before a special character. */
#define ESCAPES "\\$'\""

static bool is_name_byte(char c)
{
    return g_ascii_isalnum(c) || (guchar)c >= 0x80 || (c && strchr("_-+.", c));
}

static size_t plain_length(const char *path)
{
    size_t length = 0;
    while (is_name_byte(path[length]) || path[length] == '/')
        length++;
    return length;
}

bool rebase_is_plain(const char *path)
{
    return !path[plain_length(path)];
}

/* A path starts a word, or follows an option's letters. */
static bool starts_path(const char *text, const char *at)
{
    const char *start = at;
    while (start > text && g_ascii_isalpha(start[-1]))
        start--;
    if (start < at && (start == text || *--start != '-'))
        return false;
    return start == text || !(is_name_byte(start[-1]) || start[-1] == '/');
}

static bool spells(const char *at, const char *root)
{
    for (root += strspn(root, ESCAPES); *root; root += 1 + strspn(root + 1, ESCAPES)) {
        at += strspn(at, ESCAPES);
        if (*at++ != *root)
            return false;
    }
    return !is_name_byte(*at);
}

bool rebase_text(GString *text, const char *root, const char *top)
{
    g_autofree char *lead = g_strndup(root, plain_length(root));
    g_autoptr(GString) result = g_string_new(NULL);
    const char *copied = text->str;
    for (const char *at = text->str; (at = strstr(at, lead)); at++) {
        if (starts_path(text->str, at) && spells(at, root)) {
            g_string_append(g_string_append_len(result, copied, at - copied), top);
            copied = at;
        }
    }
    if (!result->len)
        return false;
    g_string_append_len(result, copied, text->str + text->len - copied);
    g_string_append_len(g_string_truncate(text, 0), result->str, (gssize)result->len);
    return true;
}

GPtrArray *rebase_upward_paths(const char *text)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = text; (at = strstr(at, "../")); at += plain_length(at)) {
        /* As in $(srcdir)/../lib, where the variable mostly means the file's own folder. */
        bool after_variable = at - text >= 2 && at[-1] == '/' && (at[-2] == ')' || at[-2] == '}');
        if (after_variable || starts_path(text, at))
            g_ptr_array_add(paths, g_strndup(at, plain_length(at)));
    }
    return paths;
}
