/* The variables that hand the numbers on are weak, so that all files which define them mean one. */
#include "emit/draws.h"

#include "base/each.h"
#include "emit/carry.h"
#include "emit/text.h"
#include "legal/draws.h"

#define SHARED "__attribute__((weak, visibility(\"default\"))) __thread "
#define HELPER "static __inline__ __attribute__((unused))\n"

/* SplitMix64, with twice its step, so that a state stays odd. */
static const char stream_lines[] =
    "#ifndef CUTASK_STREAM\n#define CUTASK_STREAM\n"
    "/* The state of the stream that the running iteration has to itself, which is odd; else 0. */\n" SHARED
    "unsigned long cutask_stream;\n" HELPER "unsigned long cutask_mix(unsigned long mixed_bits)\n{\n"
    "\tmixed_bits = (mixed_bits ^ mixed_bits >> 30) * 0xBF58476D1CE4E5B9ul;\n"
    "\tmixed_bits = (mixed_bits ^ mixed_bits >> 27) * 0x94D049BB133111EBul;\n"
    "\treturn mixed_bits ^ mixed_bits >> 31;\n}\n" HELPER "unsigned long cutask_next_bits(void)\n{\n"
    "\treturn cutask_mix(cutask_stream += 0x3C6EF372FE94F82Aul);\n}\n#endif\n";

static const char block_lines[] =
    "#ifndef CUTASK_BLOCK\n#define CUTASK_BLOCK\n"
    "/* The iterations whose numbers are drawn at a time: enough for all threads, in bounded memory. "
    "*/\n" HELPER "long cutask_block(long block_turns, long block_draws)\n{\n"
    "\tconst long block_most = block_draws <= 256 ? 65536 / (block_draws > 0 ? block_draws : 1)\n"
    "\t\t: block_draws <= 65536 ? 256 : 16777216 / block_draws + 1;\n"
    "\treturn block_turns < block_most ? block_turns : block_most;\n}\n#endif\n";

/* What each of libc's generators makes of 64 random bits. */
static const struct {
    const char *function, *type, *value, *seeder;
} ranges[] = {
    {"rand", "int", "(int)(cutask_next_bits() % (RAND_MAX + 1ul))", "rand"},
    {"random", "long", "(long)(cutask_next_bits() >> 33)", "random"},
    {"drand48", "double", "(double)(cutask_next_bits() >> 16) / 281474976710656.0", "lrand48"},
    {"lrand48", "long", "(long)(cutask_next_bits() >> 33)", "lrand48"},
    {"mrand48", "long", "(long)(cutask_next_bits() >> 32) - 2147483648l", "lrand48"},
};

static size_t range_of(const char *function)
{
    size_t i = 0;
    while (!g_str_equal(ranges[i].function, function))
        i++;
    return i;
}

static const Draws *draws_of(const Emitter *emitter)
{
    return emitter->suggestion->draws;
}

static const char *fresh(const Emitter *emitter, const char *wish)
{
    return source_fresh_name(emitter->definition, wish);
}

/* ---- The generators ---- */

/* Two files may each have a static generator of one name. */
static const char *pointer_name(const Emitter *emitter)
{
    const Draws *draws = draws_of(emitter);
    const Function *own = draws->generator ? draws->generator->function : NULL;
    if (!own)
        return arena_printf(emitter->arena, "cutask_next_%s",
                            ((const DrawSite *)draws->sites->pdata[0])->function);
    g_autofree char *key = g_strdup_printf("%s %d", draws->generator->file->name, own->place.line),
                    *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, key, -1);
    return arena_printf(emitter->arena, "cutask_next_%s_%.4s", own->name, digest);
}

static void put_once(Emitter *emitter, const Definition *definition, const char *name, const char *lines)
{
    Emitter there = *emitter;
    g_autofree char *macro = name ? g_ascii_strup(name, -1) : NULL;
    there.definition = definition;
    there.file = definition->file;
    emit_prelude(&there,
                 name ? arena_printf(emitter->arena, "#ifndef %1$s\n#define %1$s\n%2$s#endif\n", macro, lines)
                      : lines);
}

static void declare_shared(Emitter *emitter, const Definition *definition)
{
    const Draws *draws = draws_of(emitter);
    if (draws->reseeds) {
        put_once(emitter, definition, NULL, stream_lines);
        return;
    }
    put_once(
        emitter, definition, pointer_name(emitter),
        arena_printf(emitter->arena,
                     "/* The next number that was drawn ahead for the running iteration; or null. */\n" SHARED
                     "const %s *%s;\n",
                     draws->type, pointer_name(emitter)));
}

