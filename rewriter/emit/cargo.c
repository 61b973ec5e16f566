#include "emit/cargo.h"

#include "base/each.h"
#include "emit/copy.h"

typedef struct {
    Emitter *emitter;
    const PipelinePlan *plan;
    CargoText text;
} Writer;

static const char *member(const Writer *writer, const char *name)
{
    return arena_printf(writer->emitter->arena, "%s->%s", writer->text.slot, name);
}

/* Two variables of one name can be in a slot, where the body hides the one that it starts with. */
static const char *name_in_slot(const Writer *writer, const Cargo *cargo)
{
    const char *name = cargo->variable->name;
    bool is_earlier = true;
    int count = 1;
    EACH (Cargo, other, writer->plan->cargo) {
        is_earlier = is_earlier && other != cargo;
        count += other->block ? strcmp(other->block->name, name) == 0
                              : is_earlier && other->variable && strcmp(other->variable->name, name) == 0;
    }
    return count == 1 ? name
                      : source_fresh_name(writer->emitter->definition,
                                          arena_printf(writer->emitter->arena, "%s_%d", name, count));
}

static Draft *first_of(const Writer *writer, StageSet stages)
{
    return writer->text.stages->pdata[piece_first(stages)];
}

/* Whether the spawning thread has a variable of that name where it spawns the stages. */
static bool is_in_scope(const Writer *writer, const Variable *variable)
{
    const Syntax *loop = writer->plan->loop;
    const Draft *first = writer->text.stages->pdata[0];
    EACH (Syntax, statement, first->task->statements)
        if (source_span_holds(loop->definition, statement->span, variable->place))
            return !writer->plan->is_batched;
    return source_sees(loop, variable) || source_span_holds(loop->definition, loop->init, variable->place);
}

/* Returns the name under which the stage has the value. Without OpenMP a private variable is the original, so
 * only scratch can be private. */
static const char *receive_value(const Writer *writer, Draft *draft, const Cargo *cargo, bool loads)
{
    const Variable *variable = cargo->variable;
    const char *kept = member(writer, name_in_slot(writer, cargo));
    bool is_known = is_in_scope(writer, variable);
    if (cargo->is_outer) {
        g_ptr_array_add(draft->private, (char *)variable->name);
        if (loads)
            g_string_append_printf(draft->loading, "%s = %s;\n", variable->name, kept);
        return variable->name;
    }
    const char *name = is_known ? draft_own_name(draft, variable) : variable->name;
    draft_declare(draft, is_known ? variable : NULL, name,
                  arena_printf(writer->emitter->arena, "%s%s%s",
                               source_declarator(writer->plan->loop, variable, name), loads ? " = " : "",
                               loads ? kept : ""));
    return name;
}

static void write_value(const Writer *writer, const Cargo *cargo)
{
    const Variable *variable = cargo->variable;
    for (StageSet rest = cargo->users | cargo->saves; rest; rest &= rest - 1) {
        StageSet stage = PIECE(piece_first(rest));
        Draft *draft = first_of(writer, stage);
        const char *name =
            cargo->users & stage ? receive_value(writer, draft, cargo, cargo->loads & stage) : variable->name;
        if (cargo->saves & stage)
            g_string_append_printf(draft->closing, "%s = %s;\n", member(writer, name_in_slot(writer, cargo)),
                                   name);
    }
    if (cargo->loads)
        g_string_append_printf(writer->text.members, "%s;\n",
                               source_declarator(writer->plan->loop, variable, name_in_slot(writer, cargo)));
}

