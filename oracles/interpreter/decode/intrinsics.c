// Decodes calls of intrinsics by the table in intrinsics.def. Each becomes ops in its caller's
// frame.
#include "oracles/x86/intrinsics.h"
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/constrained.h"
#include "ir/instructions.h"
#include "ir/predicated.h"
#include "oracles/interpreter/calls/exceptions.h"
#include "oracles/interpreter/calls/jumps.h"
#include "oracles/interpreter/calls/varargs.h"
#include "oracles/interpreter/decode/decoder.h"
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"
#include "support/words.h"

#include <signal.h>

typedef void adjustment(struct decoder *d, LLVMValueRef call, struct op *op);

struct intrinsic {
    const char *name; // Without "llvm.".
    const char *operands;
    op_handler *run;
    uint8_t code;
    uint16_t flags;
    adjustment *adjust; // Where the op's operands are not simply the call's.
};

static uint64_t immediate(LLVMValueRef call, unsigned position) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(call, position));
}

static void unary(G_GNUC_UNUSED struct decoder *d, LLVMValueRef call, struct op *op) {
    if (LLVMGetNumArgOperands(call) == 2 && immediate(call, 1))
        op->flags |= FLAG_POISON_EDGE;
    op->in[1] = op->in[0];
}

// The size went away in LLVM 22, and the pointer is last.
static void last_operand(G_GNUC_UNUSED struct decoder *d, LLVMValueRef call, struct op *op) {
    op->in[0] = op->in[LLVMGetNumArgOperands(call) - 1];
}

static void block_of_memory(G_GNUC_UNUSED struct decoder *d, LLVMValueRef call, struct op *op) {
    if (immediate(call, 3))
        op->flags |= FLAG_VOLATILE;
    if (LLVMIsTailCall(call))
        op->flags |= FLAG_TAIL;
}

static void op_check_elements(struct machine *vm, const struct op *op) {
    if (vm_fixed(vm, vm_in(vm, op, 2), "a length") % op->number)
        vm_surely_undefined(vm, "a length is no multiple of the size of an element");
}

// In one thread, atomic elements change nothing. Our runtime never collects during such a copy.
static void elements(struct decoder *d, LLVMValueRef call, struct op *op) {
    decode_emit(
        d, (struct op){.run = op_check_elements, .in[2] = op->in[2], .number = immediate(call, 3)});
    if (LLVMIsTailCall(call))
        op->flags |= FLAG_TAIL;
}

// The alignment is an operand up to LLVM 21, and an attribute after it.
static void masked(struct decoder *d, LLVMValueRef call, struct op *op) {
    const bool stores = op->run == op_masked_store;
    const unsigned pointer = stores, count = LLVMGetNumArgOperands(call);
    const unsigned mask = stores ? count - 1 : count - 2, value = stores ? 0 : count - 1;
    const struct op given = *op;
    op->number = count == 4 ? immediate(call, pointer + 1) : 1;
    op->in[0] = given.in[pointer];
    op->in[1] = given.in[mask];
    op->in[2] = given.in[value];
    op->from = decode_type(d, LLVMGetOperand(call, value));
    if (!op->number)
        op->number = op->from->scalar->alignment;
    if (op->from->scalar->stride * 8 != op->from->bits)
        decode_refuse(d, "a masked access to lanes that do not fill their bytes");
    if (LLVMIsTailCall(call))
        op->flags |= FLAG_TAIL;
}

static void matrix_product(struct decoder *d, LLVMValueRef call, struct op *op) {
    op->number = immediate(call, 2);
    if (op->type->kind != TYPE_INTEGER || op->from->scalar != op->type->scalar ||
        op->with->scalar != op->type->scalar)
        decode_refuse(d, "a product of matrices that are not of one integer type");
}

