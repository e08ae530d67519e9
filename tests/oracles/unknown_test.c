// What diverge does not know must be unsupported, or be taken out before LLVM can rely on it.
#include "tests/oracles/checking.h"

#include "ir/attributes.h"
#include "ir/instructions.h"
#include "ir/libllvm/capabilities.h"
#include "ir/libllvm/library.h"
#include "oracles/check/effort.h"
#include "oracles/limitations/limitations.h"

#include <dlfcn.h>
#include <elf.h>

#define MAIN "define i32 @main() {\n  ret i32 0\n}\n"

static enum verdict verdict_of(LLVMModuleRef module) {
    g_autoptr(execution) run = interpret(module, &(struct run_options){.limits = CAMPAIGN_LIMITS});
    return run->verdict;
}

static const char every_kind_of_call[] = "define ptr @own(ptr %p) {\n  ret ptr %p\n}\n"
                                         "declare ptr @strchr(ptr, i32)\n"
                                         "@text = global i8 0\n"
                                         "define i32 @main() {\n"
                                         "  call ptr @own(ptr @text)\n"
                                         "  call ptr @strchr(ptr @text, i32 0)\n"
                                         "  call ptr @llvm.ptrmask.p0.i64(ptr @text, i64 -1)\n"
                                         "  call ptr asm \"\", \"=r,0\"(ptr @text)\n"
                                         "  ret i32 0\n}\n";

// On each function and call, and on its result and first parameter.
static void assert_refused_everywhere(LLVMModuleRef module, LLVMAttributeRef attribute) {
    static const unsigned indices[] = {FUNCTION_INDEX, LLVMAttributeReturnIndex, 1};
    g_autoptr(GPtrArray) holders = ir_all_instructions(module);
    g_ptr_array_add(holders, LLVMGetNamedFunction(module, "own"));
    g_ptr_array_add(holders, LLVMGetNamedFunction(module, "strchr"));
    for (unsigned i = 0; i < holders->len; i++) {
        LLVMValueRef holder = holders->pdata[i];
        for (size_t k = 0; !LLVMIsAReturnInst(holder) && k < G_N_ELEMENTS(indices); k++) {
            ir_attach_attribute(holder, indices[k], attribute);
            if (verdict_of(module) != VERDICT_UNSUPPORTED)
                fail_msg("%s passes at index %d of %s",
                         ir_attribute_text(LLVMGetModuleContext(module), attribute),
                         (int)indices[k], ir_describe(holder));
            ir_detach_attribute(holder, indices[k], attribute);
        }
    }
    assert_int_equal(verdict_of(module), VERDICT_AGREE);
}

TEST(an_unknown_string_attribute_is_refused_in_every_position) {
    g_autoptr(ir_case) parsed = parse_valid(every_kind_of_call);
    assert_refused_everywhere(parsed->module,
                              LLVMCreateStringAttribute(parsed->context, "novel", 5, "", 0));
}

// Those that were settled from LangRef: as promises, or as hints.
static const char settled_attributes[] =
    "align alignstack allocalign allockind allocptr allocsize alwaysinline builtin byref byval "
    "captures cold convergent dead_on_return dead_on_unwind "
    "dereferenceable dereferenceable_or_null disable_sanitizer_instrumentation elementtype flatten "
    "fn_ret_thunk_extern "
    "hot immarg initializes inlinehint inreg jumptable memory minsize mustprogress nest noalias "
    "nobuiltin nocallback nocapture nocf_check nocreateundeforpoison nodivergencesource "
    "noduplicate noext nofpclass nofree noimplicitfloat noinline noipa nomerge nonlazybind nonnull "
    "nooutline noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync "
    "noundef nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize range readnone "
    "readonly returned returns_twice sanitize_address sanitize_hwaddress sanitize_memory "
    "sanitize_memtag "
    "sanitize_thread signext skipprofile speculatable speculative_load_hardening sret ssp sspreq "
    "sspstrong strictfp swiftasync swifterror swiftself uwtable vscale_range willreturn writable "
    "writeonly zeroext";

