// Each step on its own, without a compiler.
#include "harness/reduce/candidate.h"
#include "support/files.h"
#include "support/rng.h"
#include "tests/reduce/samples.h"
#include "tests/support/preconditions.h"

static const struct step *const steps[] = {
#define STEP(id) &step_##id,
#define THEN_DETAILS
#include "harness/reduce/steps/steps.def"
#undef THEN_DETAILS
#undef STEP
};

static struct candidate_rules wrong_code_rules(void) {
    struct candidate_rules rules = {
        .config = config_default(), .defined = true, .limits = CAMPAIGN_LIMITS, .must_run = true};
    config_set(&rules.config, "passes", "none", NULL);
    return rules;
}

static unsigned count_sites(const struct candidate_rules *rules, GBytes *text,
                            const struct step *step) {
    g_autoptr(edit) work = candidate_open(rules, text, true);
    step->collect(work);
    return work->sites->len;
}

// At some site of the sample, the step makes a valid, defined program that matches `has` and not
// `lacks`. The sample itself must not.
struct example {
    const char *sample;
    const struct step *step;
    const char *has, *lacks;
};

static const struct example examples[] = {
    {"loop", &step_last_successor, "4242", "sdiv"},
    {"loop", &step_dead_blocks, "", "ret i32 99"},
    {"loop", &step_output, "", "printf"},
    {"loop", &step_unread_memory, "", "undef"},
    {"loop", &step_values, "sub i32 %v\\d+, 14$", "shufflevector"},
    {"loop", &step_first_successor, "sdiv", "switch"},
    {"loop", &step_switch_cases, "i13 4, label", "i13 77"},
    {"loop", &step_merge_blocks, "store i32 %.*\n.*load <8 x i16>", NULL},
    {"loop", &step_empty_blocks, "", "^bb\\d+:\n  br label"},
    {"loop", &step_first_operand, "phi", "sdiv"},
    {"loop", &step_print_earlier, "sdiv.*\n.*@printf", "shufflevector"},
    {"loop", &step_enter_block, "shufflevector", "phi"},
    {"loop", &step_return_early, "sdiv", "printf"},
    {"loop", &step_skip_iteration, "phi i13 \\[ 4, .*\n.*phi i32 \\[ 429, ", NULL},
    {"loop", &step_to_opaque, "global i32 14$", "shufflevector"},
    {"loop", &step_elements, "shufflevector <2 x i16>", "<8 x"},
    {"loop", &step_scalar_types, "switch i32", "i13"},
    {"loop", &step_opcodes, "zext i16", "sext"},
    {"loop", &step_zero_elements, "<i16 11, i16 0, i16 13", NULL},
    {"loop", &step_one_constants, "global i32 1$", NULL},
    {"loop", &step_words, "", "nsw"},
    {"loop", &step_words, "", ", !note"},
    {"loop", &step_words, "store i32 0", "undef"},
    {"library", &step_library_output, "call i32 @\\w+\\(i32 3\\)\n.*@printf", "call .*@fwrite"},
    {"calls", &step_unused_symbols, "", "global i32 9"},
    {"calls", &step_calls, "@printf\\(.*i32 222", "va_arg"},
    {"calls", &step_conventions, "mul", "fastcc"},
    {"calls", &step_tail_convention, "musttail call tailcc", "swifttailcc"},
    {"calls", &step_attributes, "", "signext"},
    {"calls", &step_attributes, "", "byval"},
    {"calls", &step_call_attributes, "", "cold"},
    {"calls", &step_parameters, "call fastcc i32 %v1\\(i32 6, i32 7\\)", NULL},
    {"calls", &step_parameters, "mul nsw i32 6, ", NULL},
    {"calls", &step_results, "musttail call swifttailcc void", NULL},
    {"calls", &step_extra_arguments, "i32 111, i32 222\\)", NULL},
    {"calls", &step_va_arg_with_argument, "\\(i32 2, i32 222, i32 333\\)", NULL},
    {"calls", &step_fixed_signatures, "define void @f\\d\\(double", NULL},
    {"calls", &step_inline_calls, "", "double"},
    {"calls", &step_enter_function, "call fastcc i32 @f1\\(i32 6, i8 signext 1, i32 7\\)",
     "va_arg"},
    {"calls", &step_skip_recursion, "call i32 @f\\d\\(i32 4\\)", NULL},
    {"calls", &step_move_bodies, "getelementptr %pair, ptr @g", "byval"},
    {"calls", &step_elements, "byval\\(\\{ i16, i64 \\}\\)", "%pair"},
    {"calls", &step_formats, "@printf\\(ptr @str1, i64 %v\\d\\)", NULL},
    {"lists", &step_listed_symbols, "global_ctors.*i32 11", "i32 22|@f2"},
    {"lists", &step_listed_metadata, "wchar_size", "uwtable"},
    {"lists", &step_listed_metadata, "uwtable", "wchar_size"},
    {"lists", &step_listed_metadata, "distinct .*\n.*distribute", "unroll"},
    {"lists", &step_listed_metadata, "distinct .*\n.*unroll", "distribute"},
    {"lists", &step_words, "llvm.loop", "function_entry_count"},
    {"strict", &step_constraints, "sitofp.*\n.*llvm.sqrt.*\n.*fcmp ult.*\n.*llvm.ldexp.*\n.*fsub",
     "strictfp|constrained"},
    {"assembly", &step_assembly_parts, "addq", "notq"},
    {"assembly", &step_assembly_parts, "~\\{flags", "r12"},
    {"assembly", &step_assembly_operands, "addq \\$2, \\$0.*\"=r,=r,r,0,~", "i64 77"},
    {"assembly", &step_assembly_operands, "call i64 asm.*addq \\$2, \\$0", NULL},
    {"assembly", &step_assembly_operands, "jnz \\$\\{1:l\\}\", \"r,!i,~", NULL},
    {"assembly", &step_last_successor, "printf", "callbr"},
    {"assembly", &step_words, "addq", "alignstack"},
    {"statepoint", &step_invokes, "call token", "cleanup"},
    {"statepoint", &step_unwrap_statepoints, "invoke void @f2\\(\\)", NULL},
    {"statepoint", &step_bundles, "gc-live", "deopt"},
    {"statepoint", &step_bundle_operands, "\"deopt\"\\(i32 66\\)", NULL},
    {"statepoint", &step_bundle_operands, "relocate.p1\\(token %v\\d+, i32 1, i32 1\\)", "i64 16"},
    {"statepoint", &step_parameters, "elementtype\\(i32 \\(i32\\)\\) @f\\d, i32 1, ", NULL},
    {"statepoint", &step_results, "elementtype\\(void \\(i32, i64\\)\\)", "gc.result"},
    {"statepoint", &step_clauses, "catch ptr @_ZTIi", "cleanup"},
};

