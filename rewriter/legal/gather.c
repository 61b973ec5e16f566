#include "legal/gather.h"

#include "base/each.h"
#include "facts/containers.h"
#include "facts/route.h"
#include "legal/copy.h"
#include "source/objects.h"

static bool is(const Expression *expression, const char *symbol)
{
    return expression && !expression->in_macro && strcmp(expression->operator, symbol) == 0;
}

static const Expression *operand(const Expression *expression, guint index)
{
    return index < expression->operands->len ? source_bare(expression->operands->pdata[index]) : NULL;
}

/* A copy of these keeps its element, and moving them runs no code of the user's. */
static const Shape *plain_iterator(const Shape *shape)
{
    if (shape && g_strcmp0(shape->standard, "reverse_iterator") == 0 && shape->arguments->len)
        shape = shape->arguments->pdata[0];
    Family family = standard_family(shape);
    return family == FAMILY_CURSOR || family == FAMILY_POSITION ? shape : NULL;
}

/* The type of the one iterator that the header moves on; or NULL. An end of another type, as that of
 * take_while, can look at what the passes compute. */
static const Shape *moved_iterator(const Header *header)
{
    const Syntax *statement = header->statement;
    const Definition *definition = statement->definition;
    const Shape *moved = NULL, *end = NULL;
    int count = 0;
    EACH (Stmt, stmt, definition->function->stmts) {
        const Prototype *callee = stmt->prototype;
        if (!callee || !source_span_holds(definition, (Span){statement->span.begin, header->body->span.begin},
                                          stmt->place))
            continue;
        if (statement->kind == SYNTAX_RANGE_FOR &&
            (g_str_equal(callee->name, "begin") || g_str_equal(callee->name, "end"))) {
            if (!callee->is_method || (end && end->id != callee->result->id))
                return NULL;
            end = callee->result;
        }
        if (g_str_equal(callee->name, "operator++") && !count++)
            moved = plain_iterator(callee->owner);
    }
    return count == 1 ? moved : NULL;
}

/* Any container of such nodes may be the one that is walked. */
static bool changes_nodes(Region *region, const Shape *iterator)
{
    ContainerCall call;
    EACH (Access, access, standard_family(iterator) == FAMILY_CURSOR ? region->accesses : NULL)
        if (access->writes && !access->base->local && container_call_of(access->node, &call) &&
            standard_is_pictured(standard_family(call.owner)) &&
            (!iterator->element || call.owner->element->id == iterator->element->id))
            return true;
    return false;
}

/* ---- A loop that names its iterator ---- */

static const Base *base_of_iterator(const Region *region, const Variable *iterator)
{
    EACH (Base, base, region->bases)
        if (base->object && base->object->variable == iterator)
            return base;
    return NULL;
}

/* How many parts of the step mention the iterator. One that does more than move it on counts twice. */
static int count_steps(const Expression *step, const Variable *iterator)
{
    if (is(step, ","))
        return count_steps(operand(step, 0), iterator) + count_steps(operand(step, 1), iterator);
    if (!header_mentions(step, iterator))
        return 0;
    return is(step, "++") && is(operand(step, 0), "") ? 1 : 2;
}

/* The gathering tests the condition before any pass has run. */
static bool has_steady_test(Region *region, const Header *header)
{
    EACH (Access, access, region->accesses) {
        const Base *base = access->base;
        bool is_own = base->object && base->object->variable == header->iterator;
        if (is_own && access->writes && region_span_holds(region, header->body->span, access->node))
            return false;
        if (is_own || base->local || !region_span_holds(region, header->statement->condition, access->node))
            continue;
        EACH (Access, other, base->accesses)
            if (other->writes && !overlap_plainly_apart(region, access->offset, access->size, other))
                return false;
        if (base->atom->depth > DEPTH_FIXED || poly_depth(access->offset) > DEPTH_FIXED)
            return false;
    }
    EACH (Node, hazard, region->hazards)
        if (!region_span_holds(region, header->body->span, hazard))
            return false;
    return true;
}

static bool read_iterator(Region *region, Header *header)
{
    const Syntax *statement = header->statement;
    const Expression *test = source_bare(source_header(statement, HEADER_CONDITION)),
                     *step = source_bare(source_header(statement, HEADER_STEP));
    if (statement->kind != SYNTAX_FOR || !step || !(is(test, "!=") || is(test, "<")) || !operand(test, 1))
        return false;
    for (guint side = 0; side < 2 && !header->iterator; side++) {
        const Expression *own = operand(test, side);
        const Variable *iterator =
            is(own, "") && own->name ? header_written_variable(region, own->name) : NULL;
        if (iterator && !iterator->type.bits && !header_mentions(operand(test, !side), iterator))
            header->iterator = iterator;
    }
    if (!header->iterator || count_steps(step, header->iterator) != 1 || header->iterator->is_static ||
        header_hides(header, step, header->body->span.end) || !copy_can_name(region, header->iterator))
        return false;
    header->keeps_step = is(step, ",");
    header->turns.seals_body = header->keeps_step && source_jump(header->body, SYNTAX_CONTINUE);
    const Base *base = base_of_iterator(region, header->iterator);
    return route_of(region, base->accesses).kind == ROUTE_VARIABLE && has_steady_test(region, header);
}

Header *gather_header(Checker *checker, Region *region)
{
    const Syntax *statement = region->statement;
    Header *header = ARENA_NEW(checker->arena, Header);
    *header = (Header){.statement = statement,
                       .body = statement->children->pdata[statement->children->len - 1],
                       .stride = 1,
                       .gathers = true};
    if (!source_is_modern(statement->definition) || statement->in_macro ||
        source_crossing_jump(header->body, true) ||
        source_has_directive(statement->definition, (Span){statement->span.begin, header->body->span.begin}))
        return NULL;
    const Shape *iterator = moved_iterator(header);
    if (!iterator || changes_nodes(region, iterator))
        return NULL;
    if (statement->kind != SYNTAX_RANGE_FOR)
        return read_iterator(region, header) ? header : NULL;
    header->preamble = header_preamble(statement);
    header->names_range = !is(source_bare(source_header(statement, HEADER_CONDITION)), "");
    return header;
}

void gather_share_iterator(Inquiry *inquiry, Sharing *sharing, const Header *header)
{
    if (!header->iterator)
        return;
    Share *share = sharing_new_share(inquiry, SHARE_SCRATCH);
    copy_by_clause(share, header->iterator);
    sharing_adopt(inquiry, sharing, share, base_of_iterator(inquiry->region, header->iterator)->accesses,
                  NULL);
}
