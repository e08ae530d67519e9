#include "oracles/interpreter/calls/varargs.h"

#include "ir/functions.h"
#include "oracles/interpreter/ops/ops.h"

// psABI, "Variable Argument Lists".
enum { INTEGERS_END = 48, VECTORS_END = 176, SLOT = 8, VECTOR_SLOT = 16 };
enum { LIST_VECTOR = 4, LIST_OVERFLOW = 8, LIST_REGISTERS = 16, LIST_SIZE = 24 };

enum { PRESERVE_MOST_CONVENTION = 14, PRESERVE_ALL_CONVENTION = 15 };
enum { OWN_REGISTER = ABI_NEST | ABI_SWIFTSELF | ABI_SWIFTASYNC | ABI_SWIFTERROR };

static bool is_windows(const struct machine *vm) {
    return vm->frame->function->convention == LLVMWin64CallConv;
}

static uint64_t round_up(uint64_t number, uint64_t alignment) {
    return (number + alignment - 1) & -alignment;
}

static bool goes_in_vector_register(const struct type *type) {
    return type->is_vector ? type->size <= VECTOR_SLOT
                           : type->format && type->format != &float_extended;
}

// Whether the psABI has a C type that is passed as this one is.
static bool has_c_counterpart(const struct type *type) {
    if (type->is_vector)
        return (type->size == SLOT || type->size == VECTOR_SLOT) && type->lanes > 1 &&
               type->bits >= 8 && type->bits * type->lanes == 8 * type->size;
    return type->bits <= 64 || type->bits == 128 || type->format;
}

// Takes the next place for a scalar or a vector. Returns whether that is in the register area.
static bool advance(struct va_cursor *cursor, const struct type *type, bool windows,
                    uint64_t *offset) {
    const uint64_t size = round_up(type->size, SLOT);
    if (!windows && goes_in_vector_register(type) && cursor->vector < VECTORS_END) {
        *offset = cursor->vector;
        cursor->vector += VECTOR_SLOT;
        return true;
    }
    if (!windows && !type->is_vector && !type->format && size <= 2 * SLOT &&
        cursor->integer + size <= INTEGERS_END) {
        *offset = cursor->integer;
        cursor->integer += size;
        return true;
    }
    *offset = windows || type->alignment <= SLOT ? cursor->overflow.bits
                                                 : round_up(cursor->overflow.bits, type->alignment);
    cursor->overflow.bits = *offset + size;
    return false;
}

// One pass measures the areas, and a second, with `frame` set, fills them.
struct layout {
    struct machine *vm;
    struct frame *frame;
    struct va_cursor cursor;
    uint64_t alignment;
    bool is_uncertain, writes;
};

static void place_value(struct layout *layout, const struct type *type, unsigned abi,
                        const cell *value) {
    struct machine *vm = layout->vm;
    for (uint64_t i = 0; type->cells && i < type->count; i++)
        place_value(layout, field_of(type, i).type, 0, value + field_of(type, i).cell);
    if (!type->lanes)
        return;
    layout->is_uncertain |=
        is_windows(vm) ? type->size > SLOT || type->is_vector : !has_c_counterpart(type);
    layout->alignment = MAX(layout->alignment, type->alignment);
    uint64_t offset;
    const bool is_in_register = advance(&layout->cursor, type, is_windows(vm), &offset);
    if (!layout->writes)
        return;
    const struct place to = {is_in_register ? layout->frame->register_area
                                            : layout->frame->overflow_area,
                             offset, false};
    const bool is_wide = is_in_register && goes_in_vector_register(type);
    vm_mark_bytes(vm, to, round_up(type->size, is_wide ? VECTOR_SLOT : SLOT), BYTE_UNWRITTEN);
    cell widened;
    if (abi & (ABI_ZEROEXT | ABI_SIGNEXT) && !type->is_vector && type->bits < 32) {
        vm_resize(vm, type, vm_integer_type(vm, 32), abi & ABI_SIGNEXT, 0, value, &widened);
        vm_write(vm, to, vm_integer_type(vm, 32), &widened);
    } else {
        vm_write(vm, to, type, value);
    }
}

static void place_copy(struct layout *layout, const struct value_promises *promises,
                       const cell *pointer) {
    struct machine *vm = layout->vm;
    const uint64_t size = promises->pointee->stride;
    const uint64_t alignment =
        MAX(promises->alignment ? promises->alignment : promises->pointee->alignment, SLOT);
    const uint64_t offset = round_up(layout->cursor.overflow.bits, alignment);
    layout->cursor.overflow.bits = offset + round_up(size, SLOT);
    layout->alignment = MAX(layout->alignment, alignment);
    layout->is_uncertain |= is_windows(vm) || !size;
    if (!layout->writes || !size)
        return;
    const struct place to = {layout->frame->overflow_area, offset, false};
    vm_mark_bytes(vm, to, round_up(size, SLOT), BYTE_UNWRITTEN);
    vm_copy_bytes(vm, to, vm_access(vm, pointer, size, 1, ACCESS_READ), size);
}

