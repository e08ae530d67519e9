#include "harness/cli/cold.h"

#include "harness/campaign/coverage/components.h"
#include "harness/campaign/coverage/image.h"
#include "harness/campaign/coverage/sources.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/measurement.h"
#include "harness/cli/cli.h"
#include "ir/library.h"

#include <stdio.h>

enum { FUNCTIONS_SHOWN = 10 };

static const char description[] =
    "Prints as JSON the source files of LLVM with the most blocks that a campaign has not\n"
    "reached, and the coldest functions of each. The names come from static libraries of the\n"
    "same build as the libLLVM that the campaign ran on.\n\n"
    "  diverge internal cold campaign $(llvm-config --libdir)/libLLVM{X86CodeGen,ipo}.a | c++filt";

struct sighting {
    unsigned times, reached, total;
};

// From each struct source_place to its struct sighting.
static GHashTable *sight_functions(const sources *known, const coverage *probes,
                                   const measurement *measured) {
    struct image image;
    image_find(&image, NULL); // The probes were made from it.
    GHashTable *sightings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    uint32_t block = 0;
    for (unsigned i = 0; i < image.functions->len; i++) {
        struct code_range range = g_array_index(image.functions, struct code_range, i);
        struct sighting sighting = {.times = 1};
        for (; block < measured->block_count &&
               coverage_block_address(probes, block) < (uintptr_t)image.code + range.end;
             block++, sighting.total++)
            sighting.reached += bitmap_has(measured->reached, block);
        const struct source_place *place =
            sources_find(known, image.code + range.start, range.end - range.start);
        struct sighting *earlier = g_hash_table_lookup(sightings, place);
        if (earlier)
            earlier->times++;
        else if (place)
            g_hash_table_insert(sightings, (void *)place, g_memdup2(&sighting, sizeof sighting));
    }
    image_clear(&image);
    return sightings;
}

// {FILE: [{"name", "reached", "total"}]}. Code that occurs twice could be anyone's.
static json_t *functions_by_file(GHashTable *sightings) {
    json_t *files = json_object();
    GHashTableIter all;
    g_hash_table_iter_init(&all, sightings);
    for (void *key, *value; g_hash_table_iter_next(&all, &key, &value);) {
        const struct source_place *place = key;
        const struct sighting *sighting = value;
        if (sighting->times > 1)
            continue;
        if (!json_object_get(files, place->file))
            json_object_set_new_nocheck(files, place->file, json_array());
        json_array_append_new(json_object_get(files, place->file),
                              json_pack("{so si si}", "name", json_text(place->function, -1),
                                        "reached", sighting->reached, "total", sighting->total));
    }
    return files;
}

static json_int_t sum_of(const json_t *rows, const char *key) {
    json_int_t sum = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        sum += json_integer_value(json_object_get(json_array_get(rows, i), key));
    return sum;
}

static json_t *coldest_files(json_t *files) {
    g_autoptr(json_t) rows = json_array();
    const char *file;
    json_t *functions;
    json_object_foreach(files, file, functions) {
        json_array_append_new(rows, json_pack("{so sI sI so}", "name", json_text(file, -1),
                                              "reached", sum_of(functions, "reached"), "total",
                                              sum_of(functions, "total"), "functions",
                                              coldest_rows(functions, FUNCTIONS_SHOWN)));
    }
    return coldest_rows(rows, G_MAXUINT);
}

int command_cold(int argc, char **argv) {
    const GOptionEntry entries[] = {G_OPTION_ENTRY_NULL};
    const struct command_line line = {"DIR LIBRARY.a...", description, entries, 2,
                                      G_MAXUINT,          false};
    g_auto(GStrv) operands = cli_parse(&line, argc, argv);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) campaign = folder_describe(operands[0], &error);
    const coverage *probes = campaign ? coverage_prepare(&error) : NULL;
    if (!probes)
        cli_usage_error("%s", error->message);
    g_autofree char *build = coverage_build_name(probes);
    g_autoptr(measurement) measured = measurement_new();
    measurement_load(measured, operands[0], build);
    if (measured->block_count != coverage_block_count(probes))
        cli_usage_error("%s has no coverage of %s; choose another with --llvm", operands[0],
                        llvm_loaded()->path);

    g_autoptr(sources) known = sources_new();
    for (char **path = operands + 1; *path; path++) {
        if (!sources_add_library(known, *path, &error))
            cli_usage_error("%s", error->message);
    }
    g_autoptr(GHashTable) sightings = sight_functions(known, probes, measured);
    g_autoptr(json_t) files = functions_by_file(sightings);
    if (json_object_size(files) == 0)
        cli_usage_error("none of the libraries' code is in %s", llvm_loaded()->path);
    g_autoptr(json_t) answer = coldest_files(files);
    json_dumpf(answer, stdout, JSON_INDENT(1));
    putchar('\n');
    return EXIT_FINE;
}