static void write_array(const Writer *writer, const Cargo *cargo)
{
    Emitter *emitter = writer->emitter;
    const char *name = cargo->variable->name, *own = name_in_slot(writer, cargo), *kept = member(writer, own);
    for (StageSet rest = cargo->users; rest; rest &= rest - 1)
        draft_rename(first_of(writer, rest), cargo->variable, kept);
    if (cargo->saves)
        g_string_append_printf(first_of(writer, cargo->saves)->closing, "%s(%s, %s, sizeof %s);\n",
                               emit_library(emitter, "memcpy"), kept, name, kept);
    /* A class must not use a name before it declares a member of that name. */
    if (cargo->is_outer && emitter->definition->cxx) {
        const char *type =
            source_fresh_name(emitter->definition, arena_printf(emitter->arena, "%s_type", name));
        g_string_append_printf(writer->text.types, "typedef __typeof__(%s) %s;\n", name, type);
        g_string_append_printf(writer->text.members, "%s %s;\n", type, own);
    } else if (cargo->is_outer)
        g_string_append_printf(writer->text.members, "__typeof__(%s) %s;\n", name, own);
    else
        g_string_append_printf(writer->text.members, "%s;\n",
                               source_declarator(writer->plan->loop, cargo->variable, own));
}

static void write_block(const Writer *writer, const Cargo *cargo)
{
    Emitter *emitter = writer->emitter;
    const Share *block = cargo->block;
    const char *kept = member(writer, block->name);
    for (StageSet rest = cargo->users; rest; rest &= rest - 1) {
        Draft *draft = first_of(writer, rest);
        g_string_append(draft->opening, emit_declaration(emitter, block, block->declarator, kept));
        EACH (Span, span, block->mentions)
            text_change(emitter, draft->replacements, *span, emit_stand_in(emitter, block));
    }
    if (cargo->saves)
        g_string_append(first_of(writer, cargo->saves)->closing, emit_filling(emitter, block, kept));
    g_string_append_printf(writer->text.members, "%s;\n", block->declarator);
    g_string_append_printf(writer->text.allocations, "%sif (!%s)\n%s%s = %s;\n%s",
                           emit_use_of_original(emitter, block), kept, emitter->definition->indent_step, kept,
                           emit_allocation(emitter, block, kept),
                           emit_allocation_check(emitter, block, kept));
    g_string_append_printf(writer->text.frees, "%s(%s);\n", emit_library(emitter, "free"), kept);
}

/* One stage keeps only the call of the statement, and the next all but the call. */
static void write_result(const Writer *writer, const Cargo *cargo)
{
    Emitter *emitter = writer->emitter;
    const char *name = source_fresh_name(emitter->definition, "value"), *kept = member(writer, name);
    Span statement = cargo->statement->span, call = cargo->call->span;
    GPtrArray *caller = first_of(writer, cargo->saves)->replacements;
    text_change(emitter, caller, (Span){statement.begin, call.begin},
                arena_printf(emitter->arena, "%s = ", kept));
    text_change(emitter, caller, (Span){call.end, statement.end}, ";");
    text_change(emitter, first_of(writer, cargo->loads)->replacements, call,
                text_of_result(cargo->statement, cargo->call, kept));
    g_string_append_printf(writer->text.members, "%s;\n",
                           text_declarator(emitter, source_type_of(emitter->definition, cargo->call), name));
}

CargoText cargo_write(Emitter *emitter, const PipelinePlan *plan)
{
    static void (*const writers[])(const Writer *, const Cargo *) = {[CARGO_VALUE] = write_value,
                                                                     [CARGO_ARRAY] = write_array,
                                                                     [CARGO_BLOCK] = write_block,
                                                                     [CARGO_RESULT] = write_result};
    Arena *arena = emitter->arena;
    Writer writer = {emitter,
                     plan,
                     {source_fresh_name(emitter->definition, "slot"), arena_text(arena), arena_text(arena),
                      arena_text(arena), arena_text(arena), arena_list(arena)}};
    EACH (StagePlan, stage, plan->stages)
        g_ptr_array_add(writer.text.stages, draft_of_spawned(emitter, stage->task));
    EACH (Cargo, cargo, plan->cargo)
        writers[cargo->kind](&writer, cargo);
    EACH (Draft, draft, writer.text.stages)
        g_string_append(draft->closing, draft_uses(draft));
    return writer.text;
}
