#include "base/codec.h"

#define ABSENT G_MAXUINT

Codec codec_writer(void *data)
{
    return (Codec){.out = g_byte_array_new(), .data = data};
}

GBytes *codec_finish(Codec *codec)
{
    return g_byte_array_free_to_bytes(g_steal_pointer(&codec->out));
}

Codec codec_reader(GBytes *bytes, Arena *arena, void *data)
{
    const guint8 *start = g_bytes_get_data(bytes, NULL);
    return (Codec){NULL, start, start + g_bytes_get_size(bytes), arena, data};
}

static const void *take(Codec *codec, size_t size)
{
    g_assert(size <= (size_t)(codec->end - codec->at));
    codec->at += size;
    return codec->at - size;
}

void codec_raw(Codec *codec, void *place, size_t size)
{
    if (codec_is_reading(codec))
        memcpy(place, take(codec, size), size);
    else
        g_byte_array_append(codec->out, place, (guint)size);
}

void codec_text(Codec *codec, const char **text)
{
    guint size = !codec_is_reading(codec) && *text ? (guint)strlen(*text) + 1 : 0;
    CODEC_PLAIN(codec, size);
    if (codec_is_reading(codec))
        *text = size ? arena_strdup(codec->arena, take(codec, size)) : NULL;
    else if (size)
        codec_raw(codec, (char *)*text, size);
}

void codec_bytes(Codec *codec, GBytes **bytes)
{
    guint size = !codec_is_reading(codec) && *bytes ? (guint)g_bytes_get_size(*bytes) : ABSENT;
    CODEC_PLAIN(codec, size);
    if (size == ABSENT)
        *bytes = NULL;
    else if (codec_is_reading(codec))
        *bytes =
            arena_keep(codec->arena, g_bytes_new(take(codec, size), size), (GDestroyNotify)g_bytes_unref);
    else
        codec_raw(codec, (void *)g_bytes_get_data(*bytes, NULL), size);
}

guint codec_length(Codec *codec, GPtrArray **list)
{
    guint length = !codec_is_reading(codec) && *list ? (*list)->len : ABSENT;
    CODEC_PLAIN(codec, length);
    if (length == ABSENT) {
        *list = NULL;
        return 0;
    }
    if (codec_is_reading(codec))
        g_ptr_array_set_size(*list = arena_list(codec->arena), (int)length);
    return length;
}

void codec_texts(Codec *codec, GPtrArray **texts)
{
    for (guint i = 0, length = codec_length(codec, texts); i < length; i++)
        codec_text(codec, (const char **)&(*texts)->pdata[i]);
}

void codec_list(Codec *codec, GPtrArray **list, size_t size, void (*code)(Codec *codec, void *element))
{
    for (guint i = 0, length = codec_length(codec, list); i < length; i++) {
        if (codec_is_reading(codec))
            (*list)->pdata[i] = arena_alloc(codec->arena, size);
        code(codec, (*list)->pdata[i]);
    }
}
