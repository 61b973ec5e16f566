#include "trial/load.h"

#include "base/process.h"

#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* Others may use this much of a processor unnoticed, and the kernel's count is this many seconds coarse. */
static const double TOLERATED = 0.1, COARSENESS = 0.03;
static const double MOST_USED = 0.6;
enum { LOOK_MICROSECONDS = 200000, IDLE_COLUMN = 3, WAITING_COLUMN = 4, COLUMNS = 8 };

static double busy_ticks(const char *line, const cpu_set_t *usable)
{
    char *rest;
    if (!g_str_has_prefix(line, "cpu") || !g_ascii_isdigit(line[3]) ||
        !CPU_ISSET(g_ascii_strtoull(line + 3, &rest, 10), usable))
        return 0;
    double ticks = 0;
    for (int column = 0; column < COLUMNS; column++) {
        double count = g_ascii_strtod(rest, &rest);
        ticks += column == IDLE_COLUMN || column == WAITING_COLUMN ? 0 : count;
    }
    return ticks;
}

static cpu_set_t usable_processors(void)
{
    cpu_set_t usable = {0};
    sched_getaffinity(0, sizeof usable, &usable);
    return usable;
}

int load_processors(void)
{
    cpu_set_t usable = usable_processors();
    return CPU_COUNT(&usable) ? CPU_COUNT(&usable) : (int)g_get_num_processors();
}

static double seconds_used(int who)
{
    struct rusage usage = {0};
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
}

Load load_now(void)
{
    Load load = {process_clock(), 0, seconds_used(RUSAGE_SELF) + seconds_used(RUSAGE_CHILDREN)};
    cpu_set_t usable = usable_processors();
    g_autofree char *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents("/proc/stat", &text, NULL, NULL) ? text : "", "\n", -1);
    for (char **line = lines; *line; line++)
        load.busy += busy_ticks(*line, &usable) / (double)sysconf(_SC_CLK_TCK);
    return load;
}

bool load_was_crowded(Load since, int threads)
{
    Load now = load_now();
    int spare = MAX(load_processors() - threads, 0);
    return now.busy - since.busy - (now.own - since.own) >
           (spare + TOLERATED) * (now.clock - since.clock) + COARSENESS;
}

bool load_left_room(Load since)
{
    Load now = load_now();
    return load_processors() > 1 &&
           now.own - since.own < MOST_USED * load_processors() * (now.clock - since.clock);
}

void load_await_calm(int threads, double seconds)
{
    for (double end = process_clock() + seconds; process_clock() < end && !process_interruption();) {
        Load before = load_now();
        g_usleep(LOOK_MICROSECONDS);
        if (!load_was_crowded(before, threads))
            return;
    }
}
