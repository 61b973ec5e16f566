/* Text that may hold any bytes. */
#ifndef CUTASK_BASE_TEXT_H
#define CUTASK_BASE_TEXT_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* Appends a word as the shell must read it, in quotes only where it needs them. */
void text_append_word(GString *text, const char *word);
/* The same for each of a list that may be NULL, with a space before each. */
void text_append_words(GString *text, const char *const *words);
void text_append_bytes(GString *text, GBytes *bytes);
/* Replaces each `old`, also after a zero byte. Tells whether there was one. */
bool text_replace(GString *text, const char *old, const char *replacement);

/* Turns CRLF and a bare CR into LF. */
void text_unify_lines(GString *text);
/* The length of the byte order mark that starts a text, or 0. */
size_t text_mark_length(const char *text);
/* JSON's null for NULL. Bytes that are no UTF-8 are replaced. */
json_t *json_of_text(const char *text);

#endif
