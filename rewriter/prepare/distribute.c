/* Distributes a counted loop along the components of its graph: each group of statements gets a loop of its
 * own, and a group in which no iteration depends on another can then be a parallel loop.
 *
 * All iterations of one group now come before those of the next. So no edge may lead from a group to an
 * earlier one, and no variable of the body may be used in two. That must be proved, for any value of the
 * macros. Each new header must count as the old one did, so the body may change nothing that the header
 * reads. Nothing may end the loop or the process early, and the program must not read errno, whose last
 * setter would change. */
#include "prepare/prepare.h"

#include "base/each.h"
#include "emit/text.h"
#include "facts/summarize.h"
#include "legal/admission.h"
#include "legal/header.h"
#include "legal/premises.h"
#include "plan/components.h"
#include "plan/stages.h"
#include "profile/profile.h"
#include "routine/operands.h"
#include "source/project.h"

typedef struct {
    PieceGraph *graph;
    const Variable *counter;
    PieceSet body, sequential;
    PieceSet later[MOST_PIECES];
} Distribution;

static bool is_free(const Edge *edge)
{
    return !edge->conflicts->len && !edge->grounds->reasons->len && !edge->grounds->assumptions->len &&
           !edge->grounds->guards->len;
}

/* ---- The header ---- */

static bool starts_alike(const Region *region, const Header *header)
{
    EACH (Token, token, source_tokens(region->statement->definition, header->start->span))
        if (token->is_name && header_written_variable(region, token->text))
            return false;
    return header->start_is_plain;
}

static bool meets_only_in_counter(const Distribution *distribution, const Piece *piece, const Edge *edge)
{
    EACH (Conflict, conflict, edge->conflicts) {
        const Base *base = conflict->second->base;
        if (!base->object || base->object->variable != distribution->counter || graph_writes(piece, base))
            return false;
    }
    return !edge->grounds->reasons->len && !edge->grounds->assumptions->len;
}

static bool is_plain(const Distribution *distribution, const Piece *piece)
{
    PieceGraph *graph = distribution->graph;
    if (piece->code->reasons->len || piece->failures->len || piece->ending)
        return false;
    return !piece->index ||
           (graph_can_move(piece->syntax) && !source_crossing_jump(piece->syntax, false) &&
            meets_only_in_counter(distribution, piece, graph_edge(graph, piece->index, 0, WHEN_LATER_PASS)));
}

/* ---- The groups ---- */

static void add_edges(Distribution *distribution, int first, int second)
{
    PieceGraph *graph = distribution->graph;
    if (!is_free(graph_edge(graph, first, second, WHEN_LATER_PASS))) {
        distribution->later[first] |= PIECE(second);
        distribution->sequential |= first >= second ? PIECE(second) : 0;
    }
    if (first >= second)
        return;
    if (!is_free(graph_edge(graph, first, second, WHEN_SAME_PASS)))
        distribution->later[first] |= PIECE(second);
    if (graph_shares_name(graph, first, second) ||
        graph_piece(graph, first)->syntax == graph_piece(graph, second)->syntax) {
        distribution->later[first] |= PIECE(second);
        distribution->later[second] |= PIECE(first);
    }
}

/* A variable of the body is new in each iteration, and a pointer may lead to it where no name does. */
static void join_users_of_local_storage(Distribution *distribution)
{
    EACH (Base, base, distribution->graph->inquiry->region->bases) {
        PieceSet users = 0;
        EACH (Piece, piece, base->local && base->object ? distribution->graph->pieces : NULL)
            EACH (Access, access, piece->accesses)
                users |= access->base == base ? PIECE(piece->index) : 0;
        for (PieceSet rest = users; rest; rest &= rest - 1)
            distribution->later[piece_first(rest)] |= users;
    }
}

/* Neighbours that both carry values stay in one loop. */
static int list_groups(Distribution *distribution, PieceSet *groups)
{
    for (PieceSet firsts = distribution->body; firsts; firsts &= firsts - 1)
        for (PieceSet seconds = distribution->body; seconds; seconds &= seconds - 1)
            add_edges(distribution, piece_first(firsts), piece_first(seconds));
    join_users_of_local_storage(distribution);
    int components = components_list(distribution->later, distribution->body, groups), count = 0;
    for (int i = 0; i < components; i++)
        if (count && groups[count - 1] & distribution->sequential && groups[i] & distribution->sequential)
            groups[count - 1] |= groups[i];
        else
            groups[count++] = groups[i];
    return count;
}

