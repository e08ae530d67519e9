#include "ir/case/case.h"

#include "ir/attributes.h"
#include "ir/case/pipeline.h"
#include "ir/libllvm/library.h"
#include "ir/managed/deopt.h"
#include "ir/statepoints.h"
#include "support/error.h"

#include <stdio.h>

enum { UWTABLE_ASYNCHRONOUS = 2 };

ir_case *case_new(void) {
    ir_case *made = g_new0(ir_case, 1);
    made->context = LLVMContextCreate();
    made->module = LLVMModuleCreateWithNameInContext("", made->context);
    made->header.config = config_default();
    LLVMSetTarget(made->module, TARGET_TRIPLE);
    LLVMSetDataLayout(made->module, TARGET_LAYOUT);
    return made;
}

// The layout decides default alignments, so it must be known while parsing. The file's own, which
// comes later, replaces this one.
static LLVMMemoryBufferRef buffer_to_parse(GBytes *source) {
    gsize size;
    const char *data = g_bytes_get_data(source, &size);
    if (source_is_bitcode(source))
        return LLVMCreateMemoryBufferWithMemoryRangeCopy(data, size, "");
    g_autoptr(GString) text = g_string_new("target datalayout = \"" TARGET_LAYOUT "\"\n");
    g_string_append_len(text, data, size);
    return LLVMCreateMemoryBufferWithMemoryRangeCopy(text->str, text->len, "text");
}

// Names the file, and takes the line that buffer_to_parse added off the line number.
static void report_parse_error(const char *name, const char *message, GError **error) {
    g_autofree char *first = g_strndup(message, strcspn(message, "\n"));
    const char *cause = strstr(first, "error: ");
    cause = cause ? cause + strlen("error: ") : first;
    unsigned line, column;
    if (sscanf(first, "text:%u:%u:", &line, &column) == 2)
        fail_with(error, "%s:%u:%u: %s (says LLVM %u's parser)", name, MAX(line, 2) - 1, column,
                  cause, llvm_major());
    else
        fail_with(error, "%s: %s", name, cause);
}

LLVMModuleRef module_parse(LLVMContextRef context, const char *name, GBytes *source,
                           GError **error) {
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMParseIRInContext(context, buffer_to_parse(source), &module, &message)) {
        report_parse_error(name, message ? message : "not LLVM IR", error);
        LLVMDisposeMessage(message);
        return NULL;
    }
    if (!*LLVMGetTarget(module))
        LLVMSetTarget(module, TARGET_TRIPLE);
    if (!*LLVMGetDataLayoutStr(module))
        LLVMSetDataLayout(module, TARGET_LAYOUT);
    LLVMSetModuleIdentifier(module, "", 0);
    case_prepare_gc(module);
    return module;
}

ir_case *case_parse(const char *name, GBytes *source, GError **error) {
    g_autoptr(ir_case) parsed = g_new0(ir_case, 1);
    if (!source_header(name, source, &parsed->header, error))
        return NULL;
    parsed->context = LLVMContextCreate();
    parsed->module = module_parse(parsed->context, name, source, error);
    return parsed->module ? g_steal_pointer(&parsed) : NULL;
}

GBytes *case_print(const ir_case *source) {
    GString *text = g_string_new(NULL);
    if (source->header.has_config) {
        g_autofree char *line = config_line(&source->header.config);
        g_string_append(text, line);
    }
    if (source->header.expectation != EXPECT_NOTHING)
        g_string_append_printf(text, "; expect-verifier: %s %s\n",
                               source->header.expectation == EXPECT_ACCEPT ? "accept" : "reject",
                               source->header.rule);
    char *module = LLVMPrintModuleToString(source->module);
    g_string_append(text, module);
    LLVMDisposeMessage(module);
    return g_string_free_to_bytes(text);
}

void case_free(ir_case *source) {
    if (!source)
        return;
    if (source->module)
        LLVMDisposeModule(source->module);
    if (source->context)
        LLVMContextDispose(source->context);
    g_free(source);
}

static void make_references_non_integral(LLVMModuleRef module) {
    const char *layout = LLVMGetDataLayoutStr(module);
    for (const char *at = layout; (at = strstr(at, "-ni:")); at++) {
        g_autofree char *spaces = g_strdup_printf("%.*s:", (int)strcspn(at + 1, "-"), at + 1);
        if (strstr(spaces, ":1:"))
            return;
    }
    g_autofree char *extended = g_strconcat(layout, "-ni:1", NULL);
    LLVMSetDataLayout(module, extended);
}

void case_prepare_gc(LLVMModuleRef module) {
    if (module_uses_gc(module))
        make_references_non_integral(module);
    else if (!module_may_deoptimize(module))
        return;
    FOR_EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function) && !ir_attribute(function, FUNCTION_INDEX, "uwtable"))
            ir_add_attribute(function, FUNCTION_INDEX, "uwtable", UWTABLE_ASYNCHRONOUS);
    }
}

char *case_pipeline(LLVMModuleRef module, const struct config *config) {
    const char *passes = strcmp(config->passes, "none") == 0 ? "" : config->passes;
    if (!module_uses_gc(module) || module_has_statepoints(module) ||
        strstr(passes, REWRITE_STATEPOINTS))
        return g_strdup(passes);
    if (!*passes)
        return g_strdup(REWRITE_STATEPOINTS);
    g_autofree char *nested = pipeline_at_module_level(passes);
    return g_strconcat(nested, "," REWRITE_STATEPOINTS, NULL);
}

bool module_verify(LLVMModuleRef module, GError **error) {
    char *message = NULL;
    const bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, error ? &message : NULL);
    if (broken && error)
        fail_with(error, "%s", g_strchomp(message));
    LLVMDisposeMessage(message);
    return !broken;
}

unsigned function_instruction_count(LLVMValueRef function) {
    unsigned count = 0;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            count++;
        }
    }
    return count;
}

unsigned module_instruction_count(LLVMModuleRef module) {
    unsigned count = 0;
    FOR_EACH_FUNCTION(function, module) {
        count += function_instruction_count(function);
    }
    return count;
}
