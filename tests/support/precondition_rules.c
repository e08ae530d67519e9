#include "tests/support/precondition_rules.h"

#include "ir/constants.h"
#include "ir/instructions.h"

// Types.

static bool is_vector(LLVMTypeRef type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMVectorTypeKind || kind == LLVMScalableVectorTypeKind;
}

static LLVMTypeRef lane_of(LLVMTypeRef type) {
    return is_vector(type) ? LLVMGetElementType(type) : type;
}

// 0 for a scalar, and negative for a scalable vector.
static int lanes(LLVMTypeRef type) {
    const int count = is_vector(type) ? (int)LLVMGetVectorSize(type) : 0;
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? count : -count;
}

static bool of_integers(LLVMTypeRef type) {
    return LLVMGetTypeKind(lane_of(type)) == LLVMIntegerTypeKind;
}

static bool of_pointers(LLVMTypeRef type) {
    return LLVMGetTypeKind(lane_of(type)) == LLVMPointerTypeKind;
}

static bool of_floats(LLVMTypeRef type) {
    return ir_is_float(lane_of(type)) || LLVMGetTypeKind(lane_of(type)) == LLVMPPC_FP128TypeKind;
}

static unsigned lane_width(LLVMTypeRef type) {
    const bool is_pair = LLVMGetTypeKind(lane_of(type)) == LLVMPPC_FP128TypeKind;
    return is_pair ? 128 : ir_scalar_bits(lane_of(type));
}

static bool is_data_type(LLVMTypeRef type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMVoidTypeKind && kind != LLVMLabelTypeKind && kind != LLVMMetadataTypeKind &&
           kind != LLVMFunctionTypeKind && kind != LLVMTokenTypeKind;
}

// Attributes. LLVM numbers their kinds in groups: plain ones, types, integers, then ranges.

static unsigned kind_named(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static bool is_plain_kind(unsigned kind) {
    return kind > 0 && kind < kind_named("byref");
}

static bool is_type_kind(unsigned kind) {
    return kind >= kind_named("byref") && kind <= kind_named("sret");
}

static bool is_integer_kind(unsigned kind) {
    return kind > kind_named("sret") && kind <= kind_named("vscale_range");
}

// Kinds of argument. Those that are types have names that end in "type".

#define KINDS(X)                                                                                   \
    X(some, true)                                                                                  \
    X(positive, it.number > 0)                                                                     \
    X(integer_type, LLVMGetTypeKind(it.type) == LLVMIntegerTypeKind)                               \
    X(pointer_type, LLVMGetTypeKind(it.type) == LLVMPointerTypeKind)                               \
    X(function_type, LLVMGetTypeKind(it.type) == LLVMFunctionTypeKind)                             \
    X(struct_type, LLVMGetTypeKind(it.type) == LLVMStructTypeKind)                                 \
    X(array_type, LLVMGetTypeKind(it.type) == LLVMArrayTypeKind)                                   \
    X(token_type, LLVMGetTypeKind(it.type) == LLVMTokenTypeKind)                                   \
    X(vector_type, is_vector(it.type))                                                             \
    X(integers_type, of_integers(it.type))                                                         \
    X(floats_type, of_floats(it.type))                                                             \
    X(lane_type, !is_vector(it.type) && lane_width(it.type) > 0)                                   \
    X(data_type, is_data_type(it.type))                                                            \
    X(sized_type, LLVMTypeIsSized(it.type))                                                        \
    X(fixed_type, LLVMTypeIsSized(it.type) && lanes(it.type) >= 0)                                 \
    X(integer, LLVMGetTypeKind(LLVMTypeOf(it.value)) == LLVMIntegerTypeKind)                       \
    X(pointer, LLVMGetTypeKind(LLVMTypeOf(it.value)) == LLVMPointerTypeKind)                       \
    X(bit, of_integers(LLVMTypeOf(it.value)) && ir_scalar_bits(LLVMTypeOf(it.value)) == 1)         \
    X(byte, of_integers(LLVMTypeOf(it.value)) && ir_scalar_bits(LLVMTypeOf(it.value)) == 8)        \
    X(integers, of_integers(LLVMTypeOf(it.value)))                                                 \
    X(floats, of_floats(LLVMTypeOf(it.value)))                                                     \
    X(pointers, of_pointers(LLVMTypeOf(it.value)))                                                 \
    X(vector, is_vector(LLVMTypeOf(it.value)))                                                     \
    X(sized, LLVMTypeIsSized(LLVMTypeOf(it.value)))                                                \
    X(call, ir_opcode(it.value) == LLVMCall || LLVMIsAInvokeInst(it.value) ||                      \
                LLVMIsACallBrInst(it.value))                                                       \
    X(gep, ir_opcode(it.value) == LLVMGetElementPtr)                                               \
    X(placed, LLVMIsAInstruction(it.value) && LLVMGetInstructionParent(it.value))                  \
    X(unplaced, LLVMIsAInstruction(it.value) && !LLVMGetInstructionParent(it.value))               \
    X(placed_block, LLVMGetBasicBlockParent(it.block))                                             \
    X(unplaced_block, !LLVMGetBasicBlockParent(it.block))                                          \
    X(definition, LLVMIsAFunction(it.value) && LLVMGetFirstBasicBlock(it.value))                   \
    X(with_personality, LLVMIsAFunction(it.value) && LLVMHasPersonalityFn(it.value))               \
    X(with_use_list, !LLVMIsConstant(it.value) || LLVMIsAGlobalValue(it.value) ||                  \
                         LLVMGetNumOperands(it.value) > 0)                                         \
    X(conditional, ir_opcode(it.value) == LLVMBr && LLVMGetNumSuccessors(it.value) == 2)           \
    X(fast_math, LLVMIsAInstruction(it.value) && LLVMCanValueUseFastMathFlags(it.value))           \
    X(string_attribute, LLVMIsStringAttribute(it.attribute))                                       \
    X(enum_attribute, !LLVMIsStringAttribute(it.attribute))                                        \
    X(type_attribute, LLVMIsTypeAttribute(it.attribute))

#define DEFINE(name, condition)                                                                    \
    static bool fits_##name(api_argument it) {                                                     \
        return it.word && (condition);                                                             \
    }
