/* A sanitizer that finds no race is silent, and so is one that never ran. This tells them apart. */
#include "shims/started.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { EARLIEST = 101, OWNER_ONLY = 0600 };

extern void sanitizer_start(void) __asm__("__tsan_init") __attribute__((weak, visibility("default")));

__attribute__((constructor(EARLIEST))) void cutask_note_start(void)
{
    const char *path = getenv(STARTED_VARIABLE);
    int file = path && sanitizer_start ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, OWNER_ONLY) : -1;
    if (file < 0)
        return;
    (void)!write(file, STARTED_LINE, sizeof STARTED_LINE - 1);
    close(file);
}
