// Functions and call sites (ir/call_site.h) whose signatures must change together: a function and
// its calls, an indirect call and all that it may reach, and the two ends of a musttail call.
#pragma once

#include "ir/libllvm/llvm.h"

typedef struct signature_group {
    GPtrArray *functions, *sites;
} signature_group;

// What is about to change. Under tailcc and swifttailcc the two ends of a musttail call may have
// different parameters, so a change of parameters alone does not join them.
enum shared_part { SHARE_PARAMETERS, SHARE_EVERYTHING };

// `function` comes first among its functions.
signature_group *signature_group_of(LLVMValueRef function, enum shared_part shared);

// Every group of the module. An indirect call that reaches no function has a group to itself.
GPtrArray *signature_groups(LLVMModuleRef module, enum shared_part shared);

void signature_group_free(signature_group *group);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(signature_group, signature_group_free)

bool is_address_taken(LLVMValueRef function);

// Whether the two have one function type and one calling convention.
bool site_matches(LLVMValueRef site, LLVMValueRef function);

// Whether the site names the function, or calls a pointer that could be its address.
bool site_may_call(LLVMValueRef site, LLVMValueRef function);