KINDS(DEFINE)

#define LIST(name, condition) {#name, fits_##name},
const struct argument_kind ARGUMENT_KINDS[] = {KINDS(LIST){0}};

// Relations between arguments.

#define RELATION(name, condition)                                                                  \
    static bool name(const api_argument *a) {                                                      \
        return condition;                                                                          \
    }
#define TYPE(index) LLVMTypeOf(a[index].value)

static bool can_bitcast(LLVMTypeRef from, LLVMTypeRef to) {
    const int from_lanes = lanes(from) ? lanes(from) : 1, to_lanes = lanes(to) ? lanes(to) : 1;
    if (of_pointers(from) || of_pointers(to))
        return lane_of(from) == lane_of(to) && from_lanes == to_lanes;
    return lane_width(from) > 0 &&
           (int)lane_width(from) * from_lanes == (int)lane_width(to) * to_lanes;
}

// CastInst::castIsValid, after the builder's shortcut for equal types.
static bool can_cast(LLVMOpcode opcode, LLVMTypeRef from, LLVMTypeRef to) {
    if (from == to || opcode == LLVMBitCast)
        return from == to || can_bitcast(from, to);
    if (lanes(from) != lanes(to))
        return false;
    const bool narrows = lane_width(to) < lane_width(from);
    const bool widens = lane_width(to) > lane_width(from);
    switch (opcode) {
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
        return of_integers(from) && of_integers(to) && (opcode == LLVMTrunc ? narrows : widens);
    case LLVMFPTrunc:
    case LLVMFPExt:
        return of_floats(from) && of_floats(to) && (opcode == LLVMFPTrunc ? narrows : widens);
    case LLVMFPToUI:
    case LLVMFPToSI:
        return of_floats(from) && of_integers(to);
    case LLVMUIToFP:
    case LLVMSIToFP:
        return of_integers(from) && of_floats(to);
    case LLVMIntToPtr:
        return of_integers(from) && of_pointers(to);
    case LLVMAddrSpaceCast:
        return of_pointers(from) && of_pointers(to);
    default:
        return of_pointers(from) && of_integers(to);
    }
}

// Where the builder picks the opcode by how the widths of a lane compare.
static bool can_resize(const api_argument *a, LLVMOpcode down, LLVMOpcode same, LLVMOpcode up) {
    const unsigned from = lane_width(TYPE(1)), to = lane_width(a[2].type);
    return can_cast(to < from ? down : to == from ? same : up, TYPE(1), a[2].type);
}

#define CAST(name, opcode) RELATION(name, can_cast(opcode, TYPE(1), a[2].type))
CAST(truncates, LLVMTrunc)
CAST(extends, LLVMZExt)
CAST(bitcasts, LLVMBitCast)
CAST(float_to_integer, LLVMFPToSI)
CAST(integer_to_float, LLVMSIToFP)
CAST(pointer_to_integer, LLVMPtrToInt)
CAST(integer_to_pointer, LLVMIntToPtr)
RELATION(casts, can_cast(a[1].number, TYPE(2), a[3].type))
RELATION(constant_bitcasts, can_cast(LLVMBitCast, TYPE(0), a[1].type))
RELATION(constant_truncates, TYPE(0) != a[1].type && can_cast(LLVMTrunc, TYPE(0), a[1].type))
RELATION(casts_pointer, can_cast(LLVMAddrSpaceCast, TYPE(0), a[1].type))
RELATION(resizes_integer, can_resize(a, LLVMTrunc, LLVMZExt, LLVMZExt))
RELATION(resizes_float, can_resize(a, LLVMFPTrunc, LLVMFPExt, LLVMFPExt))
RELATION(truncates_or_bitcasts, can_resize(a, LLVMTrunc, LLVMBitCast, LLVMTrunc))
RELATION(extends_or_bitcasts, can_resize(a, LLVMZExt, LLVMBitCast, LLVMZExt))

static bool is_binary_operation(const api_argument *a) {
    const LLVMOpcode opcode = a[1].number;
    const bool on_floats = opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul ||
                           opcode == LLVMFDiv || opcode == LLVMFRem;
    return opcode >= LLVMAdd && opcode <= LLVMXor && TYPE(2) == TYPE(3) &&
           (on_floats ? of_floats(TYPE(2)) : of_integers(TYPE(2)));
}

RELATION(alike_from_0, TYPE(0) == TYPE(1))
RELATION(alike_from_1, TYPE(1) == TYPE(2))
RELATION(compares_integers,
         TYPE(2) == TYPE(3) && a[1].number >= LLVMIntEQ && a[1].number <= LLVMIntSLE)
