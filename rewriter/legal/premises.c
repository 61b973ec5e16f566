#include "legal/premises.h"

#include "base/each.h"
#include "base/limits.h"
#include "facts/relation.h"
#include "legal/remedy.h"
#include "legal/skipped.h"
#include "routine/summary.h"
#include "spell/numbers.h"

typedef struct {
    Inquiry *inquiry;
    Region *region;
    Sources *sources;
    Span span;
    Premises *premises;
    GPtrArray *functions; /* the routine's own, then those that the statements reach */
    GPtrArray *nodes;     /* the slice: what the subscripts and the loops' tests are computed from */
    GHashTable *in_slice;
    GHashTable *stmts;      /* a Function, to its Stmts that the slice or a contested access has a node of */
    GHashTable *summarized; /* the functions that the statements reach through a summary */
    bool has_summary_in_slice;
} Survey;

static bool is_reached(const Survey *survey, const Node *node)
{
    return region_reaches(survey->region, node) && region_span_holds(survey->region, survey->span, node);
}

static void find_functions(Survey *survey)
{
    const Routine *routine = survey->region->routine;
    g_ptr_array_add(survey->functions, (Function *)routine->function);
    EACH (Frame, frame, routine->frames)
        if (frame->parent && frame->entry->order >= 0 && frame->function->place.file &&
            !frame->function->place.file->system && is_reached(survey, frame->entry->nodes->pdata[0])) {
            array_add_once(survey->functions, frame->function);
            if (frame->is_summary || frame->parent->is_summary)
                g_hash_table_add(survey->summarized, (void *)frame->function);
        }
}

static bool is_own(const Survey *survey, const Function *function)
{
    return function == survey->region->routine->function;
}

static void add_settings(Premises *premises, const GPtrArray *settings)
{
    EACH (Setting, setting, settings) {
        bool is_new = true;
        EACH (Setting, known, premises->settings)
            is_new = is_new &&
                     !(g_str_equal(known->condition, setting->condition) && known->unit == setting->unit &&
                       (known->offset == setting->offset || (known->is_lasting && setting->is_lasting)));
        if (is_new)
            g_ptr_array_add(premises->settings, setting);
    }
}

/* ---- Branches of #if ---- */

static bool lies_in(const Survey *survey, const Function *function, Span span, Place place)
{
    size_t offset = source_offset(survey->sources, function, place);
    return span.begin <= offset && offset < span.end;
}

static bool stems_from(const Survey *survey, const Node *node, const Function *function, Span span)
{
    g_autoptr(GList) inner = node->effect ? node_stmts(node) : NULL;
    /* A summary does not tell through which calls its statements are reached. */
    for (const GList *each = inner; each; each = each->next)
        if (g_hash_table_contains(survey->summarized, function) &&
            (((const Stmt *)each->data)->block->function != function ||
             lies_in(survey, function, span, ((const Stmt *)each->data)->place)))
            return true;
    const Stmt *stmt = node->stmt;
    for (const Frame *frame = node->frame; frame; stmt = frame->call, frame = frame->parent)
        if (frame->function == function && stmt && lies_in(survey, function, span, stmt->place))
            return true;
    return false;
}

/* Lines that only read, as a check does, can go without making a conflict. */
static bool is_dispensable(const Function *function, Span span, gconstpointer data)
{
    const Survey *survey = data;
    EACH (Stmt, stmt, function->stmts) {
        const Operand *result = stmt->kind == STMT_CLOBBER ? NULL : stmt->result;
        const Variable *variable = result && result->value ? result->value->variable : NULL;
        if (variable && variable->name && lies_in(survey, function, span, stmt->place) &&
            !lies_in(survey, function, span, variable->place))
            return false;
    }
    EACH (Access, access, survey->region->accesses) {
        const Object *object = access->base->object;
        if (access->writes && stems_from(survey, access->node, function, span) &&
            !(object && object->frame && object->frame->function == function &&
              lies_in(survey, function, span, object->variable->place)))
            return false;
    }
    return true;
}

