/* The C++ front end splits an initializer such as `Box{name, 3}` into statements only when the function is
 * complete, and gives them the place of its closing brace. Each gets that of the expression around it. */
#include "places.h"

namespace
{

struct Repair {
    location_t brace;
    location_t around; /* UNKNOWN_LOCATION outside a full expression, where clean-ups do stand at the brace */
    hash_set<tree> *seen;
};

} // namespace

static tree repair_expression(tree *node, int *walk_subtrees, void *data)
{
    Repair inner = *static_cast<Repair *>(data);
    *walk_subtrees = !TYPE_P(*node) && !DECL_P(*node) && !EXPR_P(*node);
    if (!EXPR_P(*node) || inner.seen->add(*node))
        return NULL_TREE;
    location_t place = LOCATION_LOCUS(EXPR_LOCATION(*node));
    bool is_full = TREE_CODE(*node) == CLEANUP_POINT_EXPR || TREE_CODE(*node) == RETURN_EXPR;
    if (place == inner.brace && inner.around != UNKNOWN_LOCATION)
        SET_EXPR_LOCATION(*node, inner.around);
    if (place != inner.brace && place != UNKNOWN_LOCATION && (is_full || inner.around != UNKNOWN_LOCATION))
        inner.around = place;
    for (int i = 0; i < TREE_OPERAND_LENGTH(*node); i++)
        walk_tree(&TREE_OPERAND(*node, i), repair_expression, &inner, NULL);
    return NULL_TREE;
}

void places_repair(tree function)
{
    const struct function *body = DECL_STRUCT_FUNCTION(function);
    if (!body || !lang_GNU_CXX())
        return;
    hash_set<tree> seen;
    Repair repair = {LOCATION_LOCUS(body->function_end_locus), UNKNOWN_LOCATION, &seen};
    walk_tree(&DECL_SAVED_TREE(function), repair_expression, &repair, NULL);
}
