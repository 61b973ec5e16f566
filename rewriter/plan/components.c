#include "plan/components.h"

void components_close(PieceSet *later, PieceSet pieces)
{
    for (PieceSet vias = pieces; vias; vias &= vias - 1) {
        int via = piece_first(vias);
        later[via] |= PIECE(via);
        for (PieceSet rest = pieces; rest; rest &= rest - 1)
            later[piece_first(rest)] |= later[piece_first(rest)] & PIECE(via) ? later[via] : 0;
    }
}

static PieceSet leading_to(const PieceSet *later, PieceSet pieces, int index)
{
    PieceSet earlier = 0;
    for (; pieces; pieces &= pieces - 1)
        earlier |= later[piece_first(pieces)] & PIECE(index) ? PIECE(piece_first(pieces)) : 0;
    return earlier;
}

int components_list(PieceSet *later, PieceSet pieces, PieceSet *components)
{
    int count = 0;
    components_close(later, pieces);
    for (PieceSet open = pieces; open; open &= ~components[count++]) {
        PieceSet rest = open;
        while (leading_to(later, open, piece_first(rest)) & ~later[piece_first(rest)])
            rest &= rest - 1;
        components[count] = leading_to(later, open, piece_first(rest));
    }
    return count;
}
