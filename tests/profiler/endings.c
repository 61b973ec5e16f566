/* Runs one loop with a carried dependence, and then ends in the way that its argument names. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int chain[100];
static jmp_buf escape;

static void walk(void)
{
    for (int i = 1; i < 100; i++)
        chain[i] = chain[i - 1] + 1; /* carried */
    printf("%d\n", chain[99]);
    fflush(stdout);
}

static void *walk_beside(void *nothing)
{
    walk();
    return nothing;
}

static void leave(const char *how)
{
    for (int i = 0; i < 3; i++) {
        if (!strcmp(how, "exit"))
            exit(3);
        if (!strcmp(how, "_exit"))
            _exit(4);
        if (!strcmp(how, "exec"))
            execlp("sh", "sh", "-c", "exit 4", NULL);
        if (!strcmp(how, "abort"))
            abort();
        if (!strcmp(how, "longjmp"))
            longjmp(escape, 1);
        if (atoi(how))
            raise(atoi(how));
    }
}

int main(int argc, char **argv)
{
    const char *how = argv[argc - 1];
    pthread_t thread;
    if (!strcmp(how, "atexit"))
        return atexit(walk);
    if (!strcmp(how, "thread") && (pthread_create(&thread, NULL, walk_beside, NULL) || pthread_join(thread, NULL)))
        return 1;
    if (!strcmp(how, "fork") && fork())
        return wait(NULL) < 0;
    if (!setjmp(escape) && !strcmp(how, "longjmp"))
        leave(how);
    walk();
    if (strcmp(how, "longjmp") != 0)
        leave(how);
    return 0;
}
