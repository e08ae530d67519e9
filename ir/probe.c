// diverge is compiled against one version's headers, and reads what another version's library
// makes. So it parses small samples, and compares what the C API then says with what it takes that
// to mean. A construct that does not parse is no obstacle, since no case can then hold it.
#include "ir/probe.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/instructions.h"
#include "ir/libllvm/capabilities.h"
#include "support/error.h"

#define IN_FUNCTION(text)                                                                          \
    "define void @f(i32 %a, i32 %b, i1 %k, float %x, float %y, ptr %p, <2 x i32> %v, "             \
    "<2 x i32> %w, {i32, i32} %s) {\n" text "\nunreachable t: unreachable u: unreachable }"

typedef int64_t reader(LLVMValueRef value);

struct probe {
    const char *construct, *module;
    reader *read;
    int64_t expected;
    const char *operands; // May be NULL.
};

static int64_t opcode(LLVMValueRef value) {
    return ir_opcode(value);
}

static bool leads_to(LLVMValueRef terminator, unsigned index, const char *block) {
    return index < LLVMGetNumSuccessors(terminator) &&
           g_str_equal(ir_name(LLVMBasicBlockAsValue(LLVMGetSuccessor(terminator, index))), block);
}

static int64_t branch_is_understood(LLVMValueRef branch) {
    return leads_to(branch, 0, "t") && leads_to(branch, 1, "u") &&
           g_str_equal(ir_name(ir_branch_condition(branch)), "k");
}

static int64_t switch_is_understood(LLVMValueRef choice) {
    if (!leads_to(choice, 0, "t") || !leads_to(choice, 1, "u") ||
        !g_str_equal(ir_name(LLVMGetOperand(choice, 0)), "a"))
        return false;
    LLVMValueRef value = ir_switch_case(choice, 1);
    return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) == 7;
}

static int64_t first_mask_element(LLVMValueRef shuffle) {
    return LLVMGetMaskValue(shuffle, 0);
}

static int64_t flags(LLVMValueRef value) {
    return ir_flags(value);
}

static int64_t fast_math(LLVMValueRef value) {
    return LLVMGetFastMathFlags(value);
}

static int64_t integer_predicate(LLVMValueRef comparison) {
    return LLVMGetICmpPredicate(comparison);
}

static int64_t float_predicate(LLVMValueRef comparison) {
    return LLVMGetFCmpPredicate(comparison);
}

static int64_t rmw_operation(LLVMValueRef update) {
    return LLVMGetAtomicRMWBinOp(update);
}

static int64_t ordering(LLVMValueRef access) {
    return LLVMGetOrdering(access);
}

static int64_t tail_kind(LLVMValueRef call) {
    return LLVMGetTailCallKind(call);
}

static int64_t convention(LLVMValueRef call) {
    return LLVMGetInstructionCallConv(call);
}

static int64_t only_attribute(LLVMValueRef call, unsigned index) {
    g_autoptr(GPtrArray) attributes = ir_attributes(call, index);
    return attributes->len == 1 ? (int64_t)LLVMGetEnumAttributeValue(attributes->pdata[0]) : -1;
}

static int64_t argument_attribute(LLVMValueRef call) {
    return only_attribute(call, 1);
}

static int64_t function_attribute(LLVMValueRef call) {
    return only_attribute(call, FUNCTION_INDEX);
}

static int64_t result_kind(LLVMValueRef function) {
    return LLVMGetTypeKind(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

static int64_t linkage(LLVMValueRef global) {
    return LLVMGetLinkage(global);
}

static int64_t unnamed_address(LLVMValueRef global) {
    return LLVMGetUnnamedAddress(global);
}

static const struct probe probes[] = {
#define INSTRUCTION(text, number, operands) {text, IN_FUNCTION(text), opcode, number, operands},
#define DETAIL(text, read, value) {text, IN_FUNCTION(text), read, value, NULL},
#define TYPE(text, kind) {text, "declare " text " @f()", result_kind, kind, NULL},
#define GLOBAL(text, read, value) {text, "@g = " text, read, value, NULL},
#include "ir/probes.def"
};

static LLVMValueRef subject_of(LLVMModuleRef module) {
    LLVMValueRef function = LLVMGetFirstFunction(module);
    if (!function)
        return LLVMGetFirstGlobal(module);
    return LLVMIsDeclaration(function) ? function
                                       : LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
}

static bool has_operands(LLVMValueRef instruction, const char *wanted) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        g_string_append_printf(names, i ? " %s" : "%s", ir_name(LLVMGetOperand(instruction, i)));
    return g_str_equal(names->str, wanted);
}

enum outcome { NOT_PARSED, UNDERSTOOD, MISREAD };

static enum outcome run_probe(LLVMContextRef context, const struct probe *probe) {
    LLVMModuleRef module = parse_sample(context, probe->module);
    if (!module)
        return NOT_PARSED;
    LLVMValueRef subject = subject_of(module);
    const bool understood = probe->read(subject) == probe->expected &&
                            (!probe->operands || has_operands(subject, probe->operands));
    LLVMDisposeModule(module);
    return understood ? UNDERSTOOD : MISREAD;
}

static bool probe_c_api(GError **error) {
    LLVMContextRef context = LLVMContextCreate();
    const struct probe *misread = NULL;
    size_t parsed = 0;
    // The opcodes come first, since the other readers are legal only for the right one.
    for (size_t i = 0; !misread && i < G_N_ELEMENTS(probes); i++) {
        const enum outcome outcome = run_probe(context, &probes[i]);
        misread = outcome == MISREAD ? &probes[i] : NULL;
        parsed += outcome != NOT_PARSED;
    }
    LLVMContextDispose(context);
    const struct llvm_library *library = llvm_loaded();
    if (misread)
        return fail_with(error,
                         "%s (LLVM %s) describes '%s' in a way that this diverge would misread. It "
                         "needs a newer diverge.",
                         library->path, library->version, misread->construct);
    return parsed > G_N_ELEMENTS(probes) * 9 / 10 ||
           fail_with(error, "%s (LLVM %s) has another syntax for IR than this diverge knows",
                     library->path, library->version);
}

bool llvm_load(const char *choice, GError **error) {
    return llvm_open(choice, error) && probe_c_api(error);
}