TEST(every_other_attribute_of_this_llvm_is_refused_in_every_position) {
    g_autoptr(ir_case) parsed = parse_valid(every_kind_of_call);
    g_auto(GStrv) settled = g_strsplit(settled_attributes, " ", 0);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (char **name = settled; *name; name++)
        g_hash_table_add(known, GUINT_TO_POINTER(ir_attribute_kind(*name)));
    // Kinds are numbered by what they carry: nothing, then a type, then a number.
    const unsigned first_typed = ir_attribute_kind("byref"),
                   first_numbered = ir_attribute_kind("align");
    unsigned refused = 0;
    for (unsigned kind = 1; kind < LLVMGetLastEnumAttributeKind(); kind++) {
        if (g_hash_table_contains(known, GUINT_TO_POINTER(kind)))
            continue;
        assert_refused_everywhere(
            parsed->module,
            kind >= first_typed && kind < first_numbered
                ? LLVMCreateTypeAttribute(parsed->context, kind,
                                          LLVMInt8TypeInContext(parsed->context))
                : LLVMCreateEnumAttribute(parsed->context, kind, kind >= first_numbered));
        refused++;
    }
    assert_true(refused >= 5);
}

static bool is_kind_among(LLVMContextRef context, unsigned kind, const char *names) {
    g_auto(GStrv) words = g_strsplit(names, " ", 0);
    bool found = false;
    for (char **name = words; *name; name++)
        found |= kind == LLVMGetMDKindIDInContext(context, *name, strlen(*name));
    return found;
}

static unsigned metadata_count(LLVMValueRef global) {
    size_t count;
    LLVMDisposeValueMetadataEntries(LLVMGlobalCopyAllMetadata(global, &count));
    return count;
}

TEST(every_metadata_kind_of_this_llvm_is_checked_a_hint_or_stripped) {
    static const char hints[] =
        "prof unpredictable nontemporal llvm.loop irr_loop make.implicit annotation";
    static const char checked[] = "noundef nonnull align dereferenceable dereferenceable_or_null "
                                  "range nofpclass invariant.load";
    g_autoptr(ir_case) parsed =
        parse_valid("@g = global i8 0\ndefine i8 @f() {\n  %v = load i8, ptr @g\n  ret i8 %v\n}\n");
    LLVMContextRef context = parsed->context;
    LLVMValueRef function = LLVMGetFirstFunction(parsed->module),
                 global = LLVMGetFirstGlobal(parsed->module);
    LLVMValueRef load = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    LLVMValueRef other = LLVMGetNextInstruction(load);
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, NULL, 0);
    // A new name gets the number after LLVM's own.
    const unsigned novel = LLVMGetMDKindIDInContext(context, "novel", strlen("novel"));
    assert_true(novel > 30);
    for (unsigned kind = 0; kind <= novel; kind++) {
        if (is_kind_among(context, kind, "dbg DIAssignID")) // These take nodes of their own sort.
            continue;
        LLVMSetMetadata(load, kind, LLVMMetadataAsValue(context, node));
        LLVMSetMetadata(other, kind, LLVMMetadataAsValue(context, node));
        LLVMGlobalSetMetadata(function, kind, node);
        LLVMGlobalSetMetadata(global, kind, node);
        strip_unmodelled_metadata(parsed->module);
        const bool is_hint = is_kind_among(context, kind, hints);
        assert_int_equal(LLVMGetMetadata(other, kind) != NULL, is_hint);
        assert_int_equal(LLVMGetMetadata(load, kind) != NULL,
                         is_hint || is_kind_among(context, kind, checked));
        assert_int_equal(metadata_count(function), is_kind_among(context, kind, "prof type"));
        assert_int_equal(metadata_count(global), metadata_count(function));
        LLVMGlobalClearMetadata(function);
        LLVMGlobalClearMetadata(global);
    }
}

static void assert_outcome(const char *text, enum verdict verdict, const char *words) {
    g_autoptr(check_result) result = check_program(text, "", NULL);
    assert_verdict(result, verdict, words);
}

static const char *limitation_of(const char *text) {
    g_autoptr(ir_case) parsed = parse_valid(text);
    return run_limitation(parsed->module);
}

