#include "mutators/calls/settle.h"

#include "mutators/calls/conventions.h"
#include "mutators/calls/rationing.h"
#include "mutators/statepoint/routes.h"

bool settle(mutation *m) {
    if (!settle_references(m))
        return false;
    FOR_EACH_FUNCTION(function, m->module) {
        if (!LLVMIsDeclaration(function) && !follows_convention(function))
            return false;
    }
    return keeps_to_rations(m);
}
