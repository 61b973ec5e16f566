#include "base/text.h"

void text_append_word(GString *text, const char *word)
{
    bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./,:")];
    g_autofree char *quoted = plain ? NULL : g_shell_quote(word);
    g_string_append(text, plain ? word : quoted);
}

void text_append_words(GString *text, const char *const *words)
{
    for (; words && *words; words++)
        text_append_word(g_string_append_c(text, ' '), *words);
}

void text_append_bytes(GString *text, GBytes *bytes)
{
    if (g_bytes_get_size(bytes))
        g_string_append_len(text, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
}

bool text_replace(GString *text, const char *old, const char *replacement)
{
    size_t length = strlen(old);
    const char *at = text->str, *end = text->str + text->len;
    g_autoptr(GString) result = g_string_new(NULL);
    for (const char *found; (found = memmem(at, (size_t)(end - at), old, length)); at = found + length)
        g_string_append(g_string_append_len(result, at, found - at), replacement);
    if (at == text->str)
        return false;
    g_string_append_len(result, at, end - at);
    g_string_append_len(g_string_truncate(text, 0), result->str, (gssize)result->len);
    return true;
}

void text_unify_lines(GString *text)
{
    text_replace(text, "\r\n", "\n");
    text_replace(text, "\r", "\n");
}

size_t text_mark_length(const char *text)
{
    static const char mark[] = "\xEF\xBB\xBF";
    return strncmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

json_t *json_of_text(const char *text)
{
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}
