#include "oracles/check/assertion.h"

#include "support/words.h"

enum { LONGEST_SUMMARY = 100 };

// Files whose assertions guard against any caller's mistakes, and so say little about whose it is.
static const char shared_files[] = "\\.h$|(^|/)(IR|Support)/|(^|/)SelectionDAG\\.cpp$";

// The functions of those files, as far as they show in a stack.
static const char shared_functions[] =
    "std::* llvm::cast* llvm::dyn_cast* llvm::isa* llvm::detail::* llvm::AP* llvm::Small* "
    "llvm::DenseMap* llvm::Value::* llvm::User::* llvm::Use::* llvm::Instruction::* *Inst::* "
    "llvm::PHINode::* llvm::BinaryOperator::* llvm::CallBase::* llvm::BasicBlock::* "
    "llvm::ConstantInt::* llvm::ConstantFP::* llvm::ConstantExpr::* llvm::ConstantFolder::* "
    "llvm::Constant::* llvm::IRBuilder* *Type::* llvm::DataLayout::* llvm::Attribute::* "
    "llvm::EVT::* llvm::MVT::* llvm::SDNode::* llvm::SDValue::* llvm::SelectionDAG::get*";

// The groups of the first match, with the whole as group 0; NULL if there is none.
static GStrv groups_of(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

static const char *innermost_caller(const GPtrArray *stack) {
    for (unsigned i = 0; i < stack->len; i++) {
        if (!word_is_among(stack->pdata[i], shared_functions))
            return stack->pdata[i];
    }
    return NULL;
}

// `function` is the compiler's __PRETTY_FUNCTION__, or empty where LLVM does not print it.
static char *place_of(const char *path, const char *function, const GPtrArray *stack) {
    g_autofree char *file = g_path_get_basename(*path ? path : "LLVM");
    GString *place = g_string_new(file);
    g_auto(GStrv) name =
        groups_of("(?!decltype)(?<![\\w~])(~?\\w+|operator[^\\w(]+)(?:\\(|$)", function);
    g_auto(GStrv) target = groups_of("\\[(?:with )?To = ([\\w:]+)", function);
    if (name)
        g_string_append_printf(place, " (%s%s%s)", name[1], target ? " to " : "",
                               target ? target[1] : "");
    const char *caller = innermost_caller(stack);
    if (caller && (!name || g_regex_match_simple(shared_files, path, G_REGEX_RAW, 0)))
        g_string_append_printf(place, ", under %s", caller);
    return g_string_free(place, false);
}

char *failed_assertion(const char *diagnostics, const GPtrArray *stack) {
    // glibc's line starts with the program's name, and both may follow a dump on the same line.
    g_auto(GStrv) failed =
        groups_of("(?<!\\S)(\\S+):\\d+: (.*?)(?:: )?Assertion `(.*)' failed\\.\\n\\z", diagnostics);
    if (failed) {
        g_autofree char *place = place_of(failed[1], failed[2], stack);
        return g_strdup_printf("Assertion `%s' failed in %s", failed[3], place);
    }
    g_auto(GStrv) reached =
        groups_of("(?m)^(?:(.*)\\n+)?UNREACHABLE executed(?: at (.*):\\d+)?(!)\\n\\z", diagnostics);
    if (!reached)
        return NULL;
    g_autofree char *place = place_of(reached[2], "", stack);
    return g_strdup_printf("Unreachable `%s' executed in %s", reached[1], place);
}

bool is_assertion(const char *message) {
    return g_str_has_prefix(message, "Assertion `") || g_str_has_prefix(message, "Unreachable `");
}

char *assertion_summary(const char *message) {
    g_auto(GStrv) parts = groups_of("^(\\w+) `(.*)' \\w+ in (.*)", message);
    if (!parts)
        return g_strdup(message);
    g_auto(GStrv) words = groups_of("(?:^!?|&& ?)\"(.+)\"$", parts[2]);
    g_autofree char *text = g_utf8_make_valid(words ? words[1] : parts[2], -1);
    const bool is_long = g_utf8_strlen(text, -1) > LONGEST_SUMMARY;
    if (is_long)
        *g_utf8_offset_to_pointer(text, LONGEST_SUMMARY) = '\0';
    return g_strdup_printf("%c%s \"%s%s\" in %s", g_ascii_tolower(*parts[1]), parts[1] + 1, text,
                           is_long ? "..." : "", parts[3]);
}
