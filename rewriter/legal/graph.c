#include "legal/graph.h"

#include "base/each.h"
#include "facts/control.h"
#include "facts/coverage.h"
#include "facts/liveness.h"
#include "legal/frame.h"
#include "facts/ending.h"
#include "legal/copy.h"
#include "legal/stack.h"

double graph_work(const Definition *definition, Span span)
{
    double work = 0;
    EACH (Stmt, stmt, definition->function->stmts)
        if (stmt->work > 0 && source_span_holds(definition, span, stmt->place))
            work += stmt->work;
    return work;
}

bool graph_can_move(const Syntax *statement)
{
    const Definition *definition = statement->definition;
    return !statement->shares_span && statement->kind != SYNTAX_LABEL && statement->kind != SYNTAX_OTHER &&
           !source_has_directive(definition, statement->span) && !source_has_openmp(statement) &&
           !source_has_loop_pragma(statement) && source_can_indent(statement) &&
           !source_expands(definition, statement->span, "__COUNTER__") && !frame_call_in(statement);
}

GPtrArray *graph_statements(Arena *arena, Syntax *body)
{
    GPtrArray *statements = arena_list(arena);
    if (body->kind == SYNTAX_BLOCK && !body->in_macro)
        g_ptr_array_extend(statements, body->children, NULL, NULL);
    else
        g_ptr_array_add(statements, body);
    return statements;
}

GPtrArray *graph_body(Arena *arena, const Syntax *loop)
{
    return graph_statements(arena, loop->children->pdata[loop->children->len - 1]);
}

Syntax *graph_header(const Region *region)
{
    const Syntax *loop = region->statement;
    Syntax *header = ARENA_NEW(region->arena, Syntax);
    *header = (Syntax){.kind = SYNTAX_EXPRESSION,
                       .definition = loop->definition,
                       .span = loop->kind == SYNTAX_DO ? (Span){region->inside.end, loop->span.end}
                                                       : (Span){loop->span.begin, region->inside.begin}};
    return header;
}

static bool always_runs(Region *region, const Piece *piece, const Node *node)
{
    EACH (Node, branch, control_branches_of(region, node))
        if (region_span_holds(region, piece->syntax->span, branch))
            return false;
    return true;
}

static void note_use(Region *region, Usage *usage, const Piece *piece)
{
    GPtrArray *accesses = arena_list(region->arena);
    PieceSet bit = PIECE(piece->index);
    EACH (Access, access, piece->accesses) {
        if (access->base != usage->base)
            continue;
        const RoutineLoop *loop = access->node->block->loop;
        g_ptr_array_add(accesses, access);
        usage->touches |= bit;
        usage->writes |= access->writes ? bit : 0;
        if (access->writes && loop && loop->header->order > region->begin.block->order)
            usage->hot |= bit;
        if (access->writes && access->exact && !(usage->kills & bit) &&
            poly_equal(access->size, poly_constant(region->arena, usage->variable->size)) &&
            always_runs(region, piece, access->node))
            usage->kills |= bit;
    }
    if (accesses->len && coverage_of(region, accesses).kind != COVERAGE_FULL)
        usage->exposed |= bit;
}

/* What a piece reads on its way to an end must reach it like any other value, whichever copy holds it. */
static void add_ending_reads(PieceGraph *graph)
{
    Region *region = graph->inquiry->region;
    EACH (Base, base, region->bases)
        EACH (Access, read, base->written ? ending_reads(region, base->accesses) : NULL)
            EACH (Piece, piece, graph->pieces)
                if (region_span_holds(region, piece->syntax->span, read->node))
                    g_ptr_array_add(piece->accesses, read);
}

static void find_usages(PieceGraph *graph)
{
    Region *region = graph->inquiry->region;
    gint64 stacked = 0;
    EACH (Base, base, region->bases) {
        const Object *object = base->object;
        const Variable *variable = object ? object->variable : NULL;
        if (!variable || !variable->name || (object->frame && object->frame->parent) || !base->written ||
            !copy_can_replace(graph->inquiry, base))
            continue;
        Usage *usage = ARENA_NEW(region->arena, Usage);
        *usage = (Usage){
            .base = base, .variable = variable, .live = liveness_after(region, base) != LIVENESS_DEAD};
        usage->shared = !copy_is_plain(graph->inquiry, base) ||
                        !stack_suits(graph->inquiry, variable->size + (variable->type.bits ? 0 : stacked));
        stacked += usage->shared ? 0 : variable->size;
        EACH (Piece, piece, graph->pieces)
            note_use(region, usage, piece);
        g_ptr_array_add(graph->usages, usage);
    }
}

static GPtrArray *find_conflicts(PieceGraph *graph, int first, int second, When when, Grounds *grounds)
{
    return evidence_conflicts(graph->inquiry, graph_piece(graph, first)->accesses,
                              graph_piece(graph, second)->accesses, when, grounds);
}