static void columns(struct decoder *d, LLVMValueRef call, struct op *op) {
    const unsigned pointer = op->run == op_store_columns;
    const struct op given = *op;
    op->in[0] = given.in[pointer];
    op->in[1] = given.in[pointer + 1];
    op->in[2] = given.in[0];
    op->from = pointer ? given.from : given.type;
    op->with = decode_type(d, LLVMGetOperand(call, pointer + 1));
    op->number = immediate(call, pointer + 3);
    op->code = ir_attribute(call, pointer + 1, "align") != NULL;
    op->flags |=
        (immediate(call, pointer + 2) ? FLAG_VOLATILE : 0) | (LLVMIsTailCall(call) ? FLAG_TAIL : 0);
    if (op->from->scalar->stride * 8 != op->from->bits || op->with->words > 1)
        decode_refuse(d, "a matrix whose elements do not fill their bytes, or a stride this wide");
}

// No modelled call changes the rounding mode or unmasks an exception.
static void constrain(struct decoder *d, LLVMValueRef call, struct op *op) {
    g_autofree char *rounding = constrained_rounding(call);
    if (rounding && !word_is_among(rounding, "round.dynamic round.tonearest"))
        decode_refuse(d, "a rounding mode other than the default");
    if (op->run == op_fcmp)
        op->code = constrained_predicate(call);
}

static void variadic(struct decoder *d, LLVMValueRef call, struct op *op) {
    if (LLVMIsTailCall(call))
        op->flags |= FLAG_TAIL;
    d->block->families |= FAMILY_BIT(FAMILY_VARARG);
    d->function->reads_varargs |= op->run == op_va_start;
}

// To reach an outer frame, the code follows frame pointers that callers need not keep.
static void own_frame(struct decoder *d, LLVMValueRef call, G_GNUC_UNUSED struct op *op) {
    if (immediate(call, 0))
        decode_refuse(d, "an address from an outer frame");
}

static void type_identifier(G_GNUC_UNUSED struct decoder *d, LLVMValueRef call, struct op *op) {
    op->detail = LLVMValueAsMetadata(LLVMGetOperand(call, 1));
}

enum rearrangement {
    REVERSE,
    SPLICE,
    SPLICE_LEFT,
    SPLICE_RIGHT,
    EXTRACT,
    INSERT,
    TRANSPOSE,
    INTERLEAVE,
    DEINTERLEAVE
};

static int source_lane(LLVMValueRef call, const struct op *op, int lane) {
    const int lanes = (int)op->from->lanes;
    LLVMValueRef last = LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1);
    const int index = op->code >= SPLICE && op->code <= INSERT ? LLVMConstIntGetSExtValue(last) : 0;
    switch (op->code) {
    case REVERSE:
        return lanes - 1 - lane;
    case SPLICE:
        return index < 0 ? lanes + index + lane : index + lane;
    case SPLICE_RIGHT:
        return lanes - index + lane;
    case SPLICE_LEFT:
    case EXTRACT:
        return index + lane;
    case INSERT:
        return lane >= index && lane < index + (int)op->with->lanes ? lanes + lane - index : lane;
    case TRANSPOSE: {
        const int rows = (int)immediate(call, 1), columns = (int)immediate(call, 2);
        return lane % columns * rows + lane / columns;
    }
    case INTERLEAVE:
        return lane / 2 + lane % 2 * lanes;
    default:
        return 2 * lane % lanes + 2 * lane / lanes;
    }
}

static void rearranged(struct decoder *d, LLVMValueRef call, struct op *op) {
    if ((op->code == SPLICE_LEFT || op->code == SPLICE_RIGHT) &&
        (!LLVMIsAConstantInt(LLVMGetOperand(call, 2)) || immediate(call, 2) > op->from->lanes)) {
        decode_refuse(d, "a splice by a variable offset, or by more than its lanes");
        return;
    }
    if (op->code == DEINTERLEAVE) // Two halves take the same cells as the whole.
        op->type = op->from;
    int *mask = op->detail = VM_NEW(d->vm, int, op->type->lanes);
    for (unsigned i = 0; i < op->type->lanes; i++)
        mask[i] = source_lane(call, op, (int)i);
}

