/* What instrumented code and the runtime agree on.
 *
 * An instrumented function holds two pointers: to the Hub, and to the slots of its context. The slots are
 * 8-byte words, zero at first:
 *
 *     | counters | a SiteSlot a site | a CallSlot a call | a LoopSlot a loop |
 *
 * Each unit also has an idle Hub of its own, whose hooks do nothing, and scratch slots. Code runs on those
 * before the runtime is loaded, without it, and wherever the runtime declines a call. */
#ifndef CUTASK_COMMON_PROBES_H
#define CUTASK_COMMON_PROBES_H

#include <stddef.h>
#include <stdint.h>

/* PROBES_VERSION changes with this file, since a cache can serve an object from an older plugin. */
enum { PROBES_VERSION = 5, PROFILE_VERSION = 1 };

/* A profile's end record holds this sum of all the bytes before it, which starts at 0. */
static inline uint32_t profile_checksum(uint32_t sum, char byte)
{
    return sum * 257 + (unsigned char)byte;
}

/* A cell is the time of the last access above its state, so the clock advances by TICK. */
enum { STATE_BITS = 24, TICK = 1 << STATE_BITS };

/* Plane p has a cell for every 1 << p bytes. Memory is shadowed in chunks, as the program touches them. */
enum { PLANE_COUNT = 4, ADDRESS_BITS = 48, CHUNK_BITS = 24, CHUNK_SIZE = 1 << CHUNK_BITS };
enum { CHUNK_COUNT = 1 << (ADDRESS_BITS - CHUNK_BITS) };

/* So many unused cells lie on both sides of a chunk's plane, where a probe that walks off it stops. */
enum { LONGEST_STRIDE = 1024 };

/* What a site does to a cell in `state` whose time is at least *from and below *to. */
typedef struct {
    uint32_t state; /* shifted to the top */
    uint32_t next;
    const uint64_t *from, *to;
    uint64_t padding;
} Transition;

/* The entries of a cache in which a state may be. Two serve a state that is met at two levels in turn. */
enum { CACHE_WAYS = 2, WAY_BIT = 5 };
typedef struct __attribute__((aligned(CACHE_WAYS << WAY_BIT))) {
    Transition ways[CACHE_WAYS];
} CacheSet;

/* A site's cache grows with the states that it meets. Zeros give a cache that never hits. */
typedef struct {
    uint64_t cache; /* its distance from the hub's `empty_cache` */
    uint64_t mask;  /* a state's bits under it are the offset of its CacheSet in the cache */
    struct Site *site;
} SiteSlot;

typedef struct {
    uint64_t callee; /* the identity of the function that was last called here */
    uint64_t *slots; /* of its context */
    struct Context *owner;
} CallSlot;

typedef struct LoopSlot {
    uint64_t entry, iteration; /* the times at which the current ones began */
    uint64_t left;             /* falls by one at the header; below zero, the runtime takes a sample */
    uint64_t mark;             /* `left` when the loop was entered */
    uint64_t least, span;      /* the trip counts so far are in [least, least + span) */
    uint64_t granted; /* all that was ever added to `left`, and the trips of a loop that counts itself */
    /* The rest is the runtime's own. */
    struct Spread *spread;
    struct Context *owner;
    struct LoopSlot *outer; /* the nearest tracked loop around it, through calls */
    uint64_t depth;         /* among tracked loops, from 1; 0 if it is not tracked */
} LoopSlot;

typedef enum { SITE_READS, SITE_WRITES, SITE_RESETS } SiteMode;

/* A compiled function consists of bodies: its own, which is number 0, and one for each call that was inlined
 * before it got its probes. They share its context. A body comes after its caller. */
typedef struct {
    uint32_t id;           /* of the recorded function, in the unit */
    uint32_t caller, stmt; /* of the inlined call */
    uint32_t terms_end;    /* its terms begin where those of the body before end */
    uint32_t partial;      /* it writes a local of a caller's without a probe */
} BodyInfo;

/* Loops and sites are numbered from 1 in these tables, and 0 is none. */
typedef struct {
    uint32_t body, stmt, loop;
    uint32_t size;  /* of one access; 0 where the hook is told */
    uint32_t then;  /* the site that accesses the same bytes right after, and has no probe of its own */
    uint32_t name;  /* offset in the names: of the library function, or of the variable that is born */
    uint8_t mode;   /* SiteMode */
    uint8_t plane;  /* of the pieces that make up an access */
    uint8_t errors; /* a library call whose errno is watched */
    uint8_t padding;
} SiteInfo;

typedef struct {
    uint32_t body, stmt, loop;
} CallInfo;

typedef struct {
    uint32_t body, id; /* the index in the record of the body's function */
    uint32_t parent;
    uint8_t calls;   /* it holds a call slot, so a recursion may enter it again while it runs */
    uint8_t quiet;   /* it neither calls nor writes, so it carries nothing */
    uint8_t partial; /* it may carry a value in a local without probes */
    uint8_t padding;
} LoopInfo;

