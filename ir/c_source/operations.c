#include "ir/c_source/writer.h"

#include "ir/constants.h"
#include "ir/instructions.h"

#include <inttypes.h>

static LLVMTypeRef operand_type(LLVMValueRef instruction, unsigned index) {
    return LLVMTypeOf(LLVMGetOperand(instruction, index));
}

static const char *signed_operand(c_writer *writer, LLVMValueRef instruction, unsigned index) {
    return c_as_signed(writer, operand_type(instruction, index),
                       c_operand(writer, instruction, index));
}

static const char *const binary_operators[] = {
    [LLVMAdd] = "+",  [LLVMFAdd] = "+", [LLVMSub] = "-",   [LLVMFSub] = "-",  [LLVMMul] = "*",
    [LLVMFMul] = "*", [LLVMUDiv] = "/", [LLVMSDiv] = "/",  [LLVMFDiv] = "/",  [LLVMURem] = "%",
    [LLVMSRem] = "%", [LLVMShl] = "<<", [LLVMLShr] = ">>", [LLVMAShr] = ">>", [LLVMAnd] = "&",
    [LLVMOr] = "|",   [LLVMXor] = "^",
};

static const char *binary(c_writer *writer, LLVMValueRef instruction) {
    const LLVMOpcode opcode = ir_opcode(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    const bool is_narrow = !ir_is_vector(type) && !ir_is_float(type) && ir_lane_bits(type) < 32;
    const bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr ||
                           (writer->style.keeps_nsw && ir_flags(instruction) & FLAG_NSW &&
                            opcode != LLVMShl && !is_narrow && !ir_is_vector(type));
    const char *left = (is_signed ? signed_operand : c_operand)(writer, instruction, 0);
    const char *right = (is_signed ? signed_operand : c_operand)(writer, instruction, 1);
    // C would promote these to int, which can overflow.
    const bool widens = is_narrow && !is_signed && (opcode == LLVMMul || opcode == LLVMShl);
    const char *result = c_text(writer, "%s%s %s %s", widens ? "(unsigned)" : "", left,
                                binary_operators[opcode], right);
    return is_signed || ir_lane_bits(type) == 1 ? c_converted(writer, type, result) : result;
}

static const char *remainder_of_floats(c_writer *writer, LLVMValueRef instruction) {
    const char *suffix = c_libm_suffix(LLVMTypeOf(instruction));
    return c_text(writer, "__builtin_%sfmod%s(%s, %s)", suffix ? "" : "elementwise_",
                  suffix ? suffix : "", c_operand(writer, instruction, 0),
                  c_operand(writer, instruction, 1));
}

static const char *comparison_result(c_writer *writer, LLVMValueRef comparison, const char *test) {
    LLVMTypeRef type = LLVMTypeOf(comparison);
    return ir_is_vector(type) ? c_converted(writer, type, test) : test;
}

static const char *integer_comparison(c_writer *writer, LLVMValueRef comparison) {
    static const char *const operators[] = {"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="};
    const LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    const bool is_signed = predicate >= LLVMIntSGT;
    // C orders pointers only within one object.
    const bool orders_pointers =
        predicate > LLVMIntNE &&
        LLVMGetTypeKind(operand_type(comparison, 0)) == LLVMPointerTypeKind;
    const char *sides[2];
    for (unsigned i = 0; i < 2; i++)
        sides[i] = is_signed ? signed_operand(writer, comparison, i)
                             : c_text(writer, "%s%s", orders_pointers ? "(unsigned long)" : "",
                                      c_operand(writer, comparison, i));
    return comparison_result(
        writer, comparison,
        c_text(writer, "%s %s %s", sides[0], operators[predicate - LLVMIntEQ], sides[1]));
}

// Each unordered predicate is the opposite of an ordered one.
static const char *float_comparison(c_writer *writer, LLVMValueRef comparison) {
    static const char *const operators[] = {
        [LLVMRealOEQ] = "==", [LLVMRealOGT] = ">",  [LLVMRealOGE] = ">=",
        [LLVMRealOLT] = "<",  [LLVMRealOLE] = "<=",
    };
    const LLVMRealPredicate predicate = LLVMGetFCmpPredicate(comparison);
    const bool is_opposite = predicate >= LLVMRealUNO;
    const unsigned ordered = is_opposite ? LLVMRealPredicateTrue - predicate : predicate;
    const char *a = c_operand(writer, comparison, 0), *b = c_operand(writer, comparison, 1);
    const char *test =
        ordered == LLVMRealPredicateFalse ? c_text(writer, "%s < %s", a, a)
        : ordered == LLVMRealONE          ? c_text(writer, "(%s < %s) | (%s > %s)", a, b, a, b)
        : ordered == LLVMRealORD          ? c_text(writer, "(%s == %s) & (%s == %s)", a, a, b, b)
                                          : c_text(writer, "%s %s %s", a, operators[ordered], b);
    return comparison_result(writer, comparison,
                             is_opposite ? c_text(writer, "(%s) == 0", test) : test);
}

static const char *float_to_integer(c_writer *writer, LLVMValueRef cast) {
    LLVMTypeRef type = LLVMTypeOf(cast);
    const char *value = c_operand(writer, cast, 0), *between = c_signed_type(writer, type);
    if (ir_opcode(cast) == LLVMFPToSI)
        value = ir_is_vector(type)
                    ? c_text(writer, "__builtin_convertvector(%s, %s)", value, between)
                    : c_text(writer, "(%s)%s", between, value);
    return c_converted(writer, type, value);
}

// A vector condition chooses by the sign of each lane, and its lanes are as wide as the values'.
static const char *selection(c_writer *writer, LLVMValueRef select) {
    const char *condition =
        ir_is_vector(operand_type(select, 0))
            ? c_text(writer, "__builtin_convertvector(%s, %s)", signed_operand(writer, select, 0),
                     c_signed_type(writer, LLVMTypeOf(select)))
            : c_operand(writer, select, 0);
    return c_text(writer, "%s ? %s : %s", condition, c_operand(writer, select, 1),
                  c_operand(writer, select, 2));
}

static const char *shuffle(c_writer *writer, LLVMValueRef instruction) {
    const char *arguments = c_listed(writer, c_operand(writer, instruction, 0),
                                     c_value(writer, LLVMGetOperand(instruction, 1)));
    for (unsigned i = 0; i < LLVMGetNumMaskElements(instruction); i++)
        arguments = c_listed(writer, arguments,
                             c_text(writer, "%d", MAX(LLVMGetMaskValue(instruction, i), 0)));
    return c_text(writer, "__builtin_shufflevector(%s)", arguments);
}

static const char *member_path(c_writer *writer, LLVMValueRef instruction) {
    LLVMTypeRef type = operand_type(instruction, 0);
    const char *path = "";
    for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++) {
        const unsigned index = LLVMGetIndices(instruction)[i];
        path = LLVMGetTypeKind(type) == LLVMArrayTypeKind ? c_text(writer, "%s.e[%u]", path, index)
                                                          : c_text(writer, "%s.f%u", path, index);
        type = ir_element_type(type, index);
    }
    return path;
}

