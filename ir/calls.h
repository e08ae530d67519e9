// Calls and invokes. The C API cannot change one's arguments or bundles, so they are read into a
// call_plan, changed there and built again.
#pragma once

#include "ir/libllvm/llvm.h"

// The conventions that the C API has no names for.
enum {
    CONVENTION_TAIL = 18,
    CONVENTION_SWIFT_TAIL = 20,
    CONVENTION_PRESERVE_NONE = 21,
    CONVENTION_GRAAL = 107,
};

// Whether the callee pops its arguments, which lets a tail call join different prototypes.
static inline bool pops_arguments(unsigned convention) {
    return convention == CONVENTION_TAIL || convention == CONVENTION_SWIFT_TAIL;
}

bool ir_is_call(LLVMValueRef value); // A call or an invoke.
bool ir_is_musttail(LLVMValueRef value);

// The function that a call or invoke names directly; NULL for anything else.
LLVMValueRef ir_callee(LLVMValueRef value);

// Whether `value` calls `name` or an overload of it: "llvm.umax" matches llvm.umax.i8.
bool ir_calls(LLVMValueRef value, const char *name);

// A llvm.lifetime.start that does not name its alloca. The slot starts dead if the code generator
// can trace the marker to it, which LangRef leaves open.
bool ir_is_indirect_lifetime_start(LLVMValueRef value);

// Whether the module uses a function whose name starts so.
bool module_calls(LLVMModuleRef module, const char *prefix);

// Declares an intrinsic for its overloaded types. NULL where this LLVM has none of that name.
LLVMValueRef ir_intrinsic(LLVMModuleRef module, const char *name, LLVMTypeRef *overloads,
                          unsigned count);

// "llvm.smax" for the declaration of llvm.smax.i32, which must have an intrinsic ID.
char *ir_intrinsic_base_name(LLVMValueRef intrinsic);

// The function of that name, declared with `type` if the module lacks it.
LLVMValueRef ir_declare(LLVMModuleRef module, const char *name, LLVMTypeRef type);

// A direct call with the callee's type and convention.
LLVMValueRef ir_build_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments,
                           unsigned count);

// Calls the function of that name, which is declared with the arguments' types if need be.
LLVMValueRef ir_call_named(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                           LLVMValueRef *arguments, unsigned count);

// The operands of a call's bundle, or NULL where it has none with that tag.
GPtrArray *ir_bundle(LLVMValueRef call, const char *tag);

struct call_argument {
    LLVMValueRef value;
    GPtrArray *attributes; // LLVMAttributeRef; may be NULL.
};

struct call_bundle {
    char *tag;
    GPtrArray *operands;
};

typedef struct call_plan {
    LLVMTypeRef type;
    LLVMValueRef callee;
    unsigned convention;
    LLVMTailCallKind tail;
    LLVMFastMathFlags fast_math;
    GArray *arguments; // struct call_argument; removing one frees its attributes.
    GArray *bundles;   // struct call_bundle; likewise.
    GPtrArray *function_attributes, *return_attributes;
    LLVMBasicBlockRef normal, unwind; // Both NULL for a call.
} call_plan;

call_plan *call_plan_new(LLVMTypeRef type, LLVMValueRef callee);
call_plan *call_plan_read(LLVMValueRef call);
void call_plan_free(call_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(call_plan, call_plan_free)

void call_plan_insert_argument(call_plan *plan, unsigned position, LLVMValueRef value);

// The operands of a bundle, to edit in place. Adds an empty bundle where there is none.
GPtrArray *call_plan_bundle(call_plan *plan, const char *tag);
void call_plan_drop_bundle(call_plan *plan, const char *tag);

LLVMValueRef call_plan_build(const call_plan *plan, LLVMBuilderRef builder);

// Builds it as a callbr without bundles. The first successor is the one that it falls through to.
LLVMValueRef call_plan_build_callbr(const call_plan *plan, LLVMBuilderRef builder,
                                    const GPtrArray *successors);

// Builds the plan in place of `call`, which is erased, and returns the new instruction. Uses move
// over if the type is unchanged and become poison if not. An invoke that becomes a call loses its
// unwind edge. A call that becomes an invoke needs only `unwind`: its block is split for the normal
// edge, and the pad's phis are left to the caller.
LLVMValueRef call_replace(LLVMValueRef call, const call_plan *plan);

// Whether the value is an alloca or a parameter that is marked swifterror.
bool ir_is_error_slot(LLVMValueRef value);
