#include "ir/c_source/writer.h"

#include "ir/constants.h"

#include <inttypes.h>

enum { LARGEST_IN_REGISTERS = 16 }; // Bytes.

static const struct float_type {
    LLVMTypeKind kind;
    const char *name, *spelling, *literal_suffix, *libm_suffix;
} float_types[] = {
    {LLVMHalfTypeKind, "half", "_Float16", "f16", NULL},
    {LLVMBFloatTypeKind, "bfloat", "__bf16", NULL, NULL},
    {LLVMFloatTypeKind, "float", "float", "f", "f"},
    {LLVMDoubleTypeKind, "double", "double", "", ""},
    {LLVMX86_FP80TypeKind, "fp80", "long double", "L", "l"},
    {LLVMFP128TypeKind, "fp128", "__float128", "Q", "f128"},
};

static const struct float_type *float_type_of(LLVMTypeRef type) {
    for (size_t i = 0; i < G_N_ELEMENTS(float_types); i++) {
        if (float_types[i].kind == LLVMGetTypeKind(type))
            return &float_types[i];
    }
    return NULL;
}

const char *c_literal_suffix(LLVMTypeRef type) {
    const struct float_type *known = float_type_of(type);
    return known ? known->literal_suffix : NULL;
}

const char *c_libm_suffix(LLVMTypeRef type) {
    const struct float_type *known = float_type_of(type);
    return known ? known->libm_suffix : NULL;
}

static const char *define(c_writer *writer, const char *name, const char *spelling,
                          const char *attributes) {
    if (!g_str_equal(name, spelling) && g_hash_table_add(writer->defined, (char *)name))
        g_string_append_printf(writer->typedefs, "typedef %s%s%s%s;\n", spelling,
                               g_str_has_suffix(spelling, "*") ? "" : " ", name, attributes);
    return name;
}

static bool is_power_of_two(uint64_t number) {
    return (number & (number - 1)) == 0;
}

const char *c_integer_type(c_writer *writer, unsigned bits, bool is_signed) {
    if (bits == 1)
        return is_signed ? c_integer_type(writer, 8, true) : "_Bool";
    const char *base = bits == 8     ? "char"
                       : bits == 16  ? "short"
                       : bits == 32  ? "int"
                       : bits == 64  ? "long"
                       : bits == 128 ? "__int128"
                                     : c_text(writer, "_BitInt(%u)", bits);
    return define(writer, c_text(writer, "%c%u", is_signed ? 's' : 'u', bits),
                  c_text(writer, "%s %s", is_signed ? "signed" : "unsigned", base), "");
}

static const char *vector_of(c_writer *writer, const char *lane, LLVMTypeRef type) {
    const unsigned bits = ir_lane_bits(type), lanes = ir_lane_count(type);
    if (!is_power_of_two(bits) || bits == 2 || bits == 4)
        return c_refuse(writer, c_text(writer, "a vector with lanes of %u bits", bits));
    return define(writer, c_text(writer, "%sx%u", lane, lanes), lane,
                  c_text(writer, " __attribute__((ext_vector_type(%u)))", lanes));
}

const char *c_signed_type(c_writer *writer, LLVMTypeRef type) {
    const char *lane = c_integer_type(writer, ir_lane_bits(type), true);
    return ir_is_vector(type) ? vector_of(writer, lane, type) : lane;
}

// An array is wrapped in a struct, so that it can be assigned.
static const char *aggregate_type(c_writer *writer, LLVMTypeRef type) {
    const char *name = g_hash_table_lookup(writer->names, type);
    if (name)
        return name;
    const bool is_array = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    if (!is_array && LLVMIsOpaqueStruct(type))
        return c_refuse(writer, "an opaque struct");
    g_autoptr(GString) spelling = g_string_new(
        !is_array && LLVMIsPackedStruct(type) ? "struct __attribute__((packed)) {" : "struct {");
    if (is_array)
        g_string_append_printf(spelling, " %s;", c_object(writer, type, "e", 0));
    for (unsigned i = 0; !is_array && i < ir_element_count(type); i++)
        g_string_append_printf(spelling, " %s f%u;", c_type(writer, ir_element_type(type, i)), i);
    g_string_append(spelling, " }");
    name = c_text(writer, "%s%u", is_array ? "array" : "record", ++writer->serial);
    g_hash_table_insert(writer->names, type, (char *)name);
    return define(writer, name, spelling->str, "");
}

const char *c_type(c_writer *writer, LLVMTypeRef type) {
    const struct float_type *known = float_type_of(type);
    if (known)
        return define(writer, known->name, known->spelling, "");
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return "void";
    case LLVMIntegerTypeKind:
        return c_integer_type(writer, ir_lane_bits(type), false);
    case LLVMPointerTypeKind:
        return LLVMGetPointerAddressSpace(type) ? c_refuse(writer, "an address space")
                                                : define(writer, "ptr", "char *", "");
    case LLVMVectorTypeKind:
        if (LLVMGetTypeKind(ir_scalar_type(type)) == LLVMPointerTypeKind)
            return c_refuse(writer, "a vector of pointers");
        return vector_of(writer,
                         ir_lane_bits(type) == 1 ? c_integer_type(writer, 8, false)
                                                 : c_type(writer, ir_scalar_type(type)),
                         type);
    case LLVMStructTypeKind:
    case LLVMArrayTypeKind:
        return aggregate_type(writer, type);
    default:
        return c_refuse(writer, "a type that C lacks");
    }
}

const char *c_access_type(c_writer *writer, LLVMTypeRef type, unsigned alignment) {
    const char *plain = c_type(writer, type);
    const char *name = c_text(writer, "%s_at%u", plain, alignment);
    const char *attributes = c_text(writer, " __attribute__((may_alias, aligned(%u)))", alignment);
    return define(writer, name, plain, attributes);
}

// A field that is not aligned sends even a small struct to memory.
const char *c_memory_struct(c_writer *writer, LLVMTypeRef type, unsigned alignment) {
    const uint64_t size = ir_fixed_size(writer->layout, type);
    if (size < 3)
        return c_refuse(writer, "byval or sret of less than three bytes");
    if (!alignment || size % alignment)
        alignment = 1;
    const char *fields = size > LARGEST_IN_REGISTERS
                             ? c_text(writer, "char bytes[%" PRIu64 "];", size)
                             : c_text(writer, "char a; short b; char c[%" PRIu64 "];", size - 3);
    return define(writer, c_text(writer, "memory%" PRIu64 "_%u", size, alignment),
                  c_text(writer, "struct __attribute__((packed, may_alias, aligned(%u))) { %s }",
                         alignment, fields),
                  "");
}

const char *c_object(c_writer *writer, LLVMTypeRef type, const char *name, unsigned alignment) {
    const char *declaration =
        LLVMGetTypeKind(type) == LLVMArrayTypeKind
            ? c_text(writer, "%s %s[%" PRIu64 "]", c_type(writer, LLVMGetElementType(type)), name,
                     ir_element_count(type))
            : c_text(writer, "%s %s", c_type(writer, type), name);
    if (writer->refusal || alignment <= LLVMABIAlignmentOfType(writer->layout, type))
        return declaration;
    return c_text(writer, "%s __attribute__((aligned(%u)))", declaration, alignment);
}

bool c_has_same_size(LLVMTypeRef type) {
    const unsigned bits = ir_lane_bits(type);
    if (ir_is_vector(type))
        return bits >= 8 && is_power_of_two(ir_lane_count(type));
    return LLVMGetTypeKind(type) != LLVMIntegerTypeKind || bits <= 8 || is_power_of_two(bits);
}
