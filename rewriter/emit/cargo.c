#include "emit/cargo.h"

#include "base/each.h"
#include "emit/copy.h"
#include "legal/buffers.h"
#include "source/objects.h"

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
                              : is_earlier && other->kind != CARGO_MEMBER && other->variable &&
                                    strcmp(other->variable->name, name) == 0;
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

/* A class must not use a name before it declares a member of that name. */
static void add_twin(const Writer *writer, const char *original, const char *name)
{
    Emitter *emitter = writer->emitter;
    const char *type = arena_printf(emitter->arena, "__typeof__(%s)", original);
    if (emitter->definition->cxx) {
        const char *alias =
            source_fresh_name(emitter->definition, arena_printf(emitter->arena, "%s_type", name));
        g_string_append_printf(writer->text.types, "typedef %s %s;\n", type, alias);
        type = alias;
    }
    g_string_append_printf(writer->text.members, "%s %s;\n", type, name);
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
    if (cargo->is_outer)
        add_twin(writer, name, own);
    else
        g_string_append_printf(writer->text.members, "%s;\n",
                               source_declarator(writer->plan->loop, cargo->variable, own));
}

static const char *in_context(const Writer *writer, const Variable *context, const char *suffix)
{
    const Cargo *whole = NULL;
    EACH (Cargo, cargo, writer->plan->cargo)
        whole = cargo->kind == CARGO_CONTEXT && cargo->variable == context ? cargo : whole;
    return arena_printf(writer->emitter->arena, "%s%s", member(writer, name_in_slot(writer, whole)), suffix);
}

