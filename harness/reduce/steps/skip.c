// Skips a part of the run: starts later with the values that the program had by then, or stops
// sooner.
#include "harness/reduce/edit/print.h"
#include "harness/reduce/edit/signatures.h"
#include "harness/reduce/steps/step.h"
#include "ir/attributes.h"
#include "ir/cfg.h"
#include "ir/functions.h"
#include "ir/instructions.h"

enum { MAX_ROUNDS = 64 }; // Of a loop or recursion that is skipped one round at a time.

static bool was_entered(const edit *work, LLVMValueRef function) {
    return !LLVMIsDeclaration(function) &&
           edit_ran(work, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}

static void collect_functions(edit *work) {
    FOR_EACH_FUNCTION(function, work->module) {
        if (was_entered(work, function) && !is_main(function) &&
            !LLVMIsFunctionVarArg(member_signature(function)))
            ADD_SITE(work, .value = function);
    }
}

static LLVMValueRef first_argument_value(edit *work, LLVMValueRef parameter) {
    const struct value_facts *facts = trace_facts(work->run->trace, parameter);
    if (edit_seen(work, parameter) || !facts || !facts->bytes_after ||
        LLVMTypeOf(parameter) != LLVMPointerTypeInContext(work->context, 0))
        return edit_seen_or_zero(work, parameter);
    LLVMTypeRef type = LLVMArrayType2(LLVMInt8TypeInContext(work->context), facts->bytes_after);
    LLVMValueRef global = LLVMAddGlobal(work->module, type, "object");
    LLVMSetInitializer(global, LLVMConstNull(type));
    LLVMSetAlignment(global, MIN(facts->alignment, 64));
    return global;
}

// main becomes the function's first call.
static void enter_function(edit *work, const struct site *site) {
    LLVMValueRef function = site->value, entry = main_of(work->module);
    unsigned count = LLVMCountParams(function);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = first_argument_value(work, LLVMGetParam(function, i));

    function_delete_body(entry);
    LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(work->context, entry, "");
    LLVMPositionBuilderAtEnd(work->builder, block);
    LLVMValueRef call = ir_build_call(work->builder, function, arguments, count);
    for (unsigned index = 0; index <= count; index++)
        ir_copy_attributes(function, index, call, index);
    if (work->must_run && is_printable(call))
        build_print(work, call);
    edit_build_return(work, block);
}

const struct step step_enter_function = {"starting in a later function",
                                         READS_TRACE | ONE_SITE | MUST_SHRINK, collect_functions,
                                         .apply = enter_function};

static void collect_blocks(edit *work) {
    FOR_EACH_FUNCTION(function, work->module) {
        for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function);
             block && LLVMGetPreviousBasicBlock(block); block = LLVMGetPreviousBasicBlock(block)) {
            if (!was_entered(work, function) || edit_ran(work, LLVMGetFirstInstruction(block)))
                ADD_SITE(work, .value = LLVMBasicBlockAsValue(block));
        }
    }
}

static GHashTable *blocks_from(LLVMBasicBlockRef start) {
    GHashTable *reached = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, start);
    while (pending->len) {
        LLVMBasicBlockRef block = g_ptr_array_steal_index(pending, pending->len - 1);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (!g_hash_table_add(reached, block))
            continue;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            g_ptr_array_add(pending, LLVMGetSuccessor(terminator, i));
    }
    return reached;
}

// The entry block jumps straight to the block. What is skipped leaves its values behind.
static void enter_block(edit *work, const struct site *site) {
    LLVMBasicBlockRef target = LLVMValueAsBasicBlock(site->value);
    LLVMValueRef function = LLVMGetBasicBlockParent(target);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMValueRef leave = LLVMGetBasicBlockTerminator(entry);
    if (LLVMIsALandingPadInst(ir_first_non_phi(target)))
        ir_split_before(ir_insertion_point(target));

    g_autoptr(GHashTable) staying = blocks_from(target);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(it, block) {
            bool skipped = block == entry ? it == leave : !g_hash_table_contains(staying, block);
            if (skipped && has_zero(LLVMTypeOf(it)))
                LLVMReplaceAllUsesWith(it, edit_seen_or_zero(work, it));
        }
    }
    g_autoptr(GPtrArray) starts = g_ptr_array_new();
    for (LLVMValueRef phi = LLVMGetFirstInstruction(target); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        g_ptr_array_add(starts, has_zero(LLVMTypeOf(phi)) ? edit_seen_or_zero(work, phi)
                                                          : LLVMGetPoison(LLVMTypeOf(phi)));

    // An unused block takes over the old edges, and goes with the rest of what is now unreachable.
    LLVMBasicBlockRef head = ir_split_before(leave);
    ir_erase(LLVMGetBasicBlockTerminator(head));
    LLVMPositionBuilderAtEnd(work->builder, head);
    LLVMBuildBr(work->builder, target);
    LLVMValueRef phi = LLVMGetFirstInstruction(target);
    for (unsigned i = 0; i < starts->len; i++, phi = LLVMGetNextInstruction(phi))
        LLVMAddIncoming(phi, (LLVMValueRef *)&starts->pdata[i], &head, 1);
    ir_remove_unreachable_blocks(function);
}

