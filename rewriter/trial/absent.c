/* Keeps parrewrite linking until profile/ defines these. */
#include "base/error.h"
#include "profile/profile.h"

__attribute__((weak)) Program *profile_load(const char *folder, GError **error)
{
    (void)error_fail(error, "%s: profiles cannot be read yet", folder);
    return NULL;
}

__attribute__((weak)) void profile_free(Program *program G_GNUC_UNUSED)
{
}

__attribute__((weak)) bool profile_check_fresh(const Program *program G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return true;
}

__attribute__((weak)) const char *place_text(Arena *arena, Place place)
{
    return arena_printf(arena, "%s:%d", place.file ? place.file->name : "?", place.line);
}
