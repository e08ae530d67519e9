#include "harness/cli/cli.h"
#include "mutators/engine/mutate.h"
#include "support/files.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

enum { DEFAULT_COUNT = 100, MOST_CASES = 10000000 };

int command_gen(int argc, char **argv) {
    g_autofree char *folder = NULL, *seed_text = NULL, *count_text = NULL;
    g_auto(GStrv) families = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "The folder to write to", "DIR"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed_text, "Chooses the cases (default: 1)", "N"},
        {"count", 0, 0, G_OPTION_ARG_FILENAME, &count_text, "How many (default: 100)", "K"},
        {"family", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &families,
         "arith, phi, eh, statepoint, vararg or abi (default: all)", "F"},
        G_OPTION_ENTRY_NULL,
    };
    const struct command_line line = {
        .operands = "",
        .description = "Writes cases that verify and have a defined result, each with a\n"
                       "configuration of its own. The same seed and LLVM give the same files.\n\n"
                       "  diverge gen -o cases --seed 7 --count 50 --family phi\n"
                       "  diverge check cases/*.ll",
        .options = entries,
    };
    g_strfreev(cli_parse(&line, argc, argv));
    if (!folder)
        cli_usage_error("gen needs a folder: -o DIR");
    uint64_t seed = seed_text ? cli_number("--seed", seed_text, 0, G_MAXUINT64) : 1;
    uint64_t count = count_text ? cli_number("--count", count_text, 0, MOST_CASES) : DEFAULT_COUNT;
    struct mutate_options options = mutate_defaults();
    options.families = cli_families(families);

    g_autoptr(GError) error = NULL;
    if (!make_folder(folder, &error))
        cli_usage_error("%s", error->message);
    for (uint64_t i = 0; i < count; i++) {
        g_autoptr(GBytes) text = generate_case(XXH3_64bits_withSeed(&i, sizeof i, seed), &options);
        g_autofree char *path = g_strdup_printf("%s/%" PRIu64 "-%05" PRIu64 ".ll", folder, seed, i);
        if (!write_file(path, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text), &error))
            cli_usage_error("%s", error->message);
    }
    printf("wrote %" PRIu64 " case%s to %s\n", count, count == 1 ? "" : "s", folder);
    return EXIT_FINE;
}
