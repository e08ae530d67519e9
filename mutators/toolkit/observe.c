#include "mutators/toolkit/toolkit.h"

enum { WORDS_PER_LINE = 4, MAX_OBSERVED_ELEMENTS = 64, FEED_DISTANCE = 20 };

LLVMValueRef without_nans(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!is_floating(type))
        return value;
    LLVMValueRef is_nan = LLVMBuildFCmp(m->builder, LLVMRealUNO, value, value, "");
    LLVMValueRef marker = ir_constant_splat(type, LLVMConstReal(ir_scalar_type(type), 123.25));
    return LLVMBuildSelect(m->builder, is_nan, marker, value, "");
}

static LLVMValueRef format_for(mutation *m, unsigned words) {
    g_autofree char *name = g_strdup_printf("hex%u", words);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 1; i <= words; i++)
        g_string_append(text, i < words ? "%llx " : "%llx\n");
    return ir_string_global(m->module, name, text->str);
}

// Under rewrite-statepoints-for-gc, a call to anything but a leaf would become a safepoint.
static void call_leaf(mutation *m, LLVMTypeRef type, LLVMValueRef function, LLVMValueRef *arguments,
                      unsigned count) {
    ir_add_string_attribute(function, FUNCTION_INDEX, "gc-leaf-function", "");
    LLVMBuildCall2(m->builder, type, function, arguments, count, "");
}

static void print_words(mutation *m, const GPtrArray *words) {
    LLVMTypeRef pointer = pointer_type(m);
    LLVMTypeRef type = LLVMFunctionType(int_type(m, 32), &pointer, 1, true);
    for (unsigned done = 0; done < words->len; done += WORDS_PER_LINE) {
        unsigned count = MIN(words->len - done, WORDS_PER_LINE);
        LLVMValueRef arguments[1 + WORDS_PER_LINE] = {format_for(m, count)};
        for (unsigned i = 0; i < count; i++)
            arguments[1 + i] = words->pdata[done + i];
        call_leaf(m, type, ir_declare(m->module, "printf", type), arguments, 1 + count);
    }
}

// The constant multiplier is odd, so a change in any one word changes the sum.
static void build_checksum_body(mutation *m, LLVMValueRef function) {
    LLVMBuilderRef builder = m->builder;
    LLVMTypeRef i64 = int_type(m, 64);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(m->context, function, "");
    LLVMBasicBlockRef loop = LLVMAppendBasicBlockInContext(m->context, function, "");
    LLVMBasicBlockRef done = LLVMAppendBasicBlockInContext(m->context, function, "");
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMBuildBr(builder, loop);

    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef index = LLVMBuildPhi(builder, i64, ""), sum = LLVMBuildPhi(builder, i64, "");
    LLVMValueRef address = LLVMBuildGEP2(builder, i64, LLVMGetParam(function, 0), &index, 1, "");
    LLVMValueRef word = LLVMBuildLoad2(builder, i64, address, "");
    LLVMSetAlignment(word, 1);
    LLVMValueRef scaled = LLVMBuildMul(builder, sum, int_constant(i64, 1000003), "");
    LLVMValueRef new_sum = LLVMBuildAdd(builder, scaled, word, "");
    LLVMValueRef next = LLVMBuildAdd(builder, index, int_constant(i64, 1), "");
    LLVMValueRef more = LLVMBuildICmp(builder, LLVMIntULT, next, LLVMGetParam(function, 1), "");
    LLVMBuildCondBr(builder, more, loop, done);
    add_incoming(index, int_constant(i64, 0), entry);
    add_incoming(index, next, loop);
    add_incoming(sum, int_constant(i64, 0), entry);
    add_incoming(sum, new_sum, loop);

    LLVMPositionBuilderAtEnd(builder, done);
    observe(m, new_sum);
    LLVMBuildRetVoid(builder);
}

void observe_memory(mutation *m, LLVMValueRef pointer, unsigned words) {
    LLVMTypeRef parameters[] = {pointer_type(m), int_type(m, 64)};
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(m->context), parameters, 2, false);
    LLVMValueRef function = LLVMGetNamedFunction(m->module, CHECKSUM_NAME);
    if (!function || LLVMGlobalGetValueType(function) != type ||
        LLVMGetFunctionCallConv(function) != LLVMCCallConv) {
        function = LLVMAddFunction(m->module, CHECKSUM_NAME, type);
        ir_add_attribute(function, FUNCTION_INDEX, "noinline", 0);
        ir_add_attribute(function, FUNCTION_INDEX, "optnone", 0);
        mutation inside = *m;
        inside.builder = LLVMCreateBuilderInContext(m->context);
        build_checksum_body(&inside, function);
        LLVMDisposeBuilder(inside.builder);
    }
    call_leaf(m, type, function, (LLVMValueRef[]){pointer, int_constant(parameters[1], words)}, 2);
}

