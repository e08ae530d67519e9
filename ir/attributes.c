#include "ir/attributes.h"

static LLVMContextRef context_of(LLVMValueRef value) {
    return LLVMGetTypeContext(LLVMTypeOf(value));
}

unsigned ir_attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef ir_attribute(LLVMValueRef holder, unsigned index, const char *name) {
    const unsigned kind = ir_attribute_kind(name);
    if (LLVMIsAFunction(holder))
        return kind ? LLVMGetEnumAttributeAtIndex(holder, index, kind)
                    : LLVMGetStringAttributeAtIndex(holder, index, name, strlen(name));
    return kind ? LLVMGetCallSiteEnumAttribute(holder, index, kind)
                : LLVMGetCallSiteStringAttribute(holder, index, name, strlen(name));
}

char *ir_function_setting(LLVMValueRef function, const char *name) {
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(function, FUNCTION_INDEX, name, strlen(name));
    if (!attribute)
        return NULL;
    unsigned length;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return g_strndup(length ? value : "", length);
}

void ir_attach_attribute(LLVMValueRef holder, unsigned index, LLVMAttributeRef attribute) {
    if (LLVMIsAFunction(holder))
        LLVMAddAttributeAtIndex(holder, index, attribute);
    else
        LLVMAddCallSiteAttribute(holder, index, attribute);
}

void ir_detach_attribute(LLVMValueRef holder, unsigned index, LLVMAttributeRef attribute) {
    const bool on_function = LLVMIsAFunction(holder);
    if (LLVMIsStringAttribute(attribute)) {
        unsigned length;
        const char *name = LLVMGetStringAttributeKind(attribute, &length);
        (on_function ? LLVMRemoveStringAttributeAtIndex
                     : LLVMRemoveCallSiteStringAttribute)(holder, index, name, length);
    } else {
        (on_function ? LLVMRemoveEnumAttributeAtIndex : LLVMRemoveCallSiteEnumAttribute)(
            holder, index, LLVMGetEnumAttributeKind(attribute));
    }
}

void ir_remove_attribute(LLVMValueRef holder, unsigned index, const char *name) {
    LLVMAttributeRef attribute = ir_attribute(holder, index, name);
    if (attribute)
        ir_detach_attribute(holder, index, attribute);
}

void ir_add_attribute(LLVMValueRef holder, unsigned index, const char *name, uint64_t value) {
    const unsigned kind = ir_attribute_kind(name);
    if (kind)
        ir_attach_attribute(holder, index,
                            LLVMCreateEnumAttribute(context_of(holder), kind, value));
}

void ir_add_type_attribute(LLVMValueRef holder, unsigned index, const char *name,
                           LLVMTypeRef type) {
    const unsigned kind = ir_attribute_kind(name);
    if (kind)
        ir_attach_attribute(holder, index, LLVMCreateTypeAttribute(context_of(holder), kind, type));
}

void ir_add_string_attribute(LLVMValueRef holder, unsigned index, const char *name,
                             const char *value) {
    ir_attach_attribute(
        holder, index,
        LLVMCreateStringAttribute(context_of(holder), name, strlen(name), value, strlen(value)));
}

GPtrArray *ir_attributes(LLVMValueRef holder, unsigned index) {
    const bool on_function = LLVMIsAFunction(holder);
    const unsigned count = on_function ? LLVMGetAttributeCountAtIndex(holder, index)
                                       : LLVMGetCallSiteAttributeCount(holder, index);
    GPtrArray *attributes = g_ptr_array_sized_new(count);
    g_ptr_array_set_size(attributes, count);
    if (count)
        (on_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(
            holder, index, (LLVMAttributeRef *)attributes->pdata);
    return attributes;
}

void ir_attach_attributes(LLVMValueRef holder, unsigned index, const GPtrArray *attributes) {
    for (unsigned i = 0; attributes && i < attributes->len; i++)
        ir_attach_attribute(holder, index, attributes->pdata[i]);
}

void ir_copy_attributes(LLVMValueRef from, unsigned from_index, LLVMValueRef to,
                        unsigned to_index) {
    g_autoptr(GPtrArray) attributes = ir_attributes(from, from_index);
    ir_attach_attributes(to, to_index, attributes);
}

// On a parameter, LLVM prints any attribute in place.
char *ir_attribute_text(LLVMContextRef context, LLVMAttributeRef attribute) {
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    LLVMTypeRef parameter = LLVMInt8TypeInContext(context);
    LLVMValueRef function = LLVMAddFunction(
        module, "f", LLVMFunctionType(LLVMVoidTypeInContext(context), &parameter, 1, false));
    LLVMAddAttributeAtIndex(function, 1, attribute);
    char *declaration = LLVMPrintValueToString(function);
    const char *start = strstr(declaration, "(i8 ") + strlen("(i8 ");
    char *text = g_strndup(start, strrchr(start, ')') - start);
    LLVMDisposeMessage(declaration);
    LLVMDisposeModule(module);
    return text;
}

static LLVMAttributeRef parse_attribute(LLVMContextRef context, const char *declaration,
                                        unsigned index) {
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(declaration, strlen(declaration), "");
    LLVMModuleRef module;
    if (LLVMParseIRInContext(context, buffer, &module, NULL))
        return NULL;
    g_autoptr(GPtrArray) attributes = ir_attributes(LLVMGetFirstFunction(module), index);
    LLVMDisposeModule(module);
    return attributes->len == 1 ? attributes->pdata[0] : NULL;
}

LLVMAttributeRef ir_attribute_from_text(LLVMContextRef context, const char *text) {
    g_autofree char *on_parameter = g_strdup_printf("declare void @f(ptr %s)", text);
    g_autofree char *on_function = g_strdup_printf("declare void @f() %s", text);
    LLVMAttributeRef attribute = parse_attribute(context, on_parameter, 1);
    return attribute ? attribute : parse_attribute(context, on_function, FUNCTION_INDEX);
}