static bool is_mask(LLVMTypeRef type) {
    return ir_is_vector(type) && ir_lane_bits(type) == 1;
}

static unsigned total_bits(LLVMTypeRef type) {
    return ir_lane_bits(type) * ir_lane_count(type);
}

// Through memory, where the bytes that only C has are zero.
static void write_copy(c_writer *writer, LLVMValueRef result, const char *address) {
    LLVMTypeRef type = LLVMTypeOf(result);
    if (total_bits(type) % 8 || is_mask(type))
        c_refuse(writer, "a value that does not fill its bytes");
    const char *name = c_name(writer, result);
    if (!c_has_same_size(type))
        c_statement(writer, "%s = 0;", name);
    c_statement(writer, "__builtin_memcpy(&%s, %s, %u);", name, address, total_bits(type) / 8);
}

static const char *address_of_copy(c_writer *writer, LLVMTypeRef type, const char *value) {
    if (total_bits(type) % 8 || is_mask(type))
        c_refuse(writer, "a value that does not fill its bytes");
    return c_text(writer, "(%s[]){%s}", c_type(writer, type), value);
}

static void write_bitcast(c_writer *writer, LLVMValueRef cast) {
    LLVMTypeRef from = operand_type(cast, 0), to = LLVMTypeOf(cast);
    const char *name = c_name(writer, cast), *value = c_operand(writer, cast, 0);
    const char *each_bit = c_text(writer, "for (int i = 0; i < %u; i++)", total_bits(to));
    if (is_mask(from) && LLVMGetTypeKind(to) == LLVMIntegerTypeKind) {
        c_statement(writer, "%s = 0;", name);
        c_statement(writer, "%s %s |= (%s)%s[i] << i;", each_bit, name, c_type(writer, to), value);
    } else if (is_mask(to) && LLVMGetTypeKind(from) == LLVMIntegerTypeKind) {
        c_statement(writer, "%s = 0;", name);
        c_statement(writer, "%s %s[i] = %s >> i & 1;", each_bit, name, value);
    } else if (c_has_same_size(from) && c_has_same_size(to)) {
        c_statement(writer, "%s = __builtin_bit_cast(%s, %s);", name, c_type(writer, to), value);
    } else {
        write_copy(writer, cast, address_of_copy(writer, from, value));
    }
}