/* Followed by its BodyInfo, SiteInfo, CallInfo and LoopInfo, the terms and the names.
 * The terms give the count of each block of each body in turn, as a sum that 0 ends: k adds tally k - 1, and
 * -k subtracts it. The tallies are the counters, and then the executions of each loop's header. */
typedef struct {
    uint32_t size; /* in bytes, with what follows */
    uint32_t bodies, counters, sites, calls, loops, terms;
} FunctionInfo;

static inline size_t probes_site_word(const FunctionInfo *info, size_t site)
{
    return info->counters + site * (sizeof(SiteSlot) / sizeof(uint64_t));
}

static inline size_t probes_call_word(const FunctionInfo *info, size_t call)
{
    return probes_site_word(info, info->sites) + call * (sizeof(CallSlot) / sizeof(uint64_t));
}

static inline size_t probes_loop_word(const FunctionInfo *info, size_t loop)
{
    return probes_call_word(info, info->calls) + loop * (sizeof(LoopSlot) / sizeof(uint64_t));
}

/* One for each function, in the program's data. */
typedef struct {
    struct Hub *hub;   /* the idle one, until the runtime meets the function */
    uint64_t identity; /* UNMET_IDENTITY until then */
    struct Hub *idle;
    uint64_t *scratch;
    const char *info; /* the bytes of a FunctionInfo */
} FunctionHead;

#define UNMET_IDENTITY (UINT64_C(1) << 63)

/* Sites and loops are numbered from 0 in a hook's arguments. Every member is one word. */
typedef struct {
    /* Returns the slots of the callee's context, or NULL to decline. */
    uint64_t *(*enter)(FunctionHead *head);
    void (*enter_loop)(uint64_t *slots, uint64_t loop);
    void (*iterate)(uint64_t *slots, uint64_t loop);
    /* For a loop that counts itself, and has no `iterate`: at its header, if it needs stamps, and at its
     * exits. The clock then makes up for `ticks` iterations. */
    void (*tick)(uint64_t *slots, uint64_t loop);
    void (*leave_loop)(uint64_t *slots, uint64_t loop, uint64_t trips, uint64_t ticks);
    /* One piece of an access. */
    void (*access)(uint64_t *slots, uint64_t site, uintptr_t address);
    void (*range)(uint64_t *slots, uint64_t site, uintptr_t address, uint64_t size);
    /* The accesses of a site in a loop that has ended, where their order does not matter. */
    void (*sweep)(uint64_t *slots, uint64_t site, uintptr_t first, int64_t step, uint64_t count);
    /* All accesses of a loop that has ended: for each site in order, the last four arguments of `sweep`. */
    void (*batch)(uint64_t *slots, uint64_t loop, uint64_t sites, ...);
    /* Around a library call, whose arguments follow. It reads as `site`, and writes as the next one. */
    void (*before)(uint64_t *slots, uint64_t site, uint64_t count, ...);
    void (*after)(uint64_t *slots, uint64_t site, uint64_t result, uint64_t count, ...);
    /* Before the process ends or is replaced without running destructors. */
    void (*flush)(void);
    void (*end_unit)(struct Hub *idle);
    /* For inline probes on x86-64. Each takes r10, ecx and r11, returns rcx, and changes only those and rax.
     */
    void (*enter_stub)(void), (*access_stub)(void), (*trips_stub)(void), (*sample_stub)(void);
} Hooks;

enum { MOST_BATCHED_SITES = 24, MOST_LIBRARY_ARGUMENTS = 32 };

typedef struct Hub {
    uint64_t clock;
    CallSlot *call;                /* the last that was made */
    uint64_t refused[PLANE_COUNT]; /* an address with one of these bits needs the runtime */
    uint64_t longest_inline_sweep; /* in pieces */
    const void *thread;            /* the one that is profiled */
    struct Unit *unit;             /* of an idle hub */
    Hooks hooks;
    CallSlot no_call;
} Hub;

/* The runtime's hub has more behind it. */
typedef struct {
    Hub hub;
    CacheSet empty_cache;
    /* The cell of `address` is at deltas[p][address >> CHUNK_BITS] + address * (8 >> p), unless the delta is
     * zero. The spare words keep the rows out of each other's cache sets. */
    uintptr_t deltas[PLANE_COUNT][CHUNK_COUNT + 72];
} FullHub;

/* A variable of static storage that a pointer may reach. Every member is one word. */
typedef struct {
    const void *address; /* NULL ends a list */
    uint64_t size;
    const char *name;
} StaticInfo;

/* The runtime's one symbol, which each unit's constructor calls. The first may ask for the volume mode. */
typedef void RegisterUnit(uint64_t version, Hub *idle, const char *records, const StaticInfo *statics,
                          uint64_t volume);
#define REGISTER_UNIT_SYMBOL "cutask_register_unit"

#endif
