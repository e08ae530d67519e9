// Decodes calls, invokes and statepoints into ops. Calls of intrinsics go on to intrinsics.c.
#include "ir/call_site.h"
#include "ir/instructions.h"
#include "ir/managed/patchpoints.h"
#include "ir/statepoints.h"
#include "oracles/interpreter/calls/collector.h"
#include "oracles/interpreter/decode/decoder.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/machine/recording.h"
#include "oracles/interpreter/ops/ops.h"

enum { INTEGER_REGISTERS = 6 };

const char *decode_bundle_tag(struct decoder *d, LLVMOperandBundleRef bundle) {
    size_t length;
    const char *text = LLVMGetOperandBundleTag(bundle, &length);
    return vm_format(d->vm, "%.*s", (int)length, text);
}

static void check_bundles(struct decoder *d, LLVMValueRef call) {
    for (unsigned i = 0; i < LLVMGetNumOperandBundles(call); i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, i);
        const char *tag = decode_bundle_tag(d, bundle);
        LLVMDisposeOperandBundle(bundle);
        if (!g_strv_contains((const char *[]){"deopt", "gc-live", "gc-transition", NULL}, tag))
            decode_refuse(d, vm_format(d->vm, "the operand bundle \"%s\"", tag));
    }
}

static bool is_static_alloca(LLVMValueRef value) {
    return LLVMIsAAllocaInst(value) && LLVMIsAConstant(LLVMGetOperand(value, 0)) &&
           !LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(value));
}

// NULL where the call has no such bundle.
static struct held_operand *hold_bundle(struct decoder *d, LLVMValueRef call, const char *tag,
                                        unsigned *count) {
    GPtrArray *bundle = LLVMGetNumOperandBundles(call) ? ir_bundle(call, tag) : NULL;
    if (!bundle)
        return NULL;
    g_ptr_array_add(d->bundles, bundle);
    struct held_operand *held = VM_NEW(d->vm, struct held_operand, bundle->len);
    for (unsigned i = 0; i < bundle->len; i++) {
        held[i].source = decode_operand(d, bundle->pdata[i]);
        held[i].copy = decode_register(d, held[i].source.type);
        held[i].is_stack_slot = is_static_alloca(bundle->pdata[i]);
    }
    *count = bundle->len;
    return held;
}

// A projection may come before its statepoint in the order of blocks, so either makes the site.
static struct call_site *statepoint_site(struct decoder *d, LLVMValueRef statepoint) {
    struct call_site *site = g_hash_table_lookup(d->statepoints, statepoint);
    if (site)
        return site;
    site = VM_NEW(d->vm, struct call_site, 1);
    g_hash_table_insert(d->statepoints, statepoint, site);
    site->is_statepoint = true;
    site->signature = site_type(statepoint);
    site->result.type = vm_type(d->vm, LLVMGetReturnType(site->signature));
    site->result.slot = decode_register(d, site->result.type);
    site->epoch = decode_register(d, vm_integer_type(d->vm, 64));
    site->live = hold_bundle(d, statepoint, "gc-live", &site->live_count);
    site->promises.unsupported = d->unsupported;
    return site;
}

void decode_projection(struct decoder *d, LLVMValueRef projection) {
    LLVMValueRef statepoint = statepoint_of(projection);
    if (!statepoint) {
        decode_refuse(d, "a projection of a token that is no statepoint");
        return;
    }
    struct call_site *site = statepoint_site(d, statepoint);
    struct op op = decode_start(d, projection, 0);
    if (ir_is_gc_result(projection)) {
        op.run = op_copy;
        op.in[0] = site->result.slot;
        decode_emit(d, op);
        return;
    }
    const unsigned base = relocate_base_index(projection);
    const unsigned derived = relocate_derived_index(projection);
    if (MAX(base, derived) >= site->live_count ||
        site->live[base].source.type->cells != op.type->cells ||
        site->live[derived].source.type->cells != op.type->cells) {
        decode_refuse(d, "a gc.relocate whose operands differ from it in type");
        return;
    }
    op.run = op_relocate;
    op.in[0] = site->live[base].copy;
    op.in[1] = site->live[derived].copy;
    op.in[2] = site->epoch;
    decode_emit(d, op);
}

// LangRef, call: with these conventions, a `tail` call in tail position is sure to be optimized.
static bool is_guaranteed_tail_call(const struct decoder *d, LLVMValueRef call,
                                    const struct call_site *site) {
    LLVMValueRef next = LLVMGetNextInstruction(call);
    return pops_arguments(site->convention) && site->convention == d->function->convention &&
           !(d->function->promises.promises & CALL_NO_TAIL_CALLS) && ir_opcode(next) == LLVMRet &&
           (LLVMGetNumOperands(next) ? LLVMGetOperand(next, 0) == call : !site->result.type->cells);
}

