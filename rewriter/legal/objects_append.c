/* A container that the loop only appends to is a reduction whose operator does not commute. Each chunk of
 * consecutive iterations appends to an empty container of its own, and these are joined in their order. No
 * iteration can tell, since none reads the container or gets a reference into it. */
#include "legal/objects.h"

#include "base/each.h"
#include "legal/named.h"
#include "spell/copy.h"

static const char *const appends[] = {"push_back", "emplace_back", "operator+=", "append", NULL};

static const char *const ends[] = {"end", "cend", NULL};

static bool calls_member(const Expression *expression, const char *const *names)
{
    const Expression *callee =
        expression && g_str_equal(expression->operator, "call") && expression->operands->len
            ? expression->operands->pdata[0]
            : NULL;
    return callee && !expression->in_macro && callee->name && g_strv_contains(names, callee->name);
}

/* Whether the call is one of the two in a statement `x.insert(x.end(), ...);`. No other call on `x` stands
 * there, so the end serves as nothing but the position. */
static bool inserts_at_end(Region *region, const Base *base, const ContainerCall *call)
{
    static const char *const inserts[] = {"insert", NULL};
    const Definition *definition =
        standard_family(call->owner) != FAMILY_NODES &&
                (container_call_is(call, ends) || container_call_is(call, inserts))
            ? source_definition(region->routine->routines->sources, call->stmt->block->function, NULL)
            : NULL;
    const Syntax *statement = definition ? source_statement_at(definition, call->stmt->place) : NULL;
    const Expression *whole = statement && statement->kind == SYNTAX_EXPRESSION
                                  ? source_expression(definition, statement->span)
                                  : NULL;
    if (!calls_member(whole, inserts) || whole->operands->len < 3 ||
        !calls_member(whole->operands->pdata[1], ends))
        return false;
    const Stmt *found[2] = {NULL, NULL};
    ContainerCall other;
    EACH (Access, access, base->accesses) {
        if (!container_call_of(access->node, &other) || other.stmt->block->function != definition->function ||
            !source_span_holds(definition, statement->span, other.stmt->place) ||
            !poly_equal(region_value(region, other.arguments[0]), region_value(region, call->arguments[0])))
            continue;
        const Stmt **own = &found[container_call_is(&other, inserts)];
        if (*own && *own != other.stmt)
            return false;
        *own = other.stmt;
    }
    return found[0] && found[1];
}

static bool is_append(Region *region, const Access *access, ContainerCall *call)
{
    gint64 own, other;
    if (!container_call_of(access->node, call) ||
        !(container_call_is(call, appends) ? !call->stmt->result
                                           : inserts_at_end(region, access->base, call)) ||
        !container_argument_at(region, call->arguments[0], access->base, &own))
        return false;
    for (int i = 1; i < call->count; i++)
        if (container_argument_at(region, call->arguments[i], access->base, &other) && other == own)
            return false;
    return poly_is_constant(access->offset, &other) && other >= own && other < own + call->owner->size;
}

static void share_append(Inquiry *inquiry, Sharing *sharing, const Access *seed, const ContainerCall *call)
{
    Arena *arena = inquiry->checker->arena;
    const Definition *definition = inquiry->region->statement->definition;
    NamedObject named;
    if (!named_find(inquiry, seed, &named) || named.is_hidden || !named_is_container(&named, call) ||
        !named_is_value(&named, call))
        return;
    EACH (Access, access, named.accesses)
        if (!is_append(inquiry->region, access, &(ContainerCall){0}))
            return;
    Share *share = sharing_new_share(inquiry, SHARE_APPEND);
    const char *last = strrchr(named.spelling.fields, '.');
    g_autofree char *stem = g_strdup(last ? last + 1 : named.spelling.variable->name);
    share->home = HOME_PARTS;
    share->is_text = standard_family(call->owner) == FAMILY_STRING;
    share->name = source_fresh_name(
        definition, arena_printf(arena, g_str_has_suffix(stem, "_") ? "%sparts" : "%s_parts", stem));
    EACH (Share, other, sharing->shares)
        if (g_strcmp0(other->name, share->name) == 0)
            share->name =
                source_fresh_name(definition, arena_printf(arena, "%s%u", share->name, sharing->shares->len));
    if (named_adopt(&named, sharing, share, grounds_new(arena)))
        sharing->appends = sharing->needs_entry = true;
}

/* An inner loop that appends nothing is real work, whatever it calls. */
static bool is_beside_append(const Region *region, const Stmt *call)
{
    EACH (Stmt, stmt, region->routine->function->stmts)
        if (stmt->block->loop == call->block->loop && stmt->prototype &&
            g_strv_contains(appends, stmt->prototype->name))
            return true;
    return call->block->loop == region->loop->loop;
}

/* One thread joins the parts, so a loop that only copies elements would do all its work twice. */
static bool only_copies(const Region *region)
{
    static const char *const steps[] = {"operator++", "operator*", "operator!=", "operator==", "operator[]",
                                        "begin",      "end",       "size",       "move",       NULL};
    const Syntax *statement = region->statement;
    double copying = 0;
    EACH (Stmt, stmt, region->routine->function->stmts)
        if (stmt->prototype && stmt->prototype->is_standard &&
            (g_strv_contains(appends, stmt->prototype->name) ||
             g_strv_contains(steps, stmt->prototype->name)) &&
            source_span_holds(statement->definition, statement->span, stmt->place))
            copying += is_beside_append(region, stmt) ? stmt->work : 0;
    return copying > region->loop->loop->work / 2;
}

void objects_share_appends(Inquiry *inquiry, Sharing *sharing)
{
    Region *region = inquiry->region;
    ContainerCall call;
    EACH (Access, access,
          source_is_modern(region->statement->definition) && !only_copies(region) ? region->accesses : NULL)
        if (access->writes && !access->base->local && !g_hash_table_contains(inquiry->settled, access) &&
            is_append(region, access, &call))
            share_append(inquiry, sharing, access, &call);
}
