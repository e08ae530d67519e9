#include "mutators/lane/edit.h"

#include "ir/dominators.h"
#include "ir/functions.h"
#include "ir/statepoints.h"

enum { MOST_PARAMETERS = 10 };

static void offer_earlier_values(lane_edit *edit, LLVMValueRef site) {
    if (LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(site))) {
        g_autoptr(dominators) tree = dominators_new(edit->function);
        g_autoptr(GPtrArray) available = available_values(tree, site);
        for (unsigned i = available->len; i-- > 0;)
            offer(&edit->m, available->pdata[i]);
        return;
    }
    for (LLVMValueRef it = LLVMGetFirstParam(edit->function); it; it = LLVMGetNextParam(it))
        offer(&edit->m, it);
    for (LLVMValueRef it = LLVMGetFirstInstruction(LLVMGetInstructionParent(site)); it != site;
         it = LLVMGetNextInstruction(it))
        if (LLVMGetTypeKind(LLVMTypeOf(it)) != LLVMVoidTypeKind)
            offer(&edit->m, it);
}

bool edit_before(lane_edit *edit, LLVMValueRef site) {
    if (!can_insert_before(site))
        return false;
    g_ptr_array_set_size(edit->m.live, 0);
    offer_earlier_values(edit, site);
    LLVMPositionBuilderBefore(edit->m.builder, site);
    return true;
}

bool edit_after(lane_edit *edit, LLVMValueRef site) {
    LLVMValueRef next = LLVMGetNextInstruction(site);
    while (next && !can_insert_before(next))
        next = LLVMGetNextInstruction(next);
    return next && edit_before(edit, next);
}

bool edit_before_operand(lane_edit *edit, LLVMValueRef user, unsigned index) {
    if (!LLVMIsAPHINode(user))
        return edit_before(edit, user);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, index));
    return end != LLVMGetOperand(user, index) && edit_before(edit, end);
}

bool is_ordinary_type(LLVMTypeRef type) {
    LLVMTypeRef lane = ir_scalar_type(type);
    return LLVMGetTypeKind(lane) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(lane) == 0
                                                        : is_number(type);
}

static bool is_free_argument(LLVMValueRef call, unsigned index) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee) || (int)index == LLVMGetNumOperands(call) - 1)
        return false;
    const bool is_pointer =
        LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, index))) == LLVMPointerTypeKind;
    if (index >= LLVMGetNumArgOperands(call))
        return !is_pointer; // In a bundle.
    if (!LLVMIsAFunction(callee) || !LLVMGetIntrinsicID(callee))
        return true;
    if (ir_is_statepoint(call))
        return index - STATEPOINT_FIRST_ARGUMENT < statepoint_argument_count(call);
    if (is_pointer && !g_str_has_prefix(ir_name(callee), "llvm.mem"))
        return false;
    return !ir_is_relocate(call) && !ir_attribute(callee, index + 1, "immarg");
}

bool is_free_operand(LLVMValueRef user, unsigned index) {
    LLVMValueRef operand = LLVMGetOperand(user, index);
    if (!is_ordinary_type(LLVMTypeOf(operand)) || ir_is_error_slot(operand))
        return false;
    switch (ir_opcode(user)) {
    case LLVMCall:
    case LLVMInvoke:
        return is_free_argument(user, index);
    case LLVMGetElementPtr: // A later constant may choose a field.
        return index < 2 || !LLVMIsConstant(operand);
    case LLVMSwitch:
        return index == 0;
    case LLVMRet:
        return can_insert_before(user);
    case LLVMAlloca:
    case LLVMLandingPad:
    case LLVMCallBr:
    case LLVMIndirectBr:
    case LLVMVAArg:
        return false;
    default:
        return true;
    }
}

