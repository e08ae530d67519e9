// Takes the argument of a va_arg in another way, or takes it from a copy of the list as well.
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/vararg/lists.h"

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return LLVMIsAVAArgInst(site) && !is_checksum_function(ir_function_of(site)) &&
           can_be_variadic(LLVMTypeOf(site), ir_function_of(site));
}

static void read_from_copy(mutation *m, LLVMValueRef site) {
    LLVMValueRef copy = copy_list(m, LLVMGetOperand(site, 0));
    // The original moves on first, which a copy that shared its state would show.
    LLVMValueRef next = LLVMGetNextInstruction(site);
    place_before(m, next);
    LLVMValueRef again = read_argument(m, next, copy, LLVMTypeOf(site), random_reader(m));
    end_list(m, copy);
    LLVMReplaceAllUsesWith(site, again);
    if (is_number(LLVMTypeOf(site)))
        observe(m, site);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    if (rng_percent(m->rng, 50)) {
        read_from_copy(m, site);
    } else {
        const enum reader reader = rng_percent(m->rng, 60) ? BY_LAYOUT : BY_HELPER;
        LLVMReplaceAllUsesWith(
            site, read_argument(m, site, LLVMGetOperand(site, 0), LLVMTypeOf(site), reader));
        ir_erase(site);
    }
    return fix_up_calls(m);
}

const struct mutator reread_argument_mutator = {applies, rewrite};
