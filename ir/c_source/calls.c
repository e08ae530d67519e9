#include "ir/c_source/writer.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/case/features.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "support/names.h"
#include "support/words.h"

// globalopt gives fastcc to a static function, so it needs no attribute.
static const char *const conventions[][2] = {
    {"fastcc", NULL},
    {"x86_64_sysvcc", NULL},
    {"preserve_mostcc", "preserve_most"},
    {"preserve_allcc", "preserve_all"},
    {"preserve_nonecc", "preserve_none"},
    {"win64cc", "ms_abi"},
    {"x86_regcallcc", "regcall"},
    {"x86_vectorcallcc", "vectorcall"},
    {"swiftcc", "swiftcall"},
    {"swifttailcc", "swiftasynccall"},
    {"intel_ocl_bicc", "intel_ocl_bicc"},
};

const char *c_header_of(LLVMValueRef function) {
    static const char *const headers[][2] = {
        {"stdio.h", "printf snprintf sprintf puts putchar fprintf fputs fputc fwrite fflush "
                    "vprintf vsnprintf"},
        {"stdlib.h", "malloc calloc realloc aligned_alloc free exit abort abs labs llabs atoi atol "
                     "strtol strtoul qsort"},
        {"string.h", "memchr memcmp memcpy memmove memset memccpy mempcpy memrchr strlen strnlen "
                     "strcmp strncmp strcpy strncpy stpcpy stpncpy strcat strncat strchr strrchr "
                     "strstr strspn strcspn strpbrk strdup strndup"},
        {"strings.h", "bcmp bzero bcopy ffs ffsl ffsll"},
        {"ctype.h", "isdigit isascii toascii"},
        {"math.h", "fmod* fabs* sqrt* floor* ceil* trunc* round* rint* nearbyint* lround* llround* "
                   "lrint* llrint* fmin* fmax* fdim* fma fmaf fmal copysign* ldexp* scalbn* frexp* "
                   "modf* remainder* remquo* ilogb* logb* nextafter* pow powf exp2 exp2f"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(headers) && LLVMIsDeclaration(function); i++) {
        if (word_is_among(ir_name(function), headers[i][1]) && !strchr(ir_name(function), '.'))
            return headers[i][0];
    }
    return NULL;
}

static LLVMTypeRef signature_of(LLVMValueRef holder) {
    return ir_is_call(holder) ? LLVMGetCalledFunctionType(holder) : LLVMGlobalGetValueType(holder);
}

static const char *convention_attribute(c_writer *writer, LLVMValueRef holder) {
    const unsigned convention =
        (ir_is_call(holder) ? LLVMGetInstructionCallConv : LLVMGetFunctionCallConv)(holder);
    if (convention == LLVMCCallConv)
        return NULL;
    const char *name = convention_feature(convention);
    for (size_t i = 0; i < G_N_ELEMENTS(conventions); i++) {
        if (g_strcmp0(name, conventions[i][0]) == 0)
            return conventions[i][1];
    }
    return c_refuse(writer, name ? name : "an unknown convention");
}

// The struct that stands for what a byval or sret parameter points to, or NULL.
static const char *memory_type(c_writer *writer, LLVMValueRef holder, unsigned position,
                               const char *kind) {
    LLVMAttributeRef attribute = ir_attribute(holder, position + 1, kind);
    if (!attribute)
        return NULL;
    LLVMAttributeRef alignment = ir_attribute(holder, position + 1, "align");
    return c_memory_struct(writer, LLVMGetTypeAttributeValue(attribute),
                           alignment ? (unsigned)LLVMGetEnumAttributeValue(alignment) : 0);
}

static const char *result_in_memory(c_writer *writer, LLVMValueRef holder) {
    return LLVMCountParamTypes(signature_of(holder)) ? memory_type(writer, holder, 0, "sret")
                                                     : NULL;
}

// The type in which C passes a parameter or a result, where that is not its c_type; else NULL.
static const char *passed_type(c_writer *writer, LLVMValueRef holder, unsigned index,
                               LLVMTypeRef type) {
    if (ir_attribute(holder, index, "swifterror"))
        return c_refuse(writer, "swifterror");
    if (ir_attribute(holder, index, "signext") && ir_lane_bits(type) > 1)
        return c_signed_type(writer, type);
    return index == LLVMAttributeReturnIndex ? result_in_memory(writer, holder)
                                             : memory_type(writer, holder, index - 1, "byval");
}

static const char *parameter_list(c_writer *writer, LLVMValueRef holder, bool has_names) {
    LLVMTypeRef signature = signature_of(holder);
    const unsigned count = LLVMCountParamTypes(signature);
    g_autofree LLVMTypeRef *types = g_new0(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(signature, types);
    const char *list = "";
    for (unsigned i = result_in_memory(writer, holder) ? 1 : 0; i < count; i++) {
        const char *passed = passed_type(writer, holder, i + 1, types[i]);
        const char *item = passed ? passed : c_type(writer, types[i]);
        if (has_names)
            item = c_text(writer, "%s %s%s", item, c_name(writer, LLVMGetParam(holder, i)),
                          passed ? "_passed" : "");
        list = c_listed(writer, list, item);
    }
    if (!LLVMIsFunctionVarArg(signature))
        return *list ? list : "void";
    writer->needs_c23 |= !*list;
    return c_listed(writer, list, "...");
}

const char *c_prototype(c_writer *writer, LLVMValueRef holder, const char *name,
                        bool names_parameters) {
    const char *convention = convention_attribute(writer, holder);
    const char *attributes = convention ? convention : "";
    if (ir_attribute(holder, FUNCTION_INDEX, "no_caller_saved_registers"))
        attributes = c_listed(writer, attributes, "no_caller_saved_registers");
    if (ir_attribute(holder, FUNCTION_INDEX, "no_callee_saved_registers"))
        c_refuse(writer, "no_callee_saved_registers");
    LLVMTypeRef type = LLVMGetReturnType(signature_of(holder));
    const char *passed = passed_type(writer, holder, LLVMAttributeReturnIndex, type);
    const char *result = g_str_equal(name, "main") ? "int" : passed ? passed : c_type(writer, type);
    return c_text(writer, "%s%s %s(%s)",
                  *attributes ? c_text(writer, "__attribute__((%s)) ", attributes) : "", result,
                  name, parameter_list(writer, holder, names_parameters));
}

void c_write_parameters(c_writer *writer) {
    LLVMValueRef function = writer->function;
    const char *result = result_in_memory(writer, function);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, i));
        const char *name = c_name(writer, LLVMGetParam(function, i)), *own = c_type(writer, type);
        if (i == 0 && result) {
            c_statement(writer, "%s result;", result);
            c_statement(writer, "ptr %s = (ptr)&result;", name);
        } else if (passed_type(writer, function, i + 1, type)) {
            c_statement(writer, "%s %s = (%s)%s%s_passed;", own, name, own,
                        LLVMGetTypeKind(type) == LLVMPointerTypeKind ? "&" : "", name);
        }
    }
}