static void redirect(Emitter *emitter, const DrawSite *site)
{
    Arena *arena = emitter->arena;
    const Definition *definition = site->definition;
    const char *name = arena_printf(arena, "cutask_%s", site->function);
    size_t row = range_of(site->function);
    const char *choice = draws_of(emitter)->reseeds
                             ? arena_printf(arena, "cutask_stream\n\t\t? %s", ranges[row].value)
                             : arena_printf(arena, "%1$s ? *%1$s++", pointer_name(emitter));
    declare_shared(emitter, definition);
    put_once(emitter, definition, name,
             arena_printf(arena, "#include <stdlib.h>\n" HELPER "%s %s(void)\n{\n\treturn %s : %s();\n}\n",
                          ranges[row].type, name, choice, site->function));
    Span own = emitter->suggestion->span;
    if (!site->callee.end) {
        edits_lines_before_once(emitter->edits, definition->file, definition->span.begin, "",
                                arena_printf(arena, "#define %s() %s()\n", site->function, name));
        edits_lines_after_once(emitter->edits, definition->file, definition->span.end, "",
                               arena_printf(arena, "#undef %s\n", site->function));
    } else if (emitter->standing && definition->file == emitter->file && own.begin <= site->callee.begin &&
               site->callee.end <= own.end) {
        text_change(emitter, emitter->standing, site->callee, name);
    } else {
        edits_replace(emitter->edits, definition->file, site->callee, name);
    }
}

/* A pattern that writes its statements anew takes the calls in them as standing replacements. */
static void redirect_all(Emitter *emitter, bool writes_anew)
{
    const Draws *draws = draws_of(emitter);
    Emitter own = *emitter;
    own.standing = writes_anew ? emitter->standing : NULL;
    declare_shared(emitter, emitter->definition);
    EACH (DrawSite, site, draws->sites)
        redirect(&own, site);
    const Definition *generator = draws->generator;
    if (!generator)
        return;
    const char *indent = source_indent(generator->file, generator->span.begin);
    declare_shared(emitter, generator);
    edits_lines_after_once(emitter->edits, generator->file, generator->body->span.begin + 1,
                           arena_printf(emitter->arena, "%s%s", indent, generator->indent_step),
                           arena_printf(emitter->arena, "if (%1$s)\n%2$sreturn *%1$s++;\n",
                                        pointer_name(emitter), generator->indent_step));
}

/* ---- Streams ---- */

/* It comes from the program's own generator, so it follows that one's seed, and differs at each entry. */
static const char *declare_seed(Emitter *emitter)
{
    const char *seeder =
        ranges[range_of(((const DrawSite *)draws_of(emitter)->sites->pdata[0])->function)].seeder;
    edits_include(emitter->edits, emitter->file, emitter->definition->span.begin, "stdlib.h");
    return arena_printf(emitter->arena,
                        "/* Each iteration draws from a stream of its own (--reseed). */\n"
                        "const unsigned long %1$s = cutask_mix((unsigned long)%3$s());\n"
                        "unsigned long %2$s = cutask_mix(%1$s + (unsigned long)%3$s());\n",
                        fresh(emitter, "half_seed"), fresh(emitter, "first_seed"), seeder);
}

static const char *start_stream(Emitter *emitter, const char *more)
{
    return arena_printf(emitter->arena, "cutask_stream = cutask_mix(%s%s) | 1;\n",
                        fresh(emitter, "first_seed"), more);
}

static const char *plus(Arena *arena, const char *offset)
{
    return offset ? arena_printf(arena, " + (unsigned long)%s", offset) : "";
}

/* ---- Loops ---- */

bool emit_draws_need_rounds(const Emitter *emitter)
{
    return draws_of(emitter) && !draws_of(emitter)->reseeds;
}