RELATION(compares_floats, TYPE(2) == TYPE(3) && a[1].number <= LLVMRealPredicateTrue)
RELATION(selects, TYPE(2) == TYPE(3) && LLVMGetTypeKind(TYPE(2)) != LLVMTokenTypeKind &&
                      lane_width(TYPE(1)) == 1 &&
                      (!lanes(TYPE(1)) || lanes(TYPE(1)) == lanes(TYPE(2))))
RELATION(inserts_lane, lane_of(TYPE(1)) == TYPE(2))
RELATION(extracts_member, ir_is_aggregate(TYPE(1)) && a[2].number < ir_element_count(TYPE(1)))
RELATION(inserts_member, ir_is_aggregate(TYPE(1)) && a[3].number < ir_element_count(TYPE(1)) &&
                             ir_element_type(TYPE(1), a[3].number) == TYPE(2))
RELATION(exchanges, TYPE(2) == TYPE(3) && a[4].number >= LLVMAtomicOrderingMonotonic &&
                        a[5].number >= LLVMAtomicOrderingMonotonic &&
                        a[5].number != LLVMAtomicOrderingRelease &&
                        a[5].number != LLVMAtomicOrderingAcquireRelease)
RELATION(is_atomic_update, a[4].number >= LLVMAtomicOrderingMonotonic)

static bool shuffles(const api_argument *a) {
    if (TYPE(1) != TYPE(2) || !of_integers(TYPE(3)) || lane_width(TYPE(3)) != 32 || !lanes(TYPE(3)))
        return false;
    for (int i = 0; i < lanes(TYPE(3)); i++) {
        LLVMValueRef index = LLVMIsAConstantInt(LLVMGetAggregateElement(a[3].value, i));
        if (index && LLVMConstIntGetZExtValue(index) >= UINT64_C(2) * lanes(TYPE(1)))
            return false;
    }
    return true;
}

static bool can_index(LLVMTypeRef type, const LLVMValueRef *indices, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (!of_integers(LLVMTypeOf(indices[i])))
            return false;
        if (i == 0)
            continue;
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            LLVMValueRef field = LLVMIsAConstant(indices[i]);
            if (field && is_vector(LLVMTypeOf(field)))
                field = LLVMGetAggregateElement(field, 0);
            if (!LLVMIsAConstantInt(field) || lane_width(LLVMTypeOf(field)) != 32 ||
                LLVMConstIntGetZExtValue(field) >= ir_element_count(type))
                return false;
            type = ir_element_type(type, LLVMConstIntGetZExtValue(field));
        } else if (ir_is_aggregate(type) || is_vector(type)) {
            type = LLVMGetElementType(type);
        } else {
            return false;
        }
    }
    return true;
}

// `type` is NULL for any.
static bool are_constants(const LLVMValueRef *values, unsigned count, LLVMTypeRef type) {
    for (unsigned i = 0; i < count; i++) {
        if (!LLVMIsAConstant(values[i]) || (type && LLVMTypeOf(values[i]) != type))
            return false;
    }
    return true;
}

RELATION(indexes, can_index(a[1].type, a[3].values, a[4].number))
RELATION(indexes_constant, are_constants(a[2].values, a[3].number, NULL) &&
                               can_index(a[0].type, a[2].values, a[3].number))
RELATION(indexes_field, a[3].number < ir_element_count(a[1].type))
RELATION(fills_array, are_constants(a[1].values, a[2].number, a[0].type))
RELATION(fills_literal_struct, are_constants(a[1].values, a[2].number, NULL))
RELATION(fills_vector, a[0].values[0] &&
                           are_constants(a[0].values, a[1].number, LLVMTypeOf(a[0].values[0])) &&
                           fits_lane_type((api_argument){.type = LLVMTypeOf(a[0].values[0])}))

static bool fills_struct(const api_argument *a) {
    bool fits = a[2].number == ir_element_count(a[0].type);
    for (unsigned i = 0; fits && i < a[2].number; i++)
        fits = are_constants(&a[1].values[i], 1, ir_element_type(a[0].type, i));
    return fits;
}

// Older versions truncate what does not fit.
static bool is_representable(const api_argument *a) {
    const unsigned width = LLVMGetIntTypeWidth(a[0].type);
    const uint64_t bias = a[2].number && width < 64 ? UINT64_C(1) << (width - 1) : 0;
    return width >= 64 || (a[1].word + bias) >> width == 0;
}

static bool fits_in_word(LLVMValueRef constant, bool is_signed) {
    if (lane_width(LLVMTypeOf(constant)) <= 64 || is_vector(LLVMTypeOf(constant)))
        return true;
    g_autofree char *text = ir_describe(constant);
    const char *number = strchr(text, ' ') + 1;
    return is_signed ? g_ascii_string_to_signed(number, 10, INT64_MIN, INT64_MAX, NULL, NULL)
                     : g_ascii_string_to_unsigned(number, 10, 0, UINT64_MAX, NULL, NULL);
}

RELATION(is_unsigned_word, fits_in_word(a[0].value, false))
RELATION(is_signed_word, fits_in_word(a[0].value, true))
RELATION(has_null, LLVMGetTypeKind(a[0].type) != LLVMX86_AMXTypeKind)
RELATION(has_elements, ir_is_aggregate(TYPE(0)) || is_vector(TYPE(0)))
RELATION(is_string, LLVMIsConstantString(a[0].value))

static bool are_members(const api_argument *a) {
    for (unsigned i = 0; i < a[2].number; i++) {
        if (!is_data_type(a[1].types[i]))
            return false;
    }
    return true;
}