int pick_free_operand(lane_edit *edit, LLVMValueRef user, bool (*wanted)(LLVMValueRef operand)) {
    const unsigned count = LLVMGetNumOperands(user);
    int picked = -1;
    for (unsigned i = 0, seen = 0; i < count; i++) {
        if ((!wanted || wanted(LLVMGetOperand(user, i))) && is_free_operand(user, i) &&
            rng_below(edit->m.rng, ++seen) == 0)
            picked = (int)i;
    }
    return picked;
}

void set_operand(LLVMValueRef user, unsigned index, LLVMValueRef value) {
    LLVMSetOperand(user, index, value);
    for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
        if (LLVMGetIncomingBlock(user, i) == LLVMGetIncomingBlock(user, index))
            LLVMSetOperand(user, i, value);
}

void substitute_operand(lane_edit *edit, LLVMValueRef user, unsigned index, LLVMValueRef value) {
    LLVMValueRef old = LLVMGetOperand(user, index);
    set_operand(user, index, value);
    if (LLVMIsAPHINode(user) || LLVMIsConstant(old) || rng_percent(edit->m.rng, 55))
        return;
    for (LLVMValueRef it = user; it; it = LLVMGetNextInstruction(it))
        for (int i = 0; i < LLVMGetNumOperands(it); i++)
            if (LLVMGetOperand(it, i) == old && is_free_operand(it, i))
                LLVMSetOperand(it, i, value);
}

static void add_parameter(lane_edit *edit, LLVMTypeRef type) {
    LLVMTypeRef old = LLVMGlobalGetValueType(edit->function);
    const unsigned count = LLVMCountParamTypes(old);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count + 1);
    g_autofree int *origins = g_new(int, count + 1);
    LLVMGetParamTypes(old, types);
    types[count] = type;
    for (unsigned i = 0; i <= count; i++)
        origins[i] = i < count ? (int)i : NEW_PARAMETER;
    // The parameters lead the live values, and are about to be replaced.
    GPtrArray *live = edit->m.live;
    for (unsigned i = live->len; i-- > 0;)
        if (LLVMIsAArgument(live->pdata[i]))
            g_ptr_array_remove_index(live, i);
    edit->function = function_retype(
        edit->function,
        LLVMFunctionType(LLVMGetReturnType(old), types, count + 1, LLVMIsFunctionVarArg(old)),
        origins);
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_insert(live, 0, LLVMGetParam(edit->function, i));
}

// A musttail call needs its caller's parameters to be those of its callee.
static bool has_fixed_parameters(LLVMValueRef function) {
    FOR_EACH_BLOCK(block, function) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        if (end && ir_opcode(end) == LLVMRet && !can_insert_before(end))
            return true;
    }
    return false;
}

LLVMValueRef unknown_value(lane_edit *edit, LLVMTypeRef type) {
    const unsigned count = LLVMCountParams(edit->function);
    LLVMValueRef in_use = NULL;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef parameter = LLVMGetParam(edit->function, i);
        if (LLVMTypeOf(parameter) != type || ir_is_error_slot(parameter))
            continue;
        if (!LLVMGetFirstUse(parameter) && !LLVMGetAttributeCountAtIndex(edit->function, i + 1))
            return parameter;
        in_use = parameter;
    }
    if (in_use && count >= MOST_PARAMETERS)
        return in_use;
    if (has_fixed_parameters(edit->function))
        return in_use ? in_use : LLVMConstNull(type);
    add_parameter(edit, type);
    return LLVMGetParam(edit->function, count);
}

LLVMValueRef some_value(lane_edit *edit, LLVMTypeRef type) {
    LLVMValueRef live = rng_percent(edit->m.rng, 70) ? pick_live_of(&edit->m, type) : NULL;
    return live ? live : unknown_value(edit, type);
}