static const char *memory_order(LLVMAtomicOrdering ordering) {
    switch (ordering) {
    case LLVMAtomicOrderingAcquire:
        return "__ATOMIC_ACQUIRE";
    case LLVMAtomicOrderingRelease:
        return "__ATOMIC_RELEASE";
    case LLVMAtomicOrderingAcquireRelease:
        return "__ATOMIC_ACQ_REL";
    case LLVMAtomicOrderingSequentiallyConsistent:
        return "__ATOMIC_SEQ_CST";
    default:
        return "__ATOMIC_RELAXED";
    }
}

// The object that an instruction reads or writes as a `type`.
static const char *accessed(c_writer *writer, LLVMValueRef access, unsigned operand,
                            LLVMTypeRef type) {
    LLVMValueRef pointer = LLVMGetOperand(access, operand);
    LLVMTypeRef declared = LLVMIsAGlobalVariable(pointer) ? LLVMGlobalGetValueType(pointer)
                           : is_local_object(pointer)     ? LLVMGetAllocatedType(pointer)
                                                          : NULL;
    const bool is_volatile = LLVMGetVolatile(access) || writer->style.hiding >= HIDES_MEMORY;
    if (declared == type && !is_volatile && LLVMGetTypeKind(type) != LLVMArrayTypeKind)
        return c_name(writer, pointer);
    return c_text(writer, "*(%s%s *)%s", is_volatile ? "volatile " : "",
                  c_access_type(writer, type, LLVMGetAlignment(access)), c_value(writer, pointer));
}

static bool is_atomic(LLVMValueRef access) {
    return LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic;
}

static void write_load(c_writer *writer, LLVMValueRef load) {
    LLVMTypeRef type = LLVMTypeOf(load);
    if (!c_has_same_size(type))
        write_copy(writer, load, c_value(writer, LLVMGetOperand(load, 0)));
    else if (is_atomic(load))
        c_statement(writer, "__atomic_load(&%s, &%s, %s);", accessed(writer, load, 0, type),
                    c_name(writer, load), memory_order(LLVMGetOrdering(load)));
    else
        c_statement(writer, "%s = %s;", c_name(writer, load), accessed(writer, load, 0, type));
}

static void write_store(c_writer *writer, LLVMValueRef store) {
    LLVMTypeRef type = operand_type(store, 0);
    const char *value = c_value(writer, LLVMGetOperand(store, 0));
    if (!c_has_same_size(type))
        c_statement(writer, "__builtin_memcpy(%s, %s, %u);",
                    c_value(writer, LLVMGetOperand(store, 1)), address_of_copy(writer, type, value),
                    total_bits(type) / 8);
    else if (is_atomic(store))
        c_statement(writer, "__atomic_store(&%s, %s, %s);", accessed(writer, store, 1, type),
                    address_of_copy(writer, type, value), memory_order(LLVMGetOrdering(store)));
    else
        c_statement(writer, "%s = %s;", accessed(writer, store, 1, type), value);
}

static const char *read_modify_write(c_writer *writer, LLVMValueRef instruction) {
    static const char *const builtins[] = {
        [LLVMAtomicRMWBinOpXchg] = "exchange_n", [LLVMAtomicRMWBinOpAdd] = "fetch_add",
        [LLVMAtomicRMWBinOpSub] = "fetch_sub",   [LLVMAtomicRMWBinOpAnd] = "fetch_and",
        [LLVMAtomicRMWBinOpNand] = "fetch_nand", [LLVMAtomicRMWBinOpOr] = "fetch_or",
        [LLVMAtomicRMWBinOpXor] = "fetch_xor",   [LLVMAtomicRMWBinOpUMax] = "fetch_max",
        [LLVMAtomicRMWBinOpUMin] = "fetch_min",  [LLVMAtomicRMWBinOpFAdd] = "fetch_add",
        [LLVMAtomicRMWBinOpFSub] = "fetch_sub",
    };
    const LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(instruction);
    if (operation >= G_N_ELEMENTS(builtins) || !builtins[operation])
        return c_refuse(writer, "this atomicrmw");
    return c_text(writer, "__atomic_%s(&%s, %s, %s)", builtins[operation],
                  accessed(writer, instruction, 0, LLVMTypeOf(instruction)),
                  c_value(writer, LLVMGetOperand(instruction, 1)),
                  memory_order(LLVMGetOrdering(instruction)));
}

static void write_compare_exchange(c_writer *writer, LLVMValueRef instruction) {
    const char *name = c_name(writer, instruction);
    c_statement(writer, "%s.f0 = %s;", name, c_value(writer, LLVMGetOperand(instruction, 1)));
    c_statement(writer, "%s.f1 = __atomic_compare_exchange_n(&%s, &%s.f0, %s, 0, %s, %s);", name,
                accessed(writer, instruction, 0, operand_type(instruction, 1)), name,
                c_value(writer, LLVMGetOperand(instruction, 2)),
                memory_order(LLVMGetCmpXchgSuccessOrdering(instruction)),
                memory_order(LLVMGetCmpXchgFailureOrdering(instruction)));
}

