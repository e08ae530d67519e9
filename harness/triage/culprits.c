#include "harness/triage/culprits.h"

#include "harness/code/naming.h"
#include "harness/triage/cure/branch.h"
#include "support/names.h"
#include "support/words.h"

enum { MOST_CULPRITS = 5, MOST_NAMED = 12 };

// Containers, matchers and the code that reports an error only do as their callers say.
static const char servants[] =
    "std::* llvm::PatternMatch::* llvm::SDPatternMatch::* llvm::SmallVector* llvm::SmallPtrSet* "
    "llvm::DenseMap* llvm::APInt::* llvm::detail::* llvm::report* llvm::llvm_unreachable_internal "
    "llvm::LLVMContext::* llvm::StringRef::* llvm::StringMap* llvm::xxh* llvm::for_each LLVM*";

static GArray *one_in_each_function(const GArray *offsets) {
    GArray *chosen = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < offsets->len && chosen->len < MOST_NAMED; i++) {
        const uint32_t offset = g_array_index(offsets, uint32_t, i);
        if (g_hash_table_add(seen, GUINT_TO_POINTER(image_first_function(loaded_image(), offset))))
            g_array_append_val(chosen, offset);
    }
    return chosen;
}

void name_culprits(const GArray *suspects, GPtrArray *culprits, GPtrArray *places) {
    g_autoptr(GArray) offsets = one_in_each_function(suspects);
    g_autoptr(GArray) names = name_code(loaded_image(), offsets);
    for (unsigned takes_any = 0; takes_any <= !culprits->len; takes_any++) {
        for (unsigned i = 0; i < names->len && culprits->len < MOST_CULPRITS; i++) {
            const struct code_name *name = &g_array_index(names, struct code_name, i);
            const bool serves = name->is_inline || word_is_among(name->function, servants);
            if ((serves && !takes_any) || names_contain(culprits, name->function))
                continue;
            g_ptr_array_add(culprits, g_strdup(name->function));
            g_ptr_array_add(places, g_strdup(name->place));
        }
    }
}