static void add_branches(const Survey *survey, bool reorders_fp)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    g_autoptr(GPtrArray) units = g_ptr_array_new(), users = g_ptr_array_new();
    EACH (Function, function, survey->functions)
        if (array_add_once(units, function->unit))
            g_ptr_array_add(users, function);
    EACH (Function, function, survey->functions)
        source_add_branches(survey->sources,
                            (Passage){function, is_own(survey, function) ? survey->span : (Span){0, 0}},
                            is_dispensable, survey, settings);
    EACH (Function, callee, survey->functions)
        EACH (Function, user, is_own(survey, callee) ? NULL : users)
            source_add_other_callees(survey->sources, user, callee, settings);
    skipped_add_settings(survey->inquiry, survey->span, survey->nodes, settings);
    if (reorders_fp)
        skipped_add_equalities(survey->inquiry, survey->span, settings);
    add_settings(survey->premises, settings);
}

/* ---- The slice ---- */

static void add_stmt(Survey *survey, const Stmt *stmt)
{
    if (!stmt)
        return;
    GHashTable *stmts = g_hash_table_lookup(survey->stmts, stmt->block->function);
    if (!stmts)
        g_hash_table_insert(survey->stmts, (void *)stmt->block->function,
                            stmts = arena_table(survey->region->arena));
    g_hash_table_add(stmts, (void *)stmt);
}

static void add_node(Survey *survey, const Node *node)
{
    if (node && g_hash_table_add(survey->in_slice, (void *)node))
        g_ptr_array_add(survey->nodes, (Node *)node);
}

static bool is_contested(const Region *region, const Base *base)
{
    return base->written && !(base->object && base->object->in_register) &&
           !(base->local && region->loop && base->object && base->object->frame &&
             base->object->frame->parent);
}

static void add_tests_of_loops(Survey *survey)
{
    EACH (RoutineLoop, loop, survey->region->routine->loops) {
        const Node *branch = loop->header && loop->header->order >= 0 ? block_branch(loop->header) : NULL;
        if (branch && region_reaches(survey->region, branch))
            add_node(survey, branch);
    }
}

/* The stores themselves are left out, so that what they store does not count. */
static void find_slice(Survey *survey, bool has_guards, GPtrArray *accesses)
{
    EACH (Access, access, survey->region->accesses) {
        const Object *object = access->base->object;
        if (!is_contested(survey->region, access->base) && (!has_guards || (object && object->in_register)))
            continue;
        add_node(survey, access->node->in[IN_ADDRESS]);
        add_node(survey, access->node->in[IN_SIZE]);
        survey->has_summary_in_slice |= access->node->effect != NULL;
        g_ptr_array_add(accesses, access);
    }
    if (accesses->len)
        add_tests_of_loops(survey);
    EACH (Node, node, survey->nodes) {
        if (node_allocates(node))
            continue;
        add_stmt(survey, node->stmt ? node->stmt : node->frame->call);
        add_node(survey, node->value);
        for (int i = 0; i < node->count && !node->value; i++)
            add_node(survey, node->in[i]);
    }
}

static bool hands_on_value(const Stmt *stmt)
{
    const Value *result = stmt->result ? stmt->result->value : NULL;
    return stmt->kind == STMT_RETURN || stmt->kind == STMT_CALL || stmt->kind == STMT_BRANCH ||
           (result && result->variable && result->variable->name);
}

static bool feeds_slice(const Survey *survey, const Function *function, const MacroUse *use)
{
    GHashTable *stmts = g_hash_table_lookup(survey->stmts, function);
    GHashTableIter each;
    if (g_hash_table_contains(survey->summarized, function) && survey->has_summary_in_slice)
        return true;
    if (!stmts)
        return false;
    g_hash_table_iter_init(&each, stmts);
    for (void *stmt; g_hash_table_iter_next(&each, &stmt, NULL);)
        if ((use->kind == USE_ADDRESS || hands_on_value(stmt)) &&
            lies_in(survey, function, use->span, ((const Stmt *)stmt)->place))
            return true;
    return false;
}

/* ---- Macros ---- */

