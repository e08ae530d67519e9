#include "oracles/limitations/module_flags.h"

#include "ir/modules.h"
#include "oracles/limitations/limitations.h"
#include "oracles/limitations/search.h"

// Module flags that change no result, and keep the psABI.
static const char *const harmless_flags[] = {"min_enum_size",
                                             "PIC Level",
                                             "PIE Level",
                                             "Code Model",
                                             "Large Data Threshold",
                                             "uwtable",
                                             "frame-pointer",
                                             "probe-stack",
                                             "stack-probe-size",
                                             "cf-protection-branch",
                                             "cf-protection-return",
                                             "RtLibUseGOT",
                                             "direct-access-external-data",
                                             "SemanticInterposition",
                                             "Dwarf Version",
                                             "DWARF64",
                                             "CodeView",
                                             "Debug Info Version",
                                             "debug-info-assignment-tracking",
                                             "SDK Version",
                                             CALL_PROFILE_FLAG,
                                             "ProfileSummary",
                                             "CSProfileSummary",
                                             "EnableSplitLTOUnit",
                                             "ThinLTO",
                                             "UnifiedLTO",
                                             "Virtual Function Elim",
                                             "Unique Source File Identifier",
                                             NULL};

// Passes turn loops into calls of wcslen by this size, and the library's is fixed.
static bool is_size_of_wchar(LLVMModuleRef module, LLVMMetadataRef value) {
    LLVMValueRef wrapped = LLVMMetadataAsValue(LLVMGetModuleContext(module), value), size = NULL;
    if (LLVMIsAValueAsMetadata(wrapped))
        LLVMGetMDNodeOperands(wrapped, &size);
    return size && size == LLVMConstInt(LLVMInt32TypeInContext(LLVMGetModuleContext(module)),
                                        sizeof(wchar_t), false);
}

const char *module_flag_limitation(LLVMModuleRef module) {
    g_auto(GStrv) names = module_flag_names(module);
    for (char **name = names; *name; name++) {
        if (g_str_equal(*name, "wchar_size")
                ? !is_size_of_wchar(module, LLVMGetModuleFlag(module, *name, strlen(*name)))
                : !g_strv_contains(harmless_flags, *name))
            return limitation_format("the module flag \"%s\" is not known to be harmless", *name);
    }
    return NULL;
}
