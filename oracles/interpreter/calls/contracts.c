// Checks a call against its callee: that their types and ABI attributes match, and that the
// attributes of both are true of the arguments and the result.
#include "ir/instructions.h"
#include "ir/statepoints.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/machine/library.h"
#include "oracles/interpreter/machine/outside.h"
#include "oracles/interpreter/ops/ops.h"

static const struct value_promises no_promises;

static uint64_t copy_alignment(const struct value_promises *promises) {
    return promises->alignment ? promises->alignment : promises->pointee->alignment;
}

static bool is_passed_alike(const struct value_promises *given, const struct value_promises *taken,
                            unsigned ignored) {
    if ((given->abi ^ taken->abi) & ~ignored || given->stack_alignment != taken->stack_alignment)
        return false;
    return !(given->abi & ABI_BYVAL) ||
           (given->pointee->stride == taken->pointee->stride &&
            MAX(copy_alignment(given), 8) == MAX(copy_alignment(taken), 8));
}

static void check_attributes_match(struct machine *vm, const struct call_site *site,
                                   const struct function *callee) {
    const unsigned ignored = has_body(callee) ? 0 : ABI_EXTENSIONS;
    for (unsigned i = 0; i < callee->parameter_count; i++) {
        if (!is_passed_alike(&site->promises.parameters[i], &callee->promises.parameters[i],
                             ignored))
            vm_undefined(vm, "the call and @%s differ in how argument %u is passed",
                         ir_name(callee->llvm), i + 1);
    }
    // A caller need not rely on an extension that the callee makes.
    const unsigned expected = site->promises.result.abi, given = callee->promises.result.abi;
    if (!site->is_statepoint && (expected ^ given) & ~(given & ABI_EXTENSIONS) & ~ignored)
        vm_undefined(vm, "the call and @%s differ in how the result is passed",
                     ir_name(callee->llvm));
}

// A direct call knows these attributes of its callee, and an indirect one must repeat them.
static void check_saved_registers(struct machine *vm, const struct call_site *site,
                                  const struct function *callee) {
    const unsigned given = callee->promises.promises;
    const unsigned expected = site ? site->promises.promises | (site->direct ? given : 0) : 0;
    if (given & ~expected & CALL_SAVES_NO_REGISTER || expected & ~given & CALL_SAVES_EVERY_REGISTER)
        vm_undefined(vm, "the call relies on registers that @%s does not save",
                     ir_name(callee->llvm));
}

void vm_check_match(struct machine *vm, const struct call_site *site, struct function *callee) {
    LLVMValueRef llvm = callee->llvm;
    if (callee->promises.unsupported)
        vm_unsupported(vm, "the interpreter does not model %s", callee->promises.unsupported);
    if (!callee->result->is_modelled)
        vm_unsupported(vm, "the interpreter does not model the type of @%s", ir_name(llvm));
    if (callee->convention != (site ? site->convention : LLVMCCallConv))
        vm_surely_undefined(vm, "the call's convention is not that of @%s", ir_name(llvm));
    // LangRef leaves it to the target, and C's calls without a prototype rely on that.
    if (site && site->signature != callee->signature)
        vm_unsupported(vm, "the call's type is not that of @%s", ir_name(llvm));
    if (site && site->promises.promises & CALL_ALLOCATOR &&
        !vm_is_such_allocator(callee->external, &site->promises))
        vm_unsupported(vm,
                       "the interpreter does not model a promise that @%s allocates in this way",
                       ir_name(llvm));
    check_saved_registers(vm, site, callee);
    if (site)
        check_attributes_match(vm, site, callee);
    if (!callee->is_decoded)
        (callee->stub ? vm_decode_stub : vm_decode)(vm, callee);
}

