/* GitHub's upload warns where it computes another value, so this follows its definition. The text is taken as
 * UTF-16 without spaces and tabs, with one kind of line end, and with a mark and zeros after it. A line's
 * hash is the polynomial of the 100 units from its start. Equal hashes are numbered. */
#include "report/fingerprint.h"

#include "base/text.h"

enum { WINDOW = 100, BASE = 37, END_MARK = 0xffff };

static gunichar2 *significant_units(const char *text, glong *count)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) plain = g_string_new(valid);
    text_unify_lines(plain);
    text_replace(plain, " ", "");
    text_replace(plain, "\t", "");
    g_string_append_unichar(plain, END_MARK);
    return g_utf8_to_utf16(plain->str, -1, NULL, count, NULL);
}

GPtrArray *fingerprint_lines(Arena *arena, const char *text)
{
    glong count = 0;
    g_autofree gunichar2 *units = significant_units(text, &count);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *prints = arena_list(arena);
    for (glong start = 0; start < count; start++) {
        if (start && units[start - 1] != '\n')
            continue;
        guint64 sum = 0;
        for (glong at = start; at < start + WINDOW; at++)
            sum = sum * BASE + (at < count ? units[at] : 0);
        char *hash = arena_printf(arena, "%" G_GINT64_MODIFIER "x", sum);
        int number = GPOINTER_TO_INT(g_hash_table_lookup(seen, hash)) + 1;
        g_hash_table_insert(seen, hash, GINT_TO_POINTER(number));
        g_ptr_array_add(prints, arena_printf(arena, "%s:%d", hash, number));
    }
    return prints;
}