void c_write_return(c_writer *writer, LLVMValueRef instruction) {
    LLVMValueRef before = LLVMGetPreviousInstruction(instruction);
    if (before && ir_is_musttail(before))
        return;
    if (LLVMGetNumOperands(instruction))
        c_statement(writer, "return %s;", c_value(writer, LLVMGetOperand(instruction, 0)));
    else
        c_statement(writer, "return%s;",
                    result_in_memory(writer, writer->function) ? " result" : "");
}

// The text of a constant global that holds a C string and nothing else, or NULL.
static const char *constant_string(LLVMValueRef value) {
    LLVMValueRef content = LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value)
                               ? LLVMGetInitializer(value)
                               : NULL;
    if (!content || !LLVMIsAConstantDataArray(content) || !LLVMIsConstantString(content))
        return NULL;
    size_t size;
    const char *text = LLVMGetAsString(content, &size);
    return strnlen(text, size) + 1 == size ? text : NULL;
}

// C wants each integer argument of printf in the very type that the format names.
static const char *printf_arguments(c_writer *writer, LLVMValueRef call, const char *format) {
    g_autoptr(GRegex) conversion =
        g_regex_new("%%|%[-+ #0-9.]*h*(l*)([a-zA-Z*])", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *list = c_string_literal(writer, format, strlen(format));
    unsigned next = 1;
    for (g_regex_match(conversion, format, 0, &match);
         g_match_info_matches(match) && next < LLVMGetNumArgOperands(call);
         g_match_info_next(match, NULL)) {
        g_autofree char *length = g_match_info_fetch(match, 1);
        g_autofree char *letter = g_match_info_fetch(match, 2);
        if (!letter || !*letter)
            continue;
        if (strchr("*zjt", *letter))
            return c_refuse(writer, "this format of printf");
        const char *width = !*length ? "int" : length[1] ? "long long" : "long";
        const char *cast = strchr("dic", *letter)    ? c_text(writer, "(%s)", width)
                           : strchr("uxXo", *letter) ? c_text(writer, "(unsigned %s)", width)
                                                     : "";
        const char *value = c_value(writer, LLVMGetOperand(call, next++));
        list = c_listed(writer, list, c_text(writer, "%s%s", cast, value));
    }
    return list;
}

static const char *library_call(c_writer *writer, LLVMValueRef call) {
    const char *name = c_name(writer, ir_callee(call));
    names_add(writer->headers, c_header_of(ir_callee(call)));
    const char *format = g_str_equal(name, "printf") && LLVMGetNumArgOperands(call)
                             ? constant_string(LLVMGetOperand(call, 0))
                             : NULL;
    const char *list = format ? printf_arguments(writer, call, format) : "";
    for (unsigned i = 0; !format && i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        const bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMPointerTypeKind;
        list = c_listed(
            writer, list,
            c_text(writer, "%s%s", is_pointer ? "(void *)" : "", c_value(writer, argument)));
    }
    return c_text(writer, "%s(%s)", name, list);
}

static const char *own_call(c_writer *writer, LLVMValueRef call) {
    LLVMValueRef callee = ir_callee(call);
    if (callee && (signature_of(callee) != signature_of(call) ||
                   LLVMGetFunctionCallConv(callee) != LLVMGetInstructionCallConv(call)))
        return c_refuse(writer, "a call that does not match its callee");
    const char *target = callee ? c_name(writer, callee) : NULL;
    if (!callee) {
        const char *type = c_text(writer, "function%u", ++writer->serial);
        const char *prototype = c_prototype(writer, call, type, false);
        g_string_append_printf(writer->typedefs, "typedef %s;\n", prototype);
        target = c_text(writer, "((%s *)%s)", type, c_value(writer, LLVMGetCalledValue(call)));
    }
    LLVMValueRef holder = callee ? callee : call;
    const char *result = result_in_memory(writer, holder), *list = "";
    for (unsigned i = result ? 1 : 0; i < LLVMGetNumArgOperands(call); i++) {
        const bool is_named = i < LLVMCountParamTypes(signature_of(call));
        const char *copied = memory_type(writer, is_named ? holder : call, i, "byval");
        const char *value = c_value(writer, LLVMGetOperand(call, i));
        list = c_listed(writer, list, copied ? c_text(writer, "*(%s *)%s", copied, value) : value);
    }
    const char *text = c_text(writer, "%s(%s)", target, list);
    return result && !ir_is_musttail(call) ? c_text(writer, "*(%s *)%s = %s", result,
                                                    c_value(writer, LLVMGetOperand(call, 0)), text)
                                           : text;
}

void c_write_call(c_writer *writer, LLVMValueRef call) {
    LLVMValueRef callee = ir_callee(call);
    if (callee && LLVMGetIntrinsicID(callee)) {
        c_write_intrinsic(writer, call);
        return;
    }
    const char *text = (callee && c_header_of(callee) ? library_call : own_call)(writer, call);
    if (ir_is_musttail(call))
        c_statement(writer, "__attribute__((musttail)) return %s;", text);
    else if (LLVMGetFirstUse(call))
        c_statement(writer, "%s = %s;", c_name(writer, call), text);
    else
        c_statement(writer, "%s;", text);
}