static bool is_same_value(struct machine *vm, const cell *first, const cell *second) {
    if (first->kind != second->kind || first->bits != second->bits ||
        first->unfixed != second->unfixed)
        return false;
    if (first->tag == second->tag || first->kind != CELL_ADDRESS)
        return first->tag == second->tag;
    // A collection leaves the copy of the argument stale. Rewriting keeps the attribute all the
    // same.
    const struct object *object = vm_object(vm, first), *other = vm_object(vm, second);
    const bool has_moved = !object && other && other->kind == OBJECT_COLLECTED;
    if (has_moved && module_has_statepoints(vm->module))
        vm->result->doubt = "a `returned` reference was relocated";
    return has_moved || (other && object == other);
}

static void check_same(struct machine *vm, const struct type *type, const cell *argument,
                       const cell *result) {
    for (uint64_t i = 0; i < type->cells; i++) {
        if (result[i].kind == CELL_POISON || is_same_value(vm, &argument[i], &result[i]))
            continue;
        vm_guess_if(vm, argument[i].kind != CELL_FIXED || result[i].kind != CELL_FIXED);
        vm_surely_undefined(vm, "the result is not the argument that is marked `returned`");
    }
}

void vm_check_returned(struct machine *vm, const struct type *type, const cell *result) {
    check_same(vm, type, vm->frame->returned, result);
}

void op_returned(struct machine *vm, const struct op *op) {
    check_same(vm, op->type, vm_in(vm, op, 0), vm_out(vm, op));
}

void op_pass_through(struct machine *vm, const struct op *op) {
    for (uint64_t i = 0; i < op->type->cells; i++)
        vm_pass_through(vm, vm_out(vm, op) + i, op->number);
}

void op_end_denied(struct machine *vm, G_GNUC_UNUSED const struct op *op) {
    vm_undefined(vm, "it traps in a call that promised `willreturn`, or to have no effect");
}

static void note_returned(struct machine *vm, const struct type *type, const cell *argument) {
    if (type != vm->frame->function->result)
        vm_unsupported(vm, "a `returned` argument differs from the result in type");
    if (vm->frame->returned)
        vm_check_returned(vm, type, argument);
    else
        vm->frame->returned = g_memdup2(argument, type->cells * sizeof(cell));
}

static void copy_by_value(struct machine *vm, const struct value_promises *promises,
                          bool may_be_read, cell *pointer) {
    const uint64_t size = promises->pointee->stride;
    struct object *copy = vm_new_stack_object(vm, size, copy_alignment(promises));
    // Without `align`, LangRef lets the target assume what it likes of the original.
    if ((pointer->bits | pointer->unfixed) & (copy_alignment(promises) - 1))
        vm->result->deviations |= DEVIATION_UNCLEAR;
    const struct provenance *original = vm_provenance(vm, pointer);
    if (original) {
        copy->original = original_of(original->object);
        // LangRef does not say whether making a copy that nothing reads counts as a read.
        vm_guess_if(vm, !may_be_read && vm_denied(vm, original) & ACCESS_READ);
    }
    if (size)
        vm_copy_bytes(vm, (struct place){copy, 0, false},
                      vm_access(vm, pointer, size, 1, ACCESS_READ), size);
    copy->obstacles |= OBSTACLE_PRISTINE;
    *pointer = pointer_to(copy, 0);
}

// What memory(...) and nofree say about all pointer arguments together.
struct common_promises {
    unsigned promises;
    bool derives_all; // Even an argument without promises needs a provenance of its own.
};

static uint64_t writable_bytes(const struct value_promises *given,
                               const struct value_promises *taken) {
    if (!((given->promises | taken->promises) & PROMISE_WRITABLE))
        return 0;
    return MAX(MAX(MAX(given->dereferenceable, given->dereferenceable_or_null),
                   MAX(taken->dereferenceable, taken->dereferenceable_or_null)),
               taken->pointee ? taken->pointee->stride : 0);
}

