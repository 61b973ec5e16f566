/* Preloaded into a run, this skips every parallel region. It serves where the text of a patch does not show
 * its regions, as when a macro makes them. */

#define SKIP(name)         \
    void GOMP_##name(void) \
    {                      \
    }

SKIP(parallel)
SKIP(parallel_sections)
SKIP(parallel_loop_static)
SKIP(parallel_loop_dynamic)
SKIP(parallel_loop_guided)
SKIP(parallel_loop_runtime)
SKIP(parallel_loop_nonmonotonic_dynamic)
SKIP(parallel_loop_nonmonotonic_guided)
SKIP(parallel_loop_nonmonotonic_runtime)
SKIP(parallel_loop_maybe_nonmonotonic_runtime)
