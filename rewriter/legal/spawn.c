#include "legal/spawn.h"

#include "base/each.h"

/* A clause copies the object behind a reference, and not the reference. */
static bool is_plain_scalar(const PieceGraph *graph, const Variable *variable)
{
    const Object *object = routine_object(graph->inquiry->region->routine, variable);
    return object && object->in_register && variable->type.bits && !variable->is_reference &&
           !variable->is_volatile && !variable->is_vla && !variable->is_class;
}

static bool is_declared_by(const Piece *piece, const Variable *variable)
{
    return variable && variable->name &&
           source_span_holds(piece->syntax->definition, piece->span, variable->place);
}

/* -1 where the piece also declares another kind of variable. */
static int count_scalars(const PieceGraph *graph, const Piece *piece)
{
    int count = 0;
    EACH (Variable, variable, piece->syntax->definition->function->variables) {
        if (!is_declared_by(piece, variable))
            continue;
        if (!is_plain_scalar(graph, variable))
            return -1;
        count++;
    }
    return count;
}

bool spawn_can_part(const PieceGraph *graph, const Piece *piece)
{
    if (!piece->index)
        return count_scalars(graph, piece) >= 0;
    if (source_makes_lasting_object(piece->syntax))
        return false;
    if (piece->syntax->kind != SYNTAX_DECLARATION)
        return true;
    int count = count_scalars(graph, piece);
    return count > 0 && count == (int)source_declarators(piece->syntax)->len;
}

PieceSet spawn_scope(const PieceGraph *graph, const Piece *piece)
{
    const Syntax *block = piece->index ? piece->syntax->parent : graph->inquiry->region->statement;
    /* The head of an `if` has that `if` for its block, and an arm without braces is its own. */
    size_t end = !piece->index || block->kind == SYNTAX_BLOCK || block->span.begin == piece->span.begin
                     ? block->span.end
                     : piece->span.end;
    PieceSet scope = PIECE(piece->index);
    EACH (Piece, later, graph->pieces)
        scope |= later->index > piece->index && later->span.end <= end ? PIECE(later->index) : 0;
    return scope;
}

/* Any other pointer had its value before the loop began. */
static bool is_set_in_loop(const Base *base)
{
    if (base->object || base->atom->depth == DEPTH_FIXED)
        return false;
    return !base->parent || base->parent->written || is_set_in_loop(base->parent);
}

bool spawn_may_hand_on(const Piece *first, const Piece *second)
{
    bool uses_new = false;
    EACH (Access, access, first->accesses)
        uses_new |= access->base->local && !access->base->object;
    EACH (Access, access, uses_new ? second->accesses : NULL)
        if (!access->base->local && is_set_in_loop(access->base))
            return true;
    return false;
}

Remedy *spawn_scratch(PieceGraph *graph, const Base *base)
{
    const Usage *usage = graph_usage(graph, base);
    return usage && !usage->shared && !usage->exposed ? remedy_temporary(graph, base) : NULL;
}

Remedy *spawn_snapshot(const PieceGraph *graph, const Base *base, PieceSet spawned)
{
    const Variable *variable = base->object ? base->object->variable : NULL;
    if (!variable || !variable->name || !is_plain_scalar(graph, variable))
        return NULL;
    EACH (Piece, piece, graph->pieces)
        if (spawned & PIECE(piece->index) && graph_writes(piece, base))
            return NULL;
    Remedy *remedy = ARENA_NEW(graph->inquiry->region->arena, Remedy);
    *remedy = (Remedy){.kind = REMEDY_SNAPSHOT, .base = base, .members = spawned};
    return remedy;
}

static void refuse(const Piece *piece, const char *cause, Grounds *grounds)
{
    grounds_block(grounds, REASON_NOT_EDITABLE, "the statement at %s %s",
                  grounds_where(grounds, piece->syntax->definition, piece->span.begin), cause);
}

static bool has_remedy(const Schedule *schedule, const Base *base)
{
    EACH (Remedy, remedy, schedule->remedies)
        if (remedy->base == base)
            return true;
    return false;
}