static void write_loops(Emitter *text, const PieceGraph *graph, const PieceSet *groups, int count)
{
    const Syntax *loop = graph->inquiry->region->statement;
    const char *header = g_strchomp((char *)text_of_part(text, loop, emit_header_span(loop)));
    GString *lines = arena_text(text->arena);
    for (int i = 0; i < count; i++) {
        GPtrArray *statements = arena_list(text->arena);
        for (PieceSet rest = groups[i]; rest; rest &= rest - 1)
            array_add_once(statements, graph_piece(graph, piece_first(rest))->syntax);
        g_string_append(lines, text_block(text, header, text_of_statements(text, statements, NULL)));
    }
    text_put(
        text, loop, loop,
        arena_printf(text->arena, "%s%s", text_comments(text, loop),
                     loop->parent->kind == SYNTAX_BLOCK ? lines->str : text_block(text, "", lines->str)));
}

/* ---- The loop ---- */

static Routines *routines_for(Arena *arena, const Plan *plan)
{
    Routines *routines = routines_new(plan->program, plan->options.effects, NULL);
    if (!routines)
        return NULL;
    arena_keep(arena, routines, (GDestroyNotify)routines_free);
    routines->summarize = summarize_routine;
    routines->sources = plan->sources;
    routines->outside = outside_new(arena, plan->program, plan->sources, project_read(arena, plan->program));
    return routines;
}

static Checker *checker_for(Arena *arena, const Plan *plan, Routines *routines)
{
    Checker *checker = ARENA_NEW(arena, Checker);
    *checker = (Checker){arena,
                         arena,
                         plan->program,
                         plan->sources,
                         routines,
                         .regions = arena_table(arena),
                         .thread_homes = arena_table(arena)};
    return checker;
}

/* Under NDEBUG the graph lacks what an assertion reads. */
static bool has_assertion(const Plan *plan, const Region *region)
{
    const Syntax *loop = region->statement;
    EACH (Frame, frame, region->routine->frames) {
        if (!frame->parent || function_is_system(frame->function) ||
            !source_span_holds(loop->definition, loop->span, frame->root->place))
            continue;
        const Definition *callee = source_definition(plan->sources, frame->function, NULL);
        if (!callee || source_expands(callee, callee->span, "assert"))
            return true;
    }
    return source_expands(loop->definition, loop->span, "assert");
}

/* The new loops stand under no #if, so they must rest on no setting. The generic graph has a symbol for each
 * macro that can be traced, and any other is among the premises. */
static bool has_same_code_always(Arena *arena, const Plan *plan, Routines *routines, const Loop *loop)
{
    Checker *checker = checker_for(arena, plan, routines);
    Region *region = admit_loop(checker, loop, grounds_new(arena));
    return region && !has_assertion(plan, region) &&
           !premises_of(evidence_open(checker, region), region->statement->span, false, false)->settings->len;
}

bool prepare_distribute(Arena *arena, const Plan *plan, const Syntax *statement, Preparation *preparation,
                        Edits *edits)
{
    g_autoptr(Arena) scratch = arena_new();
    const Loop *loop = preparation->loop;
    GPtrArray *statements = graph_body(scratch, statement);
    Routines *routines =
        statement->kind == SYNTAX_FOR && statements->len > 1 ? routines_for(scratch, plan) : NULL;
    Checker *checker = routines ? checker_for(scratch, plan, routines_most_generic(routines)) : NULL;
    Region *region = checker ? admit_loop(checker, loop, grounds_new(scratch)) : NULL;
    const Header *header = region ? header_of(checker, region, true, grounds_new(scratch)) : NULL;
    if (!header_is_plain(header) || !starts_alike(region, header) || region->routine->routines->errno_flow)
        return false;
    Distribution distribution = {stages_graph(checker, region), header->counter, .body = 0};
    if (!distribution.graph || distribution.graph->inquiry->grounds->reasons->len ||
        distribution.graph->inquiry->remedies->len)
        return false;
    EACH (Piece, piece, distribution.graph->pieces)
        if (!is_plain(&distribution, piece))
            return false;
    distribution.body = PIECE(distribution.graph->pieces->len) - 2;
    PieceSet groups[MOST_PIECES], parallel = 0;
    int count = list_groups(&distribution, groups);
    for (int i = 0; i < count; i++)
        parallel |= groups[i] & distribution.sequential ? 0 : groups[i];
    Emitter text = {.arena = scratch,
                    .definition = statement->definition,
                    .file = statement->definition->file,
                    .edits = edits,
                    .standing = arena_list(scratch)};
    write_loops(&text, distribution.graph, groups, count);
    preparation->action = arena_printf(arena, "distribute the loop into %d", count);
    preparation->outcome = "a parallel loop";
    preparation->freed = program_share(plan->program, graph_work_of(distribution.graph, parallel));
    return count > 1 && has_same_code_always(scratch, plan, routines, loop);
}