PieceGraph *graph_empty(Inquiry *inquiry)
{
    Arena *arena = inquiry->region->arena;
    PieceGraph *graph = ARENA_NEW(arena, PieceGraph);
    *graph = (PieceGraph){.inquiry = inquiry,
                          .pieces = arena_list(arena),
                          .usages = arena_list(arena),
                          .find_conflicts = find_conflicts,
                          .temporaries = arena_table(arena)};
    return graph;
}

Piece *graph_add(PieceGraph *graph, const Syntax *syntax, GPtrArray *accesses)
{
    Piece *piece = ARENA_NEW(graph->inquiry->region->arena, Piece);
    *piece = (Piece){.index = (int)graph->pieces->len,
                     .syntax = syntax,
                     .span = syntax->span,
                     .accesses = accesses,
                     .failures = arena_list(graph->inquiry->region->arena),
                     .code = grounds_new(graph->inquiry->checker->arena)};
    EACH (Access, access, accesses)
        piece->uses_stream |= access->node->stream;
    g_ptr_array_add(graph->pieces, piece);
    return piece;
}

/* Of a split statement, the piece is its call or the rest. */
static void add_piece(PieceGraph *graph, const Syntax *statement, const SplitCall *split, bool is_call)
{
    Inquiry *inquiry = graph->inquiry;
    GPtrArray *accesses = arena_list(inquiry->region->arena);
    double call_work = 0;
    EACH (Stmt, stmt, split ? split->stmts : NULL)
        call_work += stmt->work;
    EACH (Access, access, evidence_accesses(inquiry, statement->span))
        if (!split || g_ptr_array_find(split->stmts, node_root(access->node), NULL) == is_call)
            g_ptr_array_add(accesses, access);
    Piece *piece = graph_add(graph, statement, accesses);
    piece->work = is_call ? call_work : graph_work(statement->definition, statement->span) - call_work;
    EACH (Failure, failure, inquiry->failures)
        if (region_span_holds(inquiry->region, statement->span, failure->witness) &&
            (!split || g_ptr_array_find(split->stmts, node_root(failure->witness), NULL) == is_call))
            g_ptr_array_add(piece->failures, failure);
    piece->is_call = is_call;
    evidence_check_code(inquiry, statement->span, piece->code);
}

/* Whether the code is a destructor or a cleanup function of a variable that another statement declares. */
static bool ends_other_object(const Piece *piece, const Node *node)
{
    const Frame *frame = node->frame;
    while (frame->parent && frame->parent->parent)
        frame = frame->parent;
    const Node *self = frame->parent && frame->function->parameter_count ? frame->parameters[0] : NULL;
    const Object *object = self && node_source(self)->op == OP_ADDRESS ? node_source(self)->object : NULL;
    return object && object->variable && object->variable->name && !graph_declares(piece, object->variable);
}

/* Whether the node runs only after a later statement has. */
static bool is_delayed(const PieceGraph *graph, const Piece *piece, const Node *node)
{
    EACH (Piece, later, graph->pieces)
        if (later->index > piece->index && later->accesses->len &&
            node_is_before(((const Access *)later->accesses->pdata[0])->node, node))
            return true;
    return false;
}

/* GCC puts a destructor at the closing brace of the body, which is no statement's text. In a patch it goes
 * wherever the declaration does, so it counts as a part of that piece. */
static void add_ending(PieceGraph *graph, Piece *piece)
{
    Inquiry *inquiry = graph->inquiry;
    Region *region = inquiry->region;
    Span brace = {graph_piece(graph, (int)graph->pieces->len - 1)->span.end, region->inside.end};
    piece->ending = arena_list(region->arena);
    EACH (Access, access, piece->accesses)
        if (is_delayed(graph, piece, access->node))
            g_ptr_array_add(piece->ending, access);
    EACH (Access, access, evidence_accesses(inquiry, brace))
        if (!ends_other_object(piece, access->node)) {
            g_ptr_array_add(piece->ending, access);
            g_ptr_array_add(piece->accesses, access);
            piece->uses_stream |= access->node->stream;
        }
    EACH (Failure, failure, inquiry->failures)
        if (region_span_holds(region, brace, failure->witness) && !ends_other_object(piece, failure->witness))
            g_ptr_array_add(piece->failures, failure);
    evidence_check_code(inquiry, brace, piece->code);
}

PieceGraph *graph_of_loop(Inquiry *inquiry)
{
    const Region *region = inquiry->region;
    PieceGraph *graph = graph_empty(inquiry);
    Piece *piece = graph_add(graph, region->statement, region->accesses);
    piece->failures = inquiry->failures;
    evidence_check_code(inquiry, region->statement->span, piece->code);
    frame_check_loop(inquiry, piece->code);
    return graph;
}

