// Moves a run of instructions into a function of their own. What they use becomes its parameters,
// and what is used later its result.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

enum { MAX_LENGTH = 10 };

static bool depends_on_frame(LLVMValueRef call) {
    static const char *const PREFIXES[] = {
        "llvm.va_",   "llvm.eh.",   "llvm.stack",         "llvm.lifetime.", "llvm.experimental.",
        "llvm.local", "llvm.frame", "llvm.returnaddress", "llvm.addressof", "llvm.dbg.",
    };
    LLVMValueRef callee = ir_callee(call);
    for (unsigned i = 0; callee && i < G_N_ELEMENTS(PREFIXES); i++) {
        if (g_str_has_prefix(ir_name(callee), PREFIXES[i]))
            return true;
    }
    return ir_attribute(call, FUNCTION_INDEX, "returns_twice") || ir_is_musttail(call) ||
           LLVMGetNumOperandBundles(call) > 0;
}

// An argument counts as a base pointer, so a reference must be inside its object to be one.
static bool can_cross(const mutation *m, LLVMValueRef value) {
    if (!ir_holds_reference(LLVMTypeOf(value)))
        return !ir_is_error_slot(value);
    const struct value_facts *facts = facts_of(m, value);
    return is_pointer_type(LLVMTypeOf(value)) && facts && facts->bytes_after > 0;
}

static bool can_move(const mutation *m, LLVMValueRef instruction) {
    if (LLVMIsATerminatorInst(instruction) || LLVMIsAAllocaInst(instruction) ||
        LLVMIsAVAArgInst(instruction) || !can_insert_before(instruction) ||
        (ir_is_call(instruction) && depends_on_frame(instruction)) ||
        LLVMInstructionGetDebugLoc(instruction) || !can_cross(m, instruction))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        if (!can_cross(m, LLVMGetOperand(instruction, i)))
            return false;
    }
    return true;
}

static bool applies(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return can_insert_before(site) && !LLVMIsATerminatorInst(site);
}

struct region {
    GPtrArray *body, *inputs, *outputs;
};

static void find_inputs_and_outputs(const struct region *region, LLVMValueRef instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if ((LLVMIsAInstruction(operand) || LLVMIsAArgument(operand)) &&
            !g_ptr_array_find(region->body, operand, NULL) &&
            !g_ptr_array_find(region->inputs, operand, NULL))
            g_ptr_array_add(region->inputs, operand);
    }
    FOR_EACH_USE(use, instruction) {
        if (!g_ptr_array_find(region->body, LLVMGetUser(use), NULL)) {
            g_ptr_array_add(region->outputs, instruction);
            break;
        }
    }
}

static GPtrArray *types_of(const GPtrArray *values) {
    GPtrArray *types = g_ptr_array_new();
    for (unsigned i = 0; i < values->len; i++)
        g_ptr_array_add(types, LLVMTypeOf(values->pdata[i]));
    return types;
}

static LLVMTypeRef signature_of(const mutation *m, const struct region *region) {
    g_autoptr(GPtrArray) inputs = types_of(region->inputs);
    g_autoptr(GPtrArray) outputs = types_of(region->outputs);
    LLVMTypeRef result = LLVMVoidTypeInContext(m->context);
    if (outputs->len == 1)
        result = outputs->pdata[0];
    else if (outputs->len > 1)
        result =
            LLVMStructTypeInContext(m->context, (LLVMTypeRef *)outputs->pdata, outputs->len, false);
    return LLVMFunctionType(result, (LLVMTypeRef *)inputs->pdata, inputs->len, false);
}

// Copies the region to the place, so that the original's uses can then go to the call's result.
static void define_body(mutation *m, const struct region *region, LLVMValueRef function) {
    LLVMValueRef copies[MAX_LENGTH] = {0};
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMValueRef result = is_void(type) ? NULL : LLVMGetPoison(type);
    for (unsigned i = 0, position; i < region->body->len; i++) {
        copies[i] = LLVMInstructionClone(region->body->pdata[i]);
        LLVMInsertIntoBuilder(m->builder, copies[i]);
        for (int operand = 0; operand < LLVMGetNumOperands(copies[i]); operand++) {
            LLVMValueRef value = LLVMGetOperand(copies[i], operand);
            if (g_ptr_array_find(region->inputs, value, &position))
                LLVMSetOperand(copies[i], operand, LLVMGetParam(function, position));
            else if (g_ptr_array_find(region->body, value, &position))
                LLVMSetOperand(copies[i], operand, copies[position]);
        }
        if (g_ptr_array_find(region->outputs, region->body->pdata[i], &position))
            result = region->outputs->len == 1
                         ? copies[i]
                         : LLVMBuildInsertValue(m->builder, result, copies[i], position, "");
    }
    build_return(m, result);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    g_autoptr(GPtrArray) body = g_ptr_array_new();
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_autoptr(GPtrArray) outputs = g_ptr_array_new();
    const struct region region = {body, inputs, outputs};
    const unsigned length = rng_between(m->rng, 1, MAX_LENGTH);
    for (LLVMValueRef at = site; body->len < length && can_move(m, at);
         at = LLVMGetNextInstruction(at))
        g_ptr_array_add(body, at);
    for (unsigned i = 0; i < body->len; i++)
        find_inputs_and_outputs(&region, body->pdata[i]);
    LLVMTypeRef type = signature_of(m, &region);
    if (body->len == 0 || (outputs->len > 1 && ir_holds_reference(LLVMGetReturnType(type))))
        return false;

    LLVMValueRef function = new_function(m, "outlined", type);
    LLVMSetFunctionCallConv(function, random_convention(m, type));
    define_body(m, &region, function);
    LLVMPositionBuilderBefore(m->builder, site);
    LLVMValueRef call =
        build_matching_call(m, function, (LLVMValueRef *)inputs->pdata, inputs->len);
    for (unsigned i = 0; i < outputs->len; i++)
        LLVMReplaceAllUsesWith(outputs->pdata[i],
                               outputs->len == 1 ? call
                                                 : LLVMBuildExtractValue(m->builder, call, i, ""));
    for (unsigned i = body->len; i-- > 0;)
        ir_erase(body->pdata[i]);
    return fix_up_calls(m);
}

const struct mutator outline_code_mutator = {applies, rewrite};
