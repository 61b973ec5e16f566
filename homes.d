homes.o: rewriter/legal/homes.c rewriter/legal/sharing.h \
 rewriter/facts/reduction.h rewriter/facts/region.h \
 rewriter/facts/prover.h rewriter/facts/poly.h rewriter/routine/routine.h \
 rewriter/routine/routines.h common/libc.h rewriter/profile/model.h \
 rewriter/base/arena.h rewriter/source/source.h rewriter/legal/evidence.h \
 rewriter/facts/overlap.h rewriter/legal/checker.h \
 rewriter/legal/verdict.h rewriter/legal/grounds.h \
 rewriter/legal/reason.h rewriter/legal/reasons.def rewriter/base/each.h \
 rewriter/facts/extent.h rewriter/facts/route.h rewriter/spell/spell.h
rewriter/legal/sharing.h:
rewriter/facts/reduction.h:
rewriter/facts/region.h:
rewriter/facts/prover.h:
rewriter/facts/poly.h:
rewriter/routine/routine.h:
rewriter/routine/routines.h:
common/libc.h:
rewriter/profile/model.h:
rewriter/base/arena.h:
rewriter/source/source.h:
rewriter/legal/evidence.h:
rewriter/facts/overlap.h:
rewriter/legal/checker.h:
rewriter/legal/verdict.h:
rewriter/legal/grounds.h:
rewriter/legal/reason.h:
rewriter/legal/reasons.def:
rewriter/base/each.h:
rewriter/facts/extent.h:
rewriter/facts/route.h:
rewriter/spell/spell.h:
