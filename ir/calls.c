#include "ir/calls.h"

#include "ir/attributes.h"
#include "ir/cfg.h"
#include "ir/instructions.h"

bool ir_is_call(LLVMValueRef value) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMCall || opcode == LLVMInvoke;
}

bool ir_is_musttail(LLVMValueRef value) {
    return LLVMIsACallInst(value) && LLVMGetTailCallKind(value) == LLVMTailCallKindMustTail;
}

LLVMValueRef ir_callee(LLVMValueRef value) {
    return value && ir_is_call(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool ir_calls(LLVMValueRef value, const char *name) {
    LLVMValueRef callee = ir_callee(value);
    if (!callee || !g_str_has_prefix(ir_name(callee), name))
        return false;
    const char next = ir_name(callee)[strlen(name)];
    return next == '\0' || (next == '.' && g_str_has_prefix(name, "llvm."));
}

bool ir_is_indirect_lifetime_start(LLVMValueRef value) {
    if (!ir_calls(value, "llvm.lifetime.start") || !LLVMGetNumArgOperands(value))
        return false;
    LLVMValueRef marked = LLVMGetOperand(value, LLVMGetNumArgOperands(value) - 1);
    return !LLVMIsAAllocaInst(marked) && !LLVMIsAConstant(marked);
}

bool module_calls(LLVMModuleRef module, const char *prefix) {
    FOR_EACH_FUNCTION(function, module) {
        if (g_str_has_prefix(ir_name(function), prefix) && LLVMGetFirstUse(function))
            return true;
    }
    return false;
}

LLVMValueRef ir_intrinsic(LLVMModuleRef module, const char *name, LLVMTypeRef *overloads,
                          unsigned count) {
    const unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    return id ? LLVMGetIntrinsicDeclaration(module, id, overloads,
                                            LLVMIntrinsicIsOverloaded(id) ? count : 0)
              : NULL;
}

// LLVMIntrinsicGetName is not for overloaded intrinsics.
char *ir_intrinsic_base_name(LLVMValueRef intrinsic) {
    const char *name = ir_name(intrinsic), *end = name + strlen("llvm");
    do
        end = strchrnul(end + 1, '.');
    while (*end && LLVMLookupIntrinsicID(name, end - name) != LLVMGetIntrinsicID(intrinsic));
    return g_strndup(name, end - name);
}

LLVMValueRef ir_declare(LLVMModuleRef module, const char *name, LLVMTypeRef type) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return function ? function : LLVMAddFunction(module, name, type);
}

LLVMValueRef ir_build_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments,
                           unsigned count) {
    LLVMValueRef call =
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef ir_call_named(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                           LLVMValueRef *arguments, unsigned count) {
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    return LLVMBuildCall2(builder, type, ir_declare(module, name, type), arguments, count, "");
}

static struct call_bundle read_bundle(LLVMValueRef call, unsigned index) {
    LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, index);
    size_t length;
    const char *tag = LLVMGetOperandBundleTag(bundle, &length);
    const struct call_bundle read = {g_strndup(tag, length), g_ptr_array_new()};
    for (unsigned i = 0; i < LLVMGetNumOperandBundleArgs(bundle); i++)
        g_ptr_array_add(read.operands, LLVMGetOperandBundleArgAtIndex(bundle, i));
    LLVMDisposeOperandBundle(bundle);
    return read;
}

static void clear_bundle(void *element) {
    struct call_bundle *bundle = element;
    g_free(bundle->tag);
    g_ptr_array_unref(bundle->operands);
}

static void clear_argument(void *element) {
    struct call_argument *argument = element;
    g_clear_pointer(&argument->attributes, g_ptr_array_unref);
}

GPtrArray *ir_bundle(LLVMValueRef call, const char *tag) {
    GPtrArray *operands = NULL;
    for (unsigned i = 0; !operands && i < LLVMGetNumOperandBundles(call); i++) {
        struct call_bundle bundle = read_bundle(call, i);
        if (strcmp(bundle.tag, tag) == 0)
            operands = g_ptr_array_ref(bundle.operands);
        clear_bundle(&bundle);
    }
    return operands;
}

