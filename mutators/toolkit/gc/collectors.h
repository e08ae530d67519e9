// Which calls may reach the collector, judged from the call graph.
#pragma once

#include "mutators/core/mutator.h"

typedef GHashTable collectors; // A set of functions. It holds until one is added or replaced.
G_DEFINE_AUTOPTR_CLEANUP_FUNC(collectors, g_hash_table_unref)

collectors *find_collectors(LLVMModuleRef module);

// Any indirect call may.
bool may_collect(const collectors *collecting, LLVMValueRef site);
