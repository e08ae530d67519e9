#include "ir/c_source/writer.h"

#include "ir/instructions.h"

const char *c_text(c_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(writer->texts, text);
}

void c_statement(c_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append(writer->body, "    ");
    g_string_append_vprintf(writer->body, format, arguments);
    g_string_append_c(writer->body, '\n');
    va_end(arguments);
}

const char *c_refuse(c_writer *writer, const char *what) {
    if (!writer->refusal)
        writer->refusal = c_text(writer, "%s", what);
    return "0";
}

const char *c_listed(c_writer *writer, const char *list, const char *item) {
    return c_text(writer, "%s%s%s", list, *list ? ", " : "", item);
}

// The reducer's names stay. Each kind has its own letters, so they cannot hide one another.
static bool keeps_name(LLVMValueRef value, const char *prefix) {
    const char *name = ir_name(value);
    if (LLVMIsAFunction(value) && (g_str_equal(name, "main") || c_header_of(value)))
        return true;
    if (!g_str_has_prefix(name, prefix))
        return false;
    const char *number = name + strlen(prefix);
    return *number && !number[strspn(number, G_CSET_DIGITS)];
}

const char *c_name(c_writer *writer, LLVMValueRef value) {
    const char *name = g_hash_table_lookup(writer->names, value);
    if (name)
        return name;
    const char *prefix = LLVMIsAFunction(value)         ? "f"
                         : LLVMIsAGlobalVariable(value) ? "g"
                         : LLVMIsAArgument(value)       ? "a"
                         : LLVMValueIsBasicBlock(value) ? "bb"
                                                        : "v";
    name = keeps_name(value, prefix) ? c_text(writer, "%s", ir_name(value))
                                     : c_text(writer, "%s_%u", prefix, ++writer->serial);
    g_hash_table_insert(writer->names, value, (char *)name);
    if (LLVMIsAGlobalVariable(value))
        g_ptr_array_add(writer->globals, value);
    return name;
}
