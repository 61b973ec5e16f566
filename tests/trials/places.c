/* places MODE: one loop, whose first cell shows only in the place that the mode names. Its last cell is always
 * printed, so the comparison is never empty. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

enum { COUNT = 64 };
static long cells[COUNT];

static long noise(void)
{
    unsigned value = 0;
    /* No shim sees this. */
    return syscall(SYS_getrandom, &value, sizeof value, 0) > 0 ? (long)value : 0;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void clocks(long result)
{
    struct timeval day;
    struct timespec utc;
    struct rusage usage;
    struct tms ticks;
    gettimeofday(&day, NULL);
    timespec_get(&utc, TIME_UTC);
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld at %ld %ld %.9f %ld %ld", result, (long)time(NULL), (long)clock(), seconds(), day.tv_usec, utc.tv_nsec);
    printf(" %ld %ld %ld, built %s\n", usage.ru_utime.tv_usec, usage.ru_maxrss, (long)times(&ticks), __TIME__);
}

static void seeded(long result)
{
    unsigned seed = 0;
    unsigned streamed = 0, raw = 0;
    if (!fread(&streamed, sizeof streamed, 1, fopen("/dev/urandom", "r")) ||
        read(open("/dev/random", O_RDONLY), &raw, sizeof raw) < 0)
        abort();
    srand(streamed + raw + (unsigned)getpid() + (unsigned)time(NULL) + (unsigned)clock() + (getrandom(&seed, sizeof seed, 0) > 0 ? seed : 0));
    printf("%ld\n", result + rand());
}

static void patient(long result)
{
    long rounds = 0;
    for (double start = seconds(); seconds() - start < 0.02;)
        rounds++;
    printf("%ld\n", result + rounds);
}

static void calibrated(long result)
{
    useconds_t pause = 1;
    for (double taken = 0; taken < 0.01; pause += pause < 20000 ? pause : 0) {
        double start = seconds();
        usleep(pause);
        taken = seconds() - start;
    }
    printf("%ld\n", result + pause);
}

static void save(const char *path, long stamp, long result)
{
    long record[] = {0, stamp, result};
    FILE *file = fopen(path, "w");
    fwrite(record, sizeof record, 1, file);
    fclose(file);
}

static void stamped(long result)
{
    save("result.bin", (long)time(NULL) + clock(), result);
}

static void salted(long result)
{
    save("result.bin", noise(), result);
}

static void renamed(long result)
{
    char path[64];
    sprintf(path, "result-%ld.bin", noise());
    save(path, 0, result);
}

static void noisy(long result)
{
    printf("job %ld gives %ld\n", noise(), result);
}

static void complaint(long result)
{
    fprintf(stderr, "%ld\n", result);
}

static void deleted(long result)
{
    if (result)
        unlink("lock");
}

static void further(long result)
{
    if (!result)
        save("error.log", 0, 0);
}

static void locked(long result)
{
    chmod("lock", result ? 0600 : 0606);
}

static void folder(long result)
{
    if (result)
        mkdir("done", 0777);
}

static void linked(long result)
{
    FILE *file = fopen("table.o", "w");
    fprintf(file, "\177ELF\2GCC: (another) %ld", result);
    fclose(file);
}

static void scaled(long result)
{
    printf("%ld\n", cells[1] * noise() + result);
}

static void banner(long result)
{
#ifdef _OPENMP
    printf("%s threads\n", getenv("OMP_NUM_THREADS"));
#endif
    printf("%ld\n", result);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int finished;

static void *report(void *nothing)
{
    for (int round = 0, done = 0; !done; round++) {
        printf("round %d of waiting\n", round);
        usleep(20000);
        pthread_mutex_lock(&mutex);
        done = finished;
        pthread_mutex_unlock(&mutex);
    }
    return nothing;
}

static void progress(long result)
{
    pthread_t thread;
    pthread_create(&thread, NULL, report, NULL);
    usleep(30000);
    printf("%ld\n", result);
    usleep(30000);
    pthread_mutex_lock(&mutex);
    finished = 1;
    pthread_mutex_unlock(&mutex);
    pthread_join(thread, NULL);
}

#define MODE(name) {#name, name}
static const struct {
    const char *name;
    void (*show)(long);
} MODES[] = {MODE(clocks), MODE(seeded),    MODE(patient), MODE(calibrated), MODE(stamped), MODE(salted), MODE(renamed),
             MODE(noisy),  MODE(complaint), MODE(deleted), MODE(further),  MODE(banner), MODE(progress),
             MODE(locked), MODE(folder),    MODE(linked),  MODE(scaled)};

int main(int argc, char **argv)
{
    for (int i = 0; i < COUNT; i++)
        cells[i] = i * i + 7;
    printf("last %ld\n", cells[COUNT - 1]);
    for (size_t mode = 0; argc > 1 && mode < sizeof MODES / sizeof *MODES; mode++)
        if (strcmp(argv[1], MODES[mode].name) == 0)
            MODES[mode].show(cells[0]);
    return 0;
}