call_plan *call_plan_new(LLVMTypeRef type, LLVMValueRef callee) {
    call_plan *plan = g_new(call_plan, 1);
    *plan = (call_plan){
        .type = type,
        .callee = callee,
        .convention = callee && LLVMIsAFunction(callee) ? LLVMGetFunctionCallConv(callee) : 0,
        .arguments = g_array_new(false, true, sizeof(struct call_argument)),
        .bundles = g_array_new(false, true, sizeof(struct call_bundle)),
        .function_attributes = g_ptr_array_new(),
        .return_attributes = g_ptr_array_new(),
    };
    g_array_set_clear_func(plan->arguments, clear_argument);
    g_array_set_clear_func(plan->bundles, clear_bundle);
    return plan;
}

call_plan *call_plan_read(LLVMValueRef call) {
    call_plan *plan = call_plan_new(LLVMGetCalledFunctionType(call), LLVMGetCalledValue(call));
    plan->convention = LLVMGetInstructionCallConv(call);
    if (LLVMIsAInvokeInst(call)) {
        plan->normal = LLVMGetNormalDest(call);
        plan->unwind = LLVMGetUnwindDest(call);
    } else if (LLVMIsACallInst(call)) {
        plan->tail = LLVMGetTailCallKind(call);
    }
    if (LLVMCanValueUseFastMathFlags(call))
        plan->fast_math = LLVMGetFastMathFlags(call);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        const struct call_argument argument = {LLVMGetOperand(call, i), ir_attributes(call, i + 1)};
        g_array_append_val(plan->arguments, argument);
    }
    for (unsigned i = 0; i < LLVMGetNumOperandBundles(call); i++) {
        const struct call_bundle bundle = read_bundle(call, i);
        g_array_append_val(plan->bundles, bundle);
    }
    g_ptr_array_extend_and_steal(plan->function_attributes, ir_attributes(call, FUNCTION_INDEX));
    g_ptr_array_extend_and_steal(plan->return_attributes,
                                 ir_attributes(call, LLVMAttributeReturnIndex));
    return plan;
}

void call_plan_free(call_plan *plan) {
    if (!plan)
        return;
    g_array_unref(plan->arguments);
    g_array_unref(plan->bundles);
    g_clear_pointer(&plan->function_attributes, g_ptr_array_unref);
    g_clear_pointer(&plan->return_attributes, g_ptr_array_unref);
    g_free(plan);
}

void call_plan_insert_argument(call_plan *plan, unsigned position, LLVMValueRef value) {
    const struct call_argument argument = {value, g_ptr_array_new()};
    g_array_insert_val(plan->arguments, position, argument);
}

static unsigned bundle_position(const call_plan *plan, const char *tag) {
    unsigned i = 0;
    while (i < plan->bundles->len &&
           strcmp(g_array_index(plan->bundles, struct call_bundle, i).tag, tag) != 0)
        i++;
    return i;
}

GPtrArray *call_plan_bundle(call_plan *plan, const char *tag) {
    const unsigned position = bundle_position(plan, tag);
    if (position == plan->bundles->len) {
        const struct call_bundle bundle = {g_strdup(tag), g_ptr_array_new()};
        g_array_append_val(plan->bundles, bundle);
    }
    return g_array_index(plan->bundles, struct call_bundle, position).operands;
}

void call_plan_drop_bundle(call_plan *plan, const char *tag) {
    const unsigned position = bundle_position(plan, tag);
    if (position < plan->bundles->len)
        g_array_remove_index(plan->bundles, position);
}

static LLVMValueRef *argument_values(const call_plan *plan) {
    LLVMValueRef *values = g_new(LLVMValueRef, plan->arguments->len);
    for (unsigned i = 0; i < plan->arguments->len; i++)
        values[i] = g_array_index(plan->arguments, struct call_argument, i).value;
    return values;
}

