#include "mutators/toolkit/fixup/fix_up_calls.h"

#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/fixup/rare_calls.h"
#include "mutators/toolkit/gc/routes.h"

bool settle(mutation *m) {
    if (!settle_references(m))
        return false;
    FOR_EACH_FUNCTION(function, m->module) {
        if (!LLVMIsDeclaration(function) && !follows_convention(function))
            return false;
    }
    return keeps_to_rations(m);
}
