// Decodes guards, deoptimization, stack maps and patch points. Each calls into the runtime, in a
// frame of its own. Where a function is run alone, a stub stands in for the runtime.
#include "ir/call_site.h"
#include "ir/managed/deopt.h"
#include "ir/managed/patchpoints.h"
#include "oracles/interpreter/calls/deopt.h"
#include "oracles/interpreter/decode/decoder.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/machine/outside.h"

static struct call_site *site_with_operands(struct decoder *d, LLVMValueRef call, unsigned first,
                                            unsigned count) {
    struct call_site *site = VM_NEW(d->vm, struct call_site, 1);
    site->result.type = vm_type(d->vm, LLVMVoidTypeInContext(d->vm->context));
    site->convention = LLVMGetInstructionCallConv(call);
    decode_site_operands(d, call, first, count, site);
    const struct call_promises *promises = &site->promises;
    // Passes could then merge or delete the call, and the runtime would miss it.
    if (promises->denied_argument | promises->denied_hidden | promises->denied_other)
        decode_refuse(d, "a memory attribute on a call into a managed runtime");
    for (unsigned i = 0; i < count; i++) {
        if (promises->parameters[i].promises & PROMISE_RETURNED)
            decode_refuse(d, "a `returned` argument in a call into a managed runtime");
    }
    return site;
}

static void call_runtime(struct decoder *d, LLVMValueRef call, struct call_site *site,
                         struct op body) {
    struct machine *vm = d->vm;
    struct function *callee = VM_NEW(vm, struct function, 1);
    callee->llvm = site_target(call);
    callee->result = site->result.type;
    callee->stub = vm->outside ? vm->outside->stub_for(vm, callee->llvm) : callee;
    vm_decode_stub(vm, callee);
    if (!vm->outside) {
        struct op *ops = VM_NEW(vm, struct op, 2);
        ops[0] = body;
        ops[1].run = op_return;
        callee->blocks->first = ops;
    }
    site->direct = site->checked = callee;
    decode_emit(d, (struct op){.run = op_call, .detail = site});
    d->block->families |= FAMILY_BIT(FAMILY_STATEPOINT);
}

static void decode_deoptimize(struct decoder *d, LLVMValueRef call, unsigned skipped) {
    struct call_site *site = site_with_operands(d, call, site_argument_operand(call, skipped),
                                                site_argument_count(call) - skipped);
    decode_emit(d, (struct op){.run = op_check_deoptimizing});
    call_runtime(d, call, site, (struct op){.run = op_deoptimize});
}

// What is promised of the values holds here. The rest is for the call of the target.
static void keep_value_promises(struct call_site *site) {
    site->promises =
        (struct call_promises){.restricts_parameters = site->promises.restricts_parameters,
                               .parameters = site->promises.parameters};
    for (unsigned i = 0; i < site->arguments.count; i++)
        site->promises.parameters[i].of_pointer = site->promises.parameters[i].abi = 0;
}

static void decode_record(struct decoder *d, LLVMValueRef call, bool gives_result) {
    if (LLVMGetNumOperandBundles(call))
        decode_refuse(d, "an operand bundle on a stack map or a patch point");
    struct call_site *site = site_with_operands(d, call, 0, LLVMGetNumArgOperands(call));
    if (gives_result)
        site->result = decode_operand(d, call);
    else if (ir_is_patchpoint(call))
        keep_value_promises(site);
    call_runtime(d, call, site,
                 (struct op){.run = op_record,
                             .number = first_recorded_operand(call),
                             .code = gives_result && patchpoint_takes_result(call)});
}

static void decode_patchpoint(struct decoder *d, LLVMValueRef call, struct edge *unwind) {
    LLVMValueRef target = LLVMGetOperand(call, PATCHPOINT_TARGET);
    // The runtime's stub does for whatever lies at a bare address.
    const bool calls =
        patchpoint_calls_target(call) && (LLVMIsAFunction(target) || !d->vm->outside);
    decode_record(d, call, !calls);
    if (!calls)
        return;
    if (!LLVMIsAFunction(target)) {
        decode_refuse(d, "a patch point whose target is no function of the module");
        return;
    }
    struct call_site *site =
        site_with_operands(d, call, PATCHPOINT_FIRST_ARGUMENT, patchpoint_argument_count(call));
    site->signature = patchpoint_callee_type(call);
    site->result = decode_operand(d, call);
    site->direct = vm_function(d->vm, target);
    site->unwind = unwind;
    site->is_tail = LLVMIsACallInst(call) && LLVMIsTailCall(call);
    site->promises.promises |= CALL_GC_LEAF | CALL_NOINLINE; // Nothing is relocated across it.
    decode_emit(d, (struct op){.run = op_call, .detail = site});
    d->block->families |= unwind ? FAMILY_BIT(FAMILY_EH) : 0;
}

// A guard that holds and a widenable condition make no call, but must keep their call's promises.
static void decode_choice(struct decoder *d, LLVMValueRef call, op_handler *run) {
    const unsigned count = LLVMGetNumArgOperands(call);
    struct call_promises site = {0};
    vm_read_attributes(d->vm, call, 0, count, &site);
    vm_read_metadata(d->vm, call, &site.result);
    decode_refuse(d, site.unsupported);
    if (site.promises & CALL_NORETURN)
        decode_refuse(d, "a promise that an intrinsic does not return");
    struct op op = decode_start(d, call, MIN(count, 1));
    op.run = run;
    for (unsigned i = 0; i < count; i++) {
        if (!site.parameters[i].promises)
            continue;
        const struct operand argument = decode_operand(d, LLVMGetOperand(call, i));
        const slot checked = decode_register(d, argument.type);
        decode_enforce(d, &site.parameters[i], argument, checked);
        op.in[0] = i ? op.in[0] : checked;
    }
    decode_emit(d, op);
    if (!count && site.result.promises)
        decode_enforce(d, &site.result, (struct operand){op.result, op.type}, op.result);
}

bool is_managed_call(LLVMValueRef call) {
    return ir_is_guard(call) || ir_is_widenable_condition(call) || ir_is_deoptimize(call) ||
           ir_is_stack_map(call) || ir_is_patchpoint(call);
}

void decode_managed_call(struct decoder *d, LLVMValueRef call, struct edge *unwind) {
    if (decode_fast_math(d, call))
        decode_refuse(d, "fast-math flags on a call into a managed runtime");
    if (ir_is_guard(call)) {
        decode_choice(d, call, op_guard);
        decode_deoptimize(d, call, 1);
    } else if (ir_is_widenable_condition(call)) {
        decode_choice(d, call, op_widenable_condition);
    } else if (ir_is_deoptimize(call)) {
        decode_deoptimize(d, call, 0);
    } else if (ir_is_stack_map(call)) {
        decode_record(d, call, false);
    } else {
        decode_patchpoint(d, call, unwind);
    }
}