static bool fits(const struct example *example, GBytes *text) {
    return text && text_matches(text, example->has) &&
           !(example->lacks && text_matches(text, example->lacks));
}

static bool step_gives(const struct example *example) {
    const struct candidate_rules rules = wrong_code_rules();
    g_autoptr(GBytes) source = read_sample(example->sample);
    const struct candidate start = candidate_from_source(&rules, source);
    g_autoptr(GBytes) text = start.text;
    assert_non_null(text);
    assert_false(fits(example, text));
    for (unsigned site = count_sites(&rules, text, example->step); site--;) {
        g_autoptr(GBytes) made = candidate_make(&rules, &start, example->step, site, 1).text;
        if (fits(example, made))
            return true;
    }
    return false;
}

TEST(steps_make_the_expected_programs) {
    unsigned missing = 0;
    for (const struct example *it = examples; it < examples + G_N_ELEMENTS(examples); it++) {
        if (step_gives(it))
            continue;
        print_error("%s, %s: nothing has /%s/ and lacks /%s/\n", it->sample, it->step->name,
                    it->has, it->lacks ? it->lacks : "");
        missing++;
    }
    assert_int_equal(missing, 0);
}

TEST(an_undefined_candidate_is_refused) {
    const struct example divides_by_zero = {"loop", &step_zero_constants, "global i32 0$", NULL};
    assert_false(step_gives(&divides_by_zero));
    const struct example reads_stale = {"statepoint", &step_bundles, "deopt", "gc-live"};
    assert_false(step_gives(&reads_stale));
}

