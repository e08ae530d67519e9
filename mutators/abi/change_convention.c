// Gives any callee another calling convention.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/vararg/lists.h"

static bool rewrite(mutation *m, LLVMValueRef site) {
    g_autoptr(signature_group) members = group_called_by(site, SHARE_EVERYTHING);
    if (!members)
        return false;
    const unsigned convention = random_convention(m, site_type(site));
    if (convention == LLVMGetInstructionCallConv(site))
        return false;
    for (unsigned i = 0; i < members->functions->len; i++) {
        LLVMValueRef function = members->functions->pdata[i];
        const bool has_lists = touches_lists(function) || LLVMIsFunctionVarArg(site_type(site));
        if (has_lists && uses_windows_lists(function) != (convention == LLVMWin64CallConv))
            return false;
    }
    group_set_convention(members, convention);
    return fix_up_calls(m);
}

const struct mutator change_convention_mutator = {at_own_site, rewrite};
