/* Turns structures into bytes and back. One function names the fields of a structure for both directions, so
 * the two cannot differ. The bytes are for this very build of the program. */
#ifndef CUTASK_BASE_CODEC_H
#define CUTASK_BASE_CODEC_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
    GByteArray *out; /* NULL while it reads */
    const guint8 *at, *end;
    Arena *arena; /* owns all that is read */
    void *data;   /* the user's */
} Codec;

Codec codec_writer(void *data);
/* Ends a writer. The caller owns the bytes. */
GBytes *codec_finish(Codec *codec);
/* The bytes must be a writer's: whoever stores them checks that they are whole. */
Codec codec_reader(GBytes *bytes, Arena *arena, void *data);

static inline bool codec_is_reading(const Codec *codec)
{
    return !codec->out;
}

void codec_raw(Codec *codec, void *place, size_t size);
/* A number, or a structure that has neither pointers nor padding. */
#define CODEC_PLAIN(codec, lvalue) codec_raw((codec), &(lvalue), sizeof(lvalue))

/* Each of these takes NULL, and gives it back. */
void codec_text(Codec *codec, const char **text);
void codec_bytes(Codec *codec, GBytes **bytes);
void codec_texts(Codec *codec, GPtrArray **texts);
/* `code` gets each element. A reader makes it first, of `size` zeroed bytes. */
void codec_list(Codec *codec, GPtrArray **list, size_t size, void (*code)(Codec *codec, void *element));
/* Returns the length of a list, whose elements are to follow. A reader makes room for them. */
guint codec_length(Codec *codec, GPtrArray **list);

#endif