static void place_arguments(struct layout *layout, const struct call_site *site,
                            const cell *arguments) {
    struct frame *frame = layout->vm->frame;
    const unsigned named = frame->function->parameter_count;
    for (unsigned i = 0; i <= site->arguments.count; i++) {
        if (i == named) {
            frame->first_integer = layout->cursor.integer;
            frame->first_vector = layout->cursor.vector;
            frame->first_overflow = layout->cursor.overflow.bits;
            layout->writes = layout->frame;
        }
        if (i == site->arguments.count)
            break;
        const struct value_promises *promises = &site->promises.parameters[i];
        if (promises->abi & ABI_BYVAL)
            place_copy(layout, promises, arguments);
        else if (!(promises->abi & OWN_REGISTER))
            place_value(layout, site->arguments.at[i].type, promises->abi, arguments);
        arguments += site->arguments.at[i].type->cells;
    }
}

static struct object *new_area(struct machine *vm, uint64_t size, uint64_t alignment,
                               bool is_uncertain) {
    struct object *area = vm_new_stack_object(vm, size, alignment);
    area->kind = OBJECT_VARARGS;
    area->obstacles |= is_uncertain ? OBSTACLE_UNCERTAIN : 0;
    vm_mark_bytes(vm, (struct place){area, 0, false}, size, BYTE_ABSENT);
    return area;
}

// The optimizer may take `nest` from a local function, which moves the arguments after it.
static bool may_lose_nest(const struct function *function) {
    if (!global_is_local(function->llvm))
        return false;
    for (unsigned i = 0; i < function->parameter_count; i++) {
        if (function->promises.parameters[i].abi & ABI_NEST)
            return true;
    }
    return false;
}

// An upper bound. A vector that C lacks may take a register for each lane.
static uint64_t registers_for(const struct type *type) {
    uint64_t count = !type->lanes ? 0 : has_c_counterpart(type) ? 1 : type->cells;
    for (uint64_t i = 0; type->cells && i < type->count; i++)
        count += registers_for(field_of(type, i).type);
    return count;
}

// A result of more than two registers may take a hidden pointer, which moves the arguments.
static bool may_return_in_memory(const struct type *type) {
    return type->size > 2 * SLOT || registers_for(type) > 2;
}

void vm_lay_out_varargs(struct machine *vm, const struct call_site *site, const cell *arguments) {
    const unsigned convention = site->convention;
    const bool is_swift = convention == LLVMSwiftCallConv;
    if (convention != LLVMCCallConv && convention != LLVMX8664SysVCallConv && !is_windows(vm) &&
        convention != PRESERVE_MOST_CONVENTION && convention != PRESERVE_ALL_CONVENTION &&
        !is_swift)
        vm_unsupported(vm, "no ABI says where this convention puts variadic arguments");
    const struct layout start = {.vm = vm,
                                 .cursor.vector = INTEGERS_END,
                                 .alignment = VECTOR_SLOT,
                                 .is_uncertain =
                                     is_swift || may_lose_nest(vm->frame->function) ||
                                     (may_return_in_memory(site->result.type) && !is_windows(vm))};
    vm_charge(vm, 16);
    struct layout measured = start, filled = start;
    place_arguments(&measured, site, arguments);
    filled.frame = vm->frame;
    if (!is_windows(vm))
        vm->frame->register_area = new_area(vm, VECTORS_END, VECTOR_SLOT, measured.is_uncertain);
    vm->frame->overflow_area =
        new_area(vm, measured.cursor.overflow.bits + VECTOR_SLOT,
                 is_windows(vm) ? SLOT : measured.alignment, measured.is_uncertain);
    place_arguments(&filled, site, arguments);
}

struct va_cursor vm_first_vararg(struct machine *vm) {
    const struct frame *frame = vm->frame;
    if (!frame->overflow_area)
        vm_undefined(vm, "va_start runs in a function that is not variadic");
    return (struct va_cursor){frame->first_integer, frame->first_vector,
                              pointer_to(frame->overflow_area, frame->first_overflow),
                              frame->register_area ? pointer_to(frame->register_area, 0)
                                                   : fixed_cell(0)};
}

static struct place at(struct place list, unsigned offset) {
    list.offset += offset;
    return list;
}

// Where the layout is uncertain, so are the two offsets in a list. They are then kept as one
// address, relative to an unaligned object: that can be copied, but has no fixed bit.
static bool hides_offsets(const struct machine *vm, const struct va_cursor *cursor) {
    const struct object *area = vm_object(vm, &cursor->registers);
    return area && area->obstacles & OBSTACLE_UNCERTAIN;
}

