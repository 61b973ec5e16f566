/* Threads inherit the mode, the mask and the process's locale that main sets before its work. A mode that is
 * restored afterwards and a child that only runs a command change nothing either. */
// run: 20000
// other: 0, 1, 30001
// find: divide loop
// find: count_letters loop
// lacks: fegetenv
#include <ctype.h>
#include <fenv.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static double part[40000];

static void divide(int n)
{
    for (int i = 0; i < n; i++)
        part[i] = 1.0 / (2 * i + 3);
}

static long count_letters(int n)
{
    long count = 0;
    for (int i = 0; i < n; i++)
        count += isalpha(i % 256) != 0;
    return count;
}

static void run(const char *command)
{
    pid_t child = fork();
    if (child == 0) {
        execlp(command, command, (char *)NULL);
        _exit(127);
    }
    waitpid(child, NULL, 0);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    sigset_t pipes;
    sigemptyset(&pipes);
    sigaddset(&pipes, SIGPIPE);
    sigprocmask(SIG_BLOCK, &pipes, NULL);
    setlocale(LC_ALL, "C.UTF-8");
    fesetround(FE_UPWARD);
    divide(n);
    run("true");
    long letters = count_letters(n);
    fesetround(FE_TONEAREST);
    sigprocmask(SIG_UNBLOCK, &pipes, NULL);
    printf("%a %a %ld\n", part[n / 2], part[n ? n - 1 : 0], letters);
    return 0;
}
