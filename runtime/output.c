#include "runtime/output.h"

#include "runtime/dependences.h"
#include "runtime/loops.h"
#include "runtime/records.h"
#include "runtime/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* The reader knows the first as LOOP_SPREAD_BINS. */
enum { PROFILE_BINS = 8, LONGEST_NAME = 160 };

static const struct {
    const char *code, *message;
} faults[] = {
    [FAULT_THREADS] = {"threads", "a second thread loaded instrumented code"},
    [FAULT_MEMORY] = {"memory", "the profiler ran out of memory or address space (see ulimit -v)"},
    [FAULT_LIMIT] = {"limit", "the run passed a limit of the profiler, so try a smaller input"},
    [FAULT_INTERRUPTED] = {"interrupted", "a signal handler jumped out of the profiler"},
    [FAULT_VERSION] = {"version", "an object was compiled with another version of the plugin, so rebuild it"},
};

static char folder[PATH_MAX], name[LONGEST_NAME];
static char buffer[1 << 16];
static size_t used;
static uint32_t checksum;
static int descriptor, failure;

static void flush(void)
{
    for (size_t done = 0; done < used && !failure;) {
        ssize_t count = write(descriptor, buffer + done, used - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            failure = errno;
    }
    used = 0;
}

static void put_char(char c)
{
    if (used == sizeof buffer)
        flush();
    buffer[used++] = c;
    checksum = profile_checksum(checksum, c);
}

static void put_number(int64_t number)
{
    if (number < 0)
        put_char('-');
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number, unit = 1;
    while (rest / unit >= 10)
        unit *= 10;
    for (; unit; unit /= 10)
        put_char((char)('0' + rest / unit % 10));
}

/* Each byte is the code point of its value. */
static void put_string(const char *text)
{
    put_char('"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        const char escape[] = {'\\', 'u', '0', '0', "0123456789abcdef"[*c >> 4], "0123456789abcdef"[*c & 15]};
        if (*c >= ' ' && *c <= '~' && *c != '"' && *c != '\\')
            put_char((char)*c);
        else
            for (size_t i = 0; i < sizeof escape; i++)
                put_char(escape[i]);
    }
    put_char('"');
}

/* In the pattern, ' is a quote, # a number as an int64_t, and $ a string. stdio is not safe in a handler. */
static void put(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    for (; *pattern; pattern++) {
        if (*pattern == '#')
            put_number(va_arg(arguments, int64_t));
        else if (*pattern == '$')
            put_string(va_arg(arguments, const char *));
        else
            put_char((char)(*pattern == '\'' ? '"' : *pattern));
    }
    va_end(arguments);
}

#define N(number) ((int64_t)(number))

/* A statement or a loop of a body. */
static void put_part(const char *key, const Context *context, size_t body, uint32_t part)
{
    put(",$:[#,#]", key, N(context->records[body]) - 1, N(part));
}

static void put_site(const char *key, const Site *site)
{
    put_part(key, site->context, site->info->body, site->info->stmt);
}

static void put_call(const CallSlot *call)
{
    put_part("call", call->owner, call_info(call)->body, call_info(call)->stmt);
}

static void put_loop(const char *key, const LoopSlot *loop)
{
    put_part(key, loop->owner, loop_info(loop)->body, loop_info(loop)->id);
}

static void put_blocks(Context *context, size_t body)
{
    Counts counts = records_counts(context, body);
    for (const char *pattern = "#"; counts.term < counts.end; pattern = ",#")
        put(pattern, records_next_count(&counts));
}

/* The squared variation, and the share of each part of the longest range, in millionths. */
static void put_spread(const Spread *spread, uint64_t positions)
{
    double total = 0, parts[PROFILE_BINS] = {0}, width = (double)(UINT64_C(1) << spread->shift);
    for (size_t bin = 0; bin < SPREAD_BINS; bin++) {
        double from = (double)bin * width,
               to = from + width < (double)positions ? from + width : (double)positions;
        total += (double)spread->bins[bin];
        for (int part = 0; part < PROFILE_BINS && from < to; part++) {
            double start = (double)positions * part / PROFILE_BINS,
                   end = start + (double)positions / PROFILE_BINS;
            double shared = (to < end ? to : end) - (from > start ? from : start);
            parts[part] += shared > 0 ? (double)spread->bins[bin] * shared / (to - from) : 0;
        }
    }
    double squares = (double)spread->squares[1] * 0x1p64 + (double)spread->squares[0];
    double variance = squares * (double)spread->weight / (total * total) - 1;
    put(",'variance':#,'spread':[", N(variance < 0 ? 0 : variance < 1e12 ? variance * 1e6 : 1e18));
    for (int part = 0; part < PROFILE_BINS; part++)
        put(part ? ",#" : "#", N(parts[part] / total * 1e6));
    put("]");
}

static void put_loops(Context *context, size_t body)
{
    const char *separator = "";
    for (size_t i = 0; i < context->function->info->loops; i++) {
        const LoopSlot *loop = context_loop(context, i);
        const LoopInfo *info = &context->function->loops[i];
        if (info->body != body || !loop_header_count(loop))
            continue;
        loop_note_trips(context->slots, i, loop->mark - loop->left);
        uint64_t most = loop->least + loop->span - 1;
        put(separator);
        put("{'id':#", N(info->id));
        if (info->partial || (!loop->depth && !info->quiet))
            put(",'untracked':true");
        if (loop->span)
            put(",'least':#,'most':#", N(loop->least), N(most));
        if (loop->span && most > 1 && loop->spread && loop->spread->weight && (loop->depth || !info->calls))
            put_spread(loop->spread, most - 1);
        put("}");
        separator = ",";
    }
}

static void put_library_bytes(const Context *context, size_t body)
{
    const char *separator = "";
    for (size_t i = 0; i < context->function->info->sites; i++) {
        const Site *site = site_made(context, i);
        if (site && site->bytes && site->info->body == body) {
            put(separator);
            put("[#,#]", N(site->info->stmt), N(site->bytes));
            separator = ",";
        }
    }
}

/* In a flat context an inlined call is flat too, has the same anchor, and is reached by a link. */
static void put_context(Context *context, size_t body)
{
    const BodyInfo *info = &context->function->bodies[body];
    put("{'t':'context','unit':#,'function':#", N(context->function->unit->index), N(info->id));
    if (body && !context->flat)
        put_part("call", context, info->caller, info->stmt);
    else if (context->call)
        put_call(context->call);
    else if (context->loop)
        put_loop("loop", context->loop);
    put(context->flat ? ",'flat':true" : "");
    put((context->folded && !body) || context->recursive ? ",'folded':true" : "");
    put(info->partial ? ",'partial':true" : "");
    put(",'blocks':[");
    put_blocks(context, body);
    put("],'loops':[");
    put_loops(context, body);
    put("],'bytes':[");
    put_library_bytes(context, body);
    put("]}\n");
    if (body && context->flat) {
        put("{'t':'link'");
        put_part("call", context, info->caller, info->stmt);
        put(",'to':#}\n", N(context->records[body]) - 1);
    }
}

static void put_link(const Link *link)
{
    put("{'t':'link'");
    put_call(link->call);
    put(",'to':#}\n", N(link->callee->records[0]) - 1);
}

static void put_function(const char *key, const Site *site)
{
    const Function *function = site->context->function;
    put(",$:[#,#]", key, N(function->unit->index), N(function->bodies[site->info->body].id));
}

static void put_flow(const Flow *flow)
{
    put("{'t':'flow'");
    put_function("from", flow->from);
    put_function("to", flow->to);
    put(",'bytes':#}\n", N(flow->bytes));
}

static void put_dependence(const Dependence *dependence)
{
    const Site *source = dependence->source;
    const LoopSlot *loop = dependence_loop(dependence);
    const Origin *origin = &dependence->origin;
    bool after_write = source && source->info->mode == SITE_WRITES;
    put("{'t':$", dependence->sink->info->mode == SITE_READS ? "raw" : after_write ? "waw" : "war");
    if (source && site_is_of_level(source))
        put(",'level':#", source->context ? N(source->context->records[0]) - 1 : -1);
    else if (source)
        put_site("from", source);
    put_site("to", dependence->sink);
    if (loop)
        put_loop(dependence->level % 2 ? "across" : "within", loop);
    if (origin->allocation)
        put_site("block", origin->allocation);
    if (origin->variable)
        put(",'variable':$", origin->variable);
    if (origin->state)
        put(",'state':$", origin->state);
    put("}\n");
}

static void put_observations(void)
{
    for (const Unit *unit = units; unit; unit = unit->next)
        for (const char *c = unit->records; *c; c++)
            put_char(*c);
    records_number();
    for (Context *context = contexts; context; context = context->next)
        for (size_t body = 0; body < context->function->info->bodies; body++)
            if (context->records[body])
                put_context(context, body);
    for (const Link *link = links; link; link = link->next)
        put_link(link);
    for (const Dependence *dependence = dependences; dependence; dependence = dependence->next)
        put_dependence(dependence);
    for (const Flow *flow = flows; flow; flow = flow->next)
        put_flow(flow);
    Entered entered;
    for (size_t position = 0; threads_next(&position, &entered);)
        put("{'t':'beside','unit':#,'function':#}\n", N(entered.unit), N(entered.function));
}

static void put_profile(int signal)
{
    checksum = 0;
    put("{'t':'run','version':#,'signal':#", N(PROFILE_VERSION), N(signal));
    put(runtime.volume ? ",'volume':true" : "");
    if (runtime.fault)
        put(",'fault':$,'message':$", faults[runtime.fault].code, faults[runtime.fault].message);
    put("}\n");
    if (!runtime.fault)
        put_observations();
    put("{'t':'end','checksum':#}\n", N(checksum));
    flush();
}

static void complain(const char *first, const char *second, const char *third, const char *fourth)
{
    const char *parts[] = {"cutask: ", first, second, third, fourth, "\n"};
    struct iovec pieces[sizeof parts / sizeof *parts];
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        pieces[i] = (struct iovec){(char *)parts[i], strlen(parts[i])};
    (void)!writev(STDERR_FILENO, pieces, sizeof parts / sizeof *parts);
}

void output_explain_fault(void)
{
    complain("the profile of this run cannot be used: ", faults[runtime.fault].message, "", "");
}

static int open_folder(void)
{
    for (char *slash = folder; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(folder, 0777);
        *slash = '/';
    }
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* The file gets its name once it is whole; until then it is hidden, as `name` is. */
void output_write(int signal)
{
    int directory = open_folder();
    descriptor = directory < 0 ? -1 : openat(directory, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    failure = descriptor < 0 ? errno : 0;
    if (!failure) {
        put_profile(signal);
        if ((close(descriptor) != 0 || (!failure && renameat(directory, name, directory, name + 1) != 0)) &&
            !failure)
            failure = errno;
        if (failure)
            unlinkat(directory, name, 0);
    }
    if (directory >= 0)
        close(directory);
    if (failure)
        complain("cannot write the profile in ", folder, ": ", strerrordesc_np(failure));
}

/* The host and the time keep apart the ranks of an MPI program, and processes that have one id. */
void output_rename(void)
{
    struct utsname host = {0};
    struct timespec now = {0};
    uname(&host);
    clock_gettime(CLOCK_REALTIME, &now);
    for (char *slash; (slash = strchr(host.nodename, '/'));)
        *slash = '_';
    snprintf(name, sizeof name, ".%lld.%09ld-%.64s-%d.jsonl", (long long)now.tv_sec, now.tv_nsec,
             host.nodename, (int)getpid());
}

void output_start(void)
{
    const char *store = getenv("CUTASK_DIR");
    store = store && *store ? store : ".cutask";
    size_t length = 0;
    if (*store != '/' && getcwd(folder, sizeof folder - 1)) {
        length = strlen(folder);
        folder[length++] = '/';
    }
    if (snprintf(folder + length, sizeof folder - length, "%s/runs/", store) >= (int)(sizeof folder - length))
        folder[0] = '\0';
    output_rename();
}
