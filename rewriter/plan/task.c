#include "plan/task.h"

#include "base/each.h"

Task *task_new(Planner *planner, const PieceGraph *graph, PieceSet members)
{
    Arena *arena = planner->arena;
    Task *task = ARENA_NEW(arena, Task);
    *task = (Task){.statements = arena_list(arena),
                   .private = arena_list(arena),
                   .hoisted = arena_list(arena),
                   .cached = arena_list(arena),
                   .unused = arena_list(arena)};
    EACH (Piece, piece, graph ? graph->pieces : NULL)
        if (members & PIECE(piece->index)) {
            array_add_once(task->statements, piece->syntax);
            task->work += piece->work;
        }
    return task;
}

static bool can_rename(const Task *task, const Variable *variable)
{
    EACH (Syntax, statement, task->statements)
        if (!source_can_rename(statement, variable))
            return false;
    return source_declarator(task->statements->pdata[0], variable, variable->name) != NULL;
}

/* Whether a store that is none of the task's own comes before it on every path. */
static bool has_value(const Task *task, Region *region, const Usage *usage)
{
    const Object *object = usage->base->object;
    const Node *use = NULL;
    EACH (Access, access, usage->base->accesses)
        EACH (Syntax, statement, use ? NULL : task->statements)
            use = region_span_holds(region, statement->span, access->node) ? access->node : use;
    EACH (Node, store, use ? object->accesses : NULL)
        if (store->op == OP_STORE && store != use && node_dominates(store, use))
            return true;
    return !object->frame || !object->in_register;
}

/* The end of the task, where its copy is written back, could no longer name the variable. */
static bool hides(const Syntax *statement, const Variable *variable)
{
    EACH (Declarator, declarator,
          statement->kind == SYNTAX_DECLARATION ? source_declarators(statement) : NULL)
        if (strcmp(declarator->name, variable->name) == 0)
            return true;
    return false;
}

void task_copy_hot_state(Planner *planner, Task *task, const PieceGraph *graph, PieceSet members)
{
    const Syntax *start = graph->inquiry->region->statement;
    EACH (Usage, usage, graph->usages) {
        const Variable *variable = usage->variable;
        bool is_declared_here = false;
        EACH (Syntax, statement, task->statements)
            is_declared_here |= source_span_holds(start->definition, statement->span, variable->place) ||
                                hides(statement, variable);
        if (!(usage->hot & members) || !variable->type.bits || usage->shared || is_declared_here ||
            g_ptr_array_find(task->private, variable, NULL) || !can_rename(task, variable))
            continue;
        PieceSet first = PIECE(piece_first(usage->touches & members));
        CachedScalar *cached = ARENA_NEW(planner->arena, CachedScalar);
        /* A loop may make no iteration. */
        *cached = (CachedScalar){variable, !(usage->kills & first) || usage->exposed & first ||
                                               graph->inquiry->region->loop};
        if (!cached->loads || has_value(task, graph->inquiry->region, usage))
            g_ptr_array_add(task->cached, cached);
    }
}

const Variable *task_variable(const Syntax *declaration, const Declarator *declarator)
{
    EACH (Variable, variable, declaration->definition->function->variables)
        if (g_strcmp0(variable->name, declarator->name) == 0 &&
            source_span_holds(declaration->definition, declarator->span, variable->place))
            return variable;
    return NULL;
}

/* Further up, the variable would hide one of the same name that an earlier statement means. */
static bool would_hide(const Syntax *declaration)
{
    EACH (Syntax, earlier, declaration->parent->children) {
        if (earlier == declaration)
            break;
        if (source_declares_for(declaration, earlier))
            return true;
    }
    return false;
}

bool task_can_hoist(const Syntax *declaration)
{
    const GPtrArray *declarators = source_declarators(declaration);
    EACH (Declarator, declarator, declarators) {
        const Variable *variable = task_variable(declaration, declarator);
        if (!variable || !declarator->can_split || variable->is_class ||
            !source_variable_has_named_type(declaration, variable))
            return false;
    }
    return declarators->len && !source_makes_lasting_object(declaration) && !would_hide(declaration);
}

Part *task_describe(Planner *planner, Suggestion *suggestion, const Task *task, const char *kind)
{
    Arena *arena = planner->arena;
    Part *part = ARENA_NEW(arena, Part);
    *part = (Part){arena_printf(arena, "%s %u", kind, suggestion->parts->len + 1),
                   task->statements,
                   task->work,
                   false,
                   arena_list(arena),
                   arena_list(arena)};
    g_ptr_array_add(suggestion->parts, part);
    return part;
}

void task_count_flows(Suggestion *suggestion, PieceGraph *graph, const PieceSet *sets, int count)
{
    for (int second = 1; second < (int)graph->pieces->len; second++)
        for (int first = 0; first < second; first++) {
            bool together = false, touches = false;
            for (int i = 0; i < count; i++) {
                together |= sets[i] & PIECE(first) && sets[i] & PIECE(second);
                touches |= (sets[i] & PIECE(second)) != 0;
            }
            EACH (Conflict, conflict,
                  touches ? graph_edge(graph, first, second, WHEN_SAME_PASS)->conflicts : NULL)
                if (conflict->first && conflict->first->writes && !conflict->second->writes &&
                    !graph_renames(graph, conflict, first, second)) {
                    suggestion->raw_found++;
                    suggestion->raw_resolved += together;
                }
        }
}
