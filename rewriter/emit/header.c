#include "emit/header.h"

#include "base/each.h"
#include "spell/spell.h"

/* As an operand of + or -. */
static const char *text_of(Arena *arena, const Header *header, const Expression *expression)
{
    static const char *const tight[] = {"", "()", "[]", ".", "->", "call", "sizeof", NULL};
    const Definition *definition = header->statement->definition;
    Span span = expression->in_macro ? expression->written : expression->span;
    const char *text = source_text(definition, span);
    /* A directive has one line. */
    if (strchr(text, '\n')) {
        g_autoptr(GPtrArray) words = g_ptr_array_new();
        EACH (Token, token, source_tokens(definition, span))
            g_ptr_array_add(words, (char *)token->text);
        text = arena_join(arena, " ", words);
    }
    return g_strv_contains(tight, expression->operator) ? text : arena_printf(arena, "(%s)", text);
}

static bool is_literal(const Expression *expression)
{
    return !*expression->
             operator&& !expression->name && !expression->operands->len && source_number_type(expression)
                 .kind != TYPE_REAL;
}

static const char *converted(Arena *arena, const char *text, Type type)
{
    return arena_printf(arena, "(%s)%s", spell_number_type(type), text);
}

/* A start has the counter's type once it is assigned. */
static Type type_of_end(const Header *header, const Expression *expression)
{
    Type own = source_number_type(expression);
    if (expression != header->start || is_literal(expression) || !own.bits || !header->compared.bits)
        return own;
    return header->counter->type;
}

static const char *end_text(Arena *arena, const Header *header, HeaderEnd end)
{
    if (!end.expression)
        return "0";
    const char *text = text_of(arena, header, end.expression);
    Type own = source_number_type(end.expression), type = type_of_end(header, end.expression);
    if (end.shift)
        text = arena_printf(arena, "(%s %c 1)", text, end.shift > 0 ? '+' : '-');
    if ((own.kind != type.kind || own.bits > type.bits) && spell_number_type(type))
        text = converted(arena, text, type);
    /* The compiler would warn of the original's comparison once more. */
    if (type.kind == TYPE_SIGNED && header->compared.kind == TYPE_UNSIGNED && !is_literal(end.expression) &&
        spell_number_type(header->compared))
        text = converted(arena, text, header->compared);
    return text;
}

bool emit_header_is_from_zero(const Header *header)
{
    const Expression *low = header->low.expression;
    return !low ||
           (!low->in_macro && strcmp(source_text(header->statement->definition, low->span), "0") == 0);
}

const char *emit_header_start(Arena *arena, const Header *header)
{
    const char *text = text_of(arena, header, header->start);
    bool is_real = source_number_type(header->start).kind == TYPE_REAL;
    return is_real ? converted(arena, text, header->counter->type) : text;
}

const char *emit_header_entry(Arena *arena, const Header *header)
{
    static const char *const upward[] = {"<", "<=", "!="}, *const downward[] = {">", ">=", "!="};
    const char *low = end_text(arena, header, header->low), *high = end_text(arena, header, header->high);
    bool is_from_zero = emit_header_is_from_zero(header);
    /* An unsigned bound is never below zero, and the compiler would say so. */
    if (is_from_zero && header->relation == RELATION_AT_MOST && header->compared.kind != TYPE_SIGNED)
        return arena_printf(arena, "%s + 1 > 0", high);
    if (is_from_zero || (header->canonical && !header->rises))
        return arena_printf(arena, "%s %s %s", high, downward[header->relation], low);
    return arena_printf(arena, "%s %s %s", low, upward[header->relation], high);
}

const char *emit_header_distance(Arena *arena, const Header *header)
{
    const char *high = end_text(arena, header, header->high);
    if (emit_header_is_from_zero(header))
        return high;
    if (header->turns.distance.bits)
        high = converted(arena, high, header->turns.distance);
    return arena_printf(arena, "%s - %s", high, end_text(arena, header, header->low));
}

const char *emit_header_turn(Arena *arena, const Header *header)
{
    const char *counter = header->counter->name;
    if (header->rises && emit_header_is_from_zero(header))
        return counter;
    const char *start = end_text(arena, header, (HeaderEnd){header->start, 0});
    return arena_printf(arena, "%s - %s", header->rises ? counter : start, header->rises ? start : counter);
}

/* One less than the number of iterations. Nothing is added to the distance, which may fill its type. */
static const char *further_turns(Arena *arena, const Header *header, const char *distance)
{
    const Turns *turns = &header->turns;
    const char *step = turns->step ? arena_printf(arena, "%" G_GINT64_FORMAT, turns->step)
                                   : spell_operand(arena, turns->step_text);
    if (header->relation != RELATION_AT_MOST)
        distance = arena_printf(arena, "%s - 1", distance);
    const char *up = arena_printf(arena, "%s / %s", spell_operand(arena, distance), step);
    if (!turns->reverse_bits)
        return up;
    step = converted(arena, step, (Type){TYPE_SIGNED, turns->reverse_bits});
    return arena_printf(arena, "(%s > 0 ? %s : %s / -%s)", step, up, end_text(arena, header, header->low),
                        step);
}

const char *emit_header_turns(Arena *arena, const Header *header)
{
    const char *count = emit_header_distance(arena, header);
    gint64 step = header->turns.step;
    if (header->relation == RELATION_UNEQUAL)
        return step == 1 ? count
                         : arena_printf(arena, "%s / %" G_GINT64_FORMAT, spell_operand(arena, count), step);
    if (step != 1)
        count = further_turns(arena, header, count);
    if (step != 1 || header->relation == RELATION_AT_MOST)
        count = arena_printf(arena, "%s + 1", count);
    return arena_printf(arena, "%s ? %s : 0", emit_header_entry(arena, header), count);
}
