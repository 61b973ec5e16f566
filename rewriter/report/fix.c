#include "report/fix.h"

#include "base/each.h"
#include "patch/diff.h"
#include "patch/preview.h"

#include <stdlib.h>

static void free_string(gpointer string)
{
    g_string_free(string, TRUE);
}

static GPtrArray *hunks_of(Arena *arena, const char *diff)
{
    GPtrArray *hunks = arena_list(arena);
    FixHunk *hunk = NULL;
    int line = 0;
    char previous = 0;
    for (const char *at = strstr(diff, "\n@@"); at && *++at; previous = *at, at = strchr(at, '\n')) {
        if (*at == '@' || *at == ' ') {
            line = *at == '@' ? (int)strtol(at + strlen("@@ -"), NULL, 10) : line + 1;
            hunk = NULL;
            continue;
        }
        if (*at == '\\') { /* the line before has no end */
            if (hunk && previous == '+')
                g_string_truncate(hunk->added, hunk->added->len - 1);
            continue;
        }
        if (!hunk) {
            hunk = ARENA_NEW(arena, FixHunk);
            *hunk = (FixHunk){line, 0, arena_keep(arena, g_string_new(NULL), free_string)};
            g_ptr_array_add(hunks, hunk);
        }
        if (*at == '+') {
            g_string_append_len(hunk->added, at + 1, (gssize)strcspn(at, "\n"));
        } else {
            hunk->removed++;
            line++;
        }
    }
    return hunks;
}

GPtrArray *fix_files(const Report *report, const Suggestion *suggestion, GError **error)
{
    Arena *arena = report->arena;
    GPtrArray *files = arena_list(arena);
    g_autoptr(Patch) patch = preview_patch(suggestion->preview, error);
    if (!patch)
        return NULL;
    EACH (const Change, change, patch->changes) {
        g_autoptr(Patch) single = patch_new();
        patch_add(single, change->path, change->before, change->after);
        g_autoptr(GString) diff = diff_write(single, error);
        if (!diff)
            return NULL;
        FixFile *file = ARENA_NEW(arena, FixFile);
        *file = (FixFile){arena_strdup(arena, change->path), arena_strdup(arena, diff->str),
                          hunks_of(arena, diff->str)};
        g_ptr_array_add(files, file);
    }
    return files;
}
