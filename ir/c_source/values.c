#include "ir/c_source/writer.h"

#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"

#include <inttypes.h>
#include <math.h>

static bool is_zero(LLVMValueRef constant) {
    return LLVMIsUndef(constant) || LLVMIsNull(constant);
}

// The bits of a scalar, as a number without a type.
static const char *bits_literal(c_writer *writer, LLVMValueRef constant) {
    enum { LARGEST_DECIMAL = 0xffff };
    unsigned count = (ir_lane_bits(LLVMTypeOf(constant)) + 63) / 64;
    g_autofree uint64_t *words = g_new0(uint64_t, count);
    if (!is_zero(constant))
        ir_constant_bits(constant, words);
    while (count > 1 && !words[count - 1])
        count--;
    if (count == 1 && words[0] <= LARGEST_DECIMAL)
        return c_text(writer, "%" PRIu64, words[0]);
    g_autoptr(GString) digits = g_string_new("0x");
    for (unsigned i = count; i-- > 0;)
        g_string_append_printf(digits, "%0*" PRIx64, i + 1 < count ? 16 : 1, words[i]);
    return c_text(writer, "%s%s", digits->str, count > 1 ? "uwb" : "");
}

static const char *integer_literal(c_writer *writer, LLVMValueRef constant) {
    const char *number = bits_literal(writer, constant);
    switch (ir_lane_bits(LLVMTypeOf(constant))) {
    case 1:
        return number;
    case 32:
        return c_text(writer, "%su", number);
    case 64:
        return c_text(writer, "%sul", number);
    default:
        return c_text(writer, "(%s)%s", c_type(writer, LLVMTypeOf(constant)), number);
    }
}

static const char *float_literal(c_writer *writer, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMBool is_inexact = false;
    const double number = is_zero(constant) ? 0 : LLVMConstRealGetDouble(constant, &is_inexact);
    const char *suffix = c_literal_suffix(type);
    if (suffix && !is_inexact && isfinite(number)) {
        const bool is_small_whole = fabs(number) < 1e6 && number == floor(number);
        return c_text(writer, is_small_whole ? "%.1f%s" : "%a%s", number, suffix);
    }
    const unsigned bits = 8 * (unsigned)ir_fixed_size(writer->layout, type);
    return c_text(writer, "__builtin_bit_cast(%s, (%s)%s)", c_type(writer, type),
                  c_integer_type(writer, bits, false), bits_literal(writer, constant));
}

static const char *initializer(c_writer *writer, LLVMValueRef constant);

static const char *element_list(c_writer *writer, LLVMValueRef constant) {
    if (is_zero(constant))
        return "{}";
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < ir_element_count(LLVMTypeOf(constant)); i++) {
        LLVMValueRef element = ir_constant_element(constant, i);
        if (!element)
            return c_refuse(writer, "a constant expression");
        g_string_append_printf(list, "%s%s", i ? ", " : "", initializer(writer, element));
    }
    return c_text(writer, "{%s}", list->str);
}

static bool has_elements(LLVMTypeRef type) {
    return ir_is_vector(type) || ir_is_aggregate(type);
}

static const char *initializer(c_writer *writer, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (!has_elements(type))
        return c_value(writer, constant);
    const char *list = element_list(writer, constant);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? c_text(writer, "{%s}", list) : list;
}

const char *c_string_literal(c_writer *writer, const char *bytes, size_t size) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '\n')
            g_string_append(text, "\\n");
        else if (g_ascii_isprint(bytes[i]) && !strchr("\\\"?", bytes[i]))
            g_string_append_c(text, bytes[i]);
        else
            g_string_append_printf(text, "\\%03o", (unsigned char)bytes[i]);
    }
    return c_text(writer, "\"%s\"", text->str);
}

const char *c_object_initializer(c_writer *writer, LLVMValueRef constant) {
    if (LLVMIsAConstantDataArray(constant) && LLVMIsConstantString(constant)) {
        size_t size;
        const char *bytes = LLVMGetAsString(constant, &size);
        while (size && !bytes[size - 1])
            size--;
        return c_string_literal(writer, bytes, size);
    }
    return has_elements(LLVMTypeOf(constant)) ? element_list(writer, constant)
                                              : c_value(writer, constant);
}

static bool is_small_integer(LLVMValueRef value) {
    return LLVMIsAConstantInt(value) && ir_lane_bits(LLVMTypeOf(value)) <= 64;
}

// The offset is unsigned, because its terms may wrap.
const char *c_address(c_writer *writer, LLVMValueRef gep) {
    if (ir_is_vector(LLVMTypeOf(gep)))
        return c_refuse(writer, "a vector of pointers");
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    g_autoptr(GString) terms = g_string_new(NULL);
    uint64_t fixed = 0;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            const unsigned field = (unsigned)ir_constant_low_word(index);
            fixed += LLVMOffsetOfElement(writer->layout, type, field);
            type = ir_element_type(type, field);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        const uint64_t stride = ir_fixed_size(writer->layout, type);
        if (is_small_integer(index))
            fixed += stride * (uint64_t)LLVMConstIntGetSExtValue(index);
        else
            g_string_append_printf(terms, "%s(long)%s * %" PRIu64 "ul", terms->len ? " + " : "",
                                   c_as_signed(writer, LLVMTypeOf(index), c_value(writer, index)),
                                   stride);
    }
    const char *base = c_value(writer, LLVMGetOperand(gep, 0));
    if (terms->len && fixed)
        g_string_append_printf(terms, " + %" PRIu64 "ul", fixed);
    return terms->len ? c_text(writer, "%s + (long)(%s)", base, terms->str)
           : fixed    ? c_text(writer, "%s + %" PRId64, base, (int64_t)fixed)
                      : base;
}