static bool is_signature(const api_argument *a) {
    for (unsigned i = 0; i < a[2].number; i++) {
        const LLVMTypeKind kind = LLVMGetTypeKind(a[1].types[i]);
        if (kind == LLVMVoidTypeKind || kind == LLVMFunctionTypeKind)
            return false;
    }
    const LLVMTypeKind result = LLVMGetTypeKind(a[0].type);
    return is_data_type(a[0].type) || result == LLVMVoidTypeKind || result == LLVMTokenTypeKind;
}

static bool can_name(LLVMTypeRef type, const char *name) {
    return !*name || LLVMGetTypeKind(type) != LLVMVoidTypeKind;
}

static bool can_call(const api_argument *a, const char *name) {
    const unsigned count = LLVMCountParamTypes(a[1].type);
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count);
    LLVMGetParamTypes(a[1].type, parameters);
    bool fits = LLVMIsFunctionVarArg(a[1].type) ? a[4].number >= count : a[4].number == count;
    for (unsigned i = 0; fits && i < count; i++)
        fits = LLVMTypeOf(a[3].values[i]) == parameters[i];
    return fits && can_name(LLVMGetReturnType(a[1].type), name);
}

RELATION(calls, can_call(a, a[5].text))
RELATION(calls_with_bundles, can_call(a, a[7].text))
RELATION(invokes, can_call(a, a[7].text))
RELATION(invokes_with_bundles, can_call(a, a[9].text))
RELATION(names, !a[2].word || (can_name(TYPE(0), a[1].text) && !memchr(a[1].text, 0, a[2].word)))
RELATION(inserts_named, can_name(TYPE(1), a[2].text))
RELATION(is_reserved_name, a[1].word >= strlen("llvm.") && g_str_has_prefix(a[0].text, "llvm."))
RELATION(is_not_overloaded, !LLVMIntrinsicIsOverloaded(a[0].number))
RELATION(gives_overloads, !LLVMIntrinsicIsOverloaded(a[1].number) == !a[3].word)

static bool adds_incoming(const api_argument *a) {
    for (unsigned i = 0; i < a[3].number; i++) {
        if (!a[1].values[i] || !a[2].values[i] || LLVMTypeOf(a[1].values[i]) != TYPE(0))
            return false;
    }
    return true;
}

RELATION(has_operand, a[1].number < (unsigned)LLVMGetNumOperands(a[0].value))
RELATION(has_parameter, a[1].number < LLVMCountParams(a[0].value))
RELATION(has_successor, a[1].number < LLVMGetNumSuccessors(a[0].value))
RELATION(has_case, a[1].number > 0 && has_successor(a))
RELATION(has_incoming, a[1].number < LLVMCountIncoming(a[0].value))
RELATION(has_clause, a[1].number < LLVMGetNumClauses(a[0].value))
RELATION(has_mask_element, a[1].number < LLVMGetNumMaskElements(a[0].value))
RELATION(has_bundle, a[1].number < LLVMGetNumOperandBundles(a[0].value))
RELATION(has_bundle_argument, a[1].number < LLVMGetNumOperandBundleArgs(a[0].bundle))
RELATION(has_field, a[1].number < ir_element_count(a[0].type))
RELATION(has_laid_out_field, a[2].number < ir_element_count(a[1].type))
RELATION(has_fields, ir_element_count(a[1].type) > 0)

static bool has_opcode(LLVMValueRef instruction, const LLVMOpcode *opcodes) {
    while (*opcodes && *opcodes != ir_opcode(instruction))
        opcodes++;
    return *opcodes;
}

#define OPCODES(name, ...) RELATION(name, has_opcode(a[0].value, (LLVMOpcode[]){__VA_ARGS__, 0}))
OPCODES(can_wrap, LLVMAdd, LLVMSub, LLVMMul, LLVMShl, LLVMTrunc)
OPCODES(can_be_exact, LLVMUDiv, LLVMSDiv, LLVMLShr, LLVMAShr)
OPCODES(can_be_disjoint, LLVMOr)
OPCODES(can_be_non_negative, LLVMZExt, LLVMUIToFP)

RELATION(is_plain_or_integer_attribute,
         is_integer_kind(a[1].number) || (is_plain_kind(a[1].number) && a[2].word == 0))
RELATION(is_type_attribute, is_type_kind(a[1].number))
RELATION(has_integer_value, is_plain_kind(LLVMGetEnumAttributeKind(a[0].attribute)) ||
                                is_integer_kind(LLVMGetEnumAttributeKind(a[0].attribute)))
RELATION(is_alignment, (a[1].number & (a[1].number - 1)) == 0 &&
                           (a[1].number > 0 || LLVMIsAGlobalValue(a[0].value)))
RELATION(is_convention, a[1].number < 1024)
RELATION(initializes, !a[1].value || TYPE(1) == LLVMGlobalGetValueType(a[0].value))
RELATION(aliases, LLVMGetPointerAddressSpace(TYPE(3)) == a[2].number)
RELATION(is_default_if_local, !a[1].number || (LLVMGetLinkage(a[0].value) != LLVMInternalLinkage &&
                                               LLVMGetLinkage(a[0].value) != LLVMPrivateLinkage))

// Uses.

static bool replaces(const api_argument *a) {
    if (a[0].value == a[1].value || TYPE(0) != TYPE(1))
        return false;
    FOR_EACH_USE(use, a[0].value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsConstant(user) && !LLVMIsABlockAddress(user) &&
            (user == a[1].value || !LLVMIsConstant(a[1].value)))
            return false;
    }
    return true;
}

