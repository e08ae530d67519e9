#include "tests/support/testing.h"

#include "harness/campaign/node.h"
#include "harness/campaign/shared_state.h"

#include <string.h>
#include <unistd.h>

enum { BLOCKS = 1001 };

static struct shared_state *new_shared_state(void) {
    int descriptor;
    struct shared_state *shared = shared_new(BLOCKS, &descriptor, NULL);
    assert_non_null(shared);
    close(descriptor);
    return shared;
}

static void save(const struct shared_state *shared, const char *folder, const char *writer) {
    g_autoptr(measurement) measured = shared_measurement(shared);
    assert_true(measurement_save(measured, folder, "build", writer, NULL));
}

static struct shared_state *restore(const char *folder) {
    g_autoptr(measurement) measured = measurement_new();
    measurement_load(measured, folder, "build");
    struct shared_state *shared = new_shared_state();
    shared_restore(shared, measured);
    return shared;
}

TEST(nodes_pool_their_coverage_and_damage_is_passed_over) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    struct shared_state *first = new_shared_state(), *second = new_shared_state();
    shared_reach(first, 3);
    shared_reach(second, 3);
    shared_reach(second, BLOCKS - 1);
    shared_claim(second, BLOCKS - 1);
    // These two hashes want the same slot.
    shared_add_case(first, (struct measured_case){.hash = 7, .size = 10, .is_parent = true});
    shared_add_case(second, (struct measured_case){.hash = 7 + CASE_SLOTS});
    shared_add_case(second, (struct measured_case){.hash = 7, .size = 10, .is_parent = true});
    save(first, folder, "first");
    save(second, folder, "second");

    struct shared_state *both = restore(folder);
    assert_int_equal(both->reached_count, 2);
    assert_true(shared_is_claimed(both, BLOCKS - 1));
    assert_false(shared_is_claimed(both, 3));
    assert_int_equal(both->case_count, 2);
    assert_int_equal(both->corpus_bytes, 10);
    assert_true(shared_find_case(both, 7)->measured.is_parent);
    assert_false(shared_find_case(both, 7 + CASE_SLOTS)->measured.is_parent);
    assert_null(shared_find_case(both, 8));

    g_autofree char *path = g_build_filename(folder, "coverage/build/second.bin", NULL), *bytes;
    size_t size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    bytes[size / 2] ^= 1;
    assert_true(write_file(path, bytes, size, NULL));
    assert_int_equal(restore(folder)->reached_count, 1);
    remove_tree(folder);
}

TEST(the_case_table_stops_growing_before_it_is_full) {
    struct shared_state *shared = new_shared_state();
    for (uint64_t hash = 1; hash <= CASE_SLOTS; hash++)
        shared_add_case(shared, (struct measured_case){.hash = hash});
    assert_true(shared_corpus_is_full(shared));
    assert_null(shared_find_case(shared, CASE_SLOTS + 1));
}

TEST(offers_arrive_once_and_in_order) {
    struct shared_state *shared = new_shared_state();
    enum origin origin;
    for (unsigned i = 0; i < 3 * OFFER_SLOTS; i++) {
        g_autofree char *text = g_strdup_printf("case %u", i);
        g_autoptr(GBytes) offered = text_bytes(text);
        shared_offer(shared, offered, ORIGIN_SEED);
        g_autoptr(GBytes) taken = shared_take_offer(shared, &origin);
        assert_true(g_bytes_equal(offered, taken));
        assert_int_equal(origin, ORIGIN_SEED);
        assert_null(shared_take_offer(shared, &origin));
    }
}

TEST(a_share_counts_only_this_run) {
    struct shared_state *shared = new_shared_state();
    shared->tally.microseconds[CPU_CODEGEN] = shared->starting_microseconds[CPU_CODEGEN] =
        1000000000;
    shared->tally.microseconds[CPU_TRIAGE] = 3000000;
    assert_false(shared_within_share(shared, CPU_TRIAGE, 20, 2));
    shared->tally.microseconds[CPU_CODEGEN] += 3000000;
    assert_true(shared_within_share(shared, CPU_TRIAGE, 20, 2));
}

TEST(a_long_history_stays_small_and_even) {
    enum { WEEK = 7 * 24 * 3600, STEP = 5 };
    g_autoptr(GArray) history = g_array_new(false, false, sizeof(struct history_point));
    for (unsigned seconds = 0; seconds <= WEEK; seconds += STEP) {
        struct history_point point = {.seconds = seconds};
        g_array_append_val(history, point);
        history_thin(history);
    }
    assert_in_range(history->len, 100, 512);
    const struct history_point *points = (const struct history_point *)history->data;
    assert_true(points[0].seconds == 0 && points[history->len - 1].seconds == WEEK);
    for (unsigned i = 1; i < history->len; i++)
        assert_true(points[i].seconds - points[i - 1].seconds < WEEK / 100.0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_pool_their_coverage_and_damage_is_passed_over),
        cmocka_unit_test(the_case_table_stops_growing_before_it_is_full),
        cmocka_unit_test(offers_arrive_once_and_in_order),
        cmocka_unit_test(a_share_counts_only_this_run),
        cmocka_unit_test(a_long_history_stays_small_and_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