static void add_integer_words(mutation *m, LLVMValueRef value, GPtrArray *words) {
    LLVMTypeRef type = LLVMTypeOf(value), i64 = int_type(m, 64);
    for (unsigned low = 0; low < ir_lane_bits(type); low += 64) {
        LLVMValueRef part =
            low ? LLVMBuildLShr(m->builder, value, int_constant(type, low), "") : value;
        g_ptr_array_add(words, LLVMBuildIntCast2(m->builder, part, i64, false, ""));
    }
}

// A large vector goes through memory, which takes two instructions however long it is.
static void add_vector_words(mutation *m, LLVMValueRef value, GPtrArray *words) {
    LLVMTypeRef type = LLVMTypeOf(value), i64 = int_type(m, 64);
    unsigned bits = total_bits(type);
    if (bits % 64 != 0 || bits == 64) {
        add_integer_words(m, LLVMBuildBitCast(m->builder, value, int_type(m, bits), ""), words);
    } else if (bits > 256 || (bits == 256 && rng_percent(m->rng, 50))) {
        LLVMValueRef shown = new_global(m, "shown", LLVMConstNull(type));
        LLVMBuildStore(m->builder, value, shown);
        observe_memory(m, shown, bits / 64);
    } else {
        value = LLVMBuildBitCast(m->builder, value, LLVMVectorType(i64, bits / 64), "");
        for (unsigned i = 0; i < bits / 64; i++)
            g_ptr_array_add(words,
                            LLVMBuildExtractElement(m->builder, value, int_constant(i64, i), ""));
    }
}

static void add_words(mutation *m, LLVMValueRef value, GPtrArray *words) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (ir_is_aggregate(type)) {
        for (unsigned i = 0; i < MIN(ir_element_count(type), MAX_OBSERVED_ELEMENTS); i++)
            add_words(m, LLVMBuildExtractValue(m->builder, value, i, ""), words);
    } else if (LLVMGetTypeKind(ir_scalar_type(type)) == LLVMPointerTypeKind) {
        add_words(m, LLVMBuildIsNull(m->builder, value, ""), words);
    } else if (is_floating(type)) {
        LLVMTypeRef bits = shaped_like(type, int_type(m, ir_lane_bits(type)));
        add_words(m, LLVMBuildBitCast(m->builder, without_nans(m, value), bits, ""), words);
    } else if (ir_is_vector(type)) {
        add_vector_words(m, value, words);
    } else if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind) {
        add_integer_words(m, value, words);
    }
}

void observe(mutation *m, LLVMValueRef value) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    add_words(m, value, words);
    print_words(m, words);
}

// Mixes `value` into an operand by an operation that hides neither of the two.
static void feed(mutation *m, LLVMValueRef value, LLVMValueRef user, unsigned index) {
    static const LLVMOpcode mixers[] = {LLVMXor, LLVMAdd, LLVMSub};
    LLVMValueRef old = LLVMGetOperand(user, index);
    LLVMTypeRef type = LLVMTypeOf(old);
    value = convert_number(m, value, type);
    LLVMUseRef use = LLVMIsAInstruction(old) ? LLVMGetFirstUse(old) : NULL;
    bool is_last_use = use && !LLVMGetNextUse(use);
    if (is_last_use || rng_percent(m->rng, 30)) {
        LLVMValueRef position = current_position(m);
        LLVMPositionBuilderBefore(m->builder, user);
        LLVMOpcode mixer = is_floating(type) ? LLVMFSub : RNG_PICK(m->rng, mixers);
        value = LLVMBuildBinOp(m->builder, mixer, old, value, "");
        LLVMPositionBuilderBefore(m->builder, position);
    }
    LLVMSetOperand(user, index, value);
}

static bool keeps_every_bit(LLVMTypeRef from, LLVMTypeRef to) {
    return from == to ||
           (is_integral(from) && is_integral(to) && ir_lane_count(from) == ir_lane_count(to) &&
            ir_lane_bits(from) <= ir_lane_bits(to));
}

// A call to printf keeps a loop from being vectorized or deleted, so there any operand will do.
void consume(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef user = is_number(type) ? current_position(m) : NULL, chosen = NULL;
    bool insists = user && runs_in_a_loop(m, user) && rng_percent(m->rng, 90);
    unsigned distance = insists || rng_percent(m->rng, 88) ? FEED_DISTANCE : 0, operand = 0;
    for (unsigned i = 0; user && i < distance; i++, user = LLVMGetNextInstruction(user)) {
        int index = pick_operand(m, user);
        if (index < 0)
            continue;
        bool fits = keeps_every_bit(type, LLVMTypeOf(LLVMGetOperand(user, index)));
        if (fits || (insists && !chosen)) {
            chosen = user;
            operand = index;
        }
        if (fits && rng_percent(m->rng, 50))
            break;
    }
    if (chosen)
        feed(m, value, chosen, operand);
    else
        observe(m, value);
}
