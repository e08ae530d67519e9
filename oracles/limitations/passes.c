// What the optimizer's passes do not expect.
#include "oracles/limitations/limitations.h"

#include <string.h>

// cg-profile, which ends a whole pipeline, adds its module flag without looking for an earlier one.
const char *repetition_limitation(LLVMModuleRef module) {
    static const char profile[] = CALL_PROFILE_FLAG;
    size_t count, length;
    unsigned profiles = 0;
    LLVMModuleFlagEntry *flags = LLVMCopyModuleFlagsMetadata(module, &count);
    for (unsigned i = 0; i < count; i++) {
        const char *key = LLVMModuleFlagEntriesGetKey(flags, i, &length);
        profiles += length == strlen(profile) && memcmp(key, profile, length) == 0;
    }
    LLVMDisposeModuleFlagsMetadata(flags);
    return profiles > 1 ? "cg-profile, which ends a whole pipeline, may run only once on a module"
                        : NULL;
}
