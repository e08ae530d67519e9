#include "mutators/toolkit/gc/collectors.h"

#include "mutators/toolkit/calls/gc_objects.h"
#include "mutators/toolkit/calls/own_code.h"

bool may_collect(const collectors *collecting, LLVMValueRef site) {
    LLVMValueRef target = site_target(site);
    return !LLVMIsAFunction(target) || g_hash_table_contains((GHashTable *)collecting, target);
}

collectors *find_collectors(LLVMModuleRef module) {
    collectors *collecting = g_hash_table_new(NULL, NULL);
    LLVMValueRef collector = LLVMGetNamedFunction(module, COLLECT_FUNCTION);
    if (collector)
        g_hash_table_add(collecting, collector);
    g_autoptr(GPtrArray) sites = all_sites(module, NULL);
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned i = 0; i < sites->len; i++) {
            if (may_collect(collecting, sites->pdata[i]))
                grew |= g_hash_table_add(collecting, ir_function_of(sites->pdata[i]));
        }
    }
    return collecting;
}
