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

/* Where a call stops that may stop short of a range's extent. */
typedef enum {
    LIBC_WHOLE,         /* it never does */
    LIBC_TO_TERMINATOR, /* at the end of the string that the range holds after the call */
    LIBC_TO_LINE,       /* likewise, but a null result means that it touched nothing */
    LIBC_TO_RESULT,     /* after as many bytes, or items of `n` bytes, as it returns */
    LIBC_PAST_RESULT,   /* one byte later */
    LIBC_TO_MATCH,      /* at the byte that its result points to, if any */
    LIBC_TO_SUBSTRING,  /* at the end of the copy of argument 1 that its result points to, if any */
    LIBC_TO_DIFFERENCE, /* where arguments 0 and 1 first differ */
    LIBC_TO_OTHER_WORD, /* likewise, whatever the case of letters */
    LIBC_PAST_NUMBER,   /* at the first byte that no number can hold */
    LIBC_TO_CALLBACK,   /* it only hands pointers into the range to its callback */
    LIBC_ANYWHERE,      /* where it fails, which the runtime cannot tell */
} LibcStop;

/* Memory that starts where an argument points. A null argument is no range. */
typedef struct {
    LibcMode mode;
    int pointer;
    LibcExtent extent;
    int n, m;
    LibcStop partly; /* not 0 if the call may stop short of the extent, as fgets and fread do */
} LibcRange;

typedef enum {
    LIBC_ALLOCATES = 1 << 0,   /* returns a new block, whose size is in `block` */
    LIBC_FREES = 1 << 1,       /* ends the block of argument 0 */
    LIBC_RETURNS_ARG = 1 << 2, /* returns a pointer into argument `returned`, or null */
    LIBC_ENDS = 1 << 3,        /* ends the process */
    LIBC_JUMPS = 1 << 4,       /* setjmp, longjmp, throw and their kin */
    LIBC_SETS_ERRNO = 1 << 5,
    LIBC_PRINTS = 1 << 6,         /* argument `format` is a printf format */
    LIBC_SCANS = 1 << 7,          /* argument `format` is a scanf format */
    LIBC_OUTPUT = 1 << 8,         /* writes to a stream or a descriptor */
    LIBC_INPUT = 1 << 9,          /* reads from one, or from a clock or the system */
    LIBC_STREAM = 1 << 10,        /* argument `stream` is a FILE, whose state it changes */
    LIBC_CALLS = 1 << 11,         /* calls argument `callback` with pointers into its ranges */
    LIBC_ON_STACK = 1 << 12,      /* with ALLOCATES: the block ends with the caller's scope */
    LIBC_STORES_BLOCK = 1 << 13,  /* stores a pointer to a new block where argument 0 points */
    LIBC_STORES_ARG = 1 << 14,    /* stores a pointer into argument 0 in a range that it writes */
    LIBC_RETURNS_ERRNO = 1 << 15, /* returns the address of the thread's errno */
    LIBC_RETURNS_TABLE = 1 << 16, /* returns a pointer to memory that the program never changes */
    LIBC_RETURNS_STATE = 1 << 17, /* returns a pointer into its hidden state */
    LIBC_VA_LIST = 1 << 18,       /* the format's arguments are in the va_list that follows it */
    LIBC_TOKENIZES = 1 << 19,   /* cuts a string, and keeps its position in argument `place`, or its state */
    LIBC_FILLS_LINE = 1 << 20,  /* also writes, and may move, the block that *argument 0 points to */
    LIBC_FLUSHES = 1 << 21,     /* the process ends or is replaced, and runs no exit handler */
    LIBC_STATUS = 1 << 22,      /* with ENDS: argument 0 is the exit status */
    LIBC_DESCRIPTOR = 1 << 23,  /* argument 0 is a file descriptor */
    LIBC_PUBLISHES = 1 << 24,   /* what was written to its stream or descriptor is in the file afterwards */
    LIBC_ATOMIC = 1 << 25,      /* its accesses are atomic, and may order those of other threads */
    LIBC_UNLOCKED = 1 << 26,    /* it does not take its stream's lock */
    LIBC_MANIPULATES = 1 << 27, /* calls argument `callback` with its stream */
} LibcFlag;

/* What a function reads of the thread that calls it. */
typedef enum { LIBC_USES_ERRNO = 1 << 0, LIBC_USES_LOCALE = 1 << 1 } LibcUse;

enum { LIBC_MOST_RANGES = 4 };

typedef struct {
    const char *name;
    unsigned flags;
    LibcRange ranges[LIBC_MOST_RANGES];
    LibcRange block;
    LibcRange alignment;   /* of the block, in bytes: LIBC_BYTES or LIBC_COUNT. 0 bytes is that of malloc */
    const char *state;     /* hidden state that it changes, such as "rand", "strtok" or "stdout"; or NULL */
    const char *variables; /* the globals of the library that it sets, such as "tzname timezone"; or NULL */
    int format, stream, callback, returned, place;
    unsigned uses; /* LibcUse */
    char combines; /* of an atomic update whose order does not matter: '+', '&', '|' or '^' */
    int cost;      /* of one call, in instructions, without its ranges */
} LibcFunction;

/* The row for a symbol, which may start with "__builtin_"; NULL if there is none. */
const LibcFunction *libc_find(const char *symbol);

/* Whether a read must be measured before the call, which changes the string or calls back. */
static inline int libc_reads_early(const LibcFunction *row, const LibcRange *range)
{
    return range->mode & LIBC_READS && !range->partly &&
           (row->flags & LIBC_CALLS ||
            (range->extent == LIBC_STRING && row->flags & LIBC_RETURNS_ARG && !(row->flags & LIBC_STREAM)));
}

#ifdef __cplusplus
}
#endif

#endif
