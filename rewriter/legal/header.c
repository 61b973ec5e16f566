#include "legal/header.h"

#include "base/each.h"
#include "legal/counting.h"
#include "profile/profile.h"

typedef struct {
    Arena *arena;
    Region *region;
    const Definition *definition;
    Header *header;
    Count count;
} Reader;

static bool is(const Expression *expression, const char *operator)
{
    return expression && strcmp(expression->operator, operator) == 0;
}

static const Expression *operand(const Expression *expression, guint index)
{
    return expression && expression->operands && index < expression->operands->len
               ? expression->operands->pdata[index]
               : NULL;
}

static bool names(const Expression *expression, const char *name)
{
    return is(expression, "") && g_strcmp0(expression->name, name) == 0;
}

static bool mentions(const Expression *expression, const char *name)
{
    EACH (Expression, part, expression ? expression->operands : NULL)
        if (mentions(part, name))
            return true;
    return names(expression, name);
}

static bool is_relation(const Expression *test)
{
    static const char *const relations[] = {"<", "<=", ">", ">=", "!=", NULL};
    return test && g_strv_contains(relations, test->operator) && operand(test, 1);
}

bool header_mentions(const Expression *expression, const Variable *variable)
{
    return variable->name && mentions(expression, variable->name);
}

/* The names of a structured binding are no declarators, but stand before the initializer. */
static bool binds_name_of(const Syntax *statement, const Expression *expression)
{
    static const char *const starts[] = {"=", "{", "(", NULL};
    EACH (Token, token,
          source_tokens(statement->definition,
                        statement->kind == SYNTAX_FOR ? statement->init : statement->span)) {
        if (g_strv_contains(starts, token->text))
            break;
        if (mentions(expression, token->text))
            return true;
    }
    return false;
}

static bool declares_name_of(const Syntax *statement, const Expression *expression)
{
    if (statement->kind == SYNTAX_LABEL && statement->children->len)
        return declares_name_of(statement->children->pdata[0], expression);
    if (statement->kind != SYNTAX_DECLARATION && statement->kind != SYNTAX_FOR)
        return false;
    EACH (Declarator, declarator, source_declarators(statement))
        if (mentions(expression, declarator->name))
            return true;
    return statement->definition->cxx && binds_name_of(statement, expression);
}

/* Only the declarations of a `for` are listed. In C++ any word of another head may declare, except in a
 * condition. */
static bool may_declare_name_of(const Syntax *statement, const Expression *expression)
{
    Span head = {statement->span.begin, ((const Syntax *)statement->children->pdata[0])->span.begin};
    if (statement->kind == SYNTAX_FOR || !statement->definition->cxx)
        return declares_name_of(statement, expression);
    if (statement->kind != SYNTAX_RANGE_FOR && statement->condition.end > statement->condition.begin)
        head.end = MIN(head.end, statement->condition.begin);
    EACH (Token, token, source_tokens(statement->definition, head))
        if (mentions(expression, token->text))
            return true;
    const Expression *condition = source_header(statement, HEADER_CONDITION);
    return is(condition, "=") && operand(condition, 0)->name &&
           mentions(expression, operand(condition, 0)->name);
}

static bool hides(const Syntax *scope, const Expression *expression, size_t offset)
{
    if (scope->children->len && scope->kind != SYNTAX_BLOCK && may_declare_name_of(scope, expression))
        return true;
    EACH (Syntax, child, scope->children) {
        if (child->span.begin > offset)
            break;
        if (offset < child->span.end ? hides(child, expression, offset)
                                     : child->kind != SYNTAX_FOR && declares_name_of(child, expression))
            return true;
    }
    return false;
}

bool header_is_plain(const Header *header)
{
    return header && header->canonical && header->counter && !header->needs_entry &&
           !header->statement->in_macro;
}

bool header_hides(const Header *header, const Expression *expression, size_t offset)
{
    return expression && hides(header->body, expression, offset);
}

static bool has_text(HeaderEnd end)
{
    const Expression *expression = end.expression;
    return !expression || !expression->in_macro || expression->written.begin != expression->written.end;
}

static bool is_plain_arithmetic(const Expression *expression)
{
    static const char *const plain[] = {"", "()", "cast", "sizeof", "+", "-", "/", "%", "<<", ">>", NULL};
    EACH (Expression, part, expression->operands)
        if (!is_plain_arithmetic(part))
            return false;
    return !expression->overloaded &&
           (g_strv_contains(plain, expression->operator) || (is(expression, "*") && operand(expression, 1)));
}

static void set_ends(Header *header, const Expression *test, HeaderEnd left, HeaderEnd right,
                     bool left_is_low)
{
    header->relation = is(test, "<") || is(test, ">")     ? RELATION_LESS
                       : is(test, "<=") || is(test, ">=") ? RELATION_AT_MOST
                                                          : RELATION_UNEQUAL;
    if (header->relation != RELATION_UNEQUAL)
        left_is_low = is(test, "<") || is(test, "<=");
    header->low = left_is_low ? left : right;
    header->high = left_is_low ? right : left;
    header->has_ends = has_text(left) && has_text(right);
    if (is_relation(test))
        header->compared =
            counting_common_type(source_number_type(operand(test, 0)), source_number_type(operand(test, 1)));
}

const Variable *header_written_variable(const Region *region, const char *name)
{
    EACH (Base, base, region->bases) {
        const Variable *variable = base->object ? base->object->variable : NULL;
        if (base->written && !base->local && variable && g_strcmp0(variable->name, name) == 0 &&
            !(base->object->frame && base->object->frame->parent))
            return variable;
    }
    return NULL;
}

/* Whether the code of a span changes anything but `variable` and what it makes up itself. */
static bool has_effects(const Reader *reader, Span span, const Variable *variable)
{
    const Region *region = reader->region;
    for (int order = region->end.block->order; order >= 0; order--)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes) {
            const Object *object = node->object;
            bool is_passing = object && object->frame && (object->frame->parent || !object->variable->name);
            if ((node->hazard ||
                 (node->op == OP_STORE && !is_passing && !(object && object->variable == variable))) &&
                !node->block->fails && region_span_holds(region, span, node))
                return true;
        }
    return false;
}

/* The constant that a variable gains in each iteration, in its own units; or 0. */
static gint64 stride_of(const Reader *reader, const Variable *variable)
{
    Region *region = reader->region;
    const Node *phi = routine_value_at(region->routine, routine_object(region->routine, variable), 0,
                                       variable->type, (Point){region->loop->header, 0});
    gint64 step, unit = variable->type.kind == TYPE_POINTER ? MAX(variable->element_size, 1) : 1;
    const Poly *gain = phi ? region_step(region, phi) : NULL;
    /* A step of one is the only one that a patch builds on, and a sum of macros may change its sign. */
    gain = gain && gain->count == 1 ? counting_as_profiled(region, gain) : gain;
    return poly_is_constant(gain, &step) && step % unit == 0 ? step / unit : 0;
}

static bool is_step_of(const Expression *step, const char *name)
{
    const Expression *value = operand(step, 1);
    if (!names(operand(step, 0), name))
        return false;
    if (is(step, "="))
        return ((is(value, "+") || is(value, "-")) && names(operand(value, 0), name) && operand(value, 1) &&
                !mentions(operand(value, 1), name)) ||
               (is(value, "+") && names(operand(value, 1), name) && !mentions(operand(value, 0), name));
    return is(step, "++") || is(step, "--") || ((is(step, "+=") || is(step, "-=")) && !mentions(value, name));
}

static bool only_step_changes(const Reader *reader, const Variable *counter)
{
    const Syntax *statement = reader->header->statement;
    int stores = 0;
    EACH (Access, access, reader->region->accesses) {
        if (!access->writes || !access->base->object || access->base->object->variable != counter)
            continue;
        stores++;
        if (region_span_holds(reader->region, reader->header->body->span, access->node) &&
            !statement->in_macro)
            return false;
    }
    return stores == 1 || !statement->in_macro;
}

