/* How the threads of a loop share each piece of storage. All of it lives on the plan's arena, and
 * emit/sharing.h writes it out. */
#ifndef CUTASK_LEGAL_SHARING_H
#define CUTASK_LEGAL_SHARING_H

#include "facts/reduction.h"
#include "facts/stream.h"
#include "legal/header.h"
#include "spell/copy.h"

typedef enum {
    SHARE_COUNTER,   /* the loop's own */
    SHARE_INDUCTION, /* it gains `step` in each iteration */
    SHARE_LAG,       /* each iteration leaves it at `start` + `step` * its own number, for the next */
    SHARE_SCRATCH,
    SHARE_REDUCTION,
    SHARE_WINNER, /* a minimum or maximum with its `companions`; with no combiner, the last value assigned */
    SHARE_FOLD,   /* a sum or product whose terms are stored, and then taken in order */
    SHARE_APPEND, /* a C++ container that is only appended to */
    SHARE_MARK,   /* cells that all get one value, and that the loop does not read */
    SHARE_STREAM, /* a generator in a copy, which draws `step` times in each iteration, or without that once
                   */
} ShareKind;

/* Where a thread's copy lives. */
typedef enum {
    HOME_CLAUSE, /* a clause names it */
    HOME_THREAD, /* threadprivate, after each of the `declarations`; with a `declarator`, a pointer to it is
                  */
    HOME_HEAP,   /* a block of `length` elements, or without one the original's size, behind a pointer called
                    `name` */
    HOME_CONTAINER, /* a copy of a C++ container of numbers */
    HOME_STRUCT,    /* a struct called `name`, which starts as the original */
    HOME_OBJECT,    /* likewise for a C++ object, with all that it owns */
    HOME_PARTS,     /* `name` has a container for each chunk of iterations */
    HOME_MEMBER,    /* `name` is a member of such a copy */
    HOME_ROWS, /* blocks of `length` bytes behind the table `name`: `count`, or as many as the array has */
    HOME_TEMPORARY, /* a scalar called `name`, which a clause names */
    HOME_ATOMIC,    /* there is no copy: the `declarations` are statements that run one at a time */
} Home;

/* The iterations whose terms are stored at a time. */
enum { FOLD_BLOCK = 4096 };

typedef struct {
    Span span;
    char sign;       /* the operator that takes it */
    Span factors[2]; /* of a product that the compiler may fuse with that operator; else empty */
} FoldTerm;

typedef struct {
    Span span;        /* of the assignment */
    GPtrArray *terms; /* FoldTerm, in the order in which they are taken */
    int wider_bits;   /* of the type that they are taken in, where that is not the accumulator's; else 0 */
    int fusable_bits; /* of that type, where one of the terms is a product in it; else 0 */
    bool is_conditional;
    bool hides_product; /* a term is a product that its text does not show, and so is stored whole */
} FoldUpdate;

typedef struct Window Window;

