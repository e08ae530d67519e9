#include "mutators/toolkit/fixup/fix_up_calls.h"

#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/fixup/rare_calls.h"
#include "mutators/toolkit/gc/safepoints.h"

bool fix_up_calls(mutation *m) {
    if (!fix_up_references(m))
        return false;
    FOR_EACH_FUNCTION(function, m->module) {
        if (!LLVMIsDeclaration(function) && !follows_convention(function))
            return false;
    }
    return swarm_allows_rare_calls(m);
}
