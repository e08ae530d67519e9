// Edits to the signature that a group of functions and calls shares (ir/signature_group.h). An edit
// keeps the group's lists up to date, and may move the builder anywhere.
#pragma once

#include "ir/signature_group.h"
#include "mutators/toolkit/calls/own_code.h"
#include "mutators/toolkit/calls/payload.h"

// The function's group. NULL where code outside the module may call one of its functions, or a site
// disagrees with its callee.
signature_group *group_of(LLVMValueRef function, enum shared_part shared);

// The group that an own site calls.
signature_group *group_called_by(LLVMValueRef site, enum shared_part shared);

static inline LLVMValueRef group_leader(const signature_group *members) {
    return members->functions->pdata[0];
}

bool group_has_musttail(const signature_group *members);
void group_set_convention(const signature_group *members, unsigned convention);

// On a parameter, or on the result for LLVMAttributeReturnIndex, at both ends of every call.
void group_add_attribute(const signature_group *members, unsigned index,
                         LLVMAttributeRef attribute);
void group_add_flag(const signature_group *members, unsigned index, const char *attribute);
void group_pass_byval(const signature_group *members, unsigned position, LLVMTypeRef type,
                      unsigned alignment);

// Replaces `removed` parameters from `position` on with `added` new ones.
struct parameter_edit {
    unsigned position, removed, added;
    LLVMTypeRef types[MAX_PAYLOADS];

    // The new ones go first among the variadic arguments instead. `position` + `removed` must be
    // the number of parameters, and `receive` gets no values.
    bool variadic;

    // Called with the place before each call site. It makes the new arguments, given the removed
    // ones.
    void (*pass)(mutation *m, const struct parameter_edit *edit, LLVMValueRef site,
                 const LLVMValueRef *removed, LLVMValueRef *added);

    // Called with the place at the start of each function. It makes the values that replace the
    // removed parameters.
    void (*receive)(mutation *m, const struct parameter_edit *edit, LLVMValueRef start,
                    const LLVMValueRef *added, LLVMValueRef *removed);

    LLVMTypeRef removed_types[MAX_PAYLOADS]; // Filled in for the two functions above.
    void *context;
};

void group_edit_parameters(mutation *m, signature_group *members, struct parameter_edit *edit);

struct result_edit {
    LLVMTypeRef type;

    // Called with the place before each ret. It makes the new result from the old. NULL stands for
    // void.
    LLVMValueRef (*give)(mutation *m, const struct result_edit *edit, LLVMValueRef old);

    // Called with the place after each call site. It makes the old result from the new.
    LLVMValueRef (*take)(mutation *m, const struct result_edit *edit, LLVMValueRef site,
                         LLVMValueRef result);

    LLVMTypeRef old_type; // Filled in for the two functions above.
};

// A musttail call hands the new result on untouched.
void group_edit_result(mutation *m, signature_group *members, struct result_edit *edit);

// Returns the result through a new first parameter. False where the type cannot live in memory.
bool group_return_in_memory(mutation *m, signature_group *members, bool as_sret);

// The position of the parameter that has the attribute, or -1.
int parameter_with(LLVMValueRef function, const char *attribute);

// A place for a new parameter: after an sret one, which must stay first.
unsigned random_parameter_position(mutation *m, LLVMValueRef function);

// The sites that call the function, or may through a pointer.
GPtrArray *sites_calling(LLVMValueRef function);