LLVMValueRef build_fact(lane_edit *edit, LLVMValueRef value) {
    mutation *m = &edit->m;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!is_number(type))
        return LLVMBuildICmp(m->builder, LLVMIntNE, value, LLVMConstNull(type), "");
    if (is_floating(type) || rng_percent(m->rng, 50))
        return compare_with_any(m, value);
    static const LLVMIntPredicate signs[] = {LLVMIntNE, LLVMIntNE, LLVMIntSGE, LLVMIntSGT,
                                             LLVMIntSLT};
    return LLVMBuildICmp(m->builder, RNG_PICK(m->rng, signs), value, LLVMConstNull(type), "");
}

LLVMValueRef declare_stub(lane_edit *edit, const char *purpose, LLVMTypeRef type) {
    char *words = LLVMPrintTypeToString(type);
    g_autoptr(GString) name = g_string_new(purpose);
    for (const char *letter = words; *letter; letter++) {
        if (letter == words || *letter == '(' || *letter == ',')
            g_string_append_c(name, '.');
        if (g_ascii_isalnum(*letter))
            g_string_append_c(name, *letter);
    }
    LLVMDisposeMessage(words);
    LLVMValueRef stub = ir_declare(edit->m.module, name->str, type);
    return LLVMGlobalGetValueType(stub) == type ? stub : NULL;
}

LLVMValueRef build_stub_call(lane_edit *edit, const char *purpose, LLVMTypeRef result,
                             LLVMValueRef argument) {
    LLVMTypeRef parameter = argument ? LLVMTypeOf(argument) : NULL;
    LLVMValueRef stub =
        declare_stub(edit, purpose, LLVMFunctionType(result, &parameter, argument != NULL, false));
    LLVMValueRef call =
        stub ? ir_build_call(edit->m.builder, stub, &argument, argument != NULL) : NULL;
    // Otherwise it would be a safepoint, at which nothing is relocated.
    if (call && LLVMGetGC(edit->function))
        ir_add_string_attribute(call, FUNCTION_INDEX, "gc-leaf-function", "");
    return call;
}

static unsigned toggle_some(struct rng *rng, unsigned flags, unsigned possible) {
    if (rng_percent(rng, 25))
        return flags == possible ? 0 : possible;
    unsigned toggled = 0;
    while (!toggled)
        toggled = possible & rng_next(rng);
    return flags ^ toggled;
}

bool draw_flags(lane_edit *edit, LLVMValueRef instruction) {
    const unsigned possible = ir_settable_flags(instruction);
    if (possible) {
        ir_set_flags(instruction, toggle_some(edit->m.rng, ir_flags(instruction), possible));
        return true;
    }
    if (!LLVMCanValueUseFastMathFlags(instruction))
        return false;
    // The other flags leave the result open, so that there would be nothing to compare.
    static const LLVMFastMathFlags exact[] = {LLVMFastMathNoNaNs, LLVMFastMathNoInfs,
                                              LLVMFastMathNoSignedZeros,
                                              LLVMFastMathNoNaNs | LLVMFastMathNoInfs};
    const LLVMFastMathFlags old = LLVMGetFastMathFlags(instruction);
    const LLVMFastMathFlags added = RNG_PICK(edit->m.rng, exact);
    LLVMSetFastMathFlags(instruction, old | added); // It cannot clear any.
    return (old | added) != old;
}

void draw_range(lane_edit *edit, unsigned bits, uint64_t bounds[2]) {
    mutation *m = &edit->m;
    const uint64_t all = UINT64_MAX >> (64 - bits), sign = all / 2 + 1;
    const uint64_t drawn[] = {ir_constant_low_word(random_constant(m, int_type(m, bits))),
                              ir_constant_low_word(random_constant(m, int_type(m, bits)))};
    const uint64_t ranges[][2] = {{1, 0},        {0, sign},     {1, sign},
                                  {0, drawn[0]}, {1, drawn[0]}, {drawn[0], drawn[1]}};
    const uint64_t *range = RNG_PICK(m->rng, ranges);
    bounds[0] = range[0] & all;
    bounds[1] = (range[1] + ((range[1] & all) == bounds[0])) & all;
}
