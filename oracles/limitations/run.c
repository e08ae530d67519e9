// Modules that compile, but whose native run cannot be compared with the interpreter's.
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/managed/deopt.h"
#include "ir/managed/patchpoints.h"
#include "ir/statepoints.h"
#include "oracles/assembly/statement.h"
#include "oracles/limitations/library_names.h"
#include "oracles/limitations/limitations.h"
#include "oracles/limitations/managed.h"
#include "oracles/limitations/module_flags.h"
#include "oracles/limitations/search.h"
#include "support/words.h"

enum { SSE_BITS = 128, AVX_BITS = 256, SSE_MASK_LANES = 16 };

static const char *attribute_limitation(LLVMAttributeRef attribute) {
    if (!LLVMIsStringAttribute(attribute))
        return NULL;
    unsigned length;
    const char *name = LLVMGetStringAttributeKind(attribute, &length);
    const char *text = LLVMGetStringAttributeValue(attribute, &length);
    const char *value = length ? text : "";
    if (word_is_among(name, "unsafe-fp-math no-nans-fp-math no-infs-fp-math approx-func-fp-math "
                            "no-signed-zeros-fp-math less-precise-fpmad") &&
        strcmp(value, "true") == 0)
        return "a function attribute allows fast math";
    if (g_str_has_prefix(name, "denormal-fp-math") && !word_is_among(value, "ieee ieee,ieee"))
        return "a function attribute lets denormal numbers be flushed";
    if (word_is_among(name, "split-stack no-realign-stack"))
        return "a function attribute asks for a stack that the runtime does not provide";
    return NULL;
}

static const char *attributes_limitation(LLVMValueRef holder) {
    g_autoptr(GPtrArray) attributes = ir_attributes(holder, FUNCTION_INDEX);
    const char *found = NULL;
    for (unsigned i = 0; !found && i < attributes->len; i++)
        found = attribute_limitation(attributes->pdata[i]);
    return found;
}

static const char *function_limitation(LLVMValueRef function) {
    if (LLVMIsDeclaration(function))
        return attributes_limitation(function);
    if (g_str_equal(ir_name(function), DEOPTIMIZE_SYMBOL))
        return "the module defines " DEOPTIMIZE_SYMBOL ", which the runtime provides";
    if (LLVMHasPrologueData(function))
        return "a function has prologue data";
    if (overlooks_references(function))
        return "a function has references that its collector does not manage with statepoints";
    if (strcmp(ir_name(function), "main") == 0 &&
        LLVMGetFunctionCallConv(function) != LLVMCCallConv)
        return "main does not have the C calling convention";
    return attributes_limitation(function);
}

typedef bool vector_test(unsigned lane_bits, unsigned lanes);

static bool depends_on_features(unsigned lane_bits, unsigned lanes) {
    return lane_bits == 1 || lane_bits == 16 || lane_bits * lanes > SSE_BITS;
}

static bool depends_on_legal_width(unsigned lane_bits, unsigned lanes) {
    return lane_bits == 1 ? lanes > SSE_MASK_LANES : lane_bits * lanes > AVX_BITS;
}

static bool holds_vector(LLVMTypeRef type, vector_test *test) {
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return test(ir_scalar_bits(ir_scalar_type(type)), LLVMGetVectorSize(type));
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return holds_vector(LLVMGetElementType(type), test);
    for (unsigned i = 0; i < ir_element_count(type); i++) {
        if (holds_vector(ir_element_type(type, i), test))
            return true;
    }
    return false;
}

static bool passes_vector(LLVMValueRef call, vector_test *test) {
    if (!ir_is_call(call) || (ir_callee(call) && LLVMGetIntrinsicID(ir_callee(call)) &&
                              !ir_is_statepoint(call) && !ir_is_gc_result(call)))
        return false;
    bool passes = holds_vector(LLVMTypeOf(call), test);
    for (unsigned i = 0; !passes && i < LLVMGetNumArgOperands(call); i++)
        passes = holds_vector(LLVMTypeOf(LLVMGetOperand(call, i)), test);
    return passes;
}

