#include "plan/roles.h"

#include "base/each.h"
#include "legal/failures.h"
#include "legal/spawn.h"
#include "plan/unset.h"
#include "source/heads.h"

/* Parts of the loop's work: a light piece has less than the first, and no piece may have the second. */
static const double light_part = 0.05, most_part = 0.85;

/* ---- The pieces ---- */

static double work_of(const Syntax *statement)
{
    return graph_work(statement->definition, statement->span);
}

/* An object ends at the brace of its arm, which is no piece's text. */
static const Syntax *head_to_open(const LoopBody *body, Arena *arena, const Syntax *statement)
{
    if (statement->kind != SYNTAX_IF || work_of(statement) < light_part * body->loop->work)
        return NULL;
    EACH (Syntax, arm, statement->children)
        EACH (Syntax, inner, graph_statements(arena, arm))
            if (!graph_can_move(inner) || source_makes_lasting_object(inner))
                return NULL;
    return source_if_head(statement);
}

static bool add_statements(LoopBody *body, Arena *arena, GPtrArray *pieces, Syntax *arm, Position where)
{
    EACH (Syntax, statement, graph_statements(arena, arm)) {
        int index = (int)pieces->len;
        if (index + 1 >= MOST_PIECES || !graph_can_move(statement) || source_declares_bindings(statement))
            return false;
        const Syntax *head = head_to_open(body, arena, statement);
        g_ptr_array_add(pieces, head ? (Syntax *)head : statement);
        for (guint i = 0; head && i < statement->children->len; i++)
            if (!add_statements(body, arena, pieces, statement->children->pdata[i],
                                (Position){.head = index, .in_else = i > 0}))
                return false;
        body->positions[index] = (Position){statement, where.head, where.in_else, (int)pieces->len - 1};
    }
    return true;
}

LoopBody *roles_open_body(Planner *planner, const Loop *loop, Region *region)
{
    Arena *arena = planner->scratch;
    const Syntax *statement = region->statement;
    Syntax *block = statement->children->pdata[0];
    if (statement->kind == SYNTAX_RANGE_FOR || statement->in_macro || block->kind != SYNTAX_BLOCK ||
        block->in_macro || !graph_can_move(statement) || source_crossing_jump(statement, false))
        return NULL;
    LoopBody *body = ARENA_NEW(arena, LoopBody);
    GPtrArray *pieces = arena_list(arena);
    body->loop = loop;
    g_ptr_array_add(pieces, graph_header(region));
    if (!add_statements(body, arena, pieces, block, (Position){.head = 0}))
        return NULL;
    EACH (Syntax, piece, pieces)
        if (work_of(piece) > most_part * loop->work)
            return NULL;
    body->count = (int)pieces->len;
    body->positions[0] = (Position){.statement = statement};
    body->graph = graph_new(evidence_open(planner->checker, region), pieces, NULL);
    return body;
}

/* ---- Remedies and links ---- */

/* A compiler warns where a task copies a variable that may have no value. */
static bool has_value(const PieceGraph *graph, const Usage *usage)
{
    const Piece *first = graph_piece(graph, piece_first(usage->touches));
    if (usage->kills & ~usage->exposed & PIECE(first->index) &&
        !(usage->touches & ~spawn_scope(graph, first)))
        return true;
    return !usage->base->local && !unset_at_start(graph->inquiry->region, usage->variable);
}

static GPtrArray *find_remedies(PieceGraph *graph, PieceSet spawned)
{
    GPtrArray *remedies = arena_list(graph->inquiry->region->arena);
    EACH (Usage, usage, graph->usages) {
        Remedy *remedy = usage->touches & spawned ? spawn_scratch(graph, usage->base) : NULL;
        if (!remedy && usage->touches & spawned && has_value(graph, usage))
            remedy = spawn_snapshot(graph, usage->base, spawned);
        if (remedy)
            g_ptr_array_add(remedies, remedy);
    }
    return remedies;
}

const Remedy *roles_remedy(const Roles *roles, const Base *base)
{
    EACH (Remedy, remedy, roles->remedies)
        if (remedy->base == base)
            return remedy;
    return NULL;
}

static bool must_precede(const Roles *roles, const Schedule *schedule, int first, int second, When when)
{
    const Edge *edge = graph_edge(schedule->graph, first, second, when);
    EACH (Conflict, conflict, edge->conflicts)
        if (!conflict->first || conflict->first->base != conflict->second->base ||
            !roles_remedy(roles, conflict->second->base))
            return true;
    Grounds *errors = grounds_new(schedule->graph->inquiry->region->arena);
    failures_check(schedule, first, second, when, errors);
    return edge->grounds->reasons->len || errors->reasons->len;
}

/* A task may keep such a scalar in a variable of its own, and write it back on every path. */
static bool share_scalar(const Roles *roles, const PieceGraph *graph, PieceSet pair)
{
    EACH (Usage, usage, graph->usages)
        if (usage->variable->type.bits && (usage->touches & pair) == pair && usage->writes & pair &&
            !roles_remedy(roles, usage->base))
            return true;
    return false;
}

