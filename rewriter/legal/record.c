/* Each call reads the record once, into a variable that takes its name, and publishes an improvement under a
 * lock, where it is tested again. So the record ends as the best of all candidates, in any order. The remedy
 * serves:
 *
 * - a store of a value that has just beaten the record, or of a minimum or maximum with it;
 * - a test that decides only on such a store;
 * - a test that cuts off calls. A call may then see an older record or a better one than it did in the
 * original, so other branches are visited. That gives the same record if those hold nothing better, which the
 * patch states. Nothing else may tell which were visited: no count, no output, and no result but that best
 * value;
 * - companions, which are only written, always in the same bytes, and beside the one store. The tasks are
 * then numbered in the order of the original, and of two equal candidates the earlier wins, as it did there.
 */
#include "legal/record.h"

#include "base/each.h"
#include "facts/address.h"
#include "facts/control.h"
#include "facts/depths.h"
#include "facts/presence.h"
#include "facts/pruning.h"
#include "legal/graph.h"
#include "legal/remedy.h"
#include "source/copying.h"
#include "source/pointers.h"
#include "spell/spell.h"

typedef struct {
    Inquiry *inquiry;
    Arena *arena;
    RecordUses *uses;
    Record *record;
    GHashTable *excused; /* Node: the stores of the record and of its companions */
} Finder;

