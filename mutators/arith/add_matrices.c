// Expressions of integer matrices, from memory and back to it. Lowering gives their shapes to the
// plain instructions around them, and fuses products with their loads and stores.
#include "ir/libllvm/capabilities.h"
#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_SIDE = 5, MOST_GAP = 2, MOST_OFFSET = 4 };

struct shape {
    unsigned rows, columns;
};

// Every access is to one buffer, so that they may overlap.
struct memory_model {
    LLVMTypeRef element;
    struct buffer buffer;
    LLVMValueRef last; // The newest matrix, to use again in any shape that fits.
};

static unsigned random_side(mutation *m) {
    return rng_between(m->rng, 1, rng_percent(m->rng, 80) ? 3 : MOST_SIDE);
}

static LLVMTypeRef type_of(const struct memory_model *model, struct shape shape) {
    return LLVMVectorType(model->element, shape.rows * shape.columns);
}

static LLVMValueRef side_constant(const mutation *m, unsigned side) {
    return int_constant(int_type(m, 32), side);
}

static LLVMValueRef some_address(mutation *m, const struct memory_model *model) {
    struct buffer buffer = rng_percent(m->rng, 35) ? hide_buffer(m, model->buffer) : model->buffer;
    return element_address(m, model->element, buffer.start,
                           int_constant(int_type(m, 64), rng_below(m->rng, MOST_OFFSET + 1)));
}

// Stores `value`, or loads where that is NULL.
static LLVMValueRef load_or_store(mutation *m, const struct memory_model *model, struct shape shape,
                                  LLVMValueRef value) {
    LLVMTypeRef overloads[] = {type_of(model, shape), int_type(m, 64)};
    LLVMValueRef address = some_address(m, model);
    const unsigned alignment = ir_lane_bits(model->element) / 8;
    if (rng_percent(m->rng, 55))
        return value ? store_number(m, value, address, alignment)
                     : load_number(m, overloads[0], address, alignment);
    if (llvm_has(HAS_VARIABLE_MATRIX_STRIDE) && rng_percent(m->rng, 25))
        overloads[1] = int_type(m, 8U << rng_below(m->rng, 3));
    LLVMValueRef stride = int_constant(overloads[1], shape.rows + rng_below(m->rng, MOST_GAP + 1));
    LLVMValueRef arguments[] = {value,
                                address,
                                stride,
                                int_constant(int_type(m, 1), rng_percent(m->rng, 10)),
                                side_constant(m, shape.rows),
                                side_constant(m, shape.columns)};
    if (llvm_has(HAS_VARIABLE_MATRIX_STRIDE) && rng_percent(m->rng, 30))
        arguments[2] = opaque_constant(m, stride);
    const char *name = value ? "llvm.matrix.column.major.store" : "llvm.matrix.column.major.load";
    return call_on_two_types(m, name, overloads[0], overloads[1], arguments + !value,
                             G_N_ELEMENTS(arguments) - !value);
}

static LLVMValueRef matrix(mutation *m, struct memory_model *model, struct shape shape,
                           unsigned depth);

static LLVMValueRef transposed(mutation *m, struct memory_model *model, struct shape shape,
                               unsigned depth) {
    LLVMValueRef arguments[] = {matrix(m, model, (struct shape){shape.columns, shape.rows}, depth),
                                side_constant(m, shape.columns), side_constant(m, shape.rows)};
    return call_overloaded(m, "llvm.matrix.transpose", arguments, G_N_ELEMENTS(arguments));
}

static LLVMValueRef product(mutation *m, struct memory_model *model, struct shape shape,
                            unsigned depth) {
    const unsigned inner = random_side(m);
    LLVMValueRef arguments[] = {matrix(m, model, (struct shape){shape.rows, inner}, depth), NULL,
                                side_constant(m, shape.rows), side_constant(m, inner),
                                side_constant(m, shape.columns)};
    arguments[1] = matrix(m, model, (struct shape){inner, shape.columns}, depth);
    LLVMTypeRef overloads[] = {type_of(model, shape), LLVMTypeOf(arguments[0]),
                               LLVMTypeOf(arguments[1])};
    return ir_build_call(m->builder, ir_intrinsic(m->module, "llvm.matrix.multiply", overloads, 3),
                         arguments, G_N_ELEMENTS(arguments));
}

static LLVMValueRef elementwise(mutation *m, struct memory_model *model, struct shape shape,
                                unsigned depth) {
    LLVMValueRef first = matrix(m, model, shape, depth);
    if (rng_percent(m->rng, 35))
        return operate_on(m, INT_OPERATIONS & COMPUTATIONS, first);
    LLVMValueRef operands[] = {first, matrix(m, model, shape, depth)};
    return build_operation(m, random_operation(m, ARITHMETIC, LLVMTypeOf(first)), operands);
}

static LLVMValueRef leaf(mutation *m, struct memory_model *model, struct shape shape,
                         G_GNUC_UNUSED unsigned depth) {
    LLVMTypeRef type = type_of(model, shape);
    if (model->last && LLVMTypeOf(model->last) == type && rng_percent(m->rng, 40))
        return model->last;
    return rng_percent(m->rng, 80) ? load_or_store(m, model, shape, NULL) : any_value(m, type);
}

static LLVMValueRef matrix(mutation *m, struct memory_model *model, struct shape shape,
                           unsigned depth) {
    static LLVMValueRef (*const builders[])(mutation *, struct memory_model *, struct shape,
                                            unsigned) = {leaf,       leaf,    transposed,
                                                         transposed, product, elementwise};
    LLVMValueRef value =
        depth ? RNG_PICK(m->rng, builders)(m, model, shape, depth - 1) : leaf(m, model, shape, 0);
    model->last = value;
    return value;
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    struct memory_model model = {.element = int_type(m, 8U << rng_below(m->rng, 4))};
    const unsigned elements = MOST_OFFSET + MOST_SIDE * (MOST_SIDE + MOST_GAP);
    model.buffer = pick_buffer(m, model.element, elements * ir_lane_bits(model.element) / 8);
    struct shape shape = {random_side(m), 0};
    shape.columns = random_side(m);
    const unsigned depth = rng_below(m->rng, 3);
    LLVMValueRef result = rng_percent(m->rng, 60) ? product(m, &model, shape, depth)
                                                  : transposed(m, &model, shape, depth + 1);
    if (rng_percent(m->rng, 25))
        consume(m, model.last);
    if (rng_percent(m->rng, 25))
        load_or_store(m, &model, shape, any_value(m, LLVMTypeOf(result)));
    if (rng_percent(m->rng, 35)) {
        consume(m, result);
        return true;
    }
    load_or_store(m, &model, shape, result);
    observe_buffer(m, model.buffer);
    return true;
}

const struct mutator add_matrices_mutator = {has_room, rewrite};
