/* A thread of the program's own reports progress, and later reads some results. */
// run: 3000
// other: 0, 1, 4001
// flags: -pthread
// find: unwatched loop
// find: counted loop
// refuse: leaves_global loop other-thread
// refuse: leaves_scratch loop last-value
// refuse: publishes loop
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    unsigned *window;
} Job;

static unsigned out[5000], last;
static atomic_int done, ready, stop;
static int most_seen;

static void *show_progress(void *nothing)
{
    while (!atomic_load(&stop)) {
        most_seen = done + ready;
        usleep(200);
    }
    return nothing;
}

static void *show_rest(void *argument)
{
    const Job *job = argument;
    printf("%u %u\n", last, *job->window);
    return NULL;
}

static unsigned mix(unsigned x)
{
    for (int k = 0; k < 100; k++)
        x = x * 1664525u + (x >> 13);
    return x;
}

static void unwatched(int n)
{
    for (int i = 0; i < n; i++)
        out[i] = mix(i);
}

static void counted(int n)
{
    for (int i = 0; i < n; i++) {
        out[i] += mix(i + 1);
        done++;
    }
}

static void publishes(int n)
{
    for (int i = 0; i < n; i++) {
        out[i] += mix(i + 2);
        atomic_store(&ready, i + 1);
    }
}

static void leaves_global(int n)
{
    for (int i = 0; i < n; i++) {
        last = mix(i + 3);
        out[i] += last;
    }
}

static void leaves_scratch(int n, const Job *job)
{
    for (int i = 0; i < n; i++) {
        job->window[0] = mix(i + 4);
        job->window[1] = mix(i + 5);
        out[i] += job->window[0] ^ job->window[1];
    }
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 1]);
    Job job = {calloc(8, sizeof *job.window)};
    pthread_t thread;
    pthread_create(&thread, NULL, show_progress, NULL);
    unwatched(n);
    counted(n);
    publishes(n);
    stop = 1;
    pthread_join(thread, NULL);
    leaves_global(n);
    leaves_scratch(n, &job);
    pthread_create(&thread, NULL, show_rest, &job);
    pthread_join(thread, NULL);
    printf("%u %d %d\n", out[n / 2], done, most_seen <= 2 * n);
    return 0;
}