static const char *passes_wide_vector(LLVMValueRef call) {
    return passes_vector(call, depends_on_features)
               ? "functions with different target features pass vectors differently"
               : NULL;
}

// Such a function may split what others pass in one AVX-512 register.
static bool has_narrow_vectors(LLVMValueRef function) {
    g_autofree char *width = ir_function_setting(function, "min-legal-vector-width");
    return width && g_ascii_strtoull(width, NULL, 0) <= AVX_BITS;
}

static bool takes_wider_vector(LLVMValueRef function) {
    bool takes =
        holds_vector(LLVMGetReturnType(LLVMGlobalGetValueType(function)), depends_on_legal_width);
    for (unsigned i = 0; !takes && i < LLVMCountParams(function); i++)
        takes = holds_vector(LLVMTypeOf(LLVMGetParam(function, i)), depends_on_legal_width);
    return takes;
}

static const char *width_limitation(LLVMValueRef function) {
    if (LLVMIsDeclaration(function) || !has_narrow_vectors(function))
        return NULL;
    bool passes = takes_wider_vector(function);
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            passes = passes || passes_vector(instruction, depends_on_legal_width);
        }
    }
    return passes ? "a function passes a vector that is wider than its \"min-legal-vector-width\""
                  : NULL;
}

static bool mixes_processors(LLVMModuleRef module) {
    static const char *const settings[] = {"target-cpu", "target-features"};
    LLVMValueRef first = NULL;
    FOR_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        first = first ? first : function;
        for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
            if (ir_attribute(function, FUNCTION_INDEX, settings[i]) !=
                ir_attribute(first, FUNCTION_INDEX, settings[i]))
                return true;
        }
    }
    return false;
}

static const char *instruction_limitation(LLVMValueRef instruction) {
    return ir_is_call(instruction) ? attributes_limitation(instruction) : NULL;
}

// Whatever defines a symbol or is a directive has one of these characters.
static const char *instructs_assembler(LLVMValueRef instruction) {
    g_autoptr(asm_statement) statement =
        calls_inline_asm(instruction) ? asm_read(instruction) : NULL;
    if (!statement || !statement->unsupported)
        return NULL;
    size_t length;
    const char *raw = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
    g_autofree char *text = length ? g_strndup(raw, length) : g_strdup("");
    return strpbrk(text, ".:=") ? "inline assembly that does not run may still change other code"
                                : NULL;
}

// LLVM keeps its own labels out of a stack map's shadow, but cannot see those in assembly.
static const char *jumps_to_its_start(LLVMValueRef instruction) {
    g_autoptr(asm_statement) statement =
        calls_inline_asm(instruction) ? asm_read(instruction) : NULL;
    for (unsigned i = 0; statement && i < statement->instruction_count; i++) {
        const struct asm_argument *target = statement->instructions[i].arguments;
        if (target->kind == ARGUMENT_LOCAL && !target->number)
            return "inline assembly may jump back to the address of a stack map";
    }
    return NULL;
}

const char *assembler_hazard(LLVMModuleRef module) {
    const char *found = find_shape(module, NULL, instructs_assembler);
    return !found && LLVMGetNamedFunction(module, STACK_MAP_INTRINSIC)
               ? find_shape(module, NULL, jumps_to_its_start)
               : found;
}

const char *run_limitation(LLVMModuleRef module) {
    size_t assembly;
    LLVMGetModuleInlineAsm(module, &assembly);
    if (assembly)
        return "the module has assembly of its own";
    const char *found = library_name_limitation(module);
    found = found ? found : find_shape(module, function_limitation, instruction_limitation);
    found = found ? found : find_shape(module, width_limitation, NULL);
    found = found ? found : module_flag_limitation(module);
    return !found && mixes_processors(module) ? find_shape(module, NULL, passes_wide_vector)
                                              : found;
}
