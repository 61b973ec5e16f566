#include "workspace/shims.h"

#include "base/file.h"

const char *const SHIMS_WATCHED[] = {"memcpy", "memmove", "memset", "memcmp",  "strlen",   "strcmp",
                                     "strcpy", "strncpy", "strcat", "sprintf", "snprintf", "qsort",
                                     "rand",   "drand48", "strtok", NULL};

const char *const SHIMS_DELAYED[] = {"GOMP_task",
                                     "GOMP_taskloop",
                                     "GOMP_sections_start",
                                     "GOMP_sections_next",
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
