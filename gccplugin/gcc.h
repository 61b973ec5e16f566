/* All of GCC's headers, in the order that they need. Others come first, since GCC poisons names. */
#ifndef CUTASK_GCCPLUGIN_GCC_H
#define CUTASK_GCCPLUGIN_GCC_H

#include <jansson.h>

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#include "gcc-plugin.h"

#include "tree.h"
#include "stringpool.h"
#include "attribs.h"
#include "basic-block.h"
#include "context.h"
#include "function.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "ssa.h"
#include "hard-reg-set.h"
#include "alias.h"
#include "calls.h"
#include "cfghooks.h"
#include "cfgloop.h"
#include "cgraph.h"
#include "cpplib.h"
#include "diagnostic-core.h"
#include "fold-const.h"
#include "incpath.h"
#include "internal-fn.h"
#include "langhooks.h"
#include "md5.h"
#include "opts.h"
#include "toplev.h"
#include "tree-cfg.h"
#include "tree-cfgcleanup.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-into-ssa.h"
#include "tree-pass.h"
#include "tree-scalar-evolution.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-ivopts.h"
#include "tree-ssa-loop-niter.h"

#endif