static bool may_overwrite(Region *region, const Node *load, const Node *root)
{
    const Base *base = g_hash_table_lookup(region->base_of, region_pointer(region_value(region, root)));
    if (base || (root->op == OP_ADDRESS && !root->object->escapes))
        return base && base->written;
    EACH (Access, write, region->accesses) {
        const Object *object = write->base->object;
        if (write->writes && !write->base->local &&
            (!object || (object->escapes && root->op != OP_ADDRESS)) && !node_types_differ(load, write->node))
            return true;
    }
    return false;
}

static bool is_users(const Node *node)
{
    const ProgramFile *file = node->frame->function->place.file;
    return file && !file->system;
}

/* Each thread evaluates the start by itself, when the others may be at work already. */
static bool start_can_change(const Reader *reader, const Variable *counter)
{
    Region *region = reader->region;
    Span header = {reader->header->statement->span.begin, reader->header->body->span.begin};
    for (int order = region->begin.block->order; order-- > 0;)
        EACH (Node, load, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes) {
            bool counts = load->op == OP_LOAD && (is_users(load) || !counter) &&
                          !(counter && load->object && load->object->variable == counter) &&
                          region_span_holds(region, header, load);
            EACH (Node, root, counts ? node_roots(region->routine, load->in[IN_ADDRESS]) : NULL)
                if (may_overwrite(region, load, root))
                    return true;
        }
    return false;
}

/* OpenMP needs more of an iterator than the loop does. Those of the standard library have it. */
static bool has_users_iterator(const Reader *reader)
{
    EACH (Access, access, reader->region->accesses)
        if (access->writes && access->node->frame->parent && is_users(access->node) &&
            !region_span_holds(reader->region, reader->header->body->span, access->node))
            return true;
    return false;
}

/* The instances of a template have types that its text does not show. */
static Type type_of_bound(const Reader *reader, Header *header, const Expression *bound)
{
    Type type = source_number_type(bound);
    Comparison test;
    if (!type.bits && node_compares(reader->count.branch->in[0], true, &test))
        type = test.left->type;
    if (!header->compared.bits)
        header->compared = counting_common_type(header->counter->type, type);
    return type;
}

/* The header has the form that OpenMP asks for. It stays if it also means the same there. */
static bool keep_canonical(const Reader *reader, const Variable *counter, bool counter_is_left)
{
    Header header = *reader->header;
    const Expression *test = source_header(header.statement, HEADER_CONDITION);
    HeaderEnd start = {operand(source_header(header.statement, HEADER_INIT), 1), 0},
              bound = {operand(test, counter_is_left), 0};
    gint64 stride = stride_of(reader, counter);
    set_ends(&header, test, counter_is_left ? start : bound, counter_is_left ? bound : start,
             (stride >= 0) == counter_is_left);
    header.counter = counter;
    header.start = start.expression;
    header.stride = counter->type.bits ? ABS(stride) : 1;
    header.rises = header.low.expression == header.start;
    header.declares_counter = source_declarators(header.statement)->len > 0;
    header.start_is_plain = is_plain_arithmetic(header.start);
    Counting counting =
        counting_of(reader->region, &header, type_of_bound(reader, &header, bound.expression));
    header.needs_entry = counting == COUNTING_IF_ENTERED;
    if (counting == COUNTING_WRONG || (header.needs_entry && !header.has_ends))
        return false;
    *reader->header = header;
    return true;
}

/* OpenMP takes no counter that starts by braces or parentheses. */
static bool starts_by_assignment(const Syntax *statement)
{
    EACH (Declarator, declarator, source_declarators(statement)) {
        const GPtrArray *rest =
            source_tokens(statement->definition, (Span){declarator->name_span.end, declarator->span.end});
        if (is(declarator->initializer, "{}") ||
            (!declarator->in_macro && rest->len && !g_str_equal(((const Token *)rest->pdata[0])->text, "=")))
            return false;
    }
    return true;
}