// LangRef, call: what musttail asks of ABI attributes. LLVM's verifier checks only some of them.
static bool has_musttail_attributes(const struct function *caller, const struct call_site *site) {
    const unsigned allowed = ABI_SRET | ABI_BYVAL | ABI_SWIFTSELF | ABI_SWIFTASYNC;
    const bool pops = pops_arguments(site->convention);
    for (unsigned i = 0; i < MAX(caller->parameter_count, site->arguments.count); i++) {
        const unsigned taken = i < caller->parameter_count ? caller->promises.parameters[i].abi : 0;
        const unsigned given = i < site->arguments.count ? site->promises.parameters[i].abi : 0;
        if (pops ? (taken | given) & ~allowed : taken ^ given)
            return false;
    }
    // The caller's own caller may rely on an extension that only the callee can now make.
    return !(caller->promises.result.abi & ~site->promises.result.abi);
}

static void decode_tail(struct decoder *d, LLVMValueRef call, struct call_site *site) {
    site->is_musttail = ir_is_musttail(call);
    site->is_tail = LLVMIsACallInst(call) && LLVMIsTailCall(call);
    site->replaces_frame =
        !site->is_statepoint && !site->has_deopt && !decode_fast_math(d, call) &&
        (site->is_musttail || (site->is_tail && is_guaranteed_tail_call(d, call, site)));
    if (site->is_musttail && !has_musttail_attributes(d->function, site))
        decode_refuse(d, "a musttail call whose ABI attributes do not suit its caller's");
    if (!site->is_musttail || !d->function->is_variadic)
        return;
    d->function->reads_varargs = true;
    d->block->families |= FAMILY_BIT(FAMILY_VARARG);
    if (!site->replaces_frame || site->arguments.count != d->function->parameter_count)
        decode_refuse(d, "a musttail call that forwards variadic arguments and adds to them");
}

static bool stresses_the_abi(const struct call_site *site) {
    bool stresses = site->convention != LLVMCCallConv || site->is_musttail || !site->direct ||
                    site->arguments.count > INTEGER_REGISTERS || site->result.type->cells > 1 ||
                    site->argument_cells > site->arguments.count || site->promises.result.abi;
    for (unsigned i = 0; i < site->arguments.count; i++)
        stresses |= site->promises.parameters[i].abi != 0;
    return stresses;
}

void decode_site_operands(struct decoder *d, LLVMValueRef call, unsigned first, unsigned count,
                          struct call_site *site) {
    site->arguments = (struct operands){count, VM_NEW(d->vm, struct operand, count)};
    for (unsigned i = 0; i < count; i++) {
        site->arguments.at[i] = decode_operand(d, LLVMGetOperand(call, first + i));
        site->argument_cells += site->arguments.at[i].type->cells;
    }
    vm_read_attributes(d->vm, call, first, count, &site->promises);
    vm_read_metadata(d->vm, call, &site->promises.result);
    decode_refuse(d, site->promises.unsupported);
    check_bundles(d, call);
    site->deopt = hold_bundle(d, call, "deopt", &site->deopt_count);
    site->has_deopt = site->deopt;
}

static struct call_site *decode_site(struct decoder *d, LLVMValueRef call) {
    const bool is_statepoint = ir_is_statepoint(call);
    struct call_site *site =
        is_statepoint ? statepoint_site(d, call) : VM_NEW(d->vm, struct call_site, 1);
    if (!is_statepoint) {
        site->signature = site_type(call);
        site->result = decode_operand(d, call);
    } else if (patch_bytes(call) && LLVMIsAConstant(site_target(call)) &&
               !LLVMIsAGlobalValue(site_target(call))) {
        decode_refuse(d, "a statepoint whose target only the code that patches it knows");
    }
    site->convention = LLVMGetInstructionCallConv(call);
    decode_site_operands(d, call, site_argument_operand(call, 0), site_argument_count(call), site);
    decode_tail(d, call, site);
    if (d->vm->trace)
        site->record = trace_record_of(d->vm, call);
    return site;
}

static void decode_real_call(struct decoder *d, LLVMValueRef call, struct edge *unwind) {
    struct call_site *site = decode_site(d, call);
    LLVMValueRef target = site_target(call);
    site->unwind = unwind;
    site->direct = LLVMIsAFunction(target) ? vm_function(d->vm, target) : NULL;
    decode_emit(d, (struct op){.run = op_call, .in = {decode_slot(d, target)}, .detail = site});
    d->block->cost += site->argument_cells / 2;
    d->block->families |= (site->is_statepoint ? FAMILY_BIT(FAMILY_STATEPOINT) : 0) |
                          (unwind ? FAMILY_BIT(FAMILY_EH) : 0) |
                          (stresses_the_abi(site) ? FAMILY_BIT(FAMILY_ABI) : 0);
    site->promises.fast_math = decode_fast_math(d, call);
    decode_flags_of_result(d, call);
}

void decode_call(struct decoder *d, LLVMValueRef call) {
    struct edge *edges = LLVMIsAInvokeInst(call) ? decode_edges(d, call)->edges : NULL;
    LLVMValueRef callee = ir_callee(call);
    if (is_managed_call(call))
        decode_managed_call(d, call, edges ? &edges[1] : NULL);
    else if (callee && LLVMGetIntrinsicID(callee) && !ir_is_statepoint(call))
        decode_intrinsic(d, call, vm_function(d->vm, callee));
    else if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        decode_assembly(d, call);
    else
        decode_real_call(d, call, edges ? &edges[1] : NULL);
    decode_trace(d, call);
    if (edges)
        decode_emit(d, (struct op){.run = op_jump, .shortcut = SHORT_JUMP, .detail = edges});
}