static bool holds(Span outer, Span inner)
{
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

static const Syntax *statement_of(const Finder *finder, const Node *node)
{
    const Frame *frame;
    const Stmt *stmt = record_users_statement(node, &frame);
    const Definition *definition =
        stmt ? source_definition(finder->inquiry->checker->sources, frame->function, NULL) : NULL;
    return definition ? source_statement_at(definition, stmt->place) : NULL;
}

/* ---- The text ---- */

static const char *path_of_update(const Syntax *statement)
{
    bool is_plain =
        statement && statement->kind == SYNTAX_EXPRESSION && !statement->in_macro && !statement->shares_span;
    const Expression *update = is_plain ? source_expression(statement->definition, statement->span) : NULL;
    return update && strcmp(update->operator, "=") == 0 && !update->overloaded &&
                   !source_is_packed(update->operands->pdata[0])
               ? source_path(statement->definition, update->operands->pdata[0])
               : NULL;
}

static RecordUser *user_for(const Finder *finder, const Definition *definition)
{
    EACH (RecordUser, user, finder->record->users)
        if (user->definition == definition)
            return user;
    RecordUser *user = ARENA_NEW(finder->arena, RecordUser);
    *user = (RecordUser){definition, NULL, arena_list(finder->arena), arena_list(finder->arena)};
    g_ptr_array_add(finder->record->users, user);
    return user;
}

/* A call that gets the record's address, or a reference, must get the original. */
static bool hands_record_on(const Finder *finder, const Definition *definition, Span part)
{
    const Access *first = finder->uses->accesses->pdata[0];
    EACH (Access, access, first->base->accesses) {
        const Frame *frame;
        if (!poly_equal(access->offset, first->offset))
            continue;
        for (record_users_statement(access->node, &frame); frame->parent; frame = frame->parent)
            if (frame->parent->function == definition->function &&
                source_span_holds(definition, part, frame->call->place))
                return true;
    }
    return false;
}

static bool add_mentions(const Finder *finder, const Access *access, const char *path)
{
    const Syntax *statement = statement_of(finder, access->node);
    if (!statement || statement->in_macro)
        return false;
    const Definition *definition = statement->definition;
    Span part = statement->children->len ? statement->condition : statement->span;
    const Frame *frame;
    Mentions mentions = source_survey_path(statement, definition->body->span, path);
    RecordUser *user = user_for(finder, definition);
    guint found = 0;
    EACH (Span, mention, mentions.spans) {
        bool is_new = holds(part, *mention);
        found += is_new;
        EACH (Span, known, user->mentions)
            is_new &= known->begin != mention->begin;
        if (is_new)
            g_ptr_array_add(user->mentions, mention);
    }
    while (statement->parent != definition->body)
        statement = statement->parent;
    if (!user->start || statement->span.begin < user->start->span.begin)
        user->start = statement;
    return found && !mentions.is_hidden &&
           source_span_holds(definition, part, record_users_statement(access->node, &frame)->place) &&
           !hands_record_on(finder, definition, part);
}

/* Each call reads the record, also where the original gets to it only behind a test. */
static bool guard_read(const Finder *finder, const Syntax *update)
{
    const Expression *target = source_expression(update->definition, update->span)->operands->pdata[0];
    return presence_of(finder->uses->whole, finder->uses->accesses) == PRESENCE_ALWAYS ||
           source_list_pointers(update->definition, target, finder->arena, finder->record->pointers);
}

/* Where one function calls another between two uses, its variable misses what that one has published. That is
 * as if the other had run later. A jump must not pass the place of the first read. */
static bool find_users(const Finder *finder)
{
    const RecordStore *first = finder->uses->stores->pdata[0];
    const char *path = path_of_update(statement_of(finder, first->store));
    EACH (Access, access, path ? finder->uses->accesses : NULL)
        if (!add_mentions(finder, access, path))
            return false;
    EACH (RecordStore, store, finder->uses->stores) {
        const Syntax *statement = statement_of(finder, store->store);
        if (!path || g_strcmp0(path_of_update(statement), path) != 0)
            return false;
        RecordUser *user = user_for(finder, statement->definition);
        bool is_new = true;
        EACH (RecordUpdate, known, user->updates)
            is_new &= known->statement != statement;
        RecordUpdate *update = ARENA_NEW(finder->arena, RecordUpdate);
        *update = (RecordUpdate){statement, store->test != NULL};
        if (is_new)
            g_ptr_array_add(user->updates, update);
    }
    EACH (RecordUser, user, finder->record->users) {
        const Definition *definition = user->definition;
        if (user->start->in_macro || user->start->shares_span || definition->body->in_macro ||
            source_has_directive(definition, definition->body->span))
            return false;
        EACH (Syntax, earlier, definition->body->children)
            if (earlier->span.begin < user->start->span.begin && source_jump(earlier, SYNTAX_GOTO) &&
                source_crossing_jump(earlier, false))
                return false;
    }
    return guard_read(finder, statement_of(finder, first->store));
}

/* ---- The winner ---- */

static bool is_shared(const Base *base)
{
    return !base->local && !(base->object && base->object->frame);
}

/* Access: the writes to shared storage that only a new record leads to. */
static GPtrArray *companions_of(const Finder *finder, const RecordStore *update)
{
    Region *whole = finder->uses->whole;
    GPtrArray *companions = arena_list(whole->arena);
    const Syntax *statement = statement_of(finder, update->store);
    if (!update->test || update->store->frame->parent || statement->parent->kind != SYNTAX_BLOCK ||
        !statement->parent->parent)
        return companions;
    EACH (Access, write, whole->accesses)
        if (write->writes && is_shared(write->base) && write->node != update->store &&
            !depths_is_deeper(write->node) && region_span_holds(whole, statement->parent->span, write->node))
            g_ptr_array_add(companions, write);
    return companions;
}

static bool is_apart_from_reads(const Finder *finder, const Access *write)
{
    EACH (Access, other, write->base->accesses)
        if (!other->writes && !overlap_plainly_apart(finder->uses->whole, write->offset, write->size, other))
            return false;
    return true;
}

/* Whether a value is the same in every call, but for the counters of loops. */
static bool is_same_on_all_levels(const Finder *finder, const Poly *value)
{
    Region *whole = finder->uses->whole;
    g_autoptr(GPtrArray) atoms = g_ptr_array_new();
    if (!value)
        return false;
    poly_list_atoms(value, atoms);
    EACH (Atom, atom, atoms) {
        bool is_parameter = atom->kind == ATOM_NODE && atom->node->op == OP_PARAMETER;
        if (is_parameter && !depths_passes_on(whole, atom->node))
            return false;
        bool is_computed = atom->kind == ATOM_NODE && !is_parameter && atom->node->op != OP_CONTENT &&
                           atom->node->op != OP_MACRO;
        if (is_computed || (atom->depth > DEPTH_FIXED && atom->kind != ATOM_COUNTER) ||
            (atom->a && !is_same_on_all_levels(finder, atom->a)) ||
            (atom->b && !is_same_on_all_levels(finder, atom->b)))
            return false;
    }
    return true;
}

/* Else an earlier winner would show through, and which ones there were depends on the order. */
static bool is_written_in_full(const Finder *finder, const Access *write, const Node *store)
{
    Region *whole = finder->uses->whole;
    const RoutineBlock *from = store->block;
    const RoutineLoop *loop = write->node->block->loop;
    if (!write->exact || !is_same_on_all_levels(finder, write->size) ||
        !is_same_on_all_levels(finder, region_value(whole, write->node->in[IN_ADDRESS])))
        return false;
    const RoutineBlock *block = write->node->block;
    for (; loop && !routine_loop_holds(loop, from); block = loop->preheader, loop = loop->parent) {
        Count count;
        if (!loop->latch || !routine_dominates(block, loop->latch) || !region_count(whole, loop, &count) ||
            !count.only_exit || !is_same_on_all_levels(finder, count.margin))
            return false;
    }
    g_autoptr(GPtrArray) later = g_ptr_array_new();
    bool is_first = routine_dominates(block, from);
    g_ptr_array_add(later,
                    &(Node){.block = (RoutineBlock *)(is_first ? from : block), .frame = store->frame});
    return (is_first || routine_dominates(from, block)) &&
           !control_branches(whole, later, is_first ? block : from)->len;
}

static const Syntax *child_around(const Syntax *block, const Region *whole, const Node *node)
{
    EACH (Syntax, child, block->children)
        if (region_span_holds(whole, child->span, node))
            return child;
    return NULL;
}

/* The statements run under a lock, and not at all where the candidate has lost meanwhile. */
static bool can_be_skipped(const Finder *finder, const RecordWinner *winner, const Syntax *update)
{
    Region *whole = finder->uses->whole;
    Span span = {winner->first->span.begin, winner->last->span.end};
    EACH (Syntax, child, update->parent->children)
        if (holds(span, child->span) &&
            (child->kind == SYNTAX_DECLARATION || source_crossing_jump(child, false) ||
             !graph_can_move(child) || source_recurses(child->definition, child->span)))
            return false;
    EACH (Access, write, whole->accesses) {
        if (!write->writes || is_shared(write->base) || !region_span_holds(whole, span, write->node))
            continue;
        EACH (Access, read, write->base->accesses)
            if (!read->writes && !region_span_holds(whole, span, read->node) &&
                (region_span_holds(whole, update->span, read->node) ||
                 routine_leads_to(whole->routine, write->node, read->node)))
                return false;
    }
    EACH (Access, access, finder->uses->accesses)
        if (!access->writes && region_span_holds(whole, span, access->node))
            return false;
    return true;
}

static bool find_winner(Finder *finder, const RecordStore *update, const GPtrArray *companions)
{
    Region *whole = finder->uses->whole;
    const Syntax *statement = statement_of(finder, update->store);
    RecordWinner *winner = ARENA_NEW(finder->arena, RecordWinner);
    *winner = (RecordWinner){statement, statement};
    if (finder->uses->stores->len > 1 || finder->record->users->len > 1 || !update->test->is_strict)
        return false;
    EACH (Access, write, companions) {
        const Syntax *child = child_around(statement->parent, whole, write->node);
        if (!child || write->node->stream || !is_apart_from_reads(finder, write) ||
            !is_written_in_full(finder, write, update->store))
            return false;
        winner->first = child->span.begin < winner->first->span.begin ? child : winner->first;
        winner->last = child->span.end > winner->last->span.end ? child : winner->last;
        g_hash_table_add(finder->excused, write->node);
    }
    finder->record->winner = winner;
    return can_be_skipped(finder, winner, statement);
}

/* The accesses that the deeper levels make with the statements of the winner. */
static void add_companions(const Finder *finder, const GPtrArray *companions)
{
    Region *region = finder->inquiry->region;
    EACH (Access, write, region->accesses)
        EACH (Access, companion, write->writes ? companions : NULL)
            if (write->node->stmt == companion->node->stmt &&
                depths_same_base(finder->uses->whole, write->base) == companion->base) {
                const Frame *frame = write->node->frame;
                const Stmt *stmt = write->node->stmt;
                for (; frame->function != region->routine->function; frame = frame->parent)
                    stmt = frame->call;
                if (stmt == node_root(companion->node))
                    array_add_once(finder->record->accesses, write);
            }
}

/* ---- Pruning ---- */

static bool judge_cut(const Finder *finder, const RecordTest *test)
{
    Inquiry *inquiry = finder->inquiry;
    Record *record = finder->record;
    if (!pruning_only_skips(finder->uses, test))
        return false;
    const char *why = pruning_why_inexact(finder->uses, test);
    why = why || pruning_has_own_end(finder->uses) ? why : "nothing else limits the depth";
    EACH (Failure, failure, inquiry->failures)
        why = !why && failure->kind == FAILURE_INPUT ? "a branch that it cuts off can end the program" : why;
    if (why)
        grounds_doubt(record->grounds, REASON_FALSE_REDUCTION,
                      "the search may depend on when `%s' improves, since at %s %s", record->name,
                      evidence_where(inquiry, test->branch), why)
            ->ends[0] = evidence_end(inquiry, test->branch, "cut off here");
    else
        grounds_assume(record->grounds, ASSUME_BOUND, record->name, NULL);
    record->prunes = true;
    return true;
}

static bool judge_tests(const Finder *finder, bool is_mutual)
{
    EACH (RecordTest, test, finder->uses->tests)
        if (pruning_cuts_calls(test) && (is_mutual || !judge_cut(finder, test)))
            return false;
    return pruning_keeps_results(finder->uses, finder->record->prunes, finder->excused);
}

Record *record_find(Inquiry *inquiry, Region *whole, const GPtrArray *cell, bool is_mutual)
{
    Arena *arena = inquiry->checker->arena;
    RecordUses *uses = record_uses(whole, cell);
    const Access *first = cell->pdata[0];
    if (!uses || address_uses(whole, ((const Access *)uses->accesses->pdata[0])->base).tests_null)
        return NULL;
    Record *record = ARENA_NEW(arena, Record);
    *record = (Record){.name = arena_strdup(arena, spell_access(whole->arena, first)),
                       .falls = uses->falls,
                       .is_real = first->node->type.kind == TYPE_REAL,
                       .pointers = arena_list(arena),
                       .users = arena_list(arena),
                       .accesses = arena_list(whole->arena),
                       .grounds = grounds_new(arena)};
    Finder finder = {inquiry, arena, uses, record, arena_table(whole->arena)};
    g_ptr_array_extend(record->accesses, (GPtrArray *)cell, NULL, NULL);
    if (!find_users(&finder))
        return NULL;
    EACH (RecordStore, update, uses->stores) {
        const GPtrArray *companions = companions_of(&finder, update);
        g_hash_table_add(finder.excused, (void *)update->store);
        if (companions->len && !find_winner(&finder, update, companions))
            return NULL;
        add_companions(&finder, companions);
    }
    return judge_tests(&finder, is_mutual) && evidence_is_alone(inquiry, cell, record->grounds) ? record
                                                                                                : NULL;
}

void record_adopt(Inquiry *inquiry, const Record *record)
{
    remedy_apply(inquiry, REMEDY_WINNER, record->accesses, record->grounds);
}

static bool leaves_no_trace(const Inquiry *inquiry, const Record *record, const Access *write)
{
    if (!is_shared(write->base) || g_ptr_array_find(record->accesses, write, NULL) ||
        (write->base->object && write->base->object->kind == OBJECT_ERRNO))
        return true;
    EACH (Remedy, remedy, inquiry->remedies)
        if (remedy->kind == REMEDY_RESTORED && g_ptr_array_find((GPtrArray *)remedy->accesses, write, NULL))
            return true;
    return !depths_is_deeper(write->node) && write->base->atom->node &&
           write->base->atom->node->op == OP_PARAMETER;
}

void record_check_effects(Inquiry *inquiry, const Record *record)
{
    EACH (Access, write, record->prunes ? inquiry->region->accesses : NULL)
        if (write->writes && !leaves_no_trace(inquiry, record, write)) {
            grounds_block(inquiry->grounds, REASON_FALSE_REDUCTION,
                          "`%s' at %s shows which branches `%s' has cut off",
                          spell_access(inquiry->region->arena, write), evidence_where(inquiry, write->node),
                          record->name)
                ->ends[0] = evidence_end(inquiry, write->node, "written here");
            return;
        }
}

void record_claim(Arena *arena, const Record *record, GPtrArray *edits)
{
    EACH (RecordUser, user, record->users) {
        Declaration *edit = ARENA_NEW(arena, Declaration);
        *edit = (Declaration){user->definition->file, user->definition->body->span};
        g_ptr_array_add(edits, edit);
    }
}
