#include "oracles/limitations/search.h"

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
