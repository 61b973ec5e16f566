/* What library functions do to memory: one table, by name, for the plugin, the runtime and parrewrite.
 * A callee that has neither a body nor a row is unknown. Arguments count from 0. */
#ifndef CUTASK_COMMON_LIBC_H
#define CUTASK_COMMON_LIBC_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { LIBC_UNUSED, LIBC_READS = 1, LIBC_WRITES = 2, LIBC_UPDATES = 3 } LibcMode;

/* How many bytes a range holds. */
typedef enum {
    LIBC_BYTES,   /* `n` */
    LIBC_COUNT,   /* argument `n` */
    LIBC_PRODUCT, /* argument `n` times argument `m` */
    LIBC_STRING,  /* up to and with its terminator */
    LIBC_UNSIZED, /* not told by the arguments */
} LibcExtent;

/* Memory that starts where an argument points. A null argument is no range. */
typedef struct {
    LibcMode mode;
    int pointer;
    LibcExtent extent;
    int n, m;
    int partly; /* the call may stop short of the extent, as fgets and fread do */
} LibcRange;

typedef enum {
    LIBC_ALLOCATES = 1 << 0,   /* returns a new block, whose size is in `block` */
    LIBC_FREES = 1 << 1,       /* ends the block of argument 0 */
    LIBC_RETURNS_ARG = 1 << 2, /* returns a pointer into argument 0, or null */
    LIBC_ENDS = 1 << 3,        /* ends the process */
    LIBC_JUMPS = 1 << 4,       /* setjmp, longjmp, throw and their kin */
    LIBC_SETS_ERRNO = 1 << 5,
    LIBC_PRINTS = 1 << 6,  /* argument `format` is a printf format */
    LIBC_SCANS = 1 << 7,   /* argument `format` is a scanf format */
    LIBC_OUTPUT = 1 << 8,  /* writes to a stream or a descriptor */
    LIBC_INPUT = 1 << 9,   /* reads from one, or from a clock or the system */
    LIBC_STREAM = 1 << 10, /* argument `stream` is a FILE, whose state it changes */
    LIBC_CALLS = 1 << 11,  /* calls argument `callback` with pointers into its ranges */
} LibcFlag;

enum { LIBC_MOST_RANGES = 4 };

typedef struct {
    const char *name;
    unsigned flags;
    LibcRange ranges[LIBC_MOST_RANGES];
    LibcRange block;
    const char *state; /* hidden state that it changes, such as "rand", "strtok" or "stdout"; or NULL */
    int format, stream, callback;
    int cost; /* of one call, in instructions, without its ranges */
} LibcFunction;

/* The row for a symbol, which may start with "__builtin_"; NULL if there is none. */
const LibcFunction *libc_find(const char *symbol);

#ifdef __cplusplus
}
#endif

#endif
