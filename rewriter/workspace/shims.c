#include "workspace/shims.h"

#include "base/file.h"

/* clang-format off */
const char *const SHIMS_CLOCKED[] = {
    "omp_get_wtime", "MPI_Wtime", "_ZNSt6chrono3_V212system_clock3nowEv", "_ZNSt6chrono3_V212steady_clock3nowEv",
    "_ZNSt13random_device9_M_getvalEv", "pthread_cond_timedwait", "pthread_cond_clockwait",
    "pthread_mutex_timedlock", "pthread_mutex_clocklock", "sem_timedwait", "cnd_timedwait", "clock_nanosleep",
    "nanosleep", "fopen", "fopen64", NULL};

const char *const SHIMS_INTERCEPTED[] = {
    "memcpy", "memmove", "memset", "memcmp", "memchr", "bzero", "bcmp", "strlen", "strnlen", "strcmp", "strncmp",
    "strcpy", "strncpy", "strchr", "strrchr", "strstr", "strspn", "strcspn", "strpbrk", "sprintf", "snprintf",
    "vsprintf", "vsnprintf", NULL};

const char *const SHIMS_WATCHED[] = {
    "mempcpy", "memccpy", "bcopy", "stpcpy", "stpncpy", "strcat", "strncat", "strcoll", "strtok", "strtok_r",
    "strsep", "strftime", "wmemcpy", "wmemmove", "wmemset", "wcscpy", "wcsncpy", "qsort", "atoi", "atol", "atof",
    "strtol", "strtoll", "strtoul", "strtoull", "strtod", "strtof", "rand", "srand", "random", "srandom", "rand_r",
    "drand48", "lrand48", "mrand48", "srand48", "erand48", "nrand48", "jrand48", NULL};
/* clang-format on */

const char *const SHIMS_DELAYED[] = {"GOMP_task",
                                     "GOMP_taskloop",
                                     "GOMP_sections_start",
                                     "GOMP_sections_next",
                                     "GOMP_loop_dynamic_next",
                                     "GOMP_loop_ull_dynamic_next",
                                     "GOMP_loop_nonmonotonic_dynamic_next",
                                     "GOMP_loop_nonmonotonic_guided_next",
                                     "GOMP_loop_ull_nonmonotonic_dynamic_next",
                                     "GOMP_loop_ull_nonmonotonic_guided_next",
                                     NULL};

char *shims_path(const char *name, GError **error)
{
    g_autofree char *relative = g_strconcat("lib/cutask/", name, NULL), *path = file_in_prefix(relative);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    (void)error_fail(error, "%s is missing: install cutask again", path);
    return NULL;
}

static const char *shims_interned_path(const char *relative)
{
    g_autofree char *path = file_in_prefix(relative);
    return g_intern_string(path);
}

const char *shims_openmp(void)
{
    return shims_interned_path("lib/cutask/omp");
}

const char *shims_archer(void)
{
    return shims_interned_path("lib/cutask/omp/libarcher.so");
}
