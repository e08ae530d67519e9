// The handlers of ops, by file. Unless noted, an op's operands are its instruction's.
#pragma once

#include "oracles/interpreter/machine/machine.h"

// arithmetic.c: the op's code is an enum integer_code.
op_handler op_integer, op_overflow, op_reduce_integers;
op_handler op_matrix_product; // The op's number is how many rows the result has.

// fixed_point.c: the op's code is INT_MUL or INT_UDIV.
op_handler op_fixed_point;

// comparisons.c
op_handler op_icmp, op_three_way;
int vm_sign(const struct type *type, const cell *lane);

// casts.c
op_handler op_bitcast, op_resize, op_address;
void vm_resize(struct machine *vm, const struct type *from, const struct type *to, bool is_signed,
               unsigned flags, const cell *lane, cell *out);

// gep.c
op_handler op_gep, op_ptrmask;

// values.c
op_handler op_nothing, op_copy, op_select, op_freeze, op_enforce, op_unfixed, op_active_lanes;
op_handler op_step_vector, op_count_zero_lanes, op_compress;
op_handler op_extract_value, op_insert_value;     // The op's number is the field's first cell.
op_handler op_extract_element, op_insert_element; // Here it is how many cells the index has.
op_handler op_shuffle; // The detail has an int for each lane; a negative one gives poison.

// control.c
op_handler op_jump, op_branch, op_switch, op_indirect_branch;
op_handler op_unreachable, op_unsupported, op_assume;
op_handler op_signal; // The op's code is the signal.
void vm_take_edge(struct machine *vm, struct edge *edge);

// memory_ops.c: the op's number is an alignment.
op_handler op_alloca, op_load, op_store;
op_handler op_memcpy, op_memmove, op_memset;
op_handler op_lifetime_start, op_lifetime_end, op_invariant_start, op_invariant_end;
op_handler op_stack_save, op_stack_restore;
op_handler op_load_relative;
op_handler op_type_test; // The detail is the type's metadata.
// Stops an intrinsic that is marked `tail` from using an object of its own frame.
void vm_check_tail_access(struct machine *vm, const struct op *op, const struct object *object);

// The operands are the pointers, the mask, and the value to store or to pass through.
enum lane_addressing { LANES_IN_PLACE, LANES_SCATTERED, LANES_PACKED };
op_handler op_masked_load, op_masked_store;
// The operands are the pointer, the stride, and the matrix to store. The op's number is its rows,
// and its code whether an attribute gives the alignment.
op_handler op_load_columns, op_store_columns;

// calls/contracts.c: what a call of an intrinsic, which has no frame, promises of its result.
op_handler op_returned;     // The operand is the argument that is marked `returned`.
op_handler op_pass_through; // The op's number is a set of enum argument_promise.
op_handler op_end_denied; // In place of a trap whose call promises to return, or to have no effect.

// atomics.c
op_handler op_compare_exchange, op_read_modify_write;

// float_ops.c: where it matters, the op's code is an enum float_code.
op_handler op_float, op_fcmp, op_float_flags, op_reduce_floats, op_is_class, op_scale, op_frexp;
op_handler op_argument_flags; // Makes the result poison if its one operand breaks nnan or ninf.
op_handler op_noundef_flags;  // After those two, on a call whose result is noundef.
op_handler op_from_integer, op_to_integer, op_to_saturated, op_round_to_integer;