const char *emit_draws_prepare(Emitter *emitter, Wrapper *wrapper, const char *turns, const char *gate,
                               int most)
{
    Arena *arena = emitter->arena;
    const Draws *draws = draws_of(emitter);
    const char *count = fresh(emitter, "draws"), *block = fresh(emitter, "block"),
               *drawn = fresh(emitter, "drawn");
    emit_prelude(emitter, block_lines);
    wrapper_nest(wrapper, "{\n", "}\n");
    wrapper_before(wrapper, "/* One thread draws the numbers of a block of iterations, in their order. */\n");
    wrapper_before(wrapper, "const long %s = %s ? %s : 0;\n", count,
                   gate ? gate : arena_printf(arena, "%s > 1", turns), draws->count);
    wrapper_before(wrapper, "const long %s = cutask_block(%s, %s);\n", block,
                   most ? arena_printf(arena, "%1$s < %2$d ? %1$s : %2$d", turns, most) : turns, count);
    wrapper_before(wrapper,
                   "%1$s *%2$s = %3$s < 1 || %3$s > 16777216 ? 0\n%4$s: (%1$s *)%5$s(%6$s * %3$s, sizeof "
                   "*%2$s);\nlong %7$s;\n",
                   draws->type, drawn, count, emitter->definition->indent_step,
                   emit_library(emitter, "calloc"), block, fresh(emitter, "draw"));
    wrapper_after(wrapper, "%s(%s);\n", emit_library(emitter, "free"), drawn);
    return block;
}

const char *emit_draws_fill(Emitter *emitter, Wrapper *wrapper, const char *from, const char *to)
{
    const char *drawn = fresh(emitter, "drawn");
    wrapper_before(wrapper,
                   "for (%1$s = 0; %2$s && %1$s < (%3$s - %4$s) * %5$s; %1$s++)\n%6$s%2$s[%1$s] = %7$s;\n",
                   fresh(emitter, "draw"), drawn, to, from, fresh(emitter, "draws"),
                   emitter->definition->indent_step, draws_of(emitter)->call);
    return drawn;
}

void emit_draws_deal(Emitter *emitter, Wrapper *wrapper, Wrapper *body, const char *turn, const char *from,
                     SharingText *text)
{
    const Draws *draws = draws_of(emitter);
    if (!draws)
        return;
    redirect_all(emitter, false);
    text->thread_end =
        arena_printf(emitter->arena, "%s = 0;\n%s", draws->reseeds ? "cutask_stream" : pointer_name(emitter),
                     text->thread_end);
    if (draws->reseeds) {
        wrapper_nest(wrapper, "{\n", "}\n");
        wrapper_before(wrapper, "%s", declare_seed(emitter));
        wrapper_before(body, "%s", start_stream(emitter, plus(emitter->arena, turn)));
    } else {
        wrapper_before(body, "%1$s = %2$s ? %2$s + (%3$s - %4$s) * %5$s : 0;\n", pointer_name(emitter),
                       fresh(emitter, "drawn"), turn, from, fresh(emitter, "draws"));
    }
}

/* ---- Pipelines ---- */

void emit_drawn_stages(Emitter *emitter)
{
    redirect_all(emitter, true);
    emit_pipeline(emitter);
}

const char *emit_draws_in_stage(Emitter *emitter, const char *statement, const char *offset,
                                GPtrArray *carried)
{
    g_ptr_array_add(carried, (char *)fresh(emitter, "first_seed"));
    return arena_printf(emitter->arena, "%s%scutask_stream = 0;\n",
                        start_stream(emitter, plus(emitter->arena, offset)), statement);
}

const char *emit_draws_after_tasks(Emitter *emitter, const char *count)
{
    return draws_of(emitter)
               ? arena_printf(emitter->arena, "%s += %s;\n", fresh(emitter, "first_seed"), count)
               : "";
}

const char *emit_draws_around_pipeline(Emitter *emitter, const char *statement)
{
    return draws_of(emitter)
               ? text_block(emitter, "",
                            arena_printf(emitter->arena, "%s%s", declare_seed(emitter), statement))
               : statement;
}

/* ---- Whole patterns ---- */

void emit_drawn(Emitter *emitter)
{
    emit_loop(emitter);
}

bool emit_reseeded_original(const Suggestion *suggestion, Edits *edits)
{
    if (!suggestion->draws || !suggestion->draws->reseeds)
        return false;
    g_autoptr(Arena) arena = arena_new();
    const Definition *definition = suggestion->definition;
    Emitter emitter = {.arena = arena,
                       .suggestion = suggestion,
                       .definition = definition,
                       .file = definition->file,
                       .edits = edits,
                       .standing = arena_list(arena)};
    const Syntax *loop = source_loop(definition, suggestion->loop);
    Wrapper *wrapper = wrapper_around(&emitter, loop, loop),
            *body = wrapper_inside(&emitter, loop->children->pdata[loop->children->len - 1]);
    redirect_all(&emitter, false);
    wrapper_block(wrapper);
    wrapper_before(wrapper, "%s", declare_seed(&emitter));
    wrapper_after(wrapper, "cutask_stream = 0;\n");
    wrapper_before(body, "%s", start_stream(&emitter, "++"));
    wrapper_finish(wrapper, body);
    return true;
}