// Whether a block, function, variable or module holds the value.
static bool is_within(LLVMValueRef value, const void *owner) {
    if (value == owner)
        return true;
    if (LLVMIsAGlobalValue(value))
        return LLVMGetGlobalParent(value) == owner;
    LLVMValueRef parent = LLVMIsAInstruction(value)
                              ? LLVMBasicBlockAsValue(LLVMGetInstructionParent(value))
                              : LLVMGetBasicBlockParent(LLVMValueAsBasicBlock(value));
    return parent && is_within(parent, owner);
}

// Constants that nothing else uses go with it, and the address of a block is replaced.
static bool is_used_only_within(LLVMValueRef value, const void *owner) {
    FOR_EACH_USE(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsConstant(user) && !LLVMIsAGlobalValue(user)
                ? !LLVMIsABlockAddress(user) && !is_used_only_within(user, owner)
                : !is_within(user, owner))
            return false;
    }
    return true;
}

static bool block_can_go(LLVMBasicBlockRef block, const void *owner) {
    FOR_EACH_INSTRUCTION(instruction, block) {
        if (!is_used_only_within(instruction, owner))
            return false;
    }
    return is_used_only_within(LLVMBasicBlockAsValue(block), owner);
}

static bool function_can_go(LLVMValueRef function, const void *owner) {
    bool can_go = is_used_only_within(function, owner);
    for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it))
        can_go = can_go && is_used_only_within(it, function);
    FOR_EACH_BLOCK(block, function) {
        can_go = can_go && block_can_go(block, function);
    }
    return can_go;
}

static bool deletes_module(const api_argument *a) {
    bool can_go = true;
    FOR_EACH_FUNCTION(function, a[0].module) {
        can_go = can_go && function_can_go(function, a[0].module);
    }
    FOR_EACH_GLOBAL(global, a[0].module) {
        can_go = can_go && is_used_only_within(global, a[0].module);
    }
    return can_go;
}

RELATION(is_unused, !LLVMGetFirstUse(a[0].value))
// Without a terminator it may have debug records that nothing frees.
RELATION(deletes_block,
         LLVMGetBasicBlockTerminator(a[0].block) && block_can_go(a[0].block, a[0].block))
RELATION(deletes_function, function_can_go(a[0].value, a[0].value))
RELATION(deletes_global, is_used_only_within(a[0].value, a[0].value))
RELATION(deletes_any_module, !a[0].module || deletes_module(a))

#define ACCESS "LoadInst|StoreInst|AtomicRMWInst|AtomicCmpXchgInst"
#define ALIGNED "Function|GlobalVariable|AllocaInst|" ACCESS

