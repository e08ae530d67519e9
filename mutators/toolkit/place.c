#include "ir/dominators.h"
#include "ir/libllvm/capabilities.h"
#include "ir/statepoints.h"
#include "mutators/toolkit/toolkit.h"
#include "mutators/toolkit/trace_map.h"

#include <string.h>

enum { NEARBY = 8, KERNEL_WEIGHT = 25 };

// These must be followed by their ret, with at most a bitcast between.
static bool ends_function(LLVMValueRef instruction) {
    if (instruction && ir_opcode(instruction) == LLVMBitCast)
        instruction = LLVMGetPreviousInstruction(instruction);
    return instruction && ir_opcode(instruction) == LLVMCall &&
           (ir_is_musttail(instruction) || ir_calls(instruction, "llvm.experimental.deoptimize"));
}

// Splitting the entry above one would make it a dynamic allocation.
static bool precedes_static_alloca(LLVMValueRef instruction) {
    if (LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(instruction)))
        return false;
    return LLVMIsAAllocaInst(instruction) && LLVMIsConstant(LLVMGetOperand(instruction, 0));
}

bool can_insert_before(LLVMValueRef instruction) {
    switch (ir_opcode(instruction)) {
    case LLVMPHI:
    case LLVMLandingPad:
    case LLVMCatchPad:
    case LLVMCleanupPad:
    case LLVMCatchSwitch:
        return false;
    case LLVMAlloca:
        return !precedes_static_alloca(instruction);
    case LLVMCall:
        return !ir_is_relocate(instruction) && !ir_is_gc_result(instruction);
    case LLVMRet:
    case LLVMBitCast:
        return !ends_function(LLVMGetPreviousInstruction(instruction));
    default:
        return true;
    }
}

static bool never_returned(const mutation *m, LLVMValueRef instruction) {
    if (ir_opcode(instruction) != LLVMCall || !is_inherited(m, instruction))
        return false;
    LLVMValueRef callee = ir_callee(instruction);
    if (callee && LLVMGetIntrinsicID(callee) && !ir_is_statepoint(instruction))
        return false;
    const struct value_facts *facts = facts_of(m, instruction);
    return !facts || facts->count == 0;
}

bool was_reached(const mutation *m, LLVMValueRef instruction) {
    if (times_entered(m, LLVMGetInstructionParent(instruction)) == 0)
        return false;
    while ((instruction = LLVMGetPreviousInstruction(instruction))) {
        if (never_returned(m, instruction))
            return false;
    }
    return true;
}

bool runs_in_a_loop(const mutation *m, LLVMValueRef instruction) {
    // Splitting the entry puts blocks before it that have not run yet.
    uint64_t calls = 0;
    FOR_EACH_BLOCK(block, ir_function_of(instruction)) {
        if ((calls = times_entered(m, block)))
            break;
    }
    return times_entered(m, LLVMGetInstructionParent(instruction)) > calls;
}

bool has_room(mutation *m, LLVMValueRef site) {
    return can_insert_before(site) && (swarm_allows(m, "nested", 25) || !runs_in_a_loop(m, site));
}

static bool is_usable(const mutation *m, LLVMValueRef value) {
    const struct value_facts *facts = facts_of(m, value);
    if (!facts)
        return LLVMIsAArgument(value) || is_inherited(m, value);
    // The bits of a NaN are unfixed, but the toolkit never lets them show.
    bool only_nan = facts->ever_nan && is_floating(LLVMTypeOf(value));
    return !facts->ever_poison && (!facts->ever_unfixed || only_nan);
}

void place_before(mutation *m, LLVMValueRef instruction) {
    g_autoptr(dominators) tree = dominators_new(ir_function_of(instruction));
    g_autoptr(GPtrArray) available = available_values(tree, instruction);
    g_ptr_array_set_size(m->live, 0);
    for (unsigned i = available->len; i-- > 0;) {
        LLVMValueRef value = available->pdata[i];
        if (is_usable(m, value))
            g_ptr_array_add(m->live, value);
        if (i < NEARBY && LLVMIsAInstruction(value))
            remember_constants(m, value);
    }
    remember_constants(m, instruction);
    LLVMPositionBuilderBefore(m->builder, instruction);
}

// One draw a candidate keeps each with a chance in proportion to its weight.
struct site_choice {
    LLVMValueRef winner;
    unsigned total;
};

