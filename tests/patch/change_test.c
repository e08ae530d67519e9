#include "tests/support/testing.h"

#include "harness/campaign/coverage/bitmap.h"
#include "harness/patch/change/baseline.h"
#include "harness/patch/change/comparison.h"
#include "harness/patch/change/names.h"
#include "ir/libllvm/library.h"
#include "support/files.h"

#include <dlfcn.h>
#include <string.h>

static char *scratch;
static coverage *probes;

static char *compile(const char *name, const char *flags) {
    char *path = g_build_filename(scratch, name, NULL);
    g_autofree char *command = g_strdup_printf(
        "cc -O2 -fPIC -shared -ffunction-sections tests/patch/data/change_sample.c -o '%s' %s",
        path, flags);
    int status;
    assert_true(g_spawn_command_line_sync(command, NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);
    return path;
}

static GPtrArray *sample_files(const char *name, const char *flags) {
    g_autofree char *path = compile(name, flags);
    GPtrArray *files = elf_list_new();
    g_ptr_array_add(files, elf_open(path, NULL));
    assert_non_null(files->pdata[0]);
    return files;
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

// Such as "code sum, data cost". A function without a symbol is "static".
static char *summarize(const comparison *found) {
    static const char *const kinds[] = {
        [CHANGE_CODE] = "code", [CHANGE_NEW] = "new", [CHANGE_DATA] = "data"};
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < found->differences->len; i++) {
        const struct difference *it = &g_array_index(found->differences, struct difference, i);
        const char *name = node_of(found->build, it->function)->name;
        assert_true(it->kind == CHANGE_NEW || it->offsets->len > 0);
        g_ptr_array_add(parts, g_strdup_printf("%s %s", kinds[it->kind], name ? name : "static"));
    }
    if (found->unattributed->len || found->other_data_differs)
        g_ptr_array_add(parts, g_strdup("unattributed"));
    g_ptr_array_sort(parts, by_text);
    g_ptr_array_add(parts, NULL);
    return g_strjoinv(", ", (char **)parts->pdata);
}

static comparison *compare_samples(const char *edit, const char *flags) {
    g_autofree char *both = g_strjoin(" ", edit, flags, NULL);
    return compare_files(sample_files("new.so", both), sample_files("old.so", flags), NULL, NULL);
}

static void expect(const char *edit, const char *with_symbols, const char *stripped) {
    for (int strips = 0; strips <= 1; strips++) {
        g_autoptr(comparison) found = compare_samples(edit, strips ? "-s" : "");
        g_autofree char *summary = summarize(found);
        assert_string_equal(summary, strips && stripped ? stripped : with_symbols);
    }
}

TEST(what_has_only_moved_is_the_same) {
    expect("", "", NULL);
    expect("-DREORDERED", "", NULL);
    expect("-DREORDERED -Wl,-z,pack-relative-relocs,-z,now,-z,ibtplt", "", NULL);
    expect("-falign-functions=64 -falign-loops=32", "", NULL);
}

TEST(an_assertions_place_does_not_count) {
    expect("-DLINES_ADDED", "", NULL);
    expect("-DLINES_ADDED -DREORDERED", "", NULL);
    expect("-ffile-prefix-map=tests=/another/checkout", "", NULL);
}

TEST(a_change_does_not_spread_to_callers) {
    expect("-DGROWN", "code classify", NULL);
    expect("-DGROWN -DREORDERED -DLINES_ADDED", "code classify", NULL);
    expect("-DSTATIC_CHANGED", "code scale", "code static");
    expect("-DSTATIC_CHANGED -DREORDERED", "code scale", "code static");
}

TEST(a_call_counts_by_what_it_calls) {
    expect("-DOTHER_CALLEE", "code combine", NULL);
    expect("-DOTHER_CALLEE -DREORDERED", "code combine", NULL);
    expect("-DOTHER_IMPORT -DREORDERED", "code greet", NULL);
    expect("-DADDED", "new added", NULL);
}

TEST(data_goes_to_the_functions_that_refer_to_it) {
    expect("-DOTHER_STRING", "data greet", NULL);
    expect("-DOTHER_COST", "data cost", NULL);
    expect("-DOTHER_COST -DREORDERED", "data cost", NULL);
    expect("-DOTHER_HANDLER -DREORDERED", "data handle", NULL);
    expect("-DOTHER_NAME -DREORDERED", "data name_of", NULL);
}

TEST(data_that_no_function_refers_to_still_differs) {
    expect("-DOTHER_EXPORTED", "unattributed", NULL);
}

TEST(only_the_blocks_of_an_edit_differ) {
    for (int deletes = 0; deletes <= 1; deletes++) {
        g_autoptr(comparison) found =
            compare_files(sample_files("new.so", deletes ? "" : "-DGROWN"),
                          sample_files("old.so", deletes ? "-DGROWN" : ""), NULL, NULL);
        assert_int_equal(found->differences->len, 1);
        const struct difference *it = &g_array_index(found->differences, struct difference, 0);
        const struct node *function = node_of(found->build, it->function);
        g_autoptr(GArray) blocks = g_array_new(false, false, sizeof(uint32_t));
        append_blocks(blocks, function->bytes, (struct code_range){0, function->size});
        assert_in_range(it->offsets->len, 1, 4);
        assert_true(blocks->len > 12);
    }
}

TEST(a_file_that_the_baseline_lacks_is_all_new) {
    g_autoptr(comparison) found =
        compare_files(sample_files("new.so", ""), elf_list_new(), NULL, NULL);
    assert_true(found->differences->len >= 10);
    assert_int_equal(found->differences->len, found->build->function_count);
    g_autofree char *summary = summarize(found);
    assert_false(strstr(summary, "code ") || strstr(summary, "data "));
}

TEST(a_static_function_is_named_by_its_caller) {
    g_autoptr(comparison) found = compare_samples("-DSTATIC_CHANGED", "-s");
    g_autofree uint32_t *callers = find_named_callers(found->build);
    g_autofree char *name = function_name(
        found->build, g_array_index(found->differences, struct difference, 0).function, callers);
    assert_true(g_pattern_match_simple("a static function at 0x*, called by combine", name));
}

TEST(a_baseline_may_have_a_library_for_each_component) {
    g_autofree char *core = compile("libLLVMCore.so", "-DC_API -Wl,-soname,libLLVMCore.so");
    g_autofree char *flags =
        g_strdup_printf("-Wl,--no-as-needed,-rpath,$ORIGIN -L'%s' -lLLVMCore", scratch);
    g_autofree char *whole = compile("libLLVM.so", flags);
    g_autoptr(GPtrArray) files = baseline_files(whole, NULL);
    assert_int_equal(files->len, 2);
    assert_string_equal(((elf_file *)files->pdata[1])->path, core);
}

static void expect_refusal(const char *baseline, const char *cause) {
    g_autoptr(GError) error = NULL;
    assert_null(change_find(probes, baseline, &error));
    assert_non_null(strstr(error->message, cause));
}

TEST(a_baseline_must_be_an_llvm) {
    g_autofree char *other = compile("other.so", "");
    expect_refusal(other, "is not a libLLVM");
    assert_int_equal(truncate(other, 5000), 0);
    expect_refusal(other, "is not a whole shared library");
    expect_refusal("README.md", "is not a whole shared library");
    expect_refusal("no-such-library.so", "no-such-library.so");
}

TEST(a_library_is_the_same_as_itself) {
    g_autoptr(code_change) change = change_find(probes, llvm_loaded()->file, NULL);
    assert_true(change_is_empty(change));
    assert_false(change_is_data_only(change));
}

// The baseline is a copy of the loaded library, with other bytes at one address.
static code_change *change_from_patched(const uint8_t *address, const uint8_t *bytes, size_t size) {
    Dl_info place;
    assert_true(dladdr(address, &place));
    g_autoptr(elf_file) file = elf_open(place.dli_fname, NULL);
    const size_t length = g_mapped_file_get_length(file->mapping);
    g_autofree uint8_t *copy = g_memdup2(file->bytes, length);
    const uint64_t in_file = address - (const uint8_t *)place.dli_fbase;
    FOR_EACH_SECTION(it, file) {
        if (it->sh_flags & SHF_ALLOC && in_file - it->sh_addr < it->sh_size)
            memcpy(copy + it->sh_offset + (in_file - it->sh_addr), bytes, size);
    }
    g_autofree char *path = g_build_filename(scratch, "patched.so", NULL);
    assert_true(g_file_set_contents_full(path, (char *)copy, (gssize)length,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return change_find(probes, path, NULL);
}

static const uint8_t *exported(const char *name) {
    const uint8_t *address = dlsym(llvm_loaded()->handle, name);
    assert_non_null(address);
    return address;
}

TEST(five_bytes_of_llvm_are_one_block) {
    static const uint8_t returns_true[] = {0xb8, 1, 0, 0, 0};
    const uint8_t *call = exported("_ZN4llvm12verifyModuleERKNS_6ModuleEPNS_11raw_ostreamEPb");
    struct x86_instruction x86;
    for (; x86_decode(call, 32, &x86) && *call != 0xe8; call += x86.length)
        continue;
    g_autoptr(code_change) change = change_from_patched(call, returns_true, sizeof returns_true);
    assert_int_equal(change->functions->len, 1);
    assert_false(change_is_data_only(change) || change->wide);
    const struct changed_function *function = (void *)change->functions->data;
    g_autofree char *name = change_function_name(change, function);
    assert_string_equal(name, "llvm::verifyModule");

    uint32_t site, callee, caller;
    assert_true(image_offset(coverage_image(probes), (uintptr_t)call, &site));
    assert_int_equal(function->differing->len, 1);
    const uint32_t block = g_array_index(function->differing, uint32_t, 0);
    assert_in_range(site, coverage_block_offset(probes, block),
                    coverage_block_offset(probes, block + 1) - 1);
    assert_int_equal(change->weights[block], WEIGHT_MOST);
    const uint32_t last = function->first_block + function->block_count - 1;
    assert_int_equal(change->weights[last], WEIGHT_FUNCTION);

    callee = site + x86.length + x86.displacement;
    assert_true(
        image_offset(coverage_image(probes), (uintptr_t)exported("LLVMVerifyModule"), &caller));
    uint32_t neighbours = 0, named_neighbours = 0;
    for (uint32_t i = 0; i < coverage_block_count(probes); i++) {
        const uint32_t offset = coverage_block_offset(probes, i);
        neighbours += change->weights[i] == WEIGHT_NEIGHBOUR;
        named_neighbours +=
            change->weights[i] == WEIGHT_NEIGHBOUR && (offset == callee || offset == caller);
    }
    assert_int_equal(named_neighbours, 2);
    assert_true(neighbours < coverage_block_count(probes) / 100);

    g_autofree uint8_t *reached = g_malloc0(bitmap_size(coverage_block_count(probes)));
    assert_int_equal(change_reach(change, reached).functions_entered, 0);
    reached[last / 8] |= 1 << last % 8;
    struct change_reach reach = change_reach(change, reached);
    assert_true(reach.functions_entered == 1 && reach.blocks == 1 && reach.blocks_reached == 0);
    reached[block / 8] |= 1 << block % 8;
    assert_int_equal(change_reach(change, reached).blocks_reached, 1);
}

TEST(one_byte_of_llvms_data_is_found) {
    const char *(*intrinsic_name)(unsigned, size_t *) =
        dlsym(llvm_loaded()->handle, "LLVMIntrinsicGetName");
    size_t length;
    const char *name = intrinsic_name(LLVMLookupIntrinsicID("llvm.assume", 11), &length);
    g_autoptr(code_change) change =
        change_from_patched((const uint8_t *)name + length - 1, (const uint8_t *)"E", 1);
    assert_true(change_is_data_only(change));
    assert_true(change->functions->len < 100);
}

static int set_up(void **state) {
    if (load_llvm(state) != 0)
        return -1;
    scratch = g_dir_make_tmp("diverge-change-XXXXXX", NULL);
    probes = coverage_prepare(NULL);
    return scratch && probes ? 0 : -1;
}

static int tear_down(G_GNUC_UNUSED void **state) {
    remove_tree(scratch);
    g_free(scratch);
    return 0;
}

int main(void) {
    g_autofree char *compiler = g_find_program_in_path("cc");
    if (!compiler) {
        print_message("SKIP: cc is not installed\n");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_has_only_moved_is_the_same),
        cmocka_unit_test(an_assertions_place_does_not_count),
        cmocka_unit_test(a_change_does_not_spread_to_callers),
        cmocka_unit_test(a_call_counts_by_what_it_calls),
        cmocka_unit_test(data_goes_to_the_functions_that_refer_to_it),
        cmocka_unit_test(data_that_no_function_refers_to_still_differs),
        cmocka_unit_test(only_the_blocks_of_an_edit_differ),
        cmocka_unit_test(a_file_that_the_baseline_lacks_is_all_new),
        cmocka_unit_test(a_static_function_is_named_by_its_caller),
        cmocka_unit_test(a_baseline_may_have_a_library_for_each_component),
        cmocka_unit_test(a_baseline_must_be_an_llvm),
        cmocka_unit_test(a_library_is_the_same_as_itself),
        cmocka_unit_test(five_bytes_of_llvm_are_one_block),
        cmocka_unit_test(one_byte_of_llvms_data_is_found),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