/* Whether one of the `users` has no copy of a variable that the piece declares and the loop writes. */
static bool shares_declared(const Schedule *schedule, const Piece *declaration, PieceSet users)
{
    EACH (Piece, user, schedule->graph->pieces)
        EACH (Access, access, users & PIECE(user->index) ? user->accesses : NULL) {
            const Base *base = access->base;
            if (base->object && base->written && is_declared_by(declaration, base->object->variable) &&
                !has_remedy(schedule, base))
                return true;
        }
    return false;
}

static void check_group(const Schedule *schedule, const Group *group, PieceSet spawned, Grounds *grounds)
{
    const PieceGraph *graph = schedule->graph;
    for (PieceSet rest = group->members; rest; rest &= rest - 1) {
        const Piece *piece = graph_piece(graph, piece_first(rest));
        PieceSet later = spawn_scope(graph, piece) & ~group->members;
        if (later && !spawn_can_part(graph, piece) && (later & spawned || !group->is_spawner))
            refuse(piece, "makes an object that must last while later statements run", grounds);
        if (shares_declared(schedule, piece, later & spawned))
            refuse(piece, "declares a variable that a task would use after its end", grounds);
        if (!piece->index || !source_crossing_jump(piece->syntax, false))
            continue;
        /* The header waits at the end of the body, which a `continue` skips. */
        if (!group->is_spawner || source_jump(piece->syntax, SYNTAX_GOTO) ||
            source_jump(piece->syntax, SYNTAX_RETURN) ||
            (source_jump(piece->syntax, SYNTAX_CONTINUE) && schedule->groups[0].links & ~group->links))
            refuse(piece, "jumps where the tasks cannot follow", grounds);
    }
}

static void check_blocks(const Schedule *schedule, int task, Grounds *grounds)
{
    const Group *own = &schedule->groups[task];
    PieceSet beside = 0;
    for (int i = 0; i < schedule->count; i++)
        if (i != task && !(own->links & PIECE(i)) && !(schedule->groups[i].links & PIECE(task)))
            beside |= schedule->groups[i].members;
    EACH (Piece, first, schedule->graph->pieces)
        EACH (Piece, second, schedule->graph->pieces)
            if (own->members & PIECE(first->index) && beside & PIECE(second->index) &&
                spawn_may_hand_on(first, second))
                refuse(first, "uses a new block that a later iteration may reach", grounds);
}

/* Code between the pieces, such as a destructor at the brace of an arm, would have no edges. */
static bool holds_all_accesses(const PieceGraph *graph)
{
    g_autoptr(GHashTable) held = g_hash_table_new(NULL, NULL);
    EACH (Piece, piece, graph->pieces)
        EACH (Access, access, piece->accesses)
            g_hash_table_add(held, access);
    EACH (Access, access, graph->inquiry->region->accesses)
        if (!g_hash_table_contains(held, access))
            return false;
    return true;
}

/* The start of a `for` is no part of the region, but it runs in the team, which no exception may leave. */
static bool start_can_throw(const Syntax *loop)
{
    EACH (Stmt, stmt, loop->definition->cxx ? loop->definition->function->stmts : NULL)
        if (stmt->kind == STMT_CALL && source_span_holds(loop->definition, loop->init, stmt->place))
            return true;
    return false;
}

void spawn_check(const Schedule *schedule, Grounds *grounds)
{
    PieceSet spawned = 0;
    if (!schedule->count || !schedule->groups[0].is_spawner)
        return;
    for (int i = 0; i < schedule->count; i++)
        spawned |= schedule->groups[i].is_spawner ? 0 : schedule->groups[i].members;
    for (int i = 0; i < schedule->count; i++) {
        check_group(schedule, &schedule->groups[i], spawned, grounds);
        if (!schedule->groups[i].is_spawner)
            check_blocks(schedule, i, grounds);
    }
    if (start_can_throw(schedule->graph->inquiry->region->statement))
        refuse(graph_piece(schedule->graph, 0), "starts with a call that may throw", grounds);
    if (!holds_all_accesses(schedule->graph))
        refuse(graph_piece(schedule->graph, 0), "runs code that belongs to none of its statements", grounds);
}