static bool read_canonical(const Reader *reader)
{
    const Syntax *statement = reader->header->statement;
    const Expression *init = source_header(statement, HEADER_INIT),
                     *test = source_header(statement, HEADER_CONDITION),
                     *step = source_header(statement, HEADER_STEP);
    const char *name = is(init, "=") && is(operand(init, 0), "") ? operand(init, 0)->name : NULL;
    const Variable *counter = name ? header_written_variable(reader->region, name) : NULL;
    if (statement->kind != SYNTAX_FOR || !counter || counter->is_enum || counter->is_reference ||
        !is_relation(test) || !is_step_of(step, name) || mentions(operand(init, 1), name) ||
        !only_step_changes(reader, counter) || !starts_by_assignment(statement))
        return false;
    bool left = names(operand(test, 0), name);
    if (!names(operand(test, !left), name) || mentions(operand(test, left), name) ||
        (is(test, "!=") && !is(step, "++") && !is(step, "--")))
        return false;
    if (!statement->in_macro &&
        (has_effects(reader, statement->init, counter) || has_effects(reader, statement->condition, NULL)))
        return false;
    return !start_can_change(reader, counter) && keep_canonical(reader, counter, left);
}

Span header_preamble(const Syntax *statement)
{
    const GPtrArray *head =
        source_tokens(statement->definition, (Span){statement->span.begin, statement->init.begin});
    /* The first two are the keyword and the parenthesis. */
    return head->len > 2 ? (Span){((const Token *)head->pdata[2])->span.begin, statement->init.begin}
                         : (Span){0, 0};
}

static bool read_range(const Reader *reader)
{
    Header *header = reader->header;
    const Syntax *statement = header->statement;
    if (statement->in_macro)
        return true;
    header->preamble = header_preamble(statement);
    header->names_range = !is(source_bare(source_header(statement, HEADER_CONDITION)), "") &&
                          (has_effects(reader, statement->condition, NULL) || start_can_change(reader, NULL));
    return true;
}

/* One side of the condition, less an increment that it makes. */
static HeaderEnd read_end(const Reader *reader, const Expression *side, const Variable **stepped)
{
    const Expression *inner = source_bare(side), *target = source_bare(operand(inner, 0));
    if (!(is(inner, "++") || is(inner, "--")) || !is(target, "") || inner->in_macro || *stepped)
        return (HeaderEnd){side, 0};
    *stepped = header_written_variable(reader->region, target->name);
    reader->header->turns.test_effect = inner;
    return (HeaderEnd){target, inner->postfix ? 0 : is(inner, "++") ? 1 : -1};
}

static const Variable *moving_variable(const Reader *reader, const Expression *expression)
{
    const Variable *variable = is(expression, "") && expression->name
                                   ? header_written_variable(reader->region, expression->name)
                                   : NULL;
    EACH (Expression, part, expression->operands) {
        const Variable *inner = moving_variable(reader, part);
        if (inner && (!variable || !variable->type.bits))
            variable = inner;
    }
    return variable;
}

static bool read_turns(const Reader *reader)
{
    Header *header = reader->header;
    const Expression *test = source_bare(source_header(header->statement, HEADER_CONDITION));
    const Variable *stepped = NULL, *moving = test ? moving_variable(reader, test) : NULL;
    if (!moving || !moving->type.bits || header->statement->in_macro)
        return false;
    EACH (Expression, side, is_relation(test) ? test->operands : NULL)
        if (source_may_have_fraction(side))
            return false;
    HeaderEnd left = read_end(reader, is_relation(test) ? operand(test, 0) : test, &stepped);
    HeaderEnd right = is_relation(test) ? read_end(reader, operand(test, 1), &stepped) : (HeaderEnd){NULL, 0};
    bool moves_left = header_mentions(left.expression, moving);
    set_ends(header, test, left, right, (stride_of(reader, moving) > 0) == moves_left);
    if (!header->has_ends || has_effects(reader, header->statement->condition, stepped) ||
        (header->relation == RELATION_UNEQUAL &&
         !is(source_bare((moves_left ? left : right).expression), "")))
        return false;
    header->turns.seals_body =
        source_jump(header->body, SYNTAX_CONTINUE) ||
        header_hides(header, source_header(header->statement, HEADER_STEP), header->body->span.end);
    return counting_turns(reader->arena, reader->region, header, moving);
}

