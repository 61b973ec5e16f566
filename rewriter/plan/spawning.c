#include "plan/spawning.h"

#include "base/each.h"
#include "facts/depths.h"
#include "profile/profile.h"
#include "source/copying.h"

Spawn *spawning_owner(const Spawning *spawning, const Access *access)
{
    int index = calls_task_of(spawning->calls, access);
    return index < 0 ? NULL : spawning->plan->spawns->pdata[index];
}

bool spawning_is_in_call(const Spawning *spawning, const SelfCall *call, const Node *node)
{
    /* The result of a call that can throw is copied by a later statement at the same place. */
    bool takes_result = !node->frame->parent && node->op == OP_STORE && !node->library &&
                        (node->stmt == call->stmt || (node->object && node->object->in_register &&
                                                      node->stmt && node->stmt->id > call->stmt->id));
    return !takes_result &&
           (node_root(node) == call->stmt || region_span_holds(spawning->region, call->span, node));
}

static bool is_register(const Access *access)
{
    return access->base->object && access->base->object->in_register;
}

bool spawning_is_in_rest(const Spawning *spawning, const Spawn *spawn, const Node *node)
{
    EACH (Syntax, later, spawn->rest->statements)
        if (region_span_holds(spawning->region, later->span, node))
            return true;
    return false;
}

Region *spawning_whole(Spawning *spawning)
{
    if (!spawning->whole)
        spawning->whole = depths_whole(spawning->region);
    return spawning->whole;
}

const Variable *spawning_own_variable(const Base *base)
{
    const Object *object = base->object;
    return object && object->frame && !object->frame->parent && object->variable->name ? object->variable
                                                                                       : NULL;
}

/* ---- The statements that go with a call ---- */

static bool holds_call(const RecursionPlan *plan, const Syntax *statement)
{
    EACH (SelfCall, call, plan->calls)
        if (statement->span.begin <= call->span.begin && call->span.end <= statement->span.end)
            return true;
    return false;
}

/* A statement that goes with a call moves up past those between, which must not skip it or declare for it. */
static bool can_join_call(const Spawn *spawn, const Syntax *moved)
{
    const Syntax *call = spawn->call->statement;
    EACH (Syntax, between, call->parent->children)
        if (between->span.begin >= call->span.end && between->span.end <= moved->span.begin &&
            (source_crossing_jump(between, false) || source_declares_for(between, moved)))
            return false;
    return !source_crossing_jump(moved, false) && moved->kind != SYNTAX_DECLARATION &&
           !source_has_label(moved) && graph_can_move(moved);
}

static bool has_access(const Spawning *spawning, const Base *base, const Syntax *statement, bool writes)
{
    EACH (Access, access, base->accesses)
        if (access->writes == writes && region_span_holds(spawning->region, statement->span, access->node))
            return true;
    return false;
}

/* A scalar that the statement only assigns, or a variable that is no array and that the call writes. */
static bool takes_result(const Spawning *spawning, const Spawn *spawn, const Base *base)
{
    const Variable *variable = spawning_own_variable(base);
    const Syntax *statement = spawn->call->statement;
    if (!variable || !has_access(spawning, base, statement, true))
        return false;
    return base->object->in_register ? !has_access(spawning, base, statement, false)
                                     : variable->type.bits || !variable->rank;
}

static bool uses_result(const Spawning *spawning, const Spawn *spawn, const Syntax *later)
{
    EACH (Base, base, spawning->region->bases)
        if (takes_result(spawning, spawn, base) && has_access(spawning, base, later, false))
            return true;
    return false;
}

/* A declaration that goes into the task takes all users of its variables with it. */
static void find_users(Spawning *spawning, Spawn *spawn, const Syntax *later)
{
    const Syntax *statement = spawn->call->statement;
    bool uses = false;
    EACH (Declarator, declarator, source_declarators(statement)) {
        const Variable *variable = task_variable(statement, declarator);
        uses |= !variable || source_mentions(later, variable)->len;
    }
    if (!uses)
        return;
    g_ptr_array_add(spawn->rest->statements, (Syntax *)later);
    if (!can_join_call(spawn, later) || holds_call(spawning->plan, later))
        grounds_block(spawning->grounds, REASON_EARLY_EXIT,
                      "what follows the call at %s depends on its result",
                      place_text(spawning->grounds->arena, spawn->call->stmt->place));
}