/* The header also runs after the body. What the spawner does comes before all later tasks anyway. */
static void find_links(const LoopBody *body, Roles *roles)
{
    Schedule *schedule = schedule_new(body->graph);
    schedule->remedies = roles->remedies = find_remedies(body->graph, roles->spawned);
    schedule->trailing = PIECE(0);
    memset(roles->links, 0, sizeof roles->links);
    for (PieceSet rest = roles->spawned; rest; rest &= rest - 1)
        for (int task = piece_first(rest), other = 0; other < body->count; other++) {
            if (other == task || roles->links[task] & PIECE(other))
                continue;
            if (share_scalar(roles, body->graph, PIECE(task) | PIECE(other)) ||
                spawn_may_hand_on(graph_piece(body->graph, task), graph_piece(body->graph, other)) ||
                ((task < other || !other) && must_precede(roles, schedule, task, other, WHEN_SAME_PASS)) ||
                must_precede(roles, schedule, task, other, WHEN_LATER_PASS)) {
                roles->links[task] |= PIECE(other);
                roles->links[other] |= PIECE(task);
            }
        }
}

/* ---- Roles ---- */

/* Joins a piece with a later one in its block, and with the whole statement that holds that. */
static void join(const LoopBody *body, Roles *roles, int first, int last)
{
    while (body->positions[last].head != body->positions[first].head)
        last = body->positions[last].head;
    roles->joined |= (PIECE(body->positions[last].last + 1) - 1) & ~(PIECE(first + 1) - 1);
}

static PieceSet users_of(const PieceGraph *graph, const Piece *declaration)
{
    PieceSet users = 0, scope = spawn_scope(graph, declaration) & ~PIECE(declaration->index);
    EACH (Piece, piece, graph->pieces)
        users |= scope & PIECE(piece->index) && graph_uses_name(piece, declaration) ? PIECE(piece->index) : 0;
    return users;
}

static bool only_sets_scalars(const Piece *piece)
{
    EACH (Access, access, piece->accesses) {
        const Object *object = access->base->object;
        if (access->writes &&
            !(object && (object->in_register || object->kind == OBJECT_ERRNO || access->base->local)))
            return false;
    }
    return true;
}

/* A run of joined pieces stays if one of them must, or if all of them can. */
static PieceSet find_spawned(const LoopBody *body, PieceSet joined, PieceSet must_stay, PieceSet can_stay)
{
    PieceSet spawned = 0, run = 0;
    for (int i = 0; i < body->count; i++) {
        run |= PIECE(i);
        if (joined & PIECE(i + 1))
            continue;
        spawned |= run & must_stay || !(run & ~can_stay) ? 0 : run;
        run = 0;
    }
    return spawned;
}

static bool shares_declared(const LoopBody *body, const Roles *roles, const Piece *declaration)
{
    EACH (Usage, usage, body->graph->usages)
        if (graph_declares(declaration, usage->variable) && usage->touches & roles->spawned &&
            !roles_remedy(roles, usage->base))
            return true;
    return false;
}

/* A task takes along what its conditions decide on, and all users of what it declares. */
static void join_dependents(const LoopBody *body, Roles *roles)
{
    for (int i = 1; i < body->count; i++) {
        const Piece *piece = graph_piece(body->graph, i);
        bool is_spawned = roles->spawned & PIECE(i);
        if (is_spawned)
            join(body, roles, i, i);
        PieceSet users = is_spawned || shares_declared(body, roles, piece) ? users_of(body->graph, piece) : 0;
        if (users)
            join(body, roles, i, piece_last(users));
    }
}

Roles roles_assign(const LoopBody *body, bool spawner_waits)
{
    const PieceGraph *graph = body->graph;
    Roles roles = {.joined = 0};
    PieceSet jumps = PIECE(0), deciding = 0, can_stay = 0;
    for (int i = 1; i < body->count; i++) {
        const Piece *piece = graph_piece(graph, i);
        bool is_head = piece->syntax != body->positions[i].statement;
        if (!spawn_can_part(graph, piece))
            join(body, &roles, i, is_head ? i : piece_last(spawn_scope(graph, piece)));
        jumps |= source_crossing_jump(piece->syntax, false) ? PIECE(i) : 0;
        deciding |= spawner_waits && (is_head || users_of(graph, piece)) ? PIECE(i) : 0;
        can_stay |= piece->work < light_part * body->loop->work && only_sets_scalars(piece) ? PIECE(i) : 0;
    }
    for (bool again = true; again;) {
        PieceSet joined = roles.joined, could_stay = can_stay, alone = ~(joined | joined >> 1);
        roles.spawned = find_spawned(body, joined, jumps | (deciding & alone), can_stay);
        find_links(body, &roles);
        for (int i = 1; i < body->count; i++)
            can_stay &= roles.links[i] & roles.spawned ? ~PIECE(i) : ~(PieceSet)0;
        join_dependents(body, &roles);
        again = roles.joined != joined || can_stay != could_stay;
    }
    return roles;
}
