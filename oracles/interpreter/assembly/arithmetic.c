// What the instructions on general registers compute, by Intel's and AMD's manuals.
#include "oracles/interpreter/assembly/assembly.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

static cell integer(struct machine *vm, enum integer_code code, unsigned bits, cell left,
                    cell right) {
    cell result;
    vm_integer(vm,
               &(struct integer_operation){code, 0, vm_integer_type(vm, bits), &left, &right, NULL},
               &result);
    return result;
}

cell assembly_lane(struct machine *vm, enum asm_operation operation, unsigned bits, cell left,
                   cell right) {
    static const enum integer_code codes[] = {[ASM_ADD] = INT_ADD,
                                              [ASM_SUBTRACT] = INT_SUB,
                                              [ASM_AND] = INT_AND,
                                              [ASM_OR] = INT_OR,
                                              [ASM_XOR] = INT_XOR};
    return operation == ASM_MOVE ? right : integer(vm, codes[operation], bits, left, right);
}

static cell add(struct assembly_run *run, enum asm_operation operation, unsigned bits, cell left,
                cell right, cell carry) {
    const cell result = assembly_lane(run->vm, operation, bits,
                                      assembly_lane(run->vm, operation, bits, left, right), carry);
    const struct taint taint = taint_of((cell[]){left, right, carry}, 3);
    assembly_describe_result(run, bits, result);
    if (taint.kind != CELL_FIXED) {
        assembly_open_flags(run, 1 << CARRY | 1 << OVERFLOW, taint);
        return result;
    }
    const int128 sign = operation == ASM_ADD ? 1 : -1;
    const int128 exact = left.bits + sign * ((int128)right.bits + carry.bits);
    const int128 exact_signed =
        sign_extend(left.bits, bits) + sign * ((int128)sign_extend(right.bits, bits) + carry.bits);
    run->flags[CARRY] = fixed_cell(exact != result.bits);
    run->flags[OVERFLOW] = fixed_cell(exact_signed != sign_extend(result.bits, bits));
    return result;
}

static cell step(struct assembly_run *run, enum asm_operation operation, unsigned bits,
                 cell value) {
    const cell carry = run->flags[CARRY];
    const cell result = add(run, operation, bits, value, fixed_cell(1), fixed_cell(0));
    run->flags[CARRY] = carry;
    return result;
}

static cell logic(struct assembly_run *run, enum asm_operation operation, unsigned bits, cell left,
                  cell right) {
    const cell result = assembly_lane(run->vm, operation, bits, left, right);
    assembly_describe_result(run, bits, result);
    run->flags[CARRY] = run->flags[OVERFLOW] = fixed_cell(0);
    return result;
}

static cell choose(const struct assembly_run *run, unsigned bits, cell condition, cell taken,
                   cell otherwise) {
    if (condition.kind == CELL_FIXED)
        return condition.bits ? taken : otherwise;
    const struct taint taint = taint_of((cell[]){condition, taken, otherwise}, 3);
    return tainted_cell(0, low_bits(bits), vm_unfixed_here(run->vm, taint));
}

static void multiply(struct assembly_run *run, const struct asm_instruction *instruction,
                     cell *values) {
    const unsigned bits = instruction->bits;
    const bool is_wide = instruction->form->operation == ASM_WIDE_MULTIPLY;
    const bool is_signed = !is_wide || instruction->form->traits & IS_SIGNED;
    const uint128 product = is_signed ? (uint128)((int128)sign_extend(values[0].bits, bits) *
                                                  sign_extend(values[1].bits, bits))
                                      : (uint128)values[0].bits * values[1].bits;
    const uint64_t low = product & low_bits(bits);
    values[is_wide ? 1 : instruction->count - 1] = fixed_cell(low);
    if (is_wide)
        values[2] = fixed_cell(product >> bits & low_bits(bits));
    assembly_open_flags(run, ALL_FLAGS, (struct taint){0});
    run->flags[CARRY] = run->flags[OVERFLOW] =
        fixed_cell(product != (is_signed ? (uint128)(int128)sign_extend(low, bits) : low));
}

