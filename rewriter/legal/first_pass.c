/* The slice starts with the expressions that advance a cursor. It takes in the statements around them, all
 * that write what it reads, the declarations of its names, and each jump or check that can keep it from
 * running. So it computes each key and term as the loop does, given that:
 *
 * - it uses a cursor only to advance it, since the cursor has another value there;
 * - it writes only storage of the pass and scratch, and leaves no block or object behind, since it all runs
 *   twice;
 * - it reads nothing shared that the pass may have written before. What other passes write is a conflict of
 *   the loop itself, which the check finds. */
#include "legal/first_pass.h"

#include "base/each.h"
#include "facts/ending.h"
#include "legal/graph.h"

/* A statement without those inside it, unless it cannot be taken apart. */
typedef struct {
    Sliced sliced;
    GPtrArray *accesses, *stores; /* Access: all; and the advances */
    bool is_kept, allocates, fails;
} Item;

typedef struct {
    Inquiry *inquiry;
    Region *region;
    const Header *header;
    const Sharing *sharing;
    const GPtrArray *cursors;
    GPtrArray *items, *kept; /* Item: in the order of the text; and as they are found */
    GPtrArray *reads;        /* Access: those of the slice */
    bool is_refused;
} Slicer;

/* ---- Items ---- */

static bool covers(Span outer, Span inner)
{
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

static void add_items(Slicer *slicer, const Syntax *statement)
{
    Arena *arena = slicer->inquiry->checker->arena, *scratch = slicer->region->arena;
    bool is_compound =
        !statement->in_macro && (statement->kind == SYNTAX_BLOCK || statement->kind == SYNTAX_IF ||
                                 (syntax_is_loop(statement) && statement->kind != SYNTAX_DO));
    EACH (Syntax, child, statement->children)
        is_compound &= !child->shares_span;
    Item *item = ARENA_NEW(arena, Item);
    *item = (Item){{statement, arena_list(arena), arena_list(arena), is_compound},
                   .accesses = arena_list(scratch),
                   .stores = arena_list(scratch)};
    g_ptr_array_add(slicer->items, item);
    EACH (Syntax, child, is_compound ? statement->children : NULL)
        add_items(slicer, child);
}

/* NULL for the loop's own header. */
static Item *item_at(const Slicer *slicer, Place place)
{
    Item *innermost = NULL;
    EACH (Item, item, slicer->items)
        if (source_span_holds(item->sliced.syntax->definition, item->sliced.syntax->span, place))
            innermost = item;
    return innermost;
}

static Item *item_of(const Slicer *slicer, const Node *node)
{
    return node_root(node) ? item_at(slicer, node_root(node)->place) : NULL;
}

static const CursorShare *cursor_with(const Slicer *slicer, const Access *access)
{
    EACH (CursorShare, cursor, slicer->cursors)
        if (g_ptr_array_find((GPtrArray *)cursor->facts->accesses, access, NULL))
            return cursor;
    return NULL;
}

static void add_access(Slicer *slicer, Access *access)
{
    Item *item = item_of(slicer, access->node);
    if (item)
        g_ptr_array_add(access->writes && cursor_with(slicer, access) ? item->stores : item->accesses,
                        access);
    else
        slicer->is_refused |=
            access->writes && !access->base->local &&
            !region_span_holds(slicer->region, slicer->header->statement->span, access->node);
}

static void mark_failing(const Slicer *slicer, const Node *node)
{
    Item *item = item_of(slicer, node);
    if (item)
        item->fails = true;
}

static void fill_items(Slicer *slicer)
{
    Region *region = slicer->region;
    EACH (Access, access, region->accesses)
        add_access(slicer, access);
    EACH (Base, base, region->bases)
        EACH (Access, read, base->written ? ending_reads(region, base->accesses) : NULL)
            add_access(slicer, read);
    for (int order = region->loop->header->order; order <= region->loop->last; order++)
        EACH (Node, node, ((RoutineBlock *)region->routine->blocks->pdata[order])->nodes)
            if (node_allocates(node) && item_of(slicer, node))
                item_of(slicer, node)->allocates = true;
    EACH (Failure, failure, slicer->inquiry->failures)
        mark_failing(slicer, failure->witness);
    EACH (Node, node, ending_nodes(region))
        mark_failing(slicer, node);
}

/* ---- Advances ---- */

static guint mentions_in(const CursorShare *cursor, Span span)
{
    guint count = 0;
    EACH (Span, mention, cursor->mentions)
        count += covers(span, *mention);
    return count;
}

/* The cursor that an expression advances, if it uses none in any other way. */
static const CursorShare *advanced_by(const Slicer *slicer, const Expression *expression)
{
    static const char *const forms[] = {"++", "--", "+=", "-=", "=", NULL};
    if (expression->in_macro || expression->overloaded || !g_strv_contains(forms, expression->operator))
        return NULL;
    Span target = source_bare(expression->operands->pdata[0])->span;
    const CursorShare *found = NULL;
    guint mentions = 0;
    EACH (CursorShare, cursor, slicer->cursors) {
        mentions += mentions_in(cursor, expression->span);
        EACH (Span, mention, cursor->mentions)
            if (mention->begin == target.begin && (cursor->length || mention->end == target.end))
                found = cursor;
    }
    return mentions == (g_str_equal(expression->operator, "=") ? 2u : 1u) ? found : NULL;
}

/* Those that run whenever the expression does. */
static void find_advances(const Slicer *slicer, Item *item, const Expression *expression)
{
    static const char *const hiding[] = {"&&", "||", "?:", "sizeof", "", NULL};
    const CursorShare *cursor = advanced_by(slicer, expression);
    if (cursor) {
        SlicedAdvance *advance = ARENA_NEW(slicer->inquiry->checker->arena, SlicedAdvance);
        *advance = (SlicedAdvance){expression->span, cursor};
        g_ptr_array_add(item->sliced.advances, advance);
    } else if (!g_strv_contains(hiding, expression->operator)) {
        EACH (Expression, operand, expression->operands)
            find_advances(slicer, item, operand);
    }
}

/* One advance must not feed on the rest of its statement, which `,` would put before it. */
static bool cut_to_advances(const Slicer *slicer, Item *item)
{
    const Syntax *statement = item->sliced.syntax;
    const Expression *whole = statement->kind == SYNTAX_EXPRESSION && !statement->in_macro
                                  ? source_expression(statement->definition, statement->span)
                                  : NULL;
    if (whole)
        find_advances(slicer, item, whole);
    EACH (Declarator, declarator,
          statement->kind == SYNTAX_DECLARATION ? source_declarators(statement) : NULL)
        if (declarator->initializer)
            find_advances(slicer, item, declarator->initializer);
    return item->sliced.advances->len == item->stores->len &&
           !(item->fails &&
             (whole ? g_str_equal(whole->operator, ",") : source_declarators(statement)->len > 1));
}

/* ---- Closure ---- */

static Span head_of(const Item *item)
{
    const Syntax *statement = item->sliced.syntax;
    if (!item->sliced.is_compound)
        return statement->span;
    bool is_block = statement->kind == SYNTAX_BLOCK;
    return (Span){statement->span.begin, is_block
                                             ? statement->span.begin
                                             : ((const Syntax *)statement->children->pdata[0])->span.begin};
}

static bool keeps_text(const Item *item, Span span)
{
    EACH (SlicedAdvance, advance, item->sliced.advances)
        if (covers(advance->span, span))
            return true;
    return !item->stores->len && covers(head_of(item), span);
}

static bool keeps_mention(const Item *item, const Variable *variable)
{
    EACH (Expression, mention, source_mentions(item->sliced.syntax, variable))
        if (keeps_text(item, mention->span))
            return true;
    return false;
}

static bool keeps_node(const Slicer *slicer, const Item *item, const Node *node)
{
    EACH (SlicedAdvance, advance, item->sliced.advances)
        if (region_span_holds(slicer->region, advance->span, node))
            return true;
    return !item->stores->len;
}

static void keep(Slicer *slicer, Item *item)
{
    EACH (Item, outer, item->is_kept ? NULL : slicer->items)
        if (!outer->is_kept && covers(outer->sliced.syntax->span, item->sliced.syntax->span)) {
            outer->is_kept = true;
            g_ptr_array_add(slicer->kept, outer);
        }
}

/* A statement with an advance is kept only in part. */
static void keep_whole(Slicer *slicer, Item *item)
{
    slicer->is_refused |= item->stores->len > 0;
    keep(slicer, item);
}

static bool is_private(const Slicer *slicer, const Base *base)
{
    const Variable *variable = base->object ? base->object->variable : NULL;
    const Share *share = variable ? sharing_find(slicer->sharing, variable) : NULL;
    return base->local || (base->object && base->object->kind == OBJECT_ERRNO) ||
           (share && (share->kind == SHARE_SCRATCH || share->kind == SHARE_COUNTER));
}

static bool can_precede(const Slicer *slicer, const Node *write, const Node *read)
{
    const RoutineLoop *loop = write->block->loop;
    while (loop != slicer->region->loop && loop->parent != slicer->region->loop)
        loop = loop->parent;
    return node_is_before(write, read) || write->frame->repeat || write->effect ||
           (loop != slicer->region->loop && routine_loop_holds(loop, read->block));
}

static void keep_writers(Slicer *slicer, Item *reader, const Access *read)
{
    const Object *object = read->base->object;
    bool is_named =
        !object || !object->variable || (object->variable->name && !(object->frame && object->frame->parent));
    EACH (Access, write, read->base->accesses) {
        Item *writer = write->writes ? item_of(slicer, write->node) : NULL;
        if (!writer || (writer == reader && !is_named) ||
            (object && object->in_register && !can_precede(slicer, write->node, read->node)))
            continue;
        slicer->is_refused |= writer->sliced.syntax->kind == SYNTAX_BLOCK;
        keep_whole(slicer, writer);
    }
}

/* GCC may put a load at the place of any operator of its statement. So a statement that is kept in part
 * counts as reading all but its slots, and the scalars that only the rest of it names. */
static void follow_read(Slicer *slicer, Item *item, Access *read)
{
    const Base *base = read->base;
    bool is_private_base = is_private(slicer, base);
    if (!is_private_base && g_hash_table_contains(slicer->inquiry->settled, read)) {
        slicer->is_refused |=
            !item->stores->len || (keeps_node(slicer, item, read->node) && !cursor_with(slicer, read));
        return;
    }
    if (item->stores->len && base->object && base->object->in_register && base->object->variable->name &&
        !keeps_mention(item, base->object->variable))
        return;
    g_ptr_array_add(slicer->reads, read);
    if (is_private_base)
        keep_writers(slicer, item, read);
}

static void follow_accesses(Slicer *slicer, Item *item)
{
    if (item->sliced.syntax->kind == SYNTAX_BLOCK && item->sliced.is_compound)
        return;
    slicer->is_refused |= item->allocates || source_makes_lasting_object(item->sliced.syntax);
    EACH (Access, access, item->accesses)
        if (!access->writes)
            follow_read(slicer, item, access);
        else if (keeps_node(slicer, item, access->node) && !is_private(slicer, access->base))
            slicer->is_refused = true;
}

static const Variable *declared_variable(const Syntax *declaration, const char *name)
{
    EACH (Variable, variable, declaration->definition->function->variables)
        if (g_strcmp0(variable->name, name) == 0 &&
            source_span_holds(declaration->definition, declaration->span, variable->place))
            return variable;
    return NULL;
}

static bool declares_for(const Item *declaration, const Item *user)
{
    const Syntax *own = declaration->sliced.syntax;
    const GPtrArray *declarators = source_declarators(own);
    EACH (Declarator, declarator, declarators) {
        const Variable *variable = declared_variable(own, declarator->name);
        if (variable ? keeps_mention(user, variable) : source_declares_for(own, user->sliced.syntax))
            return true;
    }
    return !declarators->len && source_declares_for(own, user->sliced.syntax);
}

/* A jump or a check matters to what comes after it, and in an inner loop to all of that loop. */
static bool can_stop(const Slicer *slicer, const Item *item, const Item *other)
{
    const Syntax *own = item->sliced.syntax, *loop = own->parent, *theirs = other->sliced.syntax;
    bool leaves_loop = !item->sliced.is_compound && source_jump(own, SYNTAX_BREAK);
    if (!item->fails && !leaves_loop && (item->sliced.is_compound || !source_jump(own, SYNTAX_CONTINUE)))
        return false;
    while (!syntax_is_loop(loop))
        loop = loop->parent;
    if ((item->fails || leaves_loop) && theirs == loop && loop != slicer->header->statement)
        return true;
    return theirs->span.begin > own->span.begin && (item->fails || covers(loop->span, theirs->span));
}

static void close_slice(Slicer *slicer)
{
    EACH (Item, item, slicer->kept) {
        follow_accesses(slicer, item);
        EACH (Item, other, slicer->is_refused ? NULL : slicer->items) {
            const Syntax *syntax = other->sliced.syntax;
            bool is_in_scope = syntax->kind == SYNTAX_DECLARATION &&
                               syntax->span.end <= item->sliced.syntax->span.begin &&
                               covers(syntax->parent->span, item->sliced.syntax->span);
            if (other != item &&
                ((is_in_scope && declares_for(other, item)) || can_stop(slicer, other, item)))
                keep_whole(slicer, other);
        }
    }
}

/* ---- The result ---- */

static bool reads_own_results(const Slicer *slicer)
{
    Inquiry *inquiry = slicer->inquiry;
    EACH (Access, write, slicer->region->accesses) {
        g_autoptr(GPtrArray) one = g_ptr_array_new(), later = g_ptr_array_new();
        if (!write->writes || is_private(slicer, write->base) || cursor_with(slicer, write))
            continue;
        g_ptr_array_add(one, write);
        EACH (Access, read, slicer->reads)
            if (!read->base->local && can_precede(slicer, write->node, read->node) &&
                !ending_holds(slicer->region, read->node))
                g_ptr_array_add(later, read);
        if (evidence_conflicts(inquiry, one, later, WHEN_SAME_PASS, inquiry->grounds)->len)
            return true;
    }
    return false;
}

static void note_unread(const Slicer *slicer, FirstPass *pass)
{
    const Syntax *loop = slicer->header->statement;
    EACH (Variable, variable, slicer->region->routine->function->variables) {
        Item *item = variable->name ? item_at(slicer, variable->place) : NULL;
        bool is_read = false;
        EACH (Access, read, slicer->reads)
            is_read |= read->base->object && read->base->object->variable == variable &&
                       read->base->object->in_register;
        bool is_declared =
            item ? item->is_kept && !item->stores->len &&
                       (item->sliced.is_compound || item->sliced.syntax->kind == SYNTAX_DECLARATION)
                 : variable->name && !slicer->header->counter &&
                       source_span_holds(loop->definition, loop->span, variable->place);
        if (is_declared && !is_read && source_mentions(slicer->header->body, variable)->len)
            g_ptr_array_add(item ? item->sliced.unread : pass->unread, (char *)variable->name);
    }
}

static double work_of(const Slicer *slicer)
{
    double work = slicer->region->loop->loop->work;
    const Definition *definition = slicer->header->statement->definition;
    EACH (Stmt, stmt, definition->function->stmts) {
        const Item *item = stmt->work > 0 ? item_at(slicer, stmt->place) : NULL;
        bool is_kept = !item || (item->is_kept && !item->stores->len);
        EACH (SlicedAdvance, advance, item ? item->sliced.advances : NULL)
            is_kept |= source_span_holds(definition, advance->span, stmt->place);
        work -= is_kept ? 0 : stmt->work;
    }
    return work;
}

FirstPass *first_pass_of(Inquiry *inquiry, const Header *header, const Sharing *sharing,
                         const GPtrArray *cursors)
{
    Arena *arena = inquiry->checker->arena, *scratch = inquiry->region->arena;
    Slicer slicer = {inquiry,
                     inquiry->region,
                     header,
                     sharing,
                     cursors,
                     arena_list(scratch),
                     arena_list(scratch),
                     arena_list(scratch),
                     source_jump(header->body, SYNTAX_GOTO) != NULL};
    add_items(&slicer, header->body);
    fill_items(&slicer);
    EACH (Item, item, slicer.items)
        if (item->stores->len) {
            slicer.is_refused |= !cut_to_advances(&slicer, item);
            keep(&slicer, item);
        }
    close_slice(&slicer);
    if (slicer.is_refused || reads_own_results(&slicer))
        return NULL;
    FirstPass *pass = ARENA_NEW(arena, FirstPass);
    *pass = (FirstPass){arena_list(arena), arena_list(arena), work_of(&slicer)};
    note_unread(&slicer, pass);
    EACH (Item, item, slicer.kept)
        g_ptr_array_add(pass->statements, &item->sliced);
    return pass;
}

const Sliced *first_pass_find(const FirstPass *pass, const Syntax *statement)
{
    EACH (Sliced, sliced, pass->statements)
        if (sliced->syntax == statement)
            return sliced;
    return NULL;
}