// "align"(pointer, alignment, offset): the pointer less the offset, if there is one, is aligned.
static void op_assume_aligned(struct machine *vm, const struct op *op) {
    const cell *pointer = vm_in(vm, op, 0);
    const uint64_t alignment = vm_fixed(vm, vm_in(vm, op, 1), "an assumption");
    const uint64_t offset = vm_fixed(vm, vm_in(vm, op, 2), "an assumption");
    const uint64_t mask = alignment & (alignment - 1) ? UINT64_MAX : alignment - 1;
    if (pointer->kind == CELL_POISON || pointer->kind == CELL_UNDEF)
        vm_reject(vm, pointer, "an assumption");
    vm_guess_if(vm, pointer->kind != CELL_FIXED && pointer->kind != CELL_ADDRESS);
    if (((pointer->bits - offset) | pointer->unfixed) & mask)
        vm_surely_undefined(vm, "a pointer breaks an assumption of `align`");
}

static void op_assume_separate(struct machine *vm, const struct op *op) {
    const struct object *first = vm_object(vm, vm_in(vm, op, 0));
    const struct object *second = vm_object(vm, vm_in(vm, op, 1));
    if (!first || !second)
        vm_unsupported(vm, "an assumption of `separate_storage` names no object");
    if (first == second)
        vm_undefined(vm, "an assumption of `separate_storage` names one object twice");
}

// Returns whether the operands are one pointer, then single values of the kind `rest`.
static bool assume_by_op(struct decoder *d, op_handler *run, LLVMValueRef *operands, unsigned count,
                         enum type_kind rest) {
    struct op op = {.run = run, .in[2] = decode_number(d, 0)};
    for (unsigned i = 0; i < count; i++) {
        const struct operand operand = decode_operand(d, operands[i]);
        if (operand.type->kind != (i ? rest : TYPE_POINTER) || operand.type->cells != 1)
            return false;
        op.in[i] = operand.slot;
    }
    decode_emit(d, op);
    return true;
}

static void assume_bundle(struct decoder *d, const char *tag, LLVMValueRef *operands,
                          unsigned count) {
    if (g_str_equal(tag, "align") && (count == 2 || count == 3) &&
        assume_by_op(d, op_assume_aligned, operands, count, TYPE_INTEGER))
        return;
    if (g_str_equal(tag, "separate_storage") && count == 2 &&
        assume_by_op(d, op_assume_separate, operands, count, TYPE_POINTER))
        return;
    struct value_promises promises = {.promises = PROMISE_NOUNDEF};
    const bool has_number = count == 2 && LLVMIsAConstantInt(operands[1]) &&
                            LLVMGetIntTypeWidth(LLVMTypeOf(operands[1])) <= 64;
    const uint64_t number = has_number ? LLVMConstIntGetZExtValue(operands[1]) : 0;
    if (g_str_equal(tag, "ignore") || g_str_equal(tag, "cold"))
        return;
    if (g_str_equal(tag, "nonnull") && count == 1) {
        promises.promises |= PROMISE_NONNULL;
    } else if (g_str_equal(tag, "dereferenceable") && has_number) {
        promises.promises |= PROMISE_DEREFERENCEABLE;
        promises.dereferenceable = number;
    } else if (!g_str_equal(tag, "noundef") || count != 1) {
        decode_refuse(d, vm_format(d->vm, "this assumption of \"%s\"", tag));
        return;
    }
    const struct operand value = decode_operand(d, operands[0]);
    if (value.type->kind != TYPE_POINTER && promises.promises != PROMISE_NOUNDEF)
        decode_refuse(d, "an assumption about what is no pointer");
    decode_enforce(d, &promises, value, decode_register(d, value.type));
}