PieceGraph *graph_new(Inquiry *inquiry, const GPtrArray *statements, const SplitCall *split)
{
    PieceGraph *graph = graph_empty(inquiry);
    graph->split = split;
    EACH (Syntax, statement, statements) {
        bool is_split = split && split->statement == statement;
        if (is_split)
            add_piece(graph, statement, split, true);
        add_piece(graph, statement, is_split ? split : NULL, false);
    }
    EACH (Piece, piece, graph->pieces)
        if (inquiry->region->loop && piece->syntax->kind == SYNTAX_DECLARATION &&
            source_makes_lasting_object(piece->syntax))
            add_ending(graph, piece);
    add_ending_reads(graph);
    find_usages(graph);
    return graph;
}

const Piece *graph_piece(const PieceGraph *graph, int index)
{
    return graph->pieces->pdata[index];
}

const Edge *graph_edge(PieceGraph *graph, int first, int second, When when)
{
    Inquiry *inquiry = graph->inquiry;
    size_t count = graph->pieces->len;
    if (!graph->edges[when])
        graph->edges[when] = ARENA_ARRAY(inquiry->region->arena, Edge, count * count);
    Edge *edge = &graph->edges[when][(size_t)first * count + (size_t)second];
    if (!edge->grounds) {
        edge->grounds = grounds_new(inquiry->checker->arena);
        edge->conflicts = graph->find_conflicts(graph, first, second, when, edge->grounds);
    }
    return edge;
}

Usage *graph_usage(const PieceGraph *graph, const Base *base)
{
    EACH (Usage, usage, graph->usages)
        if (usage->base == base)
            return usage;
    return NULL;
}

PieceSet graph_web(const PieceGraph *graph, const Usage *usage, int index, bool *from_outside)
{
    int count = (int)graph->pieces->len;
    PieceSet entry = PIECE(MOST_PIECES), exit = PIECE(MOST_PIECES + 1), web = PIECE(index);
    for (PieceSet before = 0; before != web;) {
        PieceSet reaching = entry;
        before = web;
        for (int i = 0; i <= count; i++) {
            PieceSet reader = i < count ? usage->exposed & PIECE(i) : usage->live ? exit : 0;
            if (reader && web & (reaching | reader))
                web |= reaching | reader;
            reaching = (usage->kills & PIECE(i) ? 0 : reaching) | (usage->writes & PIECE(i));
        }
    }
    /* In a loop, what comes in is what the iteration before has left. */
    *from_outside =
        web & (entry | exit) ||
        (graph->inquiry->region->loop && !usage->base->local &&
         coverage_of(graph->inquiry->region, ending_with_reads(graph->inquiry->region, usage->base->accesses))
                 .kind != COVERAGE_FULL);
    return web & ~(entry | exit);
}

bool graph_renames(const PieceGraph *graph, const Conflict *conflict, int first, int second)
{
    const Usage *usage = conflict->first && conflict->first->base == conflict->second->base
                             ? graph_usage(graph, conflict->second->base)
                             : NULL;
    bool from_outside;
    return usage && !usage->shared && !(graph_web(graph, usage, first, &from_outside) & PIECE(second));
}

GPtrArray *graph_outlasts(PieceGraph *graph, int first, int second, Grounds *grounds)
{
    const GPtrArray *ending = graph_piece(graph, first)->ending;
    if (!ending || second <= first)
        return NULL;
    GPtrArray *conflicts = evidence_conflicts(graph->inquiry, graph_piece(graph, second)->accesses, ending,
                                              WHEN_SAME_PASS, grounds);
    return conflicts->len ? conflicts : NULL;
}

bool graph_declares(const Piece *piece, const Variable *variable)
{
    return piece->syntax->kind == SYNTAX_DECLARATION &&
           source_span_holds(piece->syntax->definition, piece->syntax->span, variable->place);
}

bool graph_writes(const Piece *piece, const Base *base)
{
    EACH (Access, access, piece->accesses)
        if (access->writes && access->base == base)
            return true;
    return false;
}

bool graph_uses_name(const Piece *user, const Piece *declaration)
{
    if (declaration->syntax->kind != SYNTAX_DECLARATION)
        return false;
    EACH (Access, access, user->accesses)
        if (access->base->object && access->base->object->variable &&
            graph_declares(declaration, access->base->object->variable))
            return true;
    return source_declares_for(declaration->syntax, user->syntax);
}

bool graph_shares_name(const PieceGraph *graph, int first, int second)
{
    const Piece *a = graph_piece(graph, first), *b = graph_piece(graph, second);
    return graph_uses_name(a, b) || graph_uses_name(b, a);
}

double graph_work_of(const PieceGraph *graph, PieceSet set)
{
    double work = 0;
    EACH (Piece, piece, graph->pieces)
        work += set & PIECE(piece->index) ? piece->work : 0;
    return work;
}
