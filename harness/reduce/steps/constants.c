// Makes constants plain: 0 where that will do, else 1, else something small. A site is an operand
// of an instruction, or the initializer of a global.
#include "ir/constants.h"
#include "harness/reduce/edit/print.h"
#include "harness/reduce/edit/type_change.h"
#include "harness/reduce/steps/step.h"
#include "ir/calls.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

enum { MAX_ELEMENTS = 64 }; // Larger aggregates are first made shorter.

typedef void constant_visitor(edit *work, LLVMValueRef user, unsigned index, LLVMValueRef constant);

static bool is_structural(LLVMValueRef user, unsigned index) {
    if (LLVMIsAAllocaInst(user) || LLVMIsALandingPadInst(user) || ir_is_relocate(user))
        return true;
    if (LLVMIsASwitchInst(user))
        return index > 0;
    if (ir_is_statepoint(user) &&
        (index == STATEPOINT_CALLEE || index == STATEPOINT_ARGUMENT_COUNT))
        return true;
    return ir_is_call(user) &&
           ((int)index == LLVMGetNumOperands(user) - 1 ||
            (is_output(user) && has_kind(LLVMGetOperand(user, index), LLVMPointerTypeKind)));
}

static void visit_constants(edit *work, constant_visitor *visit) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef user = all->pdata[i];
        for (int index = 0; index < LLVMGetNumOperands(user); index++) {
            LLVMValueRef operand = LLVMGetOperand(user, index);
            if (LLVMIsAConstant(operand) && has_zero(LLVMTypeOf(operand)) &&
                !is_structural(user, index))
                visit(work, user, index, operand);
        }
    }
    FOR_EACH_GLOBAL(global, work->module) {
        if (LLVMGetInitializer(global) && !is_string(global))
            visit(work, global, 0, LLVMGetInitializer(global));
    }
}

static void set_operand(G_GNUC_UNUSED edit *work, const struct site *site) {
    LLVMSetOperand(site->value, site->index, site->with);
}

static void offer_zero(edit *work, LLVMValueRef user, unsigned index, LLVMValueRef constant) {
    bool is_padding = LLVMIsPoison(constant) && ir_element_count(LLVMTypeOf(constant));
    if (!LLVMIsNull(constant) && !is_padding)
        ADD_SITE(work, .value = user, .index = index, .with = LLVMConstNull(LLVMTypeOf(constant)));
}

static void collect_zeros(edit *work) {
    visit_constants(work, offer_zero);
}

const struct step step_zero_constants = {"making constants zero", 0, collect_zeros,
                                         .apply = set_operand};

// NULL for a type that has no such number.
static LLVMValueRef number(LLVMTypeRef type, unsigned value) {
    LLVMTypeRef scalar = ir_scalar_type(type);
    if (ir_is_float(scalar))
        return ir_constant_splat(type, LLVMConstReal(scalar, value));
    if (LLVMGetTypeKind(scalar) != LLVMIntegerTypeKind ||
        g_bit_storage(value) > LLVMGetIntTypeWidth(scalar))
        return NULL;
    return ir_constant_splat(type, LLVMConstInt(scalar, value, false));
}

static void offer_one(edit *work, LLVMValueRef user, unsigned index, LLVMValueRef constant) {
    LLVMValueRef one = number(LLVMTypeOf(constant), 1);
    if (one && one != constant && !LLVMIsNull(constant) && !LLVMIsPoison(constant))
        ADD_SITE(work, .value = user, .index = index, .with = one);
}

static void collect_ones(edit *work) {
    visit_constants(work, offer_one);
}

const struct step step_one_constants = {"making constants one", 0, collect_ones,
                                        .apply = set_operand};

// 2 is for a constant that only has to differ from another, or to let a loop repeat.
static void offer_small(edit *work, LLVMValueRef user, unsigned index, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMValueRef two = number(type, 2);
    if (two && constant != two && constant != number(type, 1) && !LLVMIsNull(constant) &&
        !LLVMIsPoison(constant))
        ADD_SITE(work, .value = user, .index = index, .with = two);
}

static void collect_small(edit *work) {
    visit_constants(work, offer_small);
}

const struct step step_small_constants = {"making constants small", 0, collect_small,
                                          .apply = set_operand};

static unsigned element_count(LLVMValueRef constant) {
    uint64_t count = ir_element_count(LLVMTypeOf(constant));
    return count <= MAX_ELEMENTS && count && ir_constant_element(constant, 0) ? count : 0;
}

// The scalars inside an aggregate are numbered in order, by *next. This returns the constant with
// number `wanted` made zero, and lists the numbers of those that are not zero yet.
static LLVMValueRef clear_scalar(LLVMValueRef constant, unsigned wanted, unsigned *next,
                                 GArray *nonzero) {
    unsigned count = element_count(constant);
    if (!count) {
        if (nonzero && !LLVMIsNull(constant) && !LLVMIsPoison(constant))
            g_array_append_val(nonzero, *next);
        return (*next)++ == wanted ? LLVMConstNull(LLVMTypeOf(constant)) : constant;
    }
    LLVMValueRef elements[MAX_ELEMENTS];
    for (unsigned i = 0; i < count; i++)
        elements[i] = clear_scalar(ir_constant_element(constant, i), wanted, next, nonzero);
    return nonzero ? constant : ir_constant_of_elements(LLVMTypeOf(constant), elements, count);
}

// `length` is the number of the scalar.
static void offer_elements(edit *work, LLVMValueRef user, unsigned index, LLVMValueRef constant) {
    if (!element_count(constant) || LLVMIsNull(constant))
        return;
    g_autoptr(GArray) nonzero = g_array_new(false, false, sizeof(unsigned));
    clear_scalar(constant, G_MAXUINT, &(unsigned){0}, nonzero);
    for (unsigned i = 0; i < nonzero->len; i++)
        ADD_SITE(work, .value = user, .index = index,
                 .length = g_array_index(nonzero, unsigned, i));
}

static void collect_elements(edit *work) {
    visit_constants(work, offer_elements);
}

static void clear_element(G_GNUC_UNUSED edit *work, const struct site *site) {
    LLVMValueRef constant = LLVMGetOperand(site->value, site->index);
    LLVMSetOperand(site->value, site->index,
                   clear_scalar(constant, site->length, &(unsigned){0}, NULL));
}

const struct step step_zero_elements = {"making elements zero", 0, collect_elements,
                                        .apply = clear_element};