static void assumptions(struct decoder *d, LLVMValueRef call, G_GNUC_UNUSED struct op *op) {
    for (unsigned i = 0; i < LLVMGetNumOperandBundles(call); i++) {
        LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, i);
        const char *tag = decode_bundle_tag(d, bundle);
        const unsigned count = LLVMGetNumOperandBundleArgs(bundle);
        LLVMValueRef operands[3] = {NULL};
        for (unsigned k = 0; k < MIN(count, 3); k++)
            operands[k] = LLVMGetOperandBundleArgAtIndex(bundle, k);
        LLVMDisposeOperandBundle(bundle);
        assume_bundle(d, tag, operands, count);
    }
}

// x86_intrinsic_of has counted the operands.
static const struct intrinsic any_x86_intrinsic = {"x86", ".", op_nothing, 0, 0, decode_x86};
static const struct intrinsic any_predicated = {"vp", "vv.", op_nothing, 0, 0, decode_predicated};

static const struct intrinsic intrinsics[] = {
#define ROW(...) {__VA_ARGS__},
#define OP(...) ROW(__VA_ARGS__, 0, NULL)
#include "oracles/interpreter/decode/intrinsics.def"
#undef OP
#undef ROW
};

static void list_intrinsic(GHashTable *by_id, const char *prefix, const struct intrinsic *row) {
    g_autofree char *name = g_strconcat(prefix, row->name, NULL);
    const unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    // A name that this version lacks may pass for an overload of a shorter one.
    if (id && !g_hash_table_contains(by_id, GUINT_TO_POINTER(id)))
        g_hash_table_insert(by_id, GUINT_TO_POINTER(id), (void *)row);
}

// The loaded library never changes, so the table of its ids is filled once.
static const struct intrinsic *find_intrinsic(LLVMValueRef function) {
    static GHashTable *by_id;
    if (x86_intrinsic_of(function))
        return &any_x86_intrinsic;
    if (ir_predicated_form(function))
        return &any_predicated;
    if (!by_id) {
        by_id = g_hash_table_new(NULL, NULL);
        for (unsigned i = 0; i < G_N_ELEMENTS(intrinsics); i++)
            list_intrinsic(by_id, "llvm.", &intrinsics[i]);
        for (unsigned i = 0; i < G_N_ELEMENTS(intrinsics); i++)
            list_intrinsic(by_id, CONSTRAINED_PREFIX, &intrinsics[i]);
    }
    return g_hash_table_lookup(by_id, GUINT_TO_POINTER(LLVMGetIntrinsicID(function)));
}

void decode_plain_intrinsic(struct decoder *d, const char *name, struct op *op) {
    for (const struct intrinsic *row = intrinsics; row < intrinsics + G_N_ELEMENTS(intrinsics);
         row++) {
        if (g_str_equal(row->name, name + strlen("llvm."))) {
            op->run = row->run;
            op->code = row->code;
            op->flags |= row->flags;
            return;
        }
    }
    decode_refuse(d, vm_format(d->vm, "the intrinsic @%s", name));
}

static bool is_operand_kind(LLVMValueRef operand, char letter) {
    LLVMTypeRef type = LLVMTypeOf(operand);
    switch (letter) {
    case 'v':
        return LLVMGetTypeKind(type) != LLVMMetadataTypeKind;
    case 'p':
        return LLVMGetTypeKind(ir_scalar_type(type)) == LLVMPointerTypeKind;
    case 'c':
        return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMIsAConstantInt(operand);
    case 'm':
        return LLVMGetTypeKind(type) == LLVMMetadataTypeKind;
    default:
        return false;
    }
}

