#include "legal/failures.h"

void failures_check(PieceGraph *graph, int first, int second, When when, Grounds *grounds)
{
    const Piece *a = graph_piece(graph, first), *b = graph_piece(graph, second);
    if (when == WHEN_SAME_PASS && ((a->fails && b->uses_stream) || (b->fails && a->uses_stream)))
        grounds_block(grounds, REASON_EARLY_EXIT,
                      "an error could end the program before its output is in order");
}