static void find_rest(Spawning *spawning, Spawn *spawn)
{
    const Syntax *statement = spawn->call->statement;
    if (spawn->is_hoisted || statement->parent->kind != SYNTAX_BLOCK)
        return;
    EACH (Syntax, later, statement->parent->children) {
        if (later->span.begin < statement->span.end)
            continue;
        if (statement->kind == SYNTAX_DECLARATION && !spawn->is_declared_apart)
            find_users(spawning, spawn, later);
        else if (holds_call(spawning->plan, later) || later->span.end > spawning->plan->last->span.end)
            return;
        else if (uses_result(spawning, spawn, later) && can_join_call(spawn, later))
            g_ptr_array_add(spawn->rest->statements, later);
    }
}

void spawning_sort(Spawning *spawning, int levels)
{
    guint count = spawning->plan->spawns->len;
    GPtrArray **accesses = ARENA_ARRAY(spawning->region->arena, GPtrArray *, count + 1);
    for (guint i = 0; i <= count; i++)
        accesses[i] = arena_list(spawning->region->arena);
    EACH (Spawn, spawn, spawning->plan->spawns)
        find_rest(spawning, spawn);
    bool has_started = spawning->plan->loop != NULL;
    EACH (Access, access, spawning->region->accesses) {
        Spawn *owner = NULL;
        bool is_final = false;
        EACH (Spawn, spawn, spawning->plan->spawns) {
            bool in_statement =
                region_span_holds(spawning->region, spawn->call->statement->span, access->node);
            in_statement |= spawning_is_in_rest(spawning, spawn, access->node);
            owner = spawning_is_in_call(spawning, spawn->call, access->node) ||
                            (in_statement && !spawn->is_hoisted)
                        ? spawn
                        : owner;
            is_final |= in_statement && spawn->is_hoisted;
        }
        /* What comes before a nested call may compute an argument. */
        EACH (Spawn, spawn, is_final && !owner ? spawning->plan->spawns : NULL)
            if (spawn->call->is_nested && node_root(access->node)->id < spawn->call->stmt->id) {
                is_final = false;
                has_started = true;
            }
        has_started |= owner != NULL;
        guint index = count;
        if (g_ptr_array_find(spawning->plan->spawns, owner, &index) || (has_started && !is_final))
            g_ptr_array_add(accesses[index], access);
    }
    spawning->calls = calls_new(spawning->inquiry, accesses, (int)count, levels,
                                (Span){spawning->plan->first->span.begin, spawning->plan->last->span.end});
}

void spawning_object_to(Spawning *spawning, const Access *first, const Access *second)
{
    grounds_add(spawning->grounds, conflict_reason(spawning->inquiry, first, second, WHEN_SAME_PASS, NULL));
}

/* ---- Lifetimes ---- */

/* Whether a place lies in a block inside the statements with the calls. Such a block ends before the wait. */
static bool is_in_inner_block(const Spawning *spawning, Place place)
{
    const Syntax *first = spawning->plan->first, *last = spawning->plan->last;
    const Syntax *statement = source_statement_at(first->definition, place);
    return first != last && statement &&
           source_span_holds(first->definition, (Span){first->span.begin, last->span.end}, place) &&
           (statement->parent != first->parent || statement->children->len);
}

bool spawning_ends_before_wait(const Spawning *spawning, const Base *base)
{
    if (spawning->plan->loop)
        return base->local;
    if (base->object && base->object->variable->name)
        return is_in_inner_block(spawning, base->object->variable->place);
    EACH (Access, access, base->accesses)
        if (!spawning_owner(spawning, access) && node_root(access->node) &&
            is_in_inner_block(spawning, node_root(access->node)->place))
            return true;
    return false;
}

void spawning_object_to_end(Spawning *spawning, const Base *base)
{
    grounds_block(spawning->grounds, REASON_NO_PRIVATE_COPY,
                  "`%s' ends with its %s, while a task may still use it", base->name,
                  spawning->plan->loop ? "iteration" : "block");
}

/* No clause copies an array of run-time length for a task, whichever pointer leads to it. */
static void check_sized_arrays(Spawning *spawning)
{
    EACH (Access, access, spawning->region->accesses) {
        const Node *block = access->base->atom->node;
        if (block && node_allocates(block) && block->library->flags & LIBC_ON_STACK &&
            !block->frame->parent && spawning_owner(spawning, access) &&
            (spawning->plan->loop ? access->base->local : is_in_inner_block(spawning, node_place(block))))
            spawning_object_to_end(spawning, access->base);
    }
}