static void consider_sites(mutation *m, struct site_choice *site_choice, LLVMValueRef function,
                           bool (*wanted)(mutation *m, LLVMValueRef site), bool anywhere) {
    bool is_driver = strcmp(ir_name(function), "main") == 0;
    unsigned weight = is_driver ? 1 : KERNEL_WEIGHT;
    FOR_EACH_BLOCK(block, function) {
        if (!anywhere && times_entered(m, block) == 0)
            continue;
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (wanted ? wanted(m, instruction) : can_insert_before(instruction)) {
                site_choice->total += weight;
                if (rng_below(m->rng, site_choice->total) < weight)
                    site_choice->winner = instruction;
            }
            if (!anywhere && never_returned(m, instruction))
                break;
        }
    }
}

LLVMValueRef pick_site(mutation *m, LLVMValueRef function,
                       bool (*wanted)(mutation *m, LLVMValueRef site), bool anywhere) {
    struct site_choice site_choice = {0};
    FOR_EACH_FUNCTION(candidate, m->module) {
        if (function ? candidate == function : !is_checksum_function(candidate))
            consider_sites(m, &site_choice, candidate, wanted, anywhere);
    }
    return site_choice.winner;
}

LLVMValueRef pick_reached_point(mutation *m, LLVMValueRef function) {
    return pick_site(m, function, NULL, false);
}

LLVMValueRef offer(mutation *m, LLVMValueRef value) {
    if (!LLVMIsConstant(value))
        g_ptr_array_add(m->live, value);
    return value;
}

void withdraw_since(mutation *m, unsigned mark) {
    g_ptr_array_set_size(m->live, (int)MIN(mark, m->live->len));
}

LLVMValueRef current_function(const mutation *m) {
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(m->builder));
}

// The C API tells a builder's block but not its position, so leave a marker there.
LLVMValueRef current_position(const mutation *m) {
    LLVMValueRef marker = LLVMBuildFreeze(m->builder, int_constant(int_type(m, 1), 0), "");
    LLVMValueRef position = LLVMGetNextInstruction(marker);
    LLVMInstructionEraseFromParent(marker);
    return position;
}

LLVMBasicBlockRef new_block(mutation *m) {
    LLVMBasicBlockRef block = LLVMCreateBasicBlockInContext(m->context, "");
    LLVMInsertExistingBasicBlockAfterInsertBlock(m->builder, block);
    return block;
}

void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from) {
    LLVMAddIncoming(phi, &value, &from, 1);
}

LLVMBasicBlockRef open_gap(mutation *m, LLVMValueRef site) {
    LLVMBasicBlockRef head = ir_split_before(site);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    LLVMPositionBuilderAtEnd(m->builder, head);
    return LLVMGetInstructionParent(site);
}

LLVMValueRef new_function(mutation *m, const char *name, LLVMTypeRef type) {
    LLVMValueRef function = LLVMAddFunction(m->module, name, type);
    ir_add_attribute(function, FUNCTION_INDEX, "noinline", 0);
    LLVMPositionBuilderAtEnd(m->builder, LLVMAppendBasicBlockInContext(m->context, function, ""));
    LLVMSetCurrentDebugLocation2(m->builder, NULL);
    g_ptr_array_set_size(m->live, 0);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        offer(m, LLVMGetParam(function, i));
    return function;
}

LLVMValueRef new_global(mutation *m, const char *name, LLVMValueRef initializer) {
    LLVMValueRef global = LLVMAddGlobal(m->module, LLVMTypeOf(initializer), name);
    LLVMSetInitializer(global, initializer);
    if (!swarm_allows(m, "preemptible-globals", 50))
        LLVMSetVisibility(global, LLVMHiddenVisibility);
    return global;
}

LLVMValueRef new_stack_slot(mutation *m, LLVMTypeRef type) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(current_function(m));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(m->context);
    ir_position_at_start(builder, entry);
    LLVMValueRef slot = LLVMBuildAlloca(builder, type, "");
    LLVMDisposeBuilder(builder);
    return slot;
}

// Before LLVM 22 the marker takes a size.
void mark_lifetime(mutation *m, const char *name, LLVMValueRef slot, uint64_t size) {
    LLVMTypeRef pointer = pointer_type(m);
    LLVMValueRef arguments[] = {int_constant(int_type(m, 64), (int64_t)size), slot};
    unsigned skipped = llvm_has(HAS_UNSIZED_LIFETIMES);
    ir_build_call(m->builder, ir_intrinsic(m->module, name, &pointer, 1), arguments + skipped,
                  2 - skipped);
}

LLVMValueRef call_on_stack(mutation *m, const char *name, LLVMValueRef saved) {
    LLVMTypeRef pointer = pointer_type(m);
    return ir_build_call(m->builder, ir_intrinsic(m->module, name, &pointer, 1), &saved,
                         saved != NULL);
}
