// One view of a call, an invoke and the call inside a statepoint, so that an edit to a call applies
// to all three. The functions that return a site erase the one they were given.
#pragma once

#include "mutators/toolkit/toolkit.h"

// Whether it calls a function or a pointer: anything but an intrinsic or inline assembly.
bool is_site(LLVMValueRef value);

// A site that leads to the program's own code, directly or not.
bool is_own_site(LLVMValueRef value);

// An own site that code can surround: it returns, and it is not musttail.
bool is_open_site(LLVMValueRef value);

// Defined, and neither main nor scaffolding.
bool is_own_function(LLVMValueRef function);

LLVMValueRef site_target(LLVMValueRef site);
LLVMTypeRef site_type(LLVMValueRef site);
unsigned site_argument_count(LLVMValueRef site);

// The operand that holds the target, and the one that holds an argument.
unsigned site_target_operand(LLVMValueRef site);
unsigned site_argument_operand(LLVMValueRef site, unsigned position);

// The attribute index of an argument.
unsigned site_attribute_index(LLVMValueRef site, unsigned position);

// The call as its callee sees it. A statepoint keeps its bundles.
call_plan *site_read(LLVMValueRef site);

// A statepoint stays one. Uses of the result survive only if its type does.
LLVMValueRef site_replace(LLVMValueRef site, const call_plan *plan);

// A statepoint cannot wrap musttail or a variadic call that has a result, be it by sret.
bool can_be_statepoint(LLVMValueRef site);
LLVMValueRef make_statepoint(LLVMValueRef site);

// Where code goes that runs once the site has returned. An invoke's edge may be split for it.
LLVMValueRef after_site(LLVMValueRef site);

// The first instruction from `position` on that is no gc.relocate or gc.result.
LLVMValueRef skip_projections(LLVMValueRef position);

// The site's one value, or NULL if it returns void. Makes the gc.result that a statepoint lacks.
LLVMValueRef site_result(LLVMValueRef site);

// Where code goes that runs first in a function: after the entry's fixed-size allocas.
LLVMValueRef function_start(LLVMValueRef function);

// Every site of a function, or of the module for NULL.
GPtrArray *all_sites(LLVMModuleRef module, LLVMValueRef function);