TEST(a_library_name_is_told_from_its_harmless_neighbour) {
    static const char *const rows[][2] = {
        {"define i32 @isdigit(i32 %c) { ret i32 2 }", "define i32 @isdigit2(i32 %c) { ret i32 2 }"},
        {"define i32 @isascii(i32 %c) { ret i32 2 }", "define i8 @isascii() { ret i8 2 }"},
        {"define internal i32 @toascii(i32 %c) { ret i32 2 }",
         "define internal i32 @toascii(i32 %c) nobuiltin { ret i32 2 }"},
        {"define double @erf(double %x) { ret double %x }",
         "define available_externally double @erf(double %x) { ret double %x }"},
        {"define void @\"\\01memset\"() nobuiltin { ret void }",
         "define void @\"\\01set\"() { ret void }"},
        {"define void @__atomic_store_16() { ret void }",
         "define void @atomic_store() { ret void }"},
        {"@memcpy = global i8 0", "@index = global i8 0"},
        {"@memmove = alias i32 (), ptr @main\n" MAIN, "@move = alias i32 (), ptr @main\n" MAIN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const char *found = limitation_of(rows[i][0]);
        if (!found || !strstr(found, "defines the library function"))
            fail_msg("%s gives: %s", rows[i][0], found ? found : "nothing");
        if ((found = limitation_of(rows[i][1])))
            fail_msg("%s gives: %s", rows[i][1], found);
    }
}

// TargetLibraryInfo's own names, which no C function lists: one string table from LLVM 22 on, and
// an array of strings before. NULL where they are not exported.
static GPtrArray *library_names(void) {
    struct string_ref {
        char *text;
        size_t length;
    };
    void *handle = llvm_loaded()->handle;
    const struct string_ref *table =
        dlsym(handle, "_ZN4llvm21TargetLibraryInfoImpl21StandardNamesStrTableE");
    const struct string_ref *array =
        dlsym(handle, "_ZN4llvm21TargetLibraryInfoImpl13StandardNamesE");
    Dl_info unused;
    const Elf64_Sym *symbol;
    if (!table && !(array && dladdr1(array, &unused, (void **)&symbol, RTLD_DL_SYMENT)))
        return NULL;
    GPtrArray *names = g_ptr_array_new();
    for (size_t at = 1; table && at < table->length; at += strlen(table->text + at) + 1) {
        if (table->text[at])
            g_ptr_array_add(names, table->text + at);
    }
    for (size_t i = 0; !table && i < symbol->st_size / sizeof *array; i++)
        g_ptr_array_add(names, array[i].text);
    return names;
}

// If a call of a name gives another result than the module's own body, the name must be refused.
TEST(no_library_name_of_this_llvm_is_folded_behind_the_interpreter) {
    static const char *const shapes[][3] = {
        {"i32", "i32 200", "77"},       {"i32", "i64 200", "77"},
        {"i64", "i64 -200", "77"},      {"i32", "ptr @text", "77"},
        {"i64", "ptr @text", "77"},     {"double", "double 0.5", "77.0"},
        {"float", "float 0.5", "77.0"}, {"double", "double 0.5, double 2.0", "77.0"},
    };
    g_autoptr(GPtrArray) names = library_names();
    if (!names)
        skip();
    unsigned folded = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        const char *result = shapes[i][0], *arguments = shapes[i][1];
        g_autoptr(GRegex) values = g_regex_new(" [-@0-9][^,]*", 0, 0, NULL);
        g_autofree char *parameters = g_regex_replace(values, arguments, -1, 0, "", 0, NULL);
        g_autoptr(GPtrArray) definitions = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GString) text = g_string_new("@text = constant [3 x i8] c\"12\\00\"\n");
        for (unsigned k = 0; k < names->len; k++) {
            const char *name = names->pdata[k];
            char *definition = g_strdup_printf("define %s @\"%s\"(%s) { ret %s %s }\n", result,
                                               name, parameters, result, shapes[i][2]);
            g_ptr_array_add(definitions, definition);
            g_string_append_printf(
                text, "%sdefine %s @call.%u() {\n  %%r = call %s @\"%s\"(%s)\n  ret %s %%r\n}\n",
                definition, result, k, result, name, arguments, result);
        }
        g_autoptr(ir_case) parsed = parse_valid(text->str);
        LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
        assert_null(
            LLVMRunPasses(parsed->module, "instcombine<no-verify-fixpoint>", NULL, options));
        LLVMDisposePassBuilderOptions(options);
        for (unsigned k = 0; k < names->len; k++) {
            g_autofree char *name = g_strdup_printf("call.%u", k);
            LLVMValueRef caller = LLVMGetNamedFunction(parsed->module, name);
            if (!LLVMIsConstant(
                    LLVMGetOperand(LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(caller)), 0)))
                continue;
            folded++;
            if (!limitation_of(definitions->pdata[k]))
                fail_msg("LLVM folds %s", (char *)definitions->pdata[k]);
        }
    }
    assert_true(folded > 50);
}

