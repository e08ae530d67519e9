// A site is a call, an invoke, or a gc.statepoint seen as the call that it wraps. These functions
// treat the three alike. Those that return a site erase the one that they were given.
#pragma once

#include "ir/calls.h"

// These take any call or invoke, of an intrinsic too.
LLVMValueRef site_target(LLVMValueRef site); // What it calls: any value.
LLVMTypeRef site_type(LLVMValueRef site);    // The function type that it calls with.
unsigned site_argument_count(LLVMValueRef site);
LLVMValueRef site_argument(LLVMValueRef site, unsigned position);

// Where the instruction holds its target, an argument, and that argument's attributes.
unsigned site_target_operand(LLVMValueRef site);
unsigned site_argument_operand(LLVMValueRef site, unsigned position);
unsigned site_attribute_index(LLVMValueRef site, unsigned position);

// Whether the use is a site's target.
bool is_callee_use(LLVMUseRef use);

// The sites that call the function by name.
GPtrArray *function_call_sites(LLVMValueRef function);

// Whether the value is a site that calls neither an intrinsic nor inline assembly.
bool is_site(LLVMValueRef value);

// All for which is_site holds, in order: in `function`, or in the module for NULL.
GPtrArray *all_sites(LLVMModuleRef module, LLVMValueRef function);

// The call as its callee sees it, with a statepoint's bundles.
call_plan *site_read(LLVMValueRef site);

// Builds such a plan in place of the site. A statepoint stays one. Uses of the result survive only
// if its type does.
LLVMValueRef site_replace(LLVMValueRef site, const call_plan *plan);

// A statepoint cannot wrap musttail, or a variadic call that has a result or an sret argument.
bool can_be_statepoint(LLVMValueRef site);
LLVMValueRef make_statepoint(LLVMValueRef site);

// The site's result, or NULL if it returns void. Builds the gc.result that a statepoint lacks.
LLVMValueRef site_result(LLVMValueRef site);

// Where to insert code that runs once the site has returned. May split an invoke's normal edge.
LLVMValueRef after_site(LLVMValueRef site);

// The first instruction from `position` on that is no gc.relocate or gc.result.
LLVMValueRef skip_projections(LLVMValueRef position);