const struct precondition_rule PRECONDITION_RULES[] = {
    // Types and their layout.
    {"GetIntTypeWidth", "integer_type", NULL},
    {"GetPointerAddressSpace", "pointer_type", NULL},
    {"GetArrayLength2", "array_type", NULL},
    {"GetVectorSize", "vector_type", NULL},
    {"GetElementType", "array_type|vector_type", NULL},
    {"IsFunctionVarArg GetReturnType CountParamTypes GetParamTypes", "function_type", NULL},
    {"GetStructName CountStructElementTypes IsPackedStruct IsOpaqueStruct IsLiteralStruct",
     "struct_type", NULL},
    {"StructGetTypeAtIndex", "struct_type", has_field},
    {"IntTypeInContext", "- positive", NULL},
    {"VectorType", "lane_type positive", NULL},
    {"ArrayType2", "data_type", NULL},
    {"StructTypeInContext", "", are_members},
    {"FunctionType", "some", is_signature},
    {"ABIAlignmentOfType", "- sized_type", NULL},
    {"ABISizeOfType StoreSizeOfType SizeOfTypeInBits", "- fixed_type", NULL},
    {"OffsetOfElement", "- sized_type", has_laid_out_field},
    {"ElementAtOffset", "- struct_type", has_fields},
    {"PreferredAlignmentOfGlobal", "- GlobalVariable", NULL},

    // Constants.
    {"ConstInt", "integer_type", is_representable},
    {"ConstIntOfArbitraryPrecision", "integer_type positive", NULL},
    {"ConstReal", "floats_type", NULL},
    {"ConstNull", "data_type|token_type", has_null},
    {"ConstAllOnes", "integers_type|floats_type", NULL},
    {"ConstIntGetZExtValue", "ConstantInt", is_unsigned_word},
    {"ConstIntGetSExtValue", "ConstantInt", is_signed_word},
    {"ConstRealGetDouble", "ConstantFP", NULL},
    {"ConstArray2", "data_type", fills_array},
    {"ConstVector", "some positive", fills_vector},
    {"ConstNamedStruct", "struct_type", fills_struct},
    {"ConstStructInContext", "", fills_literal_struct},
    {"ConstNot", "integers", NULL},
    {"ConstAdd ConstSub", "Constant Constant", alike_from_0},
    {"ConstBitCast", "Constant", constant_bitcasts},
    {"ConstTrunc", "Constant", constant_truncates},
    {"ConstPointerCast", "Constant pointer_type", casts_pointer},
    {"ConstGEP2 ConstGEPWithNoWrapFlags", "some Constant", indexes_constant},
    {"GetAggregateElement", "Constant", has_elements},
    {"IsConstantString", "ConstantDataSequential", NULL},
    {"GetAsString", "ConstantDataSequential", is_string},
    {"GetConstOpcode", "ConstantExpr", NULL},
    {"BlockAddress", "Function placed_block", NULL},
    {"GetBlockAddressBasicBlock", "BlockAddress", NULL},
    {"GetInlineAsmAsmString GetInlineAsmConstraintString GetInlineAsmDialect "
     "GetInlineAsmHasSideEffects GetInlineAsmNeedsAlignedStack GetInlineAsmCanUnwind",
     "InlineAsm", NULL},

    // Any value. These take no null pointer, unlike most of LLVMIsA*.
    {"IsATerminatorInst IsConstant IsNull IsUndef IsPoison GetInstructionOpcode GetIntrinsicID "
     "GetICmpPredicate GetFCmpPredicate InstructionClone CanValueUseFastMathFlags ValueAsMetadata "
     "ValueIsBasicBlock GetMDString GetValueKind",
     "some", NULL},
    {"SetValueName2", "some", names},
    {"GetFirstUse", "with_use_list", NULL},
    {"ReplaceAllUsesWith", "with_use_list some", replaces},
    {"GetNumOperands", "User|MDNode", NULL},
    {"GetOperand", "User|MDNode", has_operand},
    {"GetOperandUse", "User", has_operand},
    {"SetOperand", "Instruction|GlobalValue", has_operand},
    {"GetAlignment", ALIGNED, NULL},
    {"SetAlignment", ALIGNED, is_alignment},

    // Globals.
    {"DisposeModule", "", deletes_any_module},
    {"AddGlobal AddGlobalInAddressSpace", "- data_type", NULL},
    {"AddFunction", "- - function_type", NULL},
    {"AddAlias2", "- some - Constant", aliases},
    {"GetGlobalParent IsDeclaration GetLinkage SetLinkage GetSection GetVisibility "
     "GetDLLStorageClass GetUnnamedAddress SetUnnamedAddress GlobalGetValueType",
     "GlobalValue", NULL},
    {"SetVisibility SetDLLStorageClass", "GlobalValue", is_default_if_local},
    {"SetSection GetComdat SetComdat GlobalClearMetadata GlobalEraseMetadata GlobalSetMetadata",
     "GlobalObject", NULL},
    {"GetInitializer IsGlobalConstant SetGlobalConstant IsThreadLocal SetThreadLocal "
     "GetThreadLocalMode SetThreadLocalMode IsExternallyInitialized SetExternallyInitialized "
     "GetNextGlobal GetPreviousGlobal",
     "GlobalVariable", NULL},
    {"SetInitializer", "GlobalVariable Constant|null", initializes},
    {"DeleteGlobal", "GlobalVariable", deletes_global},
    {"AliasGetAliasee GetNextGlobalAlias", "GlobalAlias", NULL},
    {"GetNextGlobalIFunc", "GlobalIFunc", NULL},
    {"EraseGlobalIFunc", "GlobalIFunc", deletes_global},

    // Functions and blocks.
    {"GetNextFunction GetPreviousFunction GetFunctionCallConv GetGC SetGC HasPersonalityFn "
     "HasPrefixData HasPrologueData CountParams GetParams GetFirstParam GetLastParam "
     "CountBasicBlocks GetFirstBasicBlock GetLastBasicBlock GetAttributeCountAtIndex "
     "GetAttributesAtIndex GetEnumAttributeAtIndex GetStringAttributeAtIndex "
     "RemoveEnumAttributeAtIndex RemoveStringAttributeAtIndex",
     "Function", NULL},
    {"SetFunctionCallConv", "Function", is_convention},
    {"GetPersonalityFn", "with_personality", NULL},
    {"SetPersonalityFn", "Function Constant|null", NULL},
    {"SetPrefixData SetPrologueData", "Function Constant", NULL},
    {"GetParam", "Function", has_parameter},
    {"GetParamParent GetNextParam GetPreviousParam", "Argument", NULL},
    {"DeleteFunction", "Function", deletes_function},
    {"LookupIntrinsicID", "", is_reserved_name},
    {"IntrinsicIsOverloaded", "positive", NULL},
    {"IntrinsicCopyOverloadedName2", "some positive", gives_overloads},
    {"IntrinsicGetName", "positive", is_not_overloaded},
    {"GetIntrinsicDeclaration IntrinsicGetType", "- positive", gives_overloads},
    {"GetEntryBasicBlock", "definition", NULL},
    {"ValueAsBasicBlock", "BasicBlock", NULL},
    {"AppendBasicBlockInContext", "- Function", NULL},
    {"InsertBasicBlockInContext", "- placed_block", NULL},
    {"AppendExistingBasicBlock", "Function unplaced_block", NULL},
    {"InsertExistingBasicBlockAfterInsertBlock", "- unplaced_block", NULL},
    {"GetNextBasicBlock GetPreviousBasicBlock RemoveBasicBlockFromParent", "placed_block", NULL},
    {"DeleteBasicBlock", "placed_block", deletes_block},

    // Attributes and metadata.
    {"CreateEnumAttribute", "", is_plain_or_integer_attribute},
    {"CreateTypeAttribute", "", is_type_attribute},
    {"GetEnumAttributeKind", "enum_attribute", NULL},
    {"GetEnumAttributeValue", "enum_attribute", has_integer_value},
    {"GetTypeAttributeValue", "type_attribute", NULL},
    {"GetStringAttributeKind GetStringAttributeValue", "string_attribute", NULL},
    {"AddAttributeAtIndex", "Function - some", NULL},
    {"AddCallSiteAttribute", "call - some", NULL},
    {"GetMDNodeNumOperands GetMDNodeOperands", "MDNode", NULL},
    {"SetMetadata", "Instruction - MDNode|null", NULL},
    {"GlobalCopyAllMetadata", "GlobalObject|Instruction", NULL},

    // Instructions.
    {"GetInstructionParent HasMetadata GetMetadata InstructionGetAllMetadataOtherThanDebugLoc "
     "InstructionGetDebugLoc InstructionSetDebugLoc",
     "Instruction", NULL},
    {"GetNextInstruction GetPreviousInstruction InstructionRemoveFromParent", "placed", NULL},
    {"InstructionEraseFromParent", "placed", is_unused},
    {"GetNUW SetNUW GetNSW SetNSW", "Instruction", can_wrap},
    {"GetExact SetExact", "Instruction", can_be_exact},
    {"GetIsDisjoint SetIsDisjoint", "Instruction", can_be_disjoint},
    {"GetNNeg SetNNeg", "Instruction", can_be_non_negative},
    {"GetICmpSameSign SetICmpSameSign", "ICmpInst", NULL},
    {"GetFastMathFlags SetFastMathFlags", "fast_math", NULL},
    {"GetVolatile SetVolatile", ACCESS, NULL},
    {"GetOrdering SetOrdering", "LoadInst|StoreInst|AtomicRMWInst|FenceInst", NULL},
    {"GetWeak GetCmpXchgSuccessOrdering GetCmpXchgFailureOrdering", "AtomicCmpXchgInst", NULL},
    {"GetAtomicRMWBinOp", "AtomicRMWInst", NULL},
    {"GetAllocatedType", "AllocaInst", NULL},
    {"GetGEPSourceElementType GEPGetNoWrapFlags", "gep", NULL},
    {"GEPSetNoWrapFlags", "GetElementPtrInst", NULL},
    {"GetNumIndices", "gep|ExtractValueInst|InsertValueInst", NULL},
    {"GetIndices", "ExtractValueInst|InsertValueInst", NULL},
    {"GetNumMaskElements", "ShuffleVectorInst", NULL},
    {"GetMaskValue", "ShuffleVectorInst", has_mask_element},
    {"CountIncoming", "PHINode", NULL},
    {"GetIncomingValue GetIncomingBlock", "PHINode", has_incoming},
    {"AddIncoming", "PHINode", adds_incoming},
    {"GetNumSuccessors", "TerminatorInst", NULL},
    {"GetSuccessor SetSuccessor", "TerminatorInst", has_successor},
    {"GetCondition", "conditional", NULL},
    {"GetSwitchCaseValue", "SwitchInst", has_case},
    {"AddCase", "SwitchInst ConstantInt some", NULL},
    {"AddDestination", "IndirectBrInst some", NULL},
    {"GetNumClauses IsCleanup SetCleanup", "LandingPadInst", NULL},
    {"GetClause", "LandingPadInst", has_clause},
    {"AddClause", "LandingPadInst Constant", NULL},

    // Calls.
    {"GetCalledValue GetCalledFunctionType GetInstructionCallConv GetNumOperandBundles "
     "GetCallSiteAttributeCount GetCallSiteAttributes GetCallSiteEnumAttribute "
     "GetCallSiteStringAttribute RemoveCallSiteEnumAttribute RemoveCallSiteStringAttribute",
     "call", NULL},
    {"SetInstructionCallConv", "call", is_convention},
    {"GetNumArgOperands", "call|FuncletPadInst", NULL},
    {"GetOperandBundleAtIndex", "call", has_bundle},
    {"GetOperandBundleArgAtIndex", "some", has_bundle_argument},
    {"IsTailCall GetTailCallKind SetTailCallKind", "CallInst", NULL},
    {"VerifyFunction", "Function", NULL},
    {"GetNormalDest", "InvokeInst", NULL},
    {"GetUnwindDest", "InvokeInst|CleanupReturnInst|CatchSwitchInst", NULL},

    // The builder.
    {"PositionBuilder", "- some placed", NULL},
    {"PositionBuilderBefore PositionBuilderBeforeInstrAndDbgRecords", "- placed", NULL},
    {"InsertIntoBuilder", "- unplaced", NULL},
    {"InsertIntoBuilderWithName", "- unplaced", inserts_named},
    {"BuildAdd BuildSub BuildMul BuildUDiv BuildURem BuildShl BuildLShr BuildAShr BuildAnd BuildOr "
     "BuildXor",
     "- integers some", alike_from_1},
    {"BuildBinOp", "- - some some", is_binary_operation},
    {"BuildNeg BuildNot", "- integers", NULL},
    {"BuildFNeg", "- floats", NULL},
    {"BuildICmp", "- - integers|pointers some", compares_integers},
    {"BuildFCmp", "- - floats some", compares_floats},
    {"BuildIsNull BuildIsNotNull", "- integers|pointers", NULL},
    {"BuildSelect", "- integers some some", selects},
    {"BuildCast", "- - some some", casts},
    {"BuildTrunc", "- some some", truncates},
    {"BuildZExt BuildSExt", "- some some", extends},
    {"BuildBitCast", "- some some", bitcasts},
    {"BuildFPToSI BuildFPToUI", "- some some", float_to_integer},
    {"BuildSIToFP BuildUIToFP", "- some some", integer_to_float},
    {"BuildPtrToInt", "- some some", pointer_to_integer},
    {"BuildIntToPtr", "- some some", integer_to_pointer},
    {"BuildIntCast2", "- some some", resizes_integer},
    {"BuildFPCast", "- some some", resizes_float},
    {"BuildTruncOrBitCast", "- some some", truncates_or_bitcasts},
    {"BuildZExtOrBitCast", "- some some", extends_or_bitcasts},
    {"BuildExtractElement", "- vector integer", NULL},
    {"BuildInsertElement", "- vector some integer", inserts_lane},
    {"BuildShuffleVector", "- vector vector Constant", shuffles},
    {"BuildExtractValue", "- some", extracts_member},
    {"BuildInsertValue", "- some some", inserts_member},
    {"BuildAlloca", "- sized_type", NULL},
    {"BuildArrayAlloca", "- sized_type integer|null", NULL},
    {"BuildLoad2", "- sized_type pointer", NULL},
    {"BuildStore", "- sized pointer", NULL},
    {"BuildGEP2 BuildInBoundsGEP2 BuildGEPWithNoWrapFlags", "- some pointers", indexes},
    {"BuildStructGEP2", "- struct_type pointers", indexes_field},
    {"BuildPtrDiff2", "- sized_type pointer pointer", NULL},
    {"BuildAtomicRMW", "- - pointer sized", is_atomic_update},
    {"BuildAtomicCmpXchg", "- pointer sized sized", exchanges},
    {"BuildMemSet", "- pointer byte integer", NULL},
    {"BuildMemCpy BuildMemMove", "- pointer - pointer - integer", NULL},
    {"BuildCall2", "- function_type some", calls},
    {"BuildCallWithOperandBundles", "- function_type some", calls_with_bundles},
    {"BuildInvoke2", "- function_type some - - some some", invokes},
    {"BuildInvokeWithOperandBundles", "- function_type some - - some some", invokes_with_bundles},
    {"BuildCallBr", "- function_type InlineAsm some", NULL},
    {"GetInlineAsm", "function_type", NULL},
    {"BuildLandingPad", "- some Function|null", NULL},
    {"BuildPhi", "- data_type", NULL},
    {"BuildBr BuildFreeze BuildResume BuildVAArg", "- some", NULL},
    {"BuildCondBr", "- bit some some", NULL},
    {"BuildSwitch", "- integer some", NULL},
    {"BuildIndirectBr", "- pointer", NULL},
    {0},
};