static void divide(struct assembly_run *run, unsigned bits, cell *values) {
    for (unsigned i = 0; i < 3; i++)
        vm_fixed(run->vm, &values[i], "a division");
    if (values[2].bits >= values[0].bits)
        vm_undefined(run->vm, "a division in inline assembly traps");
    const uint128 dividend = (uint128)values[2].bits << bits | values[1].bits;
    values[1] = fixed_cell(dividend / values[0].bits);
    values[2] = fixed_cell(dividend % values[0].bits);
    assembly_open_flags(run, ALL_FLAGS, (struct taint){0});
}

static void shift(struct assembly_run *run, const struct asm_instruction *instruction,
                  cell *values) {
    const unsigned bits = instruction->bits, count = values[0].bits & (bits == 64 ? 63 : 31);
    const enum asm_operation operation = instruction->form->operation;
    const uint64_t value = values[1].bits;
    if (!count)
        return;
    uint64_t result, carry;
    if (operation == ASM_SHIFT_LEFT) {
        result = value << count;
        carry = (uint128)value << count >> bits;
    } else if (operation == ASM_SHIFT_RIGHT) {
        const int128 whole =
            instruction->form->traits & IS_SIGNED ? (int128)sign_extend(value, bits) : value;
        result = whole >> count;
        carry = whole >> (count - 1);
    } else {
        const unsigned right = operation == ASM_ROTATE_RIGHT ? count % bits : bits - count % bits;
        result = ((uint128)value << bits | value) >> right;
        carry = operation == ASM_ROTATE_LEFT ? result : result >> (bits - 1);
    }
    values[1] = fixed_cell(result & low_bits(bits));
    run->flags[CARRY] = fixed_cell(carry & 1);
    run->flags[OVERFLOW] = fixed_cell((value ^ values[1].bits) >> (bits - 1));
    if (operation <= ASM_SHIFT_RIGHT)
        assembly_describe_result(run, bits, values[1]);
    assembly_open_flags(run, (count > 1) << OVERFLOW | (count >= bits) << CARRY, (struct taint){0});
}

static void change_bit(struct assembly_run *run, enum asm_operation operation, unsigned bits,
                       cell *values) {
    const uint64_t bit = UINT64_C(1) << values[0].bits % bits, value = values[1].bits;
    assembly_open_flags(run, ALL_FLAGS, (struct taint){0});
    run->flags[CARRY] = fixed_cell((value & bit) != 0);
    values[1] = fixed_cell(operation == ASM_SET_BIT     ? value | bit
                           : operation == ASM_CLEAR_BIT ? value & ~bit
                                                        : value ^ bit);
}

static void count_bits(struct assembly_run *run, enum asm_operation operation, unsigned bits,
                       cell *values) {
    const uint64_t value = values[0].bits;
    if (operation == ASM_COUNT_BITS) {
        values[1] = fixed_cell(__builtin_popcountll(value));
        memset(run->flags, 0, sizeof run->flags);
    } else {
        values[1] = !value ? assembly_open_bits(run, bits)
                           : fixed_cell(operation == ASM_LOWEST_BIT ? __builtin_ctzll(value)
                                                                    : 63 - __builtin_clzll(value));
        assembly_open_flags(run, ALL_FLAGS, (struct taint){0});
    }
    run->flags[ZERO] = fixed_cell(!value);
}

// These keep no known bits: an open operand leaves all that they give open.
static void compute_on_numbers(struct assembly_run *run, const struct asm_instruction *instruction,
                               cell *values) {
    const enum asm_operation operation = instruction->form->operation;
    const struct taint taint = taint_of(values, instruction->count);
    if (operation == ASM_DIVIDE) {
        divide(run, instruction->bits, values);
    } else if (taint.kind != CELL_FIXED) {
        for (unsigned i = 0; i < instruction->count; i++)
            values[i] =
                tainted_cell(0, low_bits(instruction->bits), vm_unfixed_here(run->vm, taint));
        assembly_open_flags(run, ALL_FLAGS, taint);
    } else if (operation <= ASM_WIDE_MULTIPLY) {
        multiply(run, instruction, values);
    } else if (operation <= ASM_ROTATE_RIGHT) {
        shift(run, instruction, values);
    } else if (operation <= ASM_FLIP_BIT) {
        change_bit(run, operation, instruction->bits, values);
    } else {
        count_bits(run, operation, instruction->bits, values);
    }
}

