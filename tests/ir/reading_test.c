#include "ir/attributes.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "support/files.h"
#include "tests/support/testing.h"

#include <zlib.h>

static void assert_refused(const char *text, const char *message) {
    g_autoptr(GBytes) source = text_bytes(text);
    g_autoptr(GError) error = NULL;
    assert_null(case_parse("in.ll", source, &error));
    if (!g_str_has_prefix(error->message, message))
        fail_msg("got: %s", error->message);
}

TEST(errors_name_the_file_and_line) {
    assert_refused("\n\ndefine void @f() { nonsense }\n", "in.ll:3:20: expected instruction");
    assert_refused("\n; config: pases=gvn\n", "in.ll:2: unknown configuration key 'pases'");
    assert_refused("; config: codegen=O7\n", "in.ll:1: codegen must be");
    assert_refused("; expect-verifier: maybe\n", "in.ll:1: expect-verifier takes");
    assert_refused("BC\xc0\xde\x01", "in.ll: ");
}

TEST(the_layout_is_known_while_parsing) {
    g_autoptr(ir_case) parsed =
        parse_valid("define void @f(ptr %p) {\n %v = load i64, ptr %p\n ret void\n}");
    assert_int_equal(LLVMGetAlignment(named_instruction(parsed->module, "v")), 8);
    g_autoptr(ir_case) own = parse_valid("target datalayout = \"E\"");
    assert_string_equal(LLVMGetDataLayoutStr(own->module), "E");
}

TEST(the_header_survives_printing) {
    const char *header = "; config: passes=gvn,sroa codegen=O1 cpu=znver3 features=+bmi "
                         "flags=-global-isel -global-isel-abort=0\n"
                         "; expect-verifier: reject dominance\n";
    g_autoptr(ir_case) parsed = parse_valid(header);
    g_autoptr(GBytes) printed = case_print(parsed);
    assert_memory_equal(g_bytes_get_data(printed, NULL), header, strlen(header));
}

static void assert_pipeline(const char *passes, const char *expected) {
    g_autoptr(ir_case) parsed =
        parse_valid("define void @f() gc \"statepoint-example\" { ret void }");
    assert_true(g_str_has_suffix(LLVMGetDataLayoutStr(parsed->module), "-ni:1"));
    assert_non_null(ir_attribute(LLVMGetFirstFunction(parsed->module), FUNCTION_INDEX, "uwtable"));
    assert_true(config_set(&parsed->header.config, "passes", passes, NULL));
    g_autofree char *pipeline = case_pipeline(parsed->module, &parsed->header.config);
    assert_string_equal(pipeline, expected);
}

TEST(the_statepoint_rewrite_follows_a_pipeline_of_any_level) {
    assert_pipeline("none", REWRITE_STATEPOINTS);
    assert_pipeline(REWRITE_STATEPOINTS ",gvn", REWRITE_STATEPOINTS ",gvn");
    assert_pipeline("globalopt,gvn", "globalopt,gvn," REWRITE_STATEPOINTS);
    assert_pipeline("function(gvn,sroa)", "function(gvn,sroa)," REWRITE_STATEPOINTS);
    assert_pipeline("inline,gvn", "cgscc(inline,gvn)," REWRITE_STATEPOINTS);
    assert_pipeline("gvn,loop(indvars)", "function(gvn,loop(indvars))," REWRITE_STATEPOINTS);
    assert_pipeline("indvars", "function(loop(indvars))," REWRITE_STATEPOINTS);
    assert_pipeline("licm", "function(loop-mssa(licm))," REWRITE_STATEPOINTS);
}

static LLVMValueRef initializer(const ir_case *parsed, const char *name) {
    return LLVMGetInitializer(LLVMGetNamedGlobal(parsed->module, name));
}