typedef struct {
    ShareKind kind;
    Home home;
    const Variable *variable; /* or NULL */
    const char *name;         /* in a clause, such as "sum" or "energy[:1]" */
    const char *declarator;   /* of `name`, where the patch declares it */
    const char *original;     /* the expression that `name` stands for */
    const char *element;      /* the type that `length` counts; NULL for what the original points to */
    GPtrArray *mentions;      /* Span: the text that `name` replaces */
    GPtrArray *declarations;  /* Declaration */
    const char *start, *step, *length;
    bool has_constant_start, has_constant_step; /* of a lag */
    const char *cut; /* of a lag: the narrower type that its value wraps in; or NULL */
    bool copy_in, copy_out;
    bool conditional;      /* not every iteration assigns what is copied out */
    Recurrence recurrence; /* of a stream */
    /* Of an accumulator. */
    Combiner combiner;
    int nan_rules;           /* as in Reduction */
    bool is_enum;            /* of C++, which has no operators for it */
    bool is_declared;        /* OpenMP's own operator will not do, so the patch declares one */
    bool may_be_absent;      /* the original is touched only where an iteration changes it */
    const char *pointer;     /* or else, unless NULL, where this is not null */
    GPtrArray *fold_updates; /* FoldUpdate, of a fold */
    const Window *window;    /* where atomic sums can go instead; or NULL */
    /* Of marks. */
    GPtrArray *bare_values; /* Declaration: the values that need an operator */
    bool marks_pointer;     /* one of those is no number */
    /* Of a copy on the heap. */
    CopyShape shape;
    Type number;      /* of the accumulators in it */
    GPtrArray *twins; /* Share: further pointers into it; an `element` of "char" counts their distance */
    GPtrArray *far_mentions; /* Declaration: the text that a threadprivate pointer replaces */
    const Definition *owner; /* the callee that declares the original, and allocates on first use; or NULL */
    gint64 alignment;        /* 0 for that of malloc */
    bool keeps_alignment;    /* it is the one that the original's declaration asks for */
    bool hides;              /* it has the original's name */
    bool is_optional;        /* there is none where the original is null */
    bool is_never_empty;
    bool has_const_elements; /* so filling and freeing it take a cast */
    bool reads_memory;       /* making it follows a pointer, which may be invalid where there is no pass */
    bool asks_allocator;     /* malloc_usable_size gives its length */
    /* Of a copy behind an owner. A block has no declarator there: `name` is a pointer in the owner's copy. */
    const char *link;            /* the pointer that must lead to a struct; it takes over the `mentions` */
    const char *link_declarator; /* unless NULL, the patch declares that */
    const char *keeper;          /* of a threadprivate owner: it holds the original while the loop runs */
    const char *count;
    gint64 size; /* of a struct */
    /* Of a C++ object, as in legal/named.h. */
    bool is_object, is_this, is_pointed_to, is_container, is_text;
    bool forwards; /* a constructor template would be chosen to copy an object that is not const */
    /* Of a winner. */
    GPtrArray *takings;    /* Expression: each that takes a new one */
    GPtrArray *companions; /* Share */
    bool last_wins;
} Share;

typedef struct {
    GPtrArray *shares;
    GPtrArray *deferred; /* Deferral: the updates that go to a log; or NULL */
    GPtrArray
        *waits; /* Syntax: the statements, here or in callees, that wait for earlier iterations; or NULL */
    bool needs_iteration;   /* the clauses are right only for at least one iteration, or on one thread */
    bool needs_entry;       /* nothing of the patch may run unless there is an iteration */
    bool needs_blocks;      /* each thread must take one block of consecutive iterations */
    bool folds;             /* one of the shares is a fold */
    bool appends;           /* one is appended to, so the chunks have a size of the patch's own */
    bool catches;           /* as in Inquiry */
    bool needs_order;       /* each thread must take its iterations in order */
    bool overreaches;       /* a copy reads or writes more of a caller's storage than the loop itself may */
    double windowed;        /* the atomic updates, over all runs, that can go to windows instead */
    double overhead;        /* the work that atomic updates add, over all runs */
    double work_per_thread; /* that of setting up and merging one thread's copies */
} Sharing;

enum { COST_OF_ATOMIC = 60 };

Share *sharing_new_share(Inquiry *inquiry, ShareKind kind);

/* Gives copies and reductions to all that can have them, as remedies of the inquiry. It looks at neither the
 * loop's header nor its exits. `header` may be NULL. Its counter is the variable that OpenMP will count:
 * each iteration gets its value, and only the header may change it. */
Sharing *sharing_of_loop(Inquiry *inquiry, const Header *header);

/* Whether no value flows from one pass to another through these accesses of one base, but for one that all
 * passes start with. If so, adds to
 * `grounds` what that rests on, and tells whether a copy must start with the original's bytes. */
bool sharing_is_scratch(Inquiry *inquiry, const GPtrArray *accesses, Grounds *grounds, bool *copy_in);

bool sharing_runs_saw_reuse(Inquiry *inquiry, const Base *base);
/* What no pass writes in one entry of the loop, one may have written in the entry before. */
bool sharing_may_read_last_entry(Region *region, const Base *base, const GPtrArray *accesses);

const Share *sharing_find(const Sharing *sharing, const Variable *variable);

/* Adds the share, and its remedy for these accesses. `grounds` may be NULL. Always true. */
bool sharing_adopt(Inquiry *inquiry, Sharing *sharing, Share *share, const GPtrArray *accesses,
                   const Grounds *grounds);
/* Points a reason at an access, and returns it. */
Reason *sharing_blame(Inquiry *inquiry, Reason *reason, const Access *access, const char *label);
const Access *sharing_first_write(const GPtrArray *accesses);

/* Whether clauses alone make all copies, and no copy depends on the iterations that its thread takes. */
bool sharing_is_plain(const Sharing *sharing);
/* Whether each thread runs lines of its own before and after its iterations. */
bool sharing_needs_thread_lines(const Share *share);

#endif
