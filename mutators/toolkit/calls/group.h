// Functions that must keep one signature, with every site that calls them, and edits to that
// signature. An edit leaves the group up to date and the place anywhere.
#pragma once

#include "mutators/toolkit/calls/payload.h"
#include "mutators/toolkit/calls/site.h"

typedef struct group {
    GPtrArray *functions, *sites;
} group;

// Where the callee pops its arguments, the two ends of a musttail call may differ in them.
enum shared_part { SHARE_PARAMETERS, SHARE_EVERYTHING };

// Joins the functions that one indirect call may reach, and the two ends of musttail calls. NULL
// where code outside the module may call one of them, or a site disagrees with its callee.
group *group_of(LLVMValueRef function, enum shared_part shared);

// The group that an own site calls.
group *group_called_by(LLVMValueRef site, enum shared_part shared);

void group_free(group *members);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(group, group_free)

static inline LLVMValueRef group_leader(const group *members) {
    return members->functions->pdata[0];
}

bool group_has_musttail(const group *members);
void group_set_convention(const group *members, unsigned convention);

// On a parameter, or on the result for LLVMAttributeReturnIndex, at both ends of every call.
void group_add_attribute(const group *members, unsigned index, LLVMAttributeRef attribute);
void group_add_flag(const group *members, unsigned index, const char *attribute);
void group_pass_byval(const group *members, unsigned position, LLVMTypeRef type,
                      unsigned alignment);

// Replaces `removed` parameters from `position` on with `added` new ones.
struct parameter_edit {
    unsigned position, removed, added;
    LLVMTypeRef types[MAX_PAYLOADS];

    // The new ones go first among the variadic arguments instead. `position` + `removed` must be
    // the number of parameters, and `receive` gets no values.
    bool variadic;

    // With the place before a site: makes the new arguments, given the removed ones.
    void (*pass)(mutation *m, const struct parameter_edit *edit, LLVMValueRef site,
                 const LLVMValueRef *removed, LLVMValueRef *added);

    // With the place at a function's start: makes what stands for the removed parameters.
    void (*receive)(mutation *m, const struct parameter_edit *edit, LLVMValueRef start,
                    const LLVMValueRef *added, LLVMValueRef *removed);

    LLVMTypeRef removed_types[MAX_PAYLOADS]; // Filled in for the two functions above.
    void *context;
};

void group_edit_parameters(mutation *m, group *members, struct parameter_edit *edit);

struct result_edit {
    LLVMTypeRef type;

    // With the place before a ret: makes the new result from the old. Either is NULL for void.
    LLVMValueRef (*give)(mutation *m, const struct result_edit *edit, LLVMValueRef old);

    // With the place after a site: makes the old result from the new.
    LLVMValueRef (*take)(mutation *m, const struct result_edit *edit, LLVMValueRef site,
                         LLVMValueRef result);

    LLVMTypeRef old_type; // Filled in for the two functions above.
};

// A musttail call hands the new result on untouched.
void group_edit_result(mutation *m, group *members, struct result_edit *edit);

// Returns the result through a new first parameter. False where the type cannot live in memory.
bool group_return_in_memory(mutation *m, group *members, bool as_sret);

// The position of the parameter that has the attribute, or -1.
int parameter_with(LLVMValueRef function, const char *attribute);

// A place for a new parameter: after an sret one, which must stay first.
unsigned random_parameter_position(mutation *m, LLVMValueRef function);

// The sites that call the function, or may through a pointer.
GPtrArray *sites_calling(LLVMValueRef function);