static void accept_argument(struct machine *vm, const struct value_promises *given,
                            const struct value_promises *taken,
                            const struct common_promises *common, const struct type *type,
                            cell *value) {
    if (given->promises)
        vm_enforce(vm, given, type, value);
    if (taken->promises)
        vm_enforce(vm, taken, type, value);
    const bool is_copied = taken->abi & ABI_BYVAL;
    if (is_copied)
        copy_by_value(vm, taken, !((taken->of_pointer | common->promises) & ARG_NO_READ), value);
    // At a call, these describe the original, of which the callee sees only a copy. But to read
    // the copy is to read the original.
    const unsigned promises =
        (is_copied ? given->of_pointer & (ARG_NO_READ | ARG_WRITEONLY) : given->of_pointer) |
        taken->of_pointer;
    const bool derives = promises || common->derives_all || (is_copied && common->promises);
    for (unsigned i = 0; derives && type->kind == TYPE_POINTER && i < type->lanes; i++)
        vm_derive_argument(vm, &value[i], promises | common->promises,
                           taken->initializes || is_copied ? taken->initializes
                                                           : given->initializes,
                           writable_bytes(given, taken));
    if ((given->promises | taken->promises) & PROMISE_RETURNED)
        note_returned(vm, type, value);
}

void vm_accept_arguments(struct machine *vm, const struct call_site *site, cell *arguments,
                         bool replaces_frame) {
    const struct function *callee = vm->frame->function;
    const struct call_promises *taken = &callee->promises, *given = site ? &site->promises : taken;
    if (!given->restricts_parameters && !taken->restricts_parameters && !replaces_frame)
        return;
    const unsigned denied = given->denied_argument | taken->denied_argument;
    // A frame that a tail call reuses keeps its creation time, so the floors do not cover what it
    // made. Its arguments must carry the restriction themselves.
    const struct common_promises common = {
        .promises = denied | ((given->promises | taken->promises) & CALL_NOFREE ? ARG_NO_FREE : 0),
        .derives_all =
            denied != (given->denied_other | taken->denied_other) || (replaces_frame && denied),
    };
    const unsigned count = site ? site->arguments.count : callee->parameter_count;
    for (unsigned i = 0; i < count; i++) {
        const struct type *type = site ? site->arguments.at[i].type : vm_pointer_type(vm);
        accept_argument(vm, &given->parameters[i],
                        i < callee->parameter_count ? &taken->parameters[i] : &no_promises, &common,
                        type, arguments);
        arguments += type->cells;
    }
}

void vm_restrict(struct machine *vm, const struct call_promises *promises) {
    struct frame *frame = vm->frame;
    struct restrictions *restrictions = &frame->restrictions;
    frame->promises |= promises->promises & (CALL_NORETURN | CALL_NOUNWIND | CALL_NOCALLBACK);
    if (promises->promises & CALL_NORECURSE)
        restrictions->norecurse_depth = vm->depth;
    if (promises->denied_other & ACCESS_READ) {
        restrictions->read_floor = frame->created_at;
        vm->result->deviations |= has_body(frame->function) ? DEVIATION_UNREAD_MEMORY : 0;
    }
    if (promises->denied_other & ACCESS_WRITE)
        restrictions->write_floor = frame->created_at;
    if (promises->promises & CALL_NOFREE)
        restrictions->free_floor = frame->created_at;
    restrictions->denied_hidden |= promises->denied_hidden;
    restrictions->must_return |= (promises->promises & CALL_WILLRETURN) != 0;
    restrictions->must_not_collect |= (promises->promises & CALL_GC_LEAF) != 0;
}

// LangRef, noalias: the result is storage that the caller can reach in no other way.
static void check_fresh(struct machine *vm, const cell *pointer) {
    const struct object *object = vm_object(vm, pointer);
    if (object && (object->provenance.created_at < vm->frame->created_at ||
                   object->provenance.shallowest < vm->depth))
        vm_undefined(vm, "a `noalias` result points to memory that can be reached in another way");
}

void vm_check_result(struct machine *vm, const struct call_promises *promises,
                     const struct type *type, cell *result) {
    if (promises->result.promises)
        vm_enforce(vm, &promises->result, type, result);
    if (promises->result.of_pointer & ARG_NOALIAS && type->cells)
        check_fresh(vm, result);
}
