// Gives a function what the unwinder's own functions have: every callee-saved register spilled,
// the frame's address taken, and a second way out through llvm.eh.return, which never runs.
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

static bool applies(mutation *m, LLVMValueRef site) {
    return can_insert_before(site) && is_own_function(ir_function_of(site)) &&
           swarm_allows(m, "unwinder", 30);
}

static LLVMValueRef call_plain(mutation *m, const char *name, LLVMValueRef *arguments,
                               unsigned count) {
    return ir_build_call(m->builder, ir_intrinsic(m->module, name, NULL, 0), arguments, count);
}

static void publish_frame_address(mutation *m) {
    LLVMValueRef offset = LLVMConstNull(int_type(m, 32));
    LLVMValueRef address = call_plain(m, "llvm.eh.dwarf.cfa", &offset, 1);
    LLVMBuildStore(m->builder, address, new_global(m, "frame", LLVMConstNull(pointer_type(m))));
}

static void add_handler_exit(mutation *m, LLVMValueRef site) {
    LLVMValueRef never = opaque_constant(m, LLVMConstNull(int_type(m, 1)));
    LLVMBasicBlockRef rest = open_gap(m, site), leaving = new_block(m);
    LLVMBuildCondBr(m->builder, never, leaving, rest);
    LLVMPositionBuilderAtEnd(m->builder, leaving);
    LLVMValueRef arguments[2] = {any_value(m, int_type(m, 64))};
    arguments[1] = opaque_constant(m, LLVMConstNull(pointer_type(m)));
    call_plain(m, "llvm.eh.return.i64", arguments, 2);
    LLVMBuildUnreachable(m->builder);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    const unsigned draw = rng_below(m->rng, 100);
    if (draw < 70)
        call_plain(m, "llvm.eh.unwind.init", NULL, 0);
    if (draw >= 40)
        publish_frame_address(m);
    // Only the C convention says which registers carry the handler's arguments.
    if (LLVMGetFunctionCallConv(ir_function_of(site)) == LLVMCCallConv &&
        swarm_allows(m, "llvm.eh.return", 25))
        add_handler_exit(m, site);
    return fix_up_calls(m);
}

const struct mutator unwinder_frame_mutator = {applies, rewrite};