const char WITHOUT_PRECONDITION[] =
    "Dispose* InitializeX86* *TypeInContext AddModuleFlag BasicBlockAsValue BuildRet "
    "BuildRetVoid BuildUnreachable ByteOrder ClearInsertionPosition CloneModule "
    "ConstStringInContext ConstStringInContext2 ConsumeError ContextCreate ContextDispose "
    "CreateConstantRangeAttribute IsEnumAttribute ContextSetDiscardValueNames "
    "ContextSetDiagnosticHandler CopyModuleFlagsMetadata CreateBasicBlockInContext "
    "CreateBuilderInContext CreateMemoryBufferWithMemoryRangeCopy CreateOperandBundle "
    "CreatePassBuilderOptions CreateStringAttribute CreateTargetData CreateTargetMachine "
    "CreateDisasm DisasmDispose DisasmInstruction InitializeX86Disassembler GetBasicBlockName "
    "GetBasicBlockParent GetBasicBlockTerminator GetBufferSize GetBufferStart GetDataLayoutStr "
    "GetDiagInfoDescription GetDiagInfoSeverity GetEnumAttributeKindForName GetErrorMessage "
    "GetFirstFunction GetFirstGlobal GetFirstGlobalAlias GetFirstGlobalIFunc GetFirstInstruction "
    "GetFirstNamedMetadata GetHostCPUFeatures GetHostCPUName GetInsertBlock GetLastGlobal "
    "GetLastFunction GetNamedMetadataNumOperands GetNamedMetadataOperands ParseBitcodeInContext2 "
    "WriteBitcodeToMemoryBuffer GetBitcodeModuleInContext2 CreateMemoryBufferWithMemoryRange "
    "CreateBinary ObjectFileCopySectionIterator ObjectFileIsSectionIteratorAtEnd MoveToNextSection "
    "GetSectionName GetSectionSize GetSectionContents "
    "GetLastEnumAttributeKind GetLastInstruction GetMDKindIDInContext GetModuleContext "
    "GetModuleDataLayout GetModuleDebugMetadataVersion GetModuleFlag GetModuleInlineAsm "
    "GetNamedFunction GetNamedGlobal GetNamedGlobalAlias GetNextUse GetNumOperandBundleArgs "
    "GetOperandBundleTag GetPoison GetTarget GetTargetFromName GetTypeContext GetTypeKind GetUndef "
    "GetUser GetValueName2 GetVersion InstallFatalErrorHandler IsStringAttribute IsTypeAttribute "
    "LinkModules2 MDNodeInContext2 MDStringInContext2 MetadataAsValue "
    "MetadataReplaceAllUsesWith ModuleCreateWithNameInContext ModuleFlagEntriesGetKey "
    "GetComdatSelectionKind PassBuilderOptionsSetDebugLogging "
    "PassBuilderOptionsSetAAPipeline "
    "ParseCommandLineOptions ParseIRInContext PointerSize PointerSizeForAS PositionBuilderAtEnd "
    "PrintModuleToString PrintTypeToString PrintValueToString RunPasses SetCurrentDebugLocation2 "
    "SetDataLayout SetModuleIdentifier SetModuleInlineAsm2 SetSourceFileName SetTarget "
    "StripModuleDebugInfo TargetMachineEmitToMemoryBuffer TemporaryMDNode TypeIsSized TypeOf "
    "ValueMetadataEntriesGetKind ValueMetadataEntriesGetMetadata VerifyModule";
