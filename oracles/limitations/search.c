#include "oracles/limitations/search.h"

#include "ir/attributes.h"
#include "ir/calls.h"

const char *find_shape(LLVMModuleRef module, shape_test *of_function, shape_test *of_instruction) {
    const char *found;
    FOR_EACH_FUNCTION(function, module) {
        if (of_function && (found = of_function(function)))
            return found;
        if (!of_instruction)
            continue;
        FOR_EACH_BLOCK(block, function) {
            FOR_EACH_INSTRUCTION(instruction, block) {
                if ((found = of_instruction(instruction)))
                    return found;
            }
        }
    }
    return NULL;
}

const char *limitation_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

bool is_safepoint_call(LLVMValueRef call) {
    LLVMValueRef callee = ir_callee(call);
    return !ir_attribute(call, FUNCTION_INDEX, "gc-leaf-function") &&
           !(callee && (LLVMGetIntrinsicID(callee) ||
                        ir_attribute(callee, FUNCTION_INDEX, "gc-leaf-function")));
}