/* No clause can name a compound literal, or what a structured binding stands for. */
static void check_unnamed_storage(Spawning *spawning)
{
    EACH (Base, base, spawning->region->bases) {
        const Object *object = base->object;
        bool is_unnamed = object && object->frame && !object->frame->parent && !object->variable->name;
        bool in_task = false, outside = false;
        EACH (Access, access,
              is_unnamed && spawning_ends_before_wait(spawning, base) ? base->accesses : NULL) {
            in_task |= spawning_owner(spawning, access) != NULL;
            outside |= spawning_owner(spawning, access) == NULL;
        }
        if (in_task && outside)
            grounds_block(spawning->grounds, REASON_NO_PRIVATE_COPY,
                          "an object with no name ends with its block, while a task may still use it");
    }
}

/* ---- Text that moves ---- */

/* The statement that takes the last results must not feed their calls, and scalars that a task's later
 * statements read must be the same as when it is spawned. */
static void check_moved_code(Spawning *spawning)
{
    EACH (Access, read, spawning->region->accesses) {
        const Spawn *spawn = spawning_owner(spawning, read);
        EACH (Access, write, spawn && !read->writes && is_register(read) ? read->base->accesses : NULL) {
            bool is_final = spawn->is_hoisted && !spawning_owner(spawning, write) &&
                            region_span_holds(spawning->region, spawn->call->statement->span, write->node);
            bool is_passed = !spawning_owner(spawning, write) && spawn->rest->statements->len &&
                             node_root(read->node)->id > spawn->call->stmt->id &&
                             write->node->stmt->id > spawn->call->stmt->id;
            if (write->writes && (is_final || is_passed) && node_is_before(write->node, read->node))
                spawning_object_to(spawning, write, read);
        }
    }
}

static bool is_named_by_call(const SelfCall *call, const Variable *variable)
{
    if (!variable)
        return true;
    Mentions mentions = source_survey(call->statement, call->span, variable);
    return mentions.spans->len || mentions.is_hidden;
}

/* The calls of the last statement run before all the rest of it, so they must need nothing that it declares
 * or stores ahead of them, and change no variable that it has read by then. */
static void check_hoisted_call(Spawning *spawning, const Spawn *spawn)
{
    const Syntax *statement = spawn->call->statement;
    GPtrArray *ahead = arena_list(spawning->region->arena), *own = arena_list(spawning->region->arena);
    EACH (Declarator, declarator,
          statement->kind == SYNTAX_DECLARATION ? source_declarators(statement) : NULL)
        if (is_named_by_call(spawn->call, task_variable(statement, declarator)))
            grounds_block(spawning->grounds, REASON_NOT_EDITABLE,
                          "the call at %s needs `%s' of its own declaration",
                          place_text(spawning->grounds->arena, spawn->call->stmt->place), declarator->name);
    EACH (Access, access, spawning->region->accesses)
        if (spawning_owner(spawning, access) == spawn)
            g_ptr_array_add(own, access);
    EACH (Access, access, evidence_accesses(spawning->inquiry, statement->span)) {
        const Object *object = access->base->object;
        bool is_named = object && object->variable && object->variable->name;
        if (!spawning_owner(spawning, access) && !is_register(access) &&
            node_root(access->node)->id < spawn->call->stmt->id &&
            (is_named || (access->writes && !access->base->local)))
            g_ptr_array_add(ahead, access);
    }
    EACH (Conflict, conflict,
          evidence_conflicts(spawning->inquiry, ahead, own, WHEN_SAME_PASS, spawning->grounds))
        grounds_add(spawning->grounds, conflict->reason);
}

void spawning_check_text(Spawning *spawning)
{
    check_moved_code(spawning);
    EACH (Spawn, spawn, spawning->plan->spawns) {
        if (spawn->is_hoisted)
            check_hoisted_call(spawning, spawn);
        if (spawn->is_declared_apart && !task_can_hoist(spawn->call->statement))
            grounds_block(spawning->grounds, REASON_NOT_EDITABLE,
                          "the declaration at %s cannot be split from its value",
                          place_text(spawning->grounds->arena, spawn->call->stmt->place));
    }
    check_sized_arrays(spawning);
    check_unnamed_storage(spawning);
}