TEST(an_intrinsic_keeps_its_c_signature) {
    const struct example narrows_result = {"lists", &step_scalar_types, "",
                                           "call i64 @llvm.llrint"};
    assert_false(step_gives(&narrows_result));
}

static void assert_defined(GBytes *text) {
    g_autoptr(ir_case) parsed = case_parse("candidate", text, NULL);
    assert_non_null(parsed);
    assert_verifies(parsed->module);
    g_autoptr(execution) run =
        interpret(parsed->module, &(struct run_options){.limits = CAMPAIGN_LIMITS});
    assert_int_equal(run->verdict, VERDICT_AGREE);
}

// Keeps some of the candidates, so that steps also meet each other's output. Returns how many
// were made.
static unsigned walk(const char *path, struct rng *rng) {
    enum { MOVES = 60, LONGEST_RUN = 4, KEPT_PERCENT = 30 };
    struct candidate_rules rules = wrong_code_rules();
    rules.must_run = rng_percent(rng, 50);
    g_autoptr(GBytes) source = source_read(path, NULL);
    struct candidate best = candidate_from_source(&rules, source);
    unsigned made_count = 0;
    for (unsigned move = 0; best.text && move < MOVES; move++) {
        const struct step *step = RNG_PICK(rng, steps);
        const unsigned sites =
            step_is_allowed(&rules, step) ? count_sites(&rules, best.text, step) : 0;
        if (!sites)
            continue;
        const unsigned first = rng_below(rng, sites);
        const unsigned most = step->traits & ONE_SITE ? 1 : MIN(sites - first, LONGEST_RUN);
        const struct candidate made =
            candidate_make(&rules, &best, step, first, rng_between(rng, 1, most));
        if (!made.text)
            continue;
        assert_defined(made.text);
        made_count++;
        const bool kept = rng_percent(rng, KEPT_PERCENT);
        g_bytes_unref(kept ? best.text : made.text);
        best = kept ? made : best;
    }
    g_bytes_unref(best.text);
    return made_count;
}

TEST(random_steps_keep_programs_valid_and_defined) {
    struct rng rng = {test_seed()};
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    collect_files("seeds", source_has_ir_extension, paths);
    collect_files("tests/reduce/data", source_has_ir_extension, paths);
    unsigned made = 0;
    for (unsigned i = 0; i < paths->len; i++)
        made += walk(paths->pdata[i], &rng);
    assert_true(made > 5 * paths->len);
}

// `wanted` must match some candidate.
static void try_every_site(const char *name, const char *wanted) {
    const struct candidate_rules rules = {.config = config_default(), .limits = CAMPAIGN_LIMITS};
    g_autofree char *path = g_strdup_printf("tests/reduce/awkward/%s.ll", name);
    g_autoptr(GBytes) source = source_read(path, NULL);
    const struct candidate start = candidate_from_source(&rules, source);
    g_autoptr(GBytes) text = start.text;
    assert_non_null(text);
    bool found = false;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        unsigned site = step_is_allowed(&rules, steps[i]) ? count_sites(&rules, text, steps[i]) : 0;
        while (site--) {
            g_autoptr(GBytes) made = candidate_make(&rules, &start, steps[i], site, 1).text;
            found |= made && text_matches(made, wanted);
        }
    }
    g_autofree char *violations = take_violations();
    assert_string_equal(violations, "");
    if (!found)
        fail_msg("%s: nothing has /%s/", name, wanted);
}

TEST(awkward_modules_lead_to_no_illegal_call) {
    try_every_site("types", "ctlz.v2i8\\(<2 x i8> %\\w+, i1 true");
    try_every_site("values", "define i32 @\\w+\\(i32 %\\w+\\)");
    try_every_site("records", "ret i32 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_make_the_expected_programs),
        cmocka_unit_test(an_undefined_candidate_is_refused),
        cmocka_unit_test(an_intrinsic_keeps_its_c_signature),
        cmocka_unit_test(awkward_modules_lead_to_no_illegal_call),
        cmocka_unit_test(random_steps_keep_programs_valid_and_defined),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
