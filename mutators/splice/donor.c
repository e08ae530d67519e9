#include "mutators/splice/donor.h"

#include "mutators/toolkit/toolkit.h"

LLVMModuleRef parse_donor(const mutation *m) {
    LLVMModuleRef donor = module_parse(m->context, "donor", m->donor, NULL);
    if (donor && !module_verify(donor, NULL))
        g_clear_pointer(&donor, LLVMDisposeModule);
    return donor;
}

bool has_donor(mutation *m, LLVMValueRef site) {
    return m->donor && can_insert_before(site);
}