TEST(constants_keep_their_exact_bits) {
    g_autoptr(ir_case) parsed = parse_valid("@wide = global i100 -2\n"
                                            "@nan = global float 0x7FF4000000000000\n"
                                            "@x87 = global x86_fp80 0xK4000A000000000000000\n"
                                            "@splat = global <2 x half> splat (half 1.0)\n"
                                            "@nulls = global <2 x ptr> zeroinitializer\n");
    uint64_t words[2];
    ir_constant_bits(initializer(parsed, "wide"), words);
    assert_memory_equal(words, ((uint64_t[]){~1ULL, (1ULL << 36) - 1}), sizeof words);
    LLVMValueRef x87 = initializer(parsed, "x87");
    ir_constant_bits(x87, words);
    assert_memory_equal(words, ((uint64_t[]){0xAULL << 60, 0x4000}), sizeof words);
    assert_ptr_equal(ir_constant_from_bits(LLVMTypeOf(x87), words), x87);
    ir_constant_bits(initializer(parsed, "nan"), words);
    assert_int_equal(words[0], 0x7fa00000);
    ir_constant_bits(ir_constant_element(initializer(parsed, "splat"), 1), words);
    assert_int_equal(words[0], 0x3c00);
    LLVMValueRef null = ir_constant_element(initializer(parsed, "nulls"), 1);
    assert_ptr_equal(null, LLVMConstNull(LLVMPointerTypeInContext(parsed->context, 0)));
}

TEST(flags_follow_the_opcode) {
    g_autoptr(ir_case) parsed =
        parse_valid("@g = global i64 add nuw (i64 ptrtoint (ptr @g to i64), i64 1)\n"
                    "define void @f(ptr %p, i16 %n) {\n"
                    "  %q = getelementptr inbounds i8, ptr %p, i64 1\n"
                    "  %t = trunc nsw i16 %n to i8\n"
                    "  ret void\n}");
    LLVMValueRef narrow = named_instruction(parsed->module, "t");
    assert_int_equal(ir_flags(named_instruction(parsed->module, "q")), FLAG_INBOUNDS | FLAG_NUSW);
    assert_int_equal(ir_flags(initializer(parsed, "g")), FLAG_NUW);
    assert_int_equal(ir_flags(narrow), FLAG_NSW);
    ir_set_flags(narrow, FLAG_NUW | FLAG_EXACT);
    assert_int_equal(ir_flags(narrow), FLAG_NUW);
}

TEST(attributes_go_to_text_and_back) {
    g_autoptr(ir_case) empty = case_new();
    const char *texts[] = {"range(i8 1, 5)", "memory(argmem: read)", "noundef", "\"a\"=\"b\""};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *text =
            ir_attribute_text(empty->context, ir_attribute_from_text(empty->context, texts[i]));
        assert_string_equal(text, texts[i]);
    }
    assert_null(ir_attribute_from_text(empty->context, "nonsense"));
}

static void assert_cleans(const char *raw, size_t size) {
    g_autoptr(GBytes) bytes = g_bytes_new(raw, size);
    g_autoptr(GBytes) clean = source_clean("in.ll", bytes, NULL);
    g_autoptr(GBytes) expected = text_bytes("a\nb");
    assert_true(g_bytes_equal(clean, expected));
}

TEST(text_is_read_as_people_save_it) {
    assert_cleans("a\r\nb", 4);
    assert_cleans("a\rb", 3);
    assert_cleans("\357\273\277a\nb", 6);
    assert_cleans("\377\376a\0\r\0\n\0b\0", 10);
    assert_true(source_has_ir_extension("A.LL.GZ"));
    assert_false(source_has_ir_extension("a.gz"));
}

TEST(a_gzip_bomb_is_refused) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "bomb.ll.gz", NULL);
    static const char zeros[1 << 20];
    gzFile file = gzopen(path, "wb1");
    for (size_t written = 0; written <= SOURCE_LIMIT; written += sizeof zeros)
        gzwrite(file, zeros, sizeof zeros);
    gzclose(file);
    g_autoptr(GError) error = NULL;
    assert_null(source_read(path, &error));
    assert_non_null(strstr(error->message, "limit of 64 MiB once decompressed"));
    remove_tree(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_name_the_file_and_line),
        cmocka_unit_test(the_layout_is_known_while_parsing),
        cmocka_unit_test(the_header_survives_printing),
        cmocka_unit_test(the_statepoint_rewrite_follows_a_pipeline_of_any_level),
        cmocka_unit_test(constants_keep_their_exact_bits),
        cmocka_unit_test(flags_follow_the_opcode),
        cmocka_unit_test(attributes_go_to_text_and_back),
        cmocka_unit_test(text_is_read_as_people_save_it),
        cmocka_unit_test(a_gzip_bomb_is_refused),
    };
    return cmocka_run_group_tests(tests, load_llvm, NULL);
}