static void add_macros(const Survey *survey, GPtrArray *list, const Function *function,
                       const Formula *formula)
{
    g_autoptr(GPtrArray) macros = g_ptr_array_new();
    formula_add_macros(formula, macros);
    EACH (Macro, macro, macros) {
        gint64 length = list == survey->premises->lengths ? formula->value : 0;
        bool is_new = true;
        EACH (UsedMacro, known, list)
            is_new = is_new && (known->macro != macro || known->length != length);
        UsedMacro *used = is_new ? ARENA_NEW(survey->inquiry->checker->arena, UsedMacro) : NULL;
        if (used) {
            *used = (UsedMacro){macro, function, length};
            g_ptr_array_add(list, used);
        }
    }
}

void premises_pin(Premises *premises, const Setting *setting)
{
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    if (setting)
        g_ptr_array_add(one, (Setting *)setting);
    add_settings(premises, one);
}

void premises_merge(Premises *premises, const Premises *more)
{
    add_settings(premises, more->settings);
    EACH (Macro, macro, more->fixed)
        array_add_once(premises->fixed, macro);
    g_ptr_array_extend(premises->traced, more->traced, NULL, NULL);
    g_ptr_array_extend(premises->lengths, more->lengths, NULL, NULL);
    g_ptr_array_extend(premises->positive, more->positive, NULL, NULL);
    EACH (UsedMacro, used, more->suspects) {
        bool is_new = true;
        EACH (UsedMacro, known, premises->suspects)
            is_new &= known->macro != used->macro;
        if (is_new)
            g_ptr_array_add(premises->suspects, used);
    }
    premises->is_sized_by_callers |= more->is_sized_by_callers;
}

void premises_fix(Premises *premises, Sources *sources, const UsedMacro *used)
{
    if (array_add_once(premises->fixed, used->macro))
        premises_pin(premises, source_pin(sources, used->function, used->macro, NULL));
}

void premises_keep_sign(Premises *premises, Sources *sources, const UsedMacro *used)
{
    const Macro *macro = used->macro;
    if (macro->value >= 0 && !g_ptr_array_find(premises->positive, macro, NULL))
        premises_pin(premises, source_pin_sign(sources, used->function, macro));
}

static void note_length(Premises *premises, const Formula *length)
{
    if (length && length->macro)
        array_add_once(premises->positive, length->macro);
}

static void pin_use(const Survey *survey, const Function *function, const MacroUse *use)
{
    g_autoptr(GPtrArray) macros = g_ptr_array_new();
    add_settings(survey->premises, use->settings);
    formula_add_macros(use->formula, macros);
    EACH (Macro, macro, macros)
        if (use->truth)
            premises_pin(survey->premises, source_pin(survey->sources, function, macro, use->truth));
        else
            premises_fix(survey->premises, survey->sources, &(UsedMacro){macro, function, 0});
}

static void add_use(const Survey *survey, const Function *function, const MacroUse *use)
{
    Premises *premises = survey->premises;
    bool is_inside = !is_own(survey, function) ||
                     (survey->span.begin < use->span.end && use->span.begin < survey->span.end);
    if (use->kind == USE_TYPE) {
        note_length(premises, use->formula);
        if (spell_has_multiple(survey->region, use->formula->value))
            add_macros(survey, premises->lengths, function, use->formula);
    } else if (use->is_traced) {
        add_macros(survey, premises->traced, function, use->formula);
        if (feeds_slice(survey, function, use))
            add_macros(survey, premises->suspects, function, use->formula);
    } else if ((is_inside && (use->kind == USE_CHOICE || (use->kind == USE_TEST && survey->nodes->len))) ||
               feeds_slice(survey, function, use)) {
        pin_use(survey, function, use);
    }
}

static void add_dimensions(const Survey *survey, const GPtrArray *accesses)
{
    EACH (Access, access, accesses) {
        const Variable *variable = access->base->object ? access->base->object->variable : NULL;
        const Function *function = access->node->frame->function;
        function =
            g_ptr_array_find(survey->functions, function, NULL) ? function : survey->functions->pdata[0];
        const Formula *length = variable ? source_dimension(survey->sources, function->unit, variable) : NULL;
        note_length(survey->premises, length);
        add_macros(survey, survey->premises->traced, function, length);
        add_macros(survey, survey->premises->suspects, function, length);
    }
}

