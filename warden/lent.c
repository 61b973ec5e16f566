/* Many programs spell out /tmp for a file that they remove again. In a copy, Landlock keeps that folder
 * closed, so the warden makes such a file for the command. It never opens one that was there before. */
#include "warden/warden.h"

#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FOLDER "/tmp/"

/* A search tree of paths. */
static void *lent;

static int compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

int lent_open(const char *path, int flags, mode_t mode)
{
    if (tfind(path, &lent, compare))
        return open(path, flags | O_NOFOLLOW | O_CLOEXEC, mode);
    if (!(flags & O_CREAT) || strncmp(path, FOLDER, strlen(FOLDER)) != 0 ||
        strchr(path + strlen(FOLDER), '/'))
        return -1;
    int file = open(path, flags | O_EXCL | O_CLOEXEC, mode);
    char *name = file < 0 ? NULL : strdup(path);
    if (name)
        tsearch(name, &lent, compare);
    return file;
}

bool lent_remove(const char *path)
{
    char **found = tfind(path, &lent, compare), *name = found ? *found : NULL;
    if (!name)
        return false;
    unlink(name);
    tdelete(name, &lent, compare);
    free(name);
    return true;
}

void lent_clean_up(FILE *log)
{
    while (lent) {
        const char *path = *(char **)lent;
        if (log)
            paths_note(log, EVENT_NAME, path);
        lent_remove(path);
    }
}