const struct step step_enter_block = {"starting in a later block",
                                      READS_TRACE | ONE_SITE | MUST_SHRINK, collect_blocks,
                                      .apply = enter_block};

static void collect_returns(edit *work) {
    g_autoptr(GPtrArray) all = ir_all_instructions(work->module);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef instruction = all->pdata[i];
        LLVMValueRef previous = LLVMGetPreviousInstruction(instruction);
        bool starts = instruction == ir_insertion_point(LLVMGetInstructionParent(instruction));
        if ((starts || (previous && ir_is_call(previous))) && !LLVMIsAReturnInst(instruction) &&
            !(LLVMIsAUnreachableInst(instruction) && previous == NULL))
            ADD_SITE(work, .value = instruction);
    }
}

static void return_early(edit *work, const struct site *site) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(site->value);
    ir_cut_from(site->value);
    ir_erase(LLVMGetBasicBlockTerminator(block));
    edit_build_return(work, block);
}

const struct step step_return_early = {"returning early", ONE_SITE, collect_returns,
                                       .apply = return_early};

// `index` is the incoming edge that enters the loop.
static void collect_loops(edit *work) {
    FOR_EACH_FUNCTION(function, work->module) {
        FOR_EACH_BLOCK(block, function) {
            LLVMValueRef phi = LLVMGetFirstInstruction(block);
            uint64_t rounds = work->run ? trace_block_count(work->run->trace, block) : 0;
            if (rounds < 2 || rounds > MAX_ROUNDS || !LLVMIsAPHINode(phi) ||
                LLVMCountIncoming(phi) != 2)
                continue;
            g_autoptr(GHashTable) later = blocks_from(block);
            for (unsigned edge = 0; edge < 2; edge++) {
                if (g_hash_table_contains(later, LLVMGetIncomingBlock(phi, 1 - edge)))
                    ADD_SITE(work, .value = phi, .index = edge);
            }
        }
    }
}

static void skip_iteration(edit *work, const struct site *site) {
    LLVMBasicBlockRef outside = LLVMGetIncomingBlock(site->value, site->index);
    for (LLVMValueRef phi = site->value; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi)) {
        unsigned entering = LLVMGetIncomingBlock(phi, 0) == outside ? 0 : 1;
        LLVMValueRef next = edit_seen(work, LLVMGetIncomingValue(phi, 1 - entering));
        if (next)
            LLVMSetOperand(phi, entering, next);
    }
}

const struct step step_skip_iteration = {"skipping a loop's first round",
                                         READS_TRACE | ONE_SITE | MUST_SHORTEN, collect_loops,
                                         .apply = skip_iteration};

// `with` is the function's call of itself.
static void collect_recursions(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef inner = all->pdata[i], function = ir_function_of(inner);
        if (ir_callee(inner) != function || !edit_ran(work, inner) ||
            trace_block_count(work->run->trace, LLVMGetInstructionParent(inner)) > MAX_ROUNDS)
            continue;
        for (unsigned j = 0; j < all->len; j++) {
            if (ir_callee(all->pdata[j]) == function && ir_function_of(all->pdata[j]) != function)
                ADD_SITE(work, .value = all->pdata[j], .with = inner);
        }
    }
}

static void skip_recursion(edit *work, const struct site *site) {
    if (LLVMGetCalledFunctionType(site->value) != LLVMGetCalledFunctionType(site->with))
        return;
    for (unsigned i = 0; i < LLVMCountParamTypes(LLVMGetCalledFunctionType(site->value)); i++) {
        LLVMValueRef next = edit_seen(work, LLVMGetOperand(site->with, i));
        if (next)
            LLVMSetOperand(site->value, i, next);
    }
}

const struct step step_skip_recursion = {"skipping a recursion's first round",
                                         READS_TRACE | ONE_SITE | MUST_SHORTEN, collect_recursions,
                                         .apply = skip_recursion};
