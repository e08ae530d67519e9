// The signature groups (ir/signature_group.h) that a step may change.
#pragma once

#include "harness/reduce/edit/edit.h"
#include "ir/call_site.h"
#include "ir/signature_group.h"

// Each group is one array of members, its functions and then its sites, and lives as long as the
// edit. Left out are main, intrinsics and the library functions that the program needs.
GPtrArray *editable_groups(edit *work, enum shared_part shared);

// These take a function or a site.
LLVMTypeRef member_signature(LLVMValueRef member);
unsigned member_convention(LLVMValueRef member);
unsigned member_attribute_index(LLVMValueRef member, unsigned position); // Of a parameter.

// Replaces a site with `plan`, which came from site_read and has had its arguments changed to fit
// `signature`. A result that becomes void must have no uses left.
void call_change_signature(LLVMValueRef site, call_plan *plan, LLVMTypeRef signature);

// For a function whose result is about to get another type.
void drop_result_attributes(LLVMValueRef function);
