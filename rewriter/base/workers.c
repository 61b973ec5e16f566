#include "base/workers.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A machine with many processors and little memory gets fewer workers. */
#define BYTES_FOR_WORKER (G_GINT64_CONSTANT(1) << 30)

typedef struct {
    pid_t id;
    FILE *results; /* in memory: for each job its Header, then its bytes */
} Worker;

typedef struct {
    size_t index, size;
} Header;

struct Workers {
    guint count;
    WorkersJob *job;
    void *data;
    gint *next; /* the first job that nobody has taken, in shared memory */
    GArray *all;
};

static guint count_processors(void)
{
    cpu_set_t usable;
    gint64 count =
        sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : (int)g_get_num_processors();
    return (guint)CLAMP(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / BYTES_FOR_WORKER, 1, count);
}

static guint take_job(const Workers *workers)
{
    return (guint)g_atomic_int_add(workers->next, 1);
}

/* The worker ends with its parent, and leaves all cleaning up to it. */
static void G_GNUC_NORETURN work(const Workers *workers, pid_t parent, FILE *results)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (guint index; getppid() == parent && (index = take_job(workers)) < workers->count;) {
        g_autoptr(GBytes) bytes = workers->job(index, workers->data);
        Header header = {index, g_bytes_get_size(bytes)};
        if (fwrite(&header, sizeof header, 1, results) != 1 ||
            fwrite(g_bytes_get_data(bytes, NULL), 1, header.size, results) != header.size || fflush(results))
            break;
    }
    _exit(0);
}

static void start_worker(Workers *workers)
{
    pid_t parent = getpid();
    Worker worker = {.results = fdopen(memfd_create("results", MFD_CLOEXEC), "w+")};
    if (!worker.results)
        return;
    worker.id = fork();
    if (worker.id == 0)
        work(workers, parent, worker.results);
    if (worker.id > 0)
        g_array_append_val(workers->all, worker);
    else
        fclose(worker.results);
}

Workers *workers_start(guint count, guint most, WorkersJob *job, void *data)
{
    Workers *workers = g_new(Workers, 1);
    *workers = (Workers){count, job, data,
                         mmap(NULL, sizeof(gint), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
                         g_array_new(FALSE, FALSE, sizeof(Worker))};
    if (workers->next == MAP_FAILED)
        g_error("out of memory");
    for (guint i = MIN(count_processors() - 1, most); i > 0; i--)
        start_worker(workers);
    return workers;
}

static void collect(const Worker *worker, GPtrArray *results)
{
    while (waitpid(worker->id, NULL, 0) < 0 && errno == EINTR)
        continue;
    Header header;
    bool is_whole = fseek(worker->results, 0, SEEK_SET) == 0;
    while (is_whole && fread(&header, sizeof header, 1, worker->results) == 1) {
        g_autofree void *bytes = g_malloc(header.size);
        is_whole = fread(bytes, 1, header.size, worker->results) == header.size;
        if (is_whole)
            results->pdata[header.index] = g_bytes_new_take(g_steal_pointer(&bytes), header.size);
    }
    fclose(worker->results);
}

GPtrArray *workers_finish(Workers *workers)
{
    GPtrArray *results = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_set_size(results, (int)workers->count);
    for (guint index; (index = take_job(workers)) < workers->count;)
        results->pdata[index] = workers->job(index, workers->data);
    for (guint i = 0; i < workers->all->len; i++)
        collect(&g_array_index(workers->all, Worker, i), results);
    for (guint index = 0; index < workers->count; index++)
        if (!results->pdata[index])
            results->pdata[index] = workers->job(index, workers->data);
    munmap(workers->next, sizeof(gint));
    g_array_unref(workers->all);
    g_free(workers);
    return results;
}
