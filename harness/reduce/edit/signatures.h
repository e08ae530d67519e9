// The functions and calls that must agree on a signature, a convention or an attribute: a function
// with its calls, statepoints included; everything that an indirect call of one type may reach; and
// the two ends of a musttail call.
#pragma once

#include "harness/reduce/edit/edit.h"
#include "ir/calls.h"

enum kinship {
    KIN_BY_PARAMETERS, // tailcc and swifttailcc let a musttail call change these.
    KIN_BY_RESULT,
};

// Each kin is an array of functions and calls, and lives as long as the edit. Its first member is a
// function if it has one. Left out are main, intrinsics and the library functions that are needed.
GPtrArray *all_kin(edit *work, enum kinship kinship);

// These take a function or a call, and see through a statepoint.
LLVMTypeRef member_signature(LLVMValueRef member);
unsigned member_convention(LLVMValueRef member);
unsigned first_argument(LLVMValueRef member); // How many operands come before the callee's own.

LLVMValueRef call_target(LLVMValueRef call);
unsigned call_argument_count(LLVMValueRef call);

// Replaces a call with `plan`, which was read from it and has had its arguments changed to fit
// `signature`. A result that becomes void must have no uses left.
void call_change_signature(LLVMValueRef call, call_plan *plan, LLVMTypeRef signature);