static const char *constant_expression(c_writer *writer, LLVMValueRef constant) {
    switch (ir_opcode(constant)) {
    case LLVMGetElementPtr:
        return c_text(writer, "(%s)", c_address(writer, constant));
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return c_text(writer, "(%s)%s", c_type(writer, LLVMTypeOf(constant)),
                      c_value(writer, LLVMGetOperand(constant, 0)));
    default:
        return c_refuse(writer, "a constant expression");
    }
}

// The C API of LLVM 19 does not say which block it is, but its text does.
static const char *label_address(c_writer *writer, LLVMValueRef address) {
    if (!writer->function)
        return c_refuse(writer, "a blockaddress outside its function");
    g_autofree char *text = ir_describe(address);
    FOR_EACH_BLOCK(block, writer->function) {
        g_autofree char *ending =
            g_strdup_printf("(@%s, %%%s)", ir_name(writer->function), LLVMGetBasicBlockName(block));
        if (g_str_has_suffix(text, ending))
            return c_text(writer, "(ptr)&&%s", c_name(writer, LLVMBasicBlockAsValue(block)));
    }
    return c_refuse(writer, "a blockaddress outside its function");
}

bool is_local_object(LLVMValueRef value) {
    if (!LLVMIsAAllocaInst(value) || LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(value)))
        return false;
    LLVMValueRef count = LLVMGetOperand(value, 0);
    return is_small_integer(count) && ir_constant_low_word(count) == 1;
}

const char *c_value(c_writer *writer, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    const char *name = c_type(writer, type);
    if (writer->refusal)
        return name;
    if (LLVMIsAFunction(value) || LLVMIsAGlobalVariable(value) || is_local_object(value))
        return c_text(writer, "(ptr)&%s", c_name(writer, value));
    if (LLVMIsAInstruction(value) || LLVMIsAArgument(value))
        return c_name(writer, value);
    if (!LLVMIsAConstant(value))
        return c_refuse(writer, "inline assembly");
    if (LLVMIsAConstantExpr(value))
        return constant_expression(writer, value);
    if (has_elements(type))
        return c_text(writer, "(%s)%s", name, initializer(writer, value));
    if (LLVMIsABlockAddress(value))
        return label_address(writer, value);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return is_zero(value) ? "(ptr)0" : c_refuse(writer, "an alias");
    return ir_is_float(type) ? float_literal(writer, value) : integer_literal(writer, value);
}

static bool would_fold(LLVMValueRef operation) {
    const int count = ir_is_call(operation)              ? (int)LLVMGetNumArgOperands(operation)
                      : LLVMIsATerminatorInst(operation) ? 0
                                                         : LLVMGetNumOperands(operation);
    for (int i = 0; i < count; i++) {
        if (!LLVMIsAConstant(LLVMGetOperand(operation, i)))
            return false;
    }
    return true;
}

const char *c_operand(c_writer *writer, LLVMValueRef operation, unsigned index) {
    LLVMValueRef value = LLVMGetOperand(operation, index);
    LLVMTypeRef type = LLVMTypeOf(value);
    const enum c_hiding hiding = writer->style.hiding;
    const bool hides = LLVMIsAConstant(value) && !ir_is_aggregate(type) &&
                       (hiding >= HIDES_CONSTANTS ||
                        (hiding >= HIDES_FOLDS && index == 0 && would_fold(operation)));
    const char *plain = c_value(writer, value);
    return hides ? c_text(writer, "(volatile %s){%s}", c_type(writer, type), plain) : plain;
}

static const char *converted_to(c_writer *writer, LLVMTypeRef shape, const char *type,
                                const char *value) {
    return ir_is_vector(shape) ? c_text(writer, "__builtin_convertvector(%s, %s)", value, type)
                               : c_text(writer, "(%s)%s", type, value);
}

const char *c_as_signed(c_writer *writer, LLVMTypeRef type, const char *value) {
    const char *plain = converted_to(writer, type, c_signed_type(writer, type), value);
    return ir_lane_bits(type) == 1 ? c_text(writer, "(-%s)", plain) : plain;
}

const char *c_converted(c_writer *writer, LLVMTypeRef to, const char *expression) {
    const char *value = ir_is_vector(to) || !strchr(expression, ' ')
                            ? expression
                            : c_text(writer, "(%s)", expression);
    if (ir_lane_bits(to) != 1)
        return converted_to(writer, to, c_type(writer, to), value);
    const char *bytes = ir_is_vector(to) ? c_type(writer, to) : "int";
    return c_text(writer, "%s & 1", converted_to(writer, to, bytes, value));
}