/* Names a variable of the condition that the body changes. */
static void refuse_uncounted(const Reader *reader, Grounds *grounds)
{
    const Syntax *statement = reader->header->statement;
    const Expression *test = source_header(statement, HEADER_CONDITION);
    Reason *reason = NULL;
    EACH (Access, access, reader->region->accesses) {
        const Variable *variable =
            access->writes && access->base->object ? access->base->object->variable : NULL;
        if (reason || !variable || !variable->name || access->base->local ||
            !mentions(test, variable->name) ||
            !region_span_holds(reader->region, reader->header->body->span, access->node))
            continue;
        reason =
            grounds_block(grounds, REASON_UNCOUNTED, "the condition reads `%s', which the body changes at %s",
                          variable->name, place_text(grounds->arena, node_place(access->node)));
        reason->variable = variable->name;
        reason->ends[1] = (ReasonEnd){node_place(access->node), NULL, "changed here"};
    }
    if (!reason)
        reason = grounds_block(grounds, REASON_UNCOUNTED,
                               "the condition at %s does not tell the number of iterations in advance",
                               grounds_where(grounds, reader->definition, statement->condition.begin));
    reason_at(reason, reader->definition, statement->condition.begin, "tested here");
}

static bool is_counted(Reader *reader)
{
    Region *region = reader->region;
    const Syntax *statement = reader->header->statement;
    return statement->kind != SYNTAX_DO && region_count(region, region->loop, &reader->count) &&
           poly_depth(reader->count.margin) == DEPTH_FIXED && poly_depth(reader->count.step) == DEPTH_FIXED &&
           (statement->in_macro ||
            !region_span_holds(region, reader->header->body->span, reader->count.branch));
}

/* Other ways out, such as exit() and throw, are hazards. A second test in the condition is not. */
static bool has_second_test(const Reader *reader)
{
    const Region *region = reader->region;
    EACH (RoutineBlock, exit, region->loop->exits)
        EACH (RoutineBlock, block, exit->fails ? NULL : exit->predecessors) {
            const Node *last = block_branch(block);
            if (last && last != reader->count.branch && routine_loop_holds(region->loop, block) &&
                !region_span_holds(region, reader->header->body->span, last))
                return true;
        }
    return false;
}

Header *header_of(Checker *checker, Region *region, bool may_stay, Grounds *grounds)
{
    const Syntax *statement = region->statement;
    Header *header = ARENA_NEW(checker->arena, Header);
    *header = (Header){.statement = statement,
                       .body = statement->children->pdata[statement->children->len - 1],
                       .stride = 1};
    Reader reader = {checker->arena, region, statement->definition, header, {0}};
    const Syntax *jump = source_crossing_jump(header->body, true);
    if (jump) {
        const char *word = jump->kind == SYNTAX_BREAK    ? "break"
                           : jump->kind == SYNTAX_RETURN ? "return"
                                                         : "goto";
        reason_at(grounds_block(grounds, REASON_EARLY_EXIT, "the `%s' at %s crosses the loop's border", word,
                                grounds_where(grounds, reader.definition, jump->span.begin)),
                  reader.definition, jump->span.begin, "jumps here");
        return NULL;
    }
    if (!is_counted(&reader) || has_second_test(&reader)) {
        refuse_uncounted(&reader, grounds);
        return NULL;
    }
    header->canonical = may_stay && !has_users_iterator(&reader) &&
                        (statement->kind == SYNTAX_RANGE_FOR ? read_range(&reader) : read_canonical(&reader));
    if (header->canonical || read_turns(&reader))
        return header;
    reason_at(grounds_block(grounds, REASON_NOT_EDITABLE,
                            "the header at %s cannot be put into a form that OpenMP takes",
                            grounds_where(grounds, reader.definition, statement->span.begin)),
              reader.definition, statement->span.begin, "this loop");
    return NULL;
}