static bool allocates_in(const Survey *survey, const Function *function, Span span)
{
    EACH (Stmt, stmt, function->stmts) {
        const LibcFunction *row =
            stmt->callee && stmt->callee->symbol ? libc_find(stmt->callee->symbol) : NULL;
        if (row && row->flags & LIBC_ALLOCATES && lies_in(survey, function, span, stmt->place))
            return true;
    }
    return false;
}

/* A copy may be as long as the block that a caller allocates. */
static void add_callers(const Survey *survey)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (Function *)survey->region->routine->function);
    EACH (Function, function, pending) {
        EACH (MacroUse, use, source_macro_uses(survey->sources, function)) {
            survey->premises->is_sized_by_callers |= use->is_traced;
            if (!use->is_traced && use->kind == USE_ADDRESS && allocates_in(survey, function, use->span))
                pin_use(survey, function, use);
        }
        EACH (Stmt, call, function->callers)
            array_add_once(pending, call->block->function);
    }
}

static bool copies_block(const Survey *survey)
{
    EACH (Base, base, survey->region->bases)
        if (!base->object && skipped_is_copied(survey->inquiry, base))
            return true;
    return false;
}

/* ---- Types ---- */

/* What the accumulators that a statement updates need of a type in it. Whole terms may come in any order, and
 * so may those of a `double`. The terms of a sum that keeps its order are stored in their present type. */
static TypeDemand demand_of_updates(const Survey *survey, const Function *function, const TypeUse *use)
{
    EACH (Remedy, remedy, survey->inquiry->remedies) {
        EACH (Access, access, remedy_accumulates(remedy->kind) ? remedy->accesses : NULL) {
            const Node *store = access->node;
            if (!access->writes || store->frame->function != function || !store->stmt ||
                !lies_in(survey, function, use->use.span, store->stmt->place))
                continue;
            if (store->type.kind != TYPE_REAL && use->type.kind != TYPE_REAL)
                return DEMAND_WHOLE;
            if (store->type.kind == TYPE_REAL && use->type.kind == TYPE_REAL &&
                (use->is_target || store->type.bits < 64))
                return DEMAND_SAME;
        }
    }
    return DEMAND_NONE;
}

static TypeDemand demand_on(const Survey *survey, const Function *function, const TypeUse *use)
{
    const Syntax *loop = survey->region->loop && is_own(survey, function) ? survey->region->statement : NULL;
    bool counts = loop && loop->span.begin <= use->offset && use->offset < loop->condition.end;
    bool feeds = counts || feeds_slice(survey, function, &use->use);
    if (use->is_size)
        return feeds ? DEMAND_SIZE : DEMAND_NONE;
    if (feeds && use->type.kind != TYPE_REAL)
        return DEMAND_RANGE;
    return survey->region->spells_bytes ? DEMAND_SAME : demand_of_updates(survey, function, use);
}

static const Access *first_of_plain_type(const Base *base)
{
    EACH (Access, access, base->local || (base->object && !base->object->escapes) ? NULL : base->accesses)
        if (node_has_plain_type(access->node))
            return access;
    return NULL;
}

/* Adds what keeps a type different from those of pointers that nothing else tells apart from its own. */
static void pin_aliases(const Survey *survey, const Function *function, const TypeUse *use,
                        GPtrArray *settings)
{
    Type type = use->type;
    EACH (Base, base, use->is_size ? NULL : survey->region->bases) {
        const Access *own = first_of_plain_type(base);
        if (!own || own->node->type.kind != type.kind || own->node->type.bits != type.bits)
            continue;
        EACH (Base, other, survey->region->bases) {
            const Access *theirs = base->written || other->written ? first_of_plain_type(other) : NULL;
            if (!theirs || theirs->node->type.kind == TYPE_POINTER ||
                !node_types_differ(own->node, theirs->node) ||
                relation_between(survey->region, base, other) == RELATION_DISTINCT)
                continue;
            bool is_real = type.kind == TYPE_REAL,
                 is_alike = is_real == (theirs->node->type.kind == TYPE_REAL);
            source_pin_type(survey->sources, function, use,
                            is_alike  ? DEMAND_SIZE
                            : is_real ? DEMAND_REAL
                                      : DEMAND_WHOLE,
                            settings);
        }
    }
}