static unsigned compare_exchange(struct assembly_run *run, unsigned bits, cell *values) {
    add(run, ASM_SUBTRACT, bits, values[2], values[1], fixed_cell(0));
    if (vm_fixed(run->vm, &run->flags[ZERO], "whether cmpxchg stores")) {
        values[1] = values[0];
        return 1 << 2;
    }
    values[2] = values[1];
    return 1 << 1;
}

// LLVM may write a thread-local operand with a segment, which `lea` ignores.
static cell effective_address(struct assembly_run *run, const struct asm_argument *argument) {
    const cell address = assembly_address(run, argument);
    const struct object *object = vm_object(run->vm, &address);
    if (argument->kind == ARGUMENT_MEMORY && object && object->kind == OBJECT_GLOBAL &&
        LLVMIsAGlobalVariable(object->llvm) && LLVMIsThreadLocal(object->llvm))
        vm_unsupported(run->vm, "inline assembly takes the address of a thread-local operand");
    return address;
}

unsigned assembly_compute(struct assembly_run *run, const struct asm_instruction *instruction,
                          cell *values) {
    struct machine *vm = run->vm;
    const enum asm_operation operation = instruction->form->operation;
    const unsigned bits = instruction->bits;
    const cell source = values[0], zero = fixed_cell(0);
    switch (operation) {
    case ASM_NOTHING:
    case ASM_JUMP:
    case ASM_JUMP_IF:
        break;
    case ASM_SET_CARRY:
    case ASM_CLEAR_CARRY:
        run->flags[CARRY] = fixed_cell(operation == ASM_SET_CARRY);
        break;
    case ASM_FLIP_CARRY:
        run->flags[CARRY] = integer(vm, INT_XOR, 1, run->flags[CARRY], fixed_cell(1));
        break;
    case ASM_MOVE:
        values[1] = source;
        break;
    case ASM_ZERO_EXTEND:
    case ASM_SIGN_EXTEND:
        vm_resize(vm, vm_integer_type(vm, instruction->form->part), vm_integer_type(vm, bits),
                  operation == ASM_SIGN_EXTEND, 0, &source, &values[1]);
        break;
    case ASM_LOAD_ADDRESS:
        values[0] = effective_address(run, instruction->arguments);
        vm_resize(vm, vm_integer_type(vm, 64), vm_integer_type(vm, bits), false, 0, values,
                  &values[1]);
        break;
    case ASM_EXCHANGE:
        values[0] = values[1];
        values[1] = source;
        break;
    case ASM_SWAP_BYTES:
        values[0] = integer(vm, INT_BSWAP, bits, source, source);
        break;
    case ASM_MOVE_IF:
        values[1] =
            choose(run, bits, assembly_condition(run, instruction->condition), source, values[1]);
        break;
    case ASM_SET_IF:
        values[0] = assembly_condition(run, instruction->condition);
        break;
    case ASM_ADD:
    case ASM_SUBTRACT:
        values[1] = add(run, operation, bits, values[1], source,
                        instruction->form->traits & READS_FLAGS ? run->flags[CARRY] : zero);
        break;
    case ASM_AND:
    case ASM_OR:
    case ASM_XOR:
        values[1] = logic(run, operation, bits, values[1], source);
        break;
    case ASM_NOT:
        values[0] = integer(vm, INT_XOR, bits, source, fixed_cell(low_bits(bits)));
        break;
    case ASM_NEGATE:
        values[0] = add(run, ASM_SUBTRACT, bits, zero, source, zero);
        break;
    case ASM_INCREMENT:
    case ASM_DECREMENT:
        values[0] = step(run, operation == ASM_INCREMENT ? ASM_ADD : ASM_SUBTRACT, bits, source);
        break;
    case ASM_EXCHANGE_ADD:
        values[0] = values[1];
        values[1] = add(run, ASM_ADD, bits, values[1], source, zero);
        break;
    case ASM_COMPARE_EXCHANGE:
        return compare_exchange(run, bits, values);
    default:
        compute_on_numbers(run, instruction, values);
    }
    return 0;
}
