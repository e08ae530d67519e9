// Changes calling conventions, at both ends of every call. `index` is the new convention.
#include "harness/reduce/edit/signatures.h"
#include "harness/reduce/steps/step.h"

static void collect_to(edit *work, unsigned convention, bool (*applies)(unsigned convention)) {
    const GPtrArray *groups = editable_groups(work, SHARE_EVERYTHING);
    for (unsigned i = 0; i < groups->len; i++) {
        GPtrArray *group = groups->pdata[i];
        bool found = false;
        for (unsigned at = 0; at < group->len; at++)
            found = found || applies(member_convention(group->pdata[at]));
        if (found)
            ADD_SITE(work, .index = convention, .detail = group);
    }
}

static void apply(G_GNUC_UNUSED edit *work, const struct site *site) {
    const GPtrArray *group = site->detail;
    for (unsigned i = 0; i < group->len; i++) {
        if (LLVMIsAFunction(group->pdata[i]))
            LLVMSetFunctionCallConv(group->pdata[i], site->index);
        else
            LLVMSetInstructionCallConv(group->pdata[i], site->index);
    }
}

static bool is_not_c(unsigned convention) {
    return convention != LLVMCCallConv;
}

static void collect_c(edit *work) {
    collect_to(work, LLVMCCallConv, is_not_c);
}

const struct step step_conventions = {"dropping conventions", READS_TRACE, collect_c,
                                      .apply = apply};

static bool is_swifttailcc(unsigned convention) {
    return convention == CONVENTION_SWIFT_TAIL;
}

// The two share most of their bugs.
static void collect_tail(edit *work) {
    collect_to(work, CONVENTION_TAIL, is_swifttailcc);
}

const struct step step_tail_convention = {"dropping conventions", READS_TRACE, collect_tail,
                                          .apply = apply};