static bool has_operands(LLVMValueRef call, const char *forms) {
    unsigned count = LLVMGetNumArgOperands(call);
    while (count && is_operand_kind(LLVMGetOperand(call, count - 1), 'm') &&
           ir_is_constrained(ir_callee(call)))
        count--;
    for (const char *form = forms;; form += strcspn(form, "|") + 1) {
        unsigned i = 0;
        while (i < count && is_operand_kind(LLVMGetOperand(call, i), form[i]))
            i++;
        if (form[i] == '.' || (i == count && (!form[i] || form[i] == '|')))
            return true;
        if (!strchr(form, '|'))
            return false;
    }
}

static unsigned denied_through(const struct call_promises *promises, unsigned position) {
    const unsigned of_pointer = promises->parameters[position].of_pointer;
    return promises->denied_argument | (of_pointer & (ARG_NO_READ | ARG_NO_WRITE)) |
           (of_pointer & ARG_WRITEONLY ? ACCESS_READ : 0);
}

// An intrinsic has no frame to hold it to its call's promises. So each promise that its declaration
// does not make is either among those that are checked in this file, or refused.
static void refuse_unchecked(struct decoder *d, const struct call_promises *site,
                             const struct function *callee, bool is_trap) {
    enum {
        CHECKED_OF_POINTERS = ARG_NO_READ | ARG_NO_WRITE | ARG_WRITEONLY | ARG_NO_FREE |
                              ARG_NOALIAS | ARG_KEEPS_NOTHING | ARG_RETURNS_NOTHING,
        // A trap apart, no modelled intrinsic can break these.
        KEPT_PROMISES = CALL_NOUNWIND | CALL_NORECURSE | CALL_NOFREE | CALL_WILLRETURN |
                        CALL_NOCALLBACK | CALL_GC_LEAF | CALL_NOINLINE | CALL_NOBUILTIN |
                        CALL_NO_TAIL_CALLS,
    };
    const struct call_promises *declared = &callee->promises;
    const unsigned added = site->promises & ~declared->promises;
    if (added & CALL_NORETURN)
        decode_refuse(d, "a promise that an intrinsic does not return");
    bool accesses_less = !is_trap && site->denied_other & ~declared->denied_other;
    bool is_unchecked = added & ~KEPT_PROMISES ||
                        site->result.of_pointer & ~declared->result.of_pointer ||
                        site->result.abi & ~ABI_EXTENSIONS;
    for (unsigned i = 0; i < callee->parameter_count; i++) {
        const struct value_promises *given = &site->parameters[i];
        accesses_less |= vm_type_of(d->vm, LLVMGetParam(callee->llvm, i))->kind == TYPE_POINTER &&
                         denied_through(site, i) & ~denied_through(declared, i);
        is_unchecked |=
            given->of_pointer & ~declared->parameters[i].of_pointer & ~CHECKED_OF_POINTERS ||
            given->abi & ~ABI_EXTENSIONS;
    }
    if (accesses_less)
        decode_refuse(d, "a promise that an intrinsic accesses less than it is declared to");
    if (is_unchecked)
        decode_refuse(d, "this promise on a call of an intrinsic");
}

static void decode_arguments(struct decoder *d, const struct call_promises *site, LLVMValueRef call,
                             struct op *op) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        const struct operand argument = decode_operand(d, LLVMGetOperand(call, i));
        if (site->parameters[i].of_pointer & ARG_NOALIAS)
            op->flags |= FLAG_NOALIAS;
        if (!site->parameters[i].promises)
            continue;
        const slot copy = decode_register(d, argument.type);
        decode_enforce(d, &site->parameters[i], argument, copy);
        if (i < OP_OPERANDS)
            op->in[i] = copy;
        else if (site->parameters[i].promises != PROMISE_NOUNDEF)
            decode_refuse(d, "this promise about a late argument of an intrinsic");
    }
}

struct operand decode_intrinsic_argument(struct decoder *d, LLVMValueRef call, const struct op *op,
                                         unsigned position) {
    struct operand argument = decode_operand(d, LLVMGetOperand(call, position));
    argument.slot = position < OP_OPERANDS ? op->in[position] : argument.slot;
    return argument;
}

