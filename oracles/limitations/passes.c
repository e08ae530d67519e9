// Modules that the optimizer's passes are not meant to be given.
#include "oracles/limitations/limitations.h"

#include "ir/modules.h"

// cg-profile, which ends a whole pipeline, adds its module flag without looking for an earlier one.
const char *repetition_limitation(LLVMModuleRef module) {
    g_auto(GStrv) names = module_flag_names(module);
    unsigned profiles = 0;
    for (char **name = names; *name; name++)
        profiles += g_str_equal(*name, CALL_PROFILE_FLAG);
    return profiles > 1 ? "cg-profile, which ends a whole pipeline, may run only once on a module"
                        : NULL;
}