TEST(an_available_externally_body_is_no_definition) {
    assert_outcome("define available_externally i32 @abs(i32 %x) alwaysinline { ret i32 1 }\n"
                   "define i32 @main() {\n  %r = call i32 @abs(i32 -3)\n  ret i32 %r\n}\n",
                   VERDICT_AGREE, NULL);
}

static const char *limitation_of_text(const char *text) {
    g_autoptr(GBytes) source = text_bytes(text);
    return text_limitation(NULL, source);
}

TEST(a_flag_that_has_no_accessor_is_found_in_the_text) {
    static const char *const rows[][2] = {
        {"%a = add nuw novel i8 1, 2", "%novel = add nuw nsw i8 1, 2 ; add novel"},
        {"%a = sext nneg i8 1 to i9", "%a = zext nneg i8 1 to i9"},
        {"%a = fptosi nnan float 1.0 to i8", "%a = sitofp nnan i8 1 to float"},
        {"%a = load atomic\n novel <2 x i8>, ptr %p", "%a = load atomic <2 x i8>, ptr %p"},
        {"call fast novel void @f()", "call fast coldcc noundef nofpclass(sub norm) float @f()"},
        {"%a = atomicrmw novel add ptr %p", "%a = atomicrmw volatile add ptr %p"},
        {"@p = global ptr getelementptr novel (i8)", "@p = global [9 x i8] c\"add novel\""},
        {"br novel label %add", "br label %add\nadd:\n  unreachable"},
        {"@g = global i8 0 #0", "define void\n@f() #0 {"},
        {"@g = global i8 0 \"bss-section\"=\"x\"",
         "@\"g\" = global i8 0, section \"x\", comdat($\"g\")"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const char *found = limitation_of_text(rows[i][1]);
        if (found)
            fail_msg("%s gives: %s", rows[i][1], found);
        if (!limitation_of_text(rows[i][0]))
            fail_msg("%s passes", rows[i][0]);
    }
    assert_outcome("@g = global i8 0 \"novel\"\n" MAIN, VERDICT_UNSUPPORTED, "of a variable");
}

TEST(an_unknown_module_flag_or_intrinsic_is_unsupported) {
    assert_outcome(MAIN "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"SkipRaxSetup\", i32 1}\n",
                   VERDICT_UNSUPPORTED, "SkipRaxSetup");
    assert_outcome(MAIN "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"wchar_size\", i32 4}\n",
                   VERDICT_AGREE, NULL);
    assert_outcome(MAIN "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"wchar_size\", i32 2}\n",
                   VERDICT_UNSUPPORTED, "wchar_size");
    assert_outcome(MAIN "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"cfguard\", i32 2}\n",
                   VERDICT_UNSUPPORTED, "cfguard");
    assert_outcome(MAIN "!llvm.linker.options = !{!0}\n!0 = !{!\"-lm\"}\n", VERDICT_UNSUPPORTED,
                   "linker options");
    assert_outcome(MAIN "$g = comdat largest\n@g = global i8 1, comdat\n", VERDICT_UNSUPPORTED,
                   "comdat");
    g_autoptr(ir_case) parsed = parse_valid(MAIN);
    LLVMValueRef function = LLVMGetFirstFunction(parsed->module);
    g_auto(LLVMBuilderRef) builder =
        ir_builder_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    LLVMValueRef novel = LLVMAddFunction(parsed->module, "llvm.novel", type);
    assert_null(codegen_limitation(parsed->module));
    LLVMBuildCall2(builder, type, novel, NULL, 0, "");
    assert_non_null(codegen_limitation(parsed->module));
}

TEST(a_vector_wider_than_the_legal_width_is_not_passed) {
    assert_non_null(limitation_of(
        "define void @f(<16 x i32> %v) \"min-legal-vector-width\"=\"256\" { ret void }"));
    assert_non_null(limitation_of("define void @f(ptr %p) \"min-legal-vector-width\"=\"0\" {\n  "
                                  "call <64 x i8> %p()\n  ret void\n}"));
    assert_null(limitation_of(
        "define void @f(<16 x i32> %v) \"min-legal-vector-width\"=\"512\" { ret void }"));
    assert_null(limitation_of(
        "define void @f(<8 x i32> %v) \"min-legal-vector-width\"=\"0\" { ret void }"));
}

TEST(a_lifetime_marker_off_its_alloca_matters_even_if_it_never_runs) {
    const bool verifier_refuses = llvm_has(HAS_UNSIZED_LIFETIMES);
    g_autofree char *text = g_strdup_printf(
        "define void @never(ptr %%p) {\n  call void @llvm.lifetime.start.p0(%sptr %%p)\n"
        "  ret void\n}\n" MAIN,
        verifier_refuses ? "" : "i64 1, ");
    if (verifier_refuses)
        assert_outcome(text, VERDICT_INVALID_INPUT, "alloca");
    else
        assert_outcome(text, VERDICT_UNSUPPORTED, "lifetime marker");
}

static bool is_hazard(const char *body) {
    g_autofree char *text =
        g_strconcat("define void @f(ptr %p) personality ptr @f {\n", body, "\n}\n", NULL);
    g_autoptr(ir_case) parsed = parse_valid(text);
    return codegen_hazard(parsed->module) != NULL;
}

#define PAD "invoke void %p() to label %done unwind label %pad\ndone:\nret void\npad:\nlandingpad "

TEST(the_code_generator_need_not_take_what_no_x86_runtime_has) {
    assert_true(is_hazard(PAD "i8 cleanup\nret void"));
    assert_false(is_hazard(PAD "{ptr, i32} cleanup\nret void"));
    assert_true(is_hazard("resume i64 0"));
    assert_true(is_hazard("call i32 @llvm.llrint.i32.f32(float 1.0)\nret void"));
    assert_false(is_hazard("call i32 @llvm.lrint.i32.f32(float 1.0)\nret void"));
    assert_true(is_hazard("store ptr ptrauth (ptr @f, i32 0), ptr %p\nret void"));
    assert_false(is_hazard("resume {ptr, i32} poison"));
    assert_true(
        is_hazard("call <2 x i8> @llvm.vp.load.v2i8.p0(ptr %p, <2 x i1> poison, i32 2)\nret void"));
}

static bool is_oversized(const char *text) {
    g_autoptr(ir_case) parsed = parse_valid(text);
    return effort_to_compile(parsed->module, "").oversized;
}

TEST(gigabytes_of_data_may_take_their_time) {
    g_autoptr(ir_case) parsed = parse_valid("@g = constant [3000000000 x i8] zeroinitializer");
    assert_non_null(codegen_hazard(parsed->module));
    assert_true(is_oversized("@g = constant [2000000000 x i8] zeroinitializer"));
    assert_false(is_oversized("@g = global [2000000000 x i8] zeroinitializer"));
    assert_false(is_oversized("@g = constant [2000000 x i8] zeroinitializer"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_string_attribute_is_refused_in_every_position),
        cmocka_unit_test(every_other_attribute_of_this_llvm_is_refused_in_every_position),
        cmocka_unit_test(every_metadata_kind_of_this_llvm_is_checked_a_hint_or_stripped),
        cmocka_unit_test(a_library_name_is_told_from_its_harmless_neighbour),
        cmocka_unit_test(no_library_name_of_this_llvm_is_folded_behind_the_interpreter),
        cmocka_unit_test(an_available_externally_body_is_no_definition),
        cmocka_unit_test(a_flag_that_has_no_accessor_is_found_in_the_text),
        cmocka_unit_test(an_unknown_module_flag_or_intrinsic_is_unsupported),
        cmocka_unit_test(a_vector_wider_than_the_legal_width_is_not_passed),
        cmocka_unit_test(a_lifetime_marker_off_its_alloca_matters_even_if_it_never_runs),
        cmocka_unit_test(the_code_generator_need_not_take_what_no_x86_runtime_has),
        cmocka_unit_test(gigabytes_of_data_may_take_their_time),
    };
    return cmocka_run_group_tests(tests, load_warm_llvm, NULL);
}
