#include "harness/import/pack.h"

#include "harness/import/cover.h"
#include "support/files.h"
#include "support/rng.h"
#include "tests/import/helpers.h"

TEST(a_pack_reads_back) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "corpus", NULL);
    g_autofree char *long_name = g_strdup_printf("%0150d.ll", 0);
    g_autoptr(GBytes) source = text_bytes("; text\n");
    g_autoptr(GPtrArray) pack = pack_new();
    pack_add(pack, long_name, source);
    assert_true(pack_write(path, pack, NULL));
    assert_true(file_is_pack(path));
    g_autoptr(GPtrArray) read = pack_read(path, NULL);
    remove_tree(folder);
    assert_int_equal(read->len, 1);
    const struct pack_entry *entry = read->pdata[0];
    assert_string_equal(entry->name, long_name);
    assert_true(g_bytes_equal(entry->source, source));
}

TEST(format_1_stays_readable) {
    g_autoptr(GPtrArray) pack = pack_read("tests/import/data/format-1.tar.gz", NULL);
    assert_non_null(pack);
    assert_int_equal(pack->len, 1);
    assert_string_equal(((struct pack_entry *)pack->pdata[0])->name, "seven.ll");
}

enum { CASES = 40, BLOCKS = 200, BLOCKS_A_CASE = 30 };

TEST(a_cover_keeps_every_block_and_no_spare_case) {
    struct rng rng = {test_seed()};
    for (unsigned round = 0; round < 50; round++) {
        bool reaches[CASES][BLOCKS] = {0};
        g_autoptr(cover) problem = cover_new();
        for (unsigned i = 0; i < CASES; i++) {
            uint32_t blocks[BLOCKS], count = 0;
            for (unsigned block = 0; block < BLOCKS; block++) {
                reaches[i][block] = rng_below(&rng, BLOCKS) < BLOCKS_A_CASE;
                if (reaches[i][block])
                    blocks[count++] = block * 1000;
            }
            cover_add(problem, blocks, count, rng_below(&rng, 100));
        }
        g_autoptr(GArray) chosen = cover_solve(problem);
        unsigned counts[BLOCKS] = {0}, covered = 0;
        for (unsigned block = 0; block < BLOCKS; block++) {
            for (unsigned i = 0; i < chosen->len; i++)
                counts[block] += reaches[g_array_index(chosen, unsigned, i)][block];
            covered += counts[block] > 0;
        }
        assert_int_equal(covered, cover_block_count(problem));
        for (unsigned i = 0; i < chosen->len; i++) {
            bool needed = false;
            for (unsigned block = 0; block < BLOCKS; block++)
                needed |= reaches[g_array_index(chosen, unsigned, i)][block] && counts[block] == 1;
            assert_true(needed);
        }
    }
}

TEST(a_cover_prefers_the_smaller_of_equals) {
    g_autoptr(cover) problem = cover_new();
    cover_add(problem, (uint32_t[]){1, 2}, 2, 900);
    cover_add(problem, (uint32_t[]){2, 1}, 2, 100);
    g_autoptr(GArray) chosen = cover_solve(problem);
    assert_int_equal(chosen->len, 1);
    assert_int_equal(g_array_index(chosen, unsigned, 0), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pack_reads_back),
        cmocka_unit_test(format_1_stays_readable),
        cmocka_unit_test(a_cover_keeps_every_block_and_no_spare_case),
        cmocka_unit_test(a_cover_prefers_the_smaller_of_equals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