/* Up to its owner, the stages find the original through the copy of the context. */
static void link_block(const Writer *writer, const Cargo *cargo, const char *kept)
{
    const char *pointer = in_context(writer, cargo->context, cargo->suffix);
    if (cargo->owner != PIECE(0))
        g_string_append_printf(first_of(writer, PIECE(0))->closing, "%s = %s;\n", pointer,
                               cargo->block->original);
    g_string_append_printf(first_of(writer, cargo->owner)->closing, "%s = %s;\n", pointer, kept);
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
    if (cargo->context)
        link_block(writer, cargo, kept);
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

static const char *copying(const Writer *writer, const char *to, const char *from, bool is_array)
{
    Emitter *emitter = writer->emitter;
    return is_array ? arena_printf(emitter->arena, "%s(%s, %s, sizeof %s);\n",
                                   emit_library(emitter, "memcpy"), to, from, to)
                    : arena_printf(emitter->arena, "%s = %s;\n", to, from);
}

static void write_static(const Writer *writer, const Cargo *cargo)
{
    const Variable *variable = cargo->variable;
    const char *own = name_in_slot(writer, cargo), *kept = member(writer, own);
    bool is_array = variable->rank && !variable->type.bits;
    emit_threadprivate(writer->emitter, cargo->home);
    if (cargo->home->copy_in)
        g_ptr_array_add(writer->text.copied_in, (char *)variable->name);
    for (StageSet rest = cargo->loads; rest; rest &= rest - 1)
        g_string_append(first_of(writer, rest)->loading, copying(writer, variable->name, kept, is_array));
    for (StageSet rest = cargo->saves; rest; rest &= rest - 1)
        g_string_append(first_of(writer, rest)->closing, copying(writer, kept, variable->name, is_array));
    if (cargo->loads)
        add_twin(writer, variable->name, own);
}

static const char *swapping(const Writer *writer, const Variable *variable, const char *own)
{
    Emitter *emitter = writer->emitter;
    const char *spare =
        source_fresh_name(emitter->definition, arena_printf(emitter->arena, "spare_%s", variable->name));
    const char *kept = member(writer, own);
    g_string_append_printf(writer->text.members, "%s;\n",
                           source_declarator(writer->plan->loop, variable, own));
    return text_block(emitter, "",
                      arena_printf(emitter->arena, "%s = %s;\n%s = %s;\n%s = %s;\n",
                                   source_declarator(writer->plan->loop, variable, spare), kept, kept,
                                   variable->name, variable->name, spare));
}

static void write_line(const Writer *writer, const Cargo *cargo)
{
    Emitter *emitter = writer->emitter;
    const char *own = name_in_slot(writer, cargo);
    const char *room = source_fresh_name(emitter->definition, arena_printf(emitter->arena, "%s_room", own));
    for (StageSet rest = cargo->users; rest; rest &= rest - 1)
        draft_rename(first_of(writer, rest), cargo->variable, member(writer, own));
    g_string_append(first_of(writer, PIECE(0))->closing, swapping(writer, cargo->variable, own));
    g_string_append(first_of(writer, PIECE(0))->closing, swapping(writer, cargo->room, room));
    g_string_append_printf(writer->text.frees, "%s(%s);\n", emit_library(emitter, "free"),
                           member(writer, own));
}

static void write_object(const Writer *writer, const Cargo *cargo)
{
    Emitter *emitter = writer->emitter;
    const Variable *variable = cargo->variable;
    const char *own = name_in_slot(writer, cargo), *kept = member(writer, own);
    bool moves = cargo->is_moved && !variable->is_const && source_is_modern(emitter->definition);
    const char *making =
        arena_printf(emitter->arena, moves ? "%s = ::new %s(std::move(%s));\n" : "%s = ::new %s(%s);\n", kept,
                     cargo->type, variable->name);
    for (StageSet rest = cargo->users; rest; rest &= rest - 1) {
        Draft *draft = first_of(writer, rest);
        bool is_known = is_in_scope(writer, variable);
        const char *name = is_known ? draft_own_name(draft, variable) : variable->name;
        draft_declare(draft, is_known ? variable : NULL, name,
                      arena_printf(emitter->arena, "%s%s &%s = *%s", variable->is_const ? "const " : "",
                                   cargo->type, name, kept));
    }
    if (cargo->saves)
        g_string_append_printf(first_of(writer, cargo->saves)->closing, "::delete %s;\n%s", kept, making);
    else
        g_string_append_printf(writer->text.allocations, "if (!%s)\n%s%s", kept,
                               emitter->definition->indent_step, making);
    g_string_append_printf(writer->text.members, "%s *%s;\n", cargo->type, own);
    g_string_append_printf(writer->text.frees, "::delete %s;\n", kept);
}

static bool is_pointer(const Variable *context)
{
    return context->type.kind == TYPE_POINTER && !context->is_reference;
}

/* A loop that makes no pass may have been given a null pointer. */
static void write_context(const Writer *writer, const Cargo *cargo)
{
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->arena;
    const Variable *variable = cargo->variable;
    const char *own = name_in_slot(writer, cargo), *kept = member(writer, own);
    for (StageSet rest = cargo->users; rest; rest &= rest - 1) {
        Draft *draft = first_of(writer, rest);
        if (variable->type.kind != TYPE_POINTER) {
            draft_rename(draft, variable, kept);
            continue;
        }
        const char *name = draft_own_name(draft, variable);
        draft_declare(
            draft, variable, name,
            is_pointer(variable)
                ? arena_printf(arena, "%s = &%s", source_declarator(writer->plan->loop, variable, name), kept)
                : arena_printf(arena, "__typeof__(%s) &%s = %s", variable->name, name, kept));
    }
    if (is_pointer(variable))
        g_string_append_printf(writer->text.starts, "if (%s)\n%s", variable->name,
                               emitter->definition->indent_step);
    g_string_append_printf(writer->text.starts, "%s(%s&%s, %s%s, sizeof %s);\n",
                           emit_library(emitter, "memcpy"), emitter->definition->cxx ? "(void *)" : "", kept,
                           is_pointer(variable) ? "" : "&", variable->name, kept);
    if (cargo->type)
        g_string_append_printf(writer->text.members, "%s %s;\n", cargo->type, own);
    else
        add_twin(writer, arena_printf(arena, "%s%s", is_pointer(variable) ? "*" : "", variable->name), own);
}

static void write_member(const Writer *writer, const Cargo *cargo)
{
    const Variable *variable = cargo->variable;
    const char *kept = in_context(writer, variable, cargo->suffix);
    const char *original = buffer_member_path(writer->emitter->arena, variable, cargo->suffix);
    Draft *draft = first_of(writer, cargo->loads);
    g_string_append(cargo->saves ? draft->loading : draft->closing,
                    copying(writer, kept, original, cargo->is_array));
    if (cargo->saves)
        g_string_append(draft->closing, copying(writer, original, kept, cargo->is_array));
}

CargoText cargo_write(Emitter *emitter, const PipelinePlan *plan)
{
    static void (*const writers[])(const Writer *, const Cargo *) = {
        [CARGO_VALUE] = write_value,   [CARGO_ARRAY] = write_array,     [CARGO_BLOCK] = write_block,
        [CARGO_RESULT] = write_result, [CARGO_STATIC] = write_static,   [CARGO_LINE] = write_line,
        [CARGO_OBJECT] = write_object, [CARGO_CONTEXT] = write_context, [CARGO_MEMBER] = write_member};
    Arena *arena = emitter->arena;
    Writer writer = {emitter,
                     plan,
                     {source_fresh_name(emitter->definition, "slot"), arena_text(arena), arena_text(arena),
                      arena_text(arena), arena_text(arena), arena_list(arena), arena_text(arena),
                      arena_list(arena)}};
    EACH (StagePlan, stage, plan->stages)
        g_ptr_array_add(writer.text.stages, draft_of_spawned(emitter, stage->task));
    EACH (Cargo, cargo, plan->cargo)
        writers[cargo->kind](&writer, cargo);
    EACH (Draft, draft, writer.text.stages)
        g_string_append(draft->closing, draft_uses(draft));
    return writer.text;
}