static void decode_result(struct decoder *d, const struct call_promises *site,
                          const struct function *callee, LLVMValueRef call, struct operand result) {
    unsigned promises = 0;
    for (unsigned i = 0; i < callee->parameter_count; i++) {
        promises |= site->parameters[i].of_pointer & ~callee->promises.parameters[i].of_pointer;
        if (!(site->parameters[i].promises & PROMISE_RETURNED))
            continue;
        const struct operand argument = decode_operand(d, LLVMGetOperand(call, i));
        if (argument.type != result.type)
            decode_refuse(d, "a `returned` argument that differs from the result in type");
        decode_emit(d, (struct op){.run = op_returned,
                                   .in = {argument.slot},
                                   .result = result.slot,
                                   .type = result.type});
    }
    if (promises & ARG_RETURNS_NOTHING && result.type->kind == TYPE_POINTER)
        decode_emit(d, (struct op){.run = op_pass_through,
                                   .number = promises & ARG_RETURNS_NOTHING,
                                   .result = result.slot,
                                   .type = result.type});
    if (site->result.promises)
        decode_enforce(d, &site->result, result, result.slot);
}

static bool heeds_fast_math(op_handler *run) {
    return run == op_float || run == op_fcmp || run == op_scale || run == op_frexp ||
           run == op_reduce_floats;
}

static void decode_row(struct decoder *d, LLVMValueRef call, const struct intrinsic *intrinsic,
                       struct op op) {
    op.run = intrinsic->run;
    op.code = intrinsic->code;
    op.flags |= intrinsic->flags | (heeds_fast_math(op.run) ? decode_fast_math(d, call) : 0);
    if (intrinsic->adjust)
        intrinsic->adjust(d, call, &op);
    if (ir_is_constrained(ir_callee(call)))
        constrain(d, call, &op);
    if (op.run == op_integer)
        decode_integer_shortcut(&op);
    if (op.run != op_nothing)
        decode_emit(d, op);
}

void decode_intrinsic(struct decoder *d, LLVMValueRef call, struct function *callee) {
    const struct intrinsic *intrinsic = find_intrinsic(callee->llvm);
    if (!intrinsic) {
        decode_refuse(d, vm_format(d->vm, "the intrinsic @%s", ir_name(callee->llvm)));
        return;
    }
    if (!has_operands(call, intrinsic->operands)) {
        decode_refuse(
            d, vm_format(d->vm, "the intrinsic @%s with these operands", ir_name(callee->llvm)));
        return;
    }
    if (intrinsic->run && LLVMGetInstructionCallConv(call) != callee->convention)
        decode_refuse(d, "a call of an intrinsic with another convention");
    struct call_promises site = {0};
    vm_read_attributes(d->vm, call, 0, LLVMGetNumArgOperands(call), &site);
    vm_read_metadata(d->vm, call, &site.result);
    decode_refuse(d, site.unsupported);
    struct op op = decode_start(d, call, LLVMGetNumArgOperands(call));
    const bool is_trap = intrinsic->run == op_signal;
    refuse_unchecked(d, &site, callee, is_trap);
    if (LLVMGetNumOperandBundles(call) && intrinsic->run != op_assume &&
        intrinsic->adjust != elements)
        decode_refuse(d, "an operand bundle on an intrinsic");
    decode_arguments(d, &site, call, &op);
    if (d->unsupported)
        return;
    if (is_trap && (site.promises & CALL_WILLRETURN || site.denied_hidden & ACCESS_WRITE))
        decode_emit(d, (struct op){.run = op_end_denied});
    else if (intrinsic->run)
        decode_row(d, call, intrinsic, op);
    else
        decode_projection(d, call);
    if (!heeds_fast_math(intrinsic->run) && intrinsic != &any_predicated)
        decode_flags_of_result(d, call);
    decode_result(d, &site, callee, call, (struct operand){op.result, op.type});
}