static const char *variadic_argument(c_writer *writer, LLVMValueRef instruction) {
    const bool is_win64 = LLVMGetFunctionCallConv(writer->function) == LLVMWin64CallConv;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    // C promotes such an argument, and may not read it unpromoted.
    if (!ir_is_vector(type) && !ir_is_aggregate(type) &&
        ir_lane_bits(type) < (ir_is_float(type) ? 64 : 32))
        return c_refuse(writer, "va_arg of a narrow type");
    return c_text(writer, "__builtin_va_arg(*(__builtin_%sva_list *)%s, %s)", is_win64 ? "ms_" : "",
                  c_value(writer, LLVMGetOperand(instruction, 0)), c_type(writer, type));
}

static const char *expression(c_writer *writer, LLVMValueRef instruction) {
    const LLVMOpcode opcode = ir_opcode(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (opcode < G_N_ELEMENTS(binary_operators) && binary_operators[opcode])
        return binary(writer, instruction);
    switch (opcode) {
    case LLVMFRem:
        return remainder_of_floats(writer, instruction);
    case LLVMFNeg:
        return c_text(writer, "-(%s)", c_operand(writer, instruction, 0));
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMUIToFP:
    case LLVMFPTrunc:
    case LLVMFPExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return c_converted(writer, type, c_operand(writer, instruction, 0));
    case LLVMSExt:
    case LLVMSIToFP:
        return c_converted(writer, type, signed_operand(writer, instruction, 0));
    case LLVMFPToUI:
    case LLVMFPToSI:
        return float_to_integer(writer, instruction);
    case LLVMFreeze:
        return c_operand(writer, instruction, 0);
    case LLVMICmp:
        return integer_comparison(writer, instruction);
    case LLVMFCmp:
        return float_comparison(writer, instruction);
    case LLVMSelect:
        return selection(writer, instruction);
    case LLVMGetElementPtr:
        return c_address(writer, instruction);
    case LLVMExtractElement:
        return c_text(writer, "%s[%s]", c_operand(writer, instruction, 0),
                      c_value(writer, LLVMGetOperand(instruction, 1)));
    case LLVMShuffleVector:
        return shuffle(writer, instruction);
    case LLVMExtractValue:
        return c_text(writer, "%s%s", c_operand(writer, instruction, 0),
                      member_path(writer, instruction));
    case LLVMAlloca:
        return c_text(writer, "__builtin_alloca_with_align(%s * %" PRIu64 "ul, %u)",
                      c_value(writer, LLVMGetOperand(instruction, 0)),
                      ir_fixed_size(writer->layout, LLVMGetAllocatedType(instruction)),
                      8 * LLVMGetAlignment(instruction));
    case LLVMAtomicRMW:
        return read_modify_write(writer, instruction);
    case LLVMVAArg:
        return variadic_argument(writer, instruction);
    default: {
        g_autofree char *text = ir_describe(instruction);
        return c_refuse(writer, text);
    }
    }
}

static void write_insertion(c_writer *writer, LLVMValueRef instruction, const char *part) {
    const char *name = c_name(writer, instruction);
    c_statement(writer, "%s = %s;", name, c_operand(writer, instruction, 0));
    c_statement(writer, "%s%s = %s;", name, part, c_value(writer, LLVMGetOperand(instruction, 1)));
}

void c_write_instruction(c_writer *writer, LLVMValueRef instruction) {
    switch (ir_opcode(instruction)) {
    case LLVMCall:
        c_write_call(writer, instruction);
        break;
    case LLVMLoad:
        write_load(writer, instruction);
        break;
    case LLVMStore:
        write_store(writer, instruction);
        break;
    case LLVMBitCast:
        write_bitcast(writer, instruction);
        break;
    case LLVMInsertElement:
        write_insertion(writer, instruction,
                        c_text(writer, "[%s]", c_value(writer, LLVMGetOperand(instruction, 2))));
        break;
    case LLVMInsertValue:
        write_insertion(writer, instruction, member_path(writer, instruction));
        break;
    case LLVMAtomicCmpXchg:
        write_compare_exchange(writer, instruction);
        break;
    case LLVMFence:
        c_statement(writer, "__atomic_thread_fence(%s);",
                    memory_order(LLVMGetOrdering(instruction)));
        break;
    default:
        c_statement(writer, "%s = %s;", c_name(writer, instruction),
                    expression(writer, instruction));
    }
}