/* A window is declared with the present type of its cells, and a log with those of its terms too. So are
 * the counts of a scan and the numbers that are drawn ahead. A jump
 * ahead wraps and divides as the draws do, whose state can pass through any whole type on its way, in a
 * temporary or a cast. */
static bool is_built_in(const Remedy *remedy, Type type)
{
    if (remedy->kind == REMEDY_DEFERRED || remedy->kind == REMEDY_DRAWN)
        return true;
    if (remedy->kind != REMEDY_WINDOW && remedy->kind != REMEDY_CURSOR)
        return remedy->kind == REMEDY_STREAM && type.kind != TYPE_REAL;
    Type cell = ((const Access *)remedy->accesses->pdata[0])->node->type;
    return cell.kind == type.kind && cell.bits == type.bits;
}

static void pin_built_in(const Survey *survey, const Function *function, const TypeUse *use,
                         GPtrArray *settings)
{
    bool is_real = use->type.kind == TYPE_REAL;
    EACH (Remedy, remedy, survey->inquiry->remedies)
        if (is_built_in(remedy, use->type)) {
            source_pin_type(survey->sources, function, use, is_real ? DEMAND_SAME : DEMAND_SIZE, settings);
            source_pin_type(survey->sources, function, use, is_real ? DEMAND_NONE : DEMAND_RANGE, settings);
        }
}

static void add_types(const Survey *survey, const GPtrArray *functions)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    EACH (Function, function, functions)
        EACH (TypeUse, use, source_type_uses(survey->sources, function)) {
            pin_built_in(survey, function, use, settings);
            if (use->is_in_template)
                continue;
            source_pin_type(survey->sources, function, use, demand_on(survey, function, use), settings);
            if (functions == survey->functions && g_hash_table_add(names, (void *)use->name))
                pin_aliases(survey, function, use, settings);
        }
    add_settings(survey->premises, settings);
}

Premises *premises_of(Inquiry *inquiry, Span span, bool has_guards, bool reorders_fp)
{
    Arena *arena = inquiry->checker->arena, *scratch = inquiry->region->arena;
    Premises *premises = ARENA_NEW(arena, Premises);
    *premises = (Premises){arena_list(arena),
                           arena_list(arena),
                           arena_list(arena),
                           arena_list(arena),
                           arena_list(arena),
                           arena_list(arena),
                           false,
                           (int)inquiry->region->accesses->len};
    Survey survey = {inquiry,
                     inquiry->region,
                     inquiry->checker->sources,
                     span,
                     premises,
                     arena_list(scratch),
                     arena_list(scratch),
                     arena_table(scratch),
                     arena_table(scratch),
                     .summarized = arena_table(scratch)};
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    find_functions(&survey);
    find_slice(&survey, has_guards, accesses);
    /* Branches and types are the same for all values of the macros. */
    bool is_first = !inquiry->region->routine->routines->generic;
    if (is_first)
        add_branches(&survey, reorders_fp);
    /* A callee before the region may compute a subscript, or allocate a block. */
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    EACH (Node, node, survey.nodes)
        if (!g_ptr_array_find(survey.functions, node->frame->function, NULL))
            array_add_once(earlier, node->frame->function);
    EACH (Access, access, accesses)
        add_stmt(&survey, access->writes || access->node->library ? access->node->stmt : NULL);
    EACH (Function, function, survey.functions)
        EACH (MacroUse, use, source_macro_uses(survey.sources, function))
            add_use(&survey, function, use);
    EACH (Function, function, earlier)
        EACH (MacroUse, use, source_macro_uses(survey.sources, function))
            if (use->is_traced || feeds_slice(&survey, function, use))
                add_use(&survey, function, use);
    add_dimensions(&survey, accesses);
    if (!is_first)
        return premises;
    add_types(&survey, survey.functions);
    add_types(&survey, earlier);
    if (copies_block(&survey))
        add_callers(&survey);
    return premises;
}