static LLVMValueRef build_bare_call(const call_plan *plan, LLVMBuilderRef builder) {
    const unsigned count = plan->arguments->len, bundle_count = plan->bundles->len;
    g_autofree LLVMValueRef *values = argument_values(plan);
    g_autofree LLVMOperandBundleRef *bundles = g_new(LLVMOperandBundleRef, bundle_count);
    for (unsigned i = 0; i < bundle_count; i++) {
        const struct call_bundle *bundle = &g_array_index(plan->bundles, struct call_bundle, i);
        bundles[i] =
            LLVMCreateOperandBundle(bundle->tag, strlen(bundle->tag),
                                    (LLVMValueRef *)bundle->operands->pdata, bundle->operands->len);
    }
    LLVMValueRef call =
        plan->unwind ? LLVMBuildInvokeWithOperandBundles(builder, plan->type, plan->callee, values,
                                                         count, plan->normal, plan->unwind, bundles,
                                                         bundle_count, "")
                     : LLVMBuildCallWithOperandBundles(builder, plan->type, plan->callee, values,
                                                       count, bundles, bundle_count, "");
    for (unsigned i = 0; i < bundle_count; i++)
        LLVMDisposeOperandBundle(bundles[i]);
    return call;
}

static LLVMValueRef complete_call(LLVMValueRef call, const call_plan *plan) {
    LLVMSetInstructionCallConv(call, plan->convention);
    if (LLVMIsACallInst(call))
        LLVMSetTailCallKind(call, plan->tail);
    if (LLVMCanValueUseFastMathFlags(call))
        LLVMSetFastMathFlags(call, plan->fast_math);
    ir_attach_attributes(call, FUNCTION_INDEX, plan->function_attributes);
    ir_attach_attributes(call, LLVMAttributeReturnIndex, plan->return_attributes);
    for (unsigned i = 0; i < plan->arguments->len; i++)
        ir_attach_attributes(call, i + 1,
                             g_array_index(plan->arguments, struct call_argument, i).attributes);
    return call;
}

LLVMValueRef call_plan_build(const call_plan *plan, LLVMBuilderRef builder) {
    return complete_call(build_bare_call(plan, builder), plan);
}

LLVMValueRef call_plan_build_callbr(const call_plan *plan, LLVMBuilderRef builder,
                                    const GPtrArray *successors) {
    g_autofree LLVMValueRef *values = argument_values(plan);
    LLVMBasicBlockRef *blocks = (LLVMBasicBlockRef *)successors->pdata;
    return complete_call(LLVMBuildCallBr(builder, plan->type, plan->callee, blocks[0], blocks + 1,
                                         successors->len - 1, values, plan->arguments->len, NULL, 0,
                                         ""),
                         plan);
}

LLVMValueRef call_replace(LLVMValueRef call, const call_plan *plan) {
    const bool was_invoke = LLVMIsAInvokeInst(call);
    call_plan placed = *plan;
    if (plan->unwind && !was_invoke) {
        placed.normal = LLVMGetInstructionParent(call);
        LLVMBasicBlockRef head = ir_split_before(LLVMGetNextInstruction(call));
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    }
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef replacement = call_plan_build(&placed, builder);
    if (was_invoke && !plan->unwind) {
        LLVMBuildBr(builder, LLVMGetNormalDest(call));
        ir_redirect_phis(LLVMGetUnwindDest(call), LLVMGetInstructionParent(call), NULL);
    }
    ir_take_name(replacement, call);
    if (LLVMTypeOf(replacement) == LLVMTypeOf(call))
        LLVMReplaceAllUsesWith(call, replacement);
    ir_erase(call);
    return replacement;
}

bool ir_is_error_slot(LLVMValueRef value) {
    if (LLVMIsAAllocaInst(value) &&
        LLVMGetTypeKind(LLVMGetAllocatedType(value)) == LLVMPointerTypeKind) {
        g_autofree char *text = ir_describe(value); // The C API cannot read the flag.
        return strstr(text, "alloca swifterror") != NULL;
    }
    LLVMValueRef function = LLVMIsAArgument(value) ? LLVMGetParamParent(value) : NULL;
    for (unsigned i = 0; function && i < LLVMCountParams(function); i++) {
        if (LLVMGetParam(function, i) == value)
            return ir_attribute(function, i + 1, "swifterror") != NULL;
    }
    return false;
}