struct va_cursor vm_load_va_list(struct machine *vm, const cell *list) {
    const struct place from =
        vm_access(vm, list, is_windows(vm) ? SLOT : LIST_SIZE, 1, ACCESS_READ);
    struct va_cursor cursor = {0};
    vm_read(vm, at(from, is_windows(vm) ? 0 : LIST_OVERFLOW), vm_pointer_type(vm),
            &cursor.overflow);
    if (is_windows(vm))
        return cursor;
    cell integer, vector;
    vm_read(vm, from, vm_integer_type(vm, 32), &integer);
    vm_read(vm, at(from, LIST_VECTOR), vm_integer_type(vm, 32), &vector);
    vm_read(vm, at(from, LIST_REGISTERS), vm_pointer_type(vm), &cursor.registers);
    if (hides_offsets(vm, &cursor)) {
        cell both;
        vm_read(vm, from, vm_pointer_type(vm), &both);
        if (both.kind == CELL_ADDRESS) {
            integer = fixed_cell((uint32_t)both.bits);
            vector = fixed_cell(both.bits >> 32);
        }
    }
    if (integer.kind != CELL_FIXED || vector.kind != CELL_FIXED || integer.bits % SLOT ||
        vector.bits % VECTOR_SLOT)
        vm_undefined(vm, "it uses a va_list that is not started");
    cursor.integer = integer.bits;
    cursor.vector = vector.bits;
    return cursor;
}

static void store_list(struct machine *vm, const cell *list, const struct va_cursor *cursor) {
    const struct place to = vm_access(vm, list, is_windows(vm) ? SLOT : LIST_SIZE, 1, ACCESS_WRITE);
    vm_write(vm, at(to, is_windows(vm) ? 0 : LIST_OVERFLOW), vm_pointer_type(vm),
             &cursor->overflow);
    if (is_windows(vm))
        return;
    cell offsets = fixed_cell(0);
    if (hides_offsets(vm, cursor)) {
        if (!vm->va_offsets)
            vm->va_offsets = vm_new_object(vm, OBJECT_OPAQUE, 1, 1);
        offsets = pointer_to(vm->va_offsets, 0);
    }
    offsets.bits = (uint64_t)cursor->vector << 32 | cursor->integer;
    vm_write(vm, to, vm_integer_type(vm, 64), &offsets);
    vm_write(vm, at(to, LIST_REGISTERS), vm_pointer_type(vm), &cursor->registers);
}

void vm_next_vararg(struct machine *vm, struct va_cursor *cursor, const struct type *type,
                    cell *out) {
    for (uint64_t i = 0; type->cells && i < type->count; i++)
        vm_next_vararg(vm, cursor, field_of(type, i).type, out + field_of(type, i).cell);
    if (!type->lanes)
        return;
    uint64_t offset;
    cell pointer = cursor->overflow;
    if (advance(cursor, type, is_windows(vm), &offset)) {
        pointer = cursor->registers;
        offset += pointer.bits;
    }
    pointer.bits = offset;
    vm_read(vm, vm_access(vm, &pointer, type->size, 1, ACCESS_READ | ACCESS_VA_ARG), type, out);
    vm_charge(vm, 4);
}

void vm_end_va_list(struct machine *vm, const cell *list) {
    const uint64_t size = is_windows(vm) ? SLOT : LIST_SIZE;
    vm_mark_bytes(vm, vm_access(vm, list, size, 1, ACCESS_WRITE), size, BYTE_UNWRITTEN);
}

static const cell *list_operand(struct machine *vm, const struct op *op, unsigned position) {
    const cell *list = vm_in(vm, op, position);
    vm_check_tail_access(vm, op, vm_object(vm, list));
    return list;
}

void op_va_start(struct machine *vm, const struct op *op) {
    const struct va_cursor cursor = vm_first_vararg(vm);
    store_list(vm, list_operand(vm, op, 0), &cursor);
}

void op_va_copy(struct machine *vm, const struct op *op) {
    const struct va_cursor cursor = vm_load_va_list(vm, list_operand(vm, op, 1));
    store_list(vm, list_operand(vm, op, 0), &cursor);
}

void op_va_end(struct machine *vm, const struct op *op) {
    vm_end_va_list(vm, list_operand(vm, op, 0));
}

void op_va_arg(struct machine *vm, const struct op *op) {
    struct va_cursor cursor = vm_load_va_list(vm, vm_in(vm, op, 0));
    vm_next_vararg(vm, &cursor, op->type, vm_out(vm, op));
    store_list(vm, vm_in(vm, op, 0), &cursor);
}
