#include "harness/cli/cli.h"
#include "ir/libllvm/library.h"
#include "oracles/check/check.h"

#include <locale.h>
#include <stdio.h>

static const struct command {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
#define COMMAND(id, name, summary) {name, summary, command_##id},
#include "harness/cli/commands.def"
#undef COMMAND
};

static void print_usage(FILE *stream) {
    fputs("diverge finds, explains and shrinks LLVM bugs.\n\n"
          "Usage:\n  diverge COMMAND [OPTION...]\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (commands[i].summary)
            fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
    }
    fputs("\n'diverge COMMAND --help' describes one. To start:\n"
          "  diverge fuzz -o campaign --time 10m\n",
          stream);
}

static void print_version(void) {
    puts("diverge " DIVERGE_VERSION);
    const GArray *installed = llvm_installed();
    for (unsigned i = 0; i < installed->len; i++) {
        const struct llvm_library *library = &g_array_index(installed, struct llvm_library, i);
        printf("LLVM %u  %s\n", library->major, library->path);
    }
}

static int run_command(int argc, char **argv) {
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(commands[i].name, argv[0]) != 0)
            continue;
        const int status = commands[i].run(argc, argv);
        check_release_child();
        if (fflush(stdout) != 0 || ferror(stdout))
            cli_usage_error("cannot write to standard output");
        return status;
    }
    cli_usage_error("unknown command '%s'; 'diverge --help' lists them", argv[0]);
}

int main(int argc, char **argv) {
    // Only the character set: numbers must print the same everywhere.
    setlocale(LC_CTYPE, "C.UTF-8");
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        print_version();
        return EXIT_FINE;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[1])) {
        if (argc > 2)
            return run_command(2, (char *[]){argv[2], (char[]){"--help"}, NULL});
        print_usage(stdout);
        return EXIT_FINE;
    }
    // `diverge --llvm 19 check FILE` means `diverge check --llvm 19 FILE`.
    const int leading = strcmp(argv[1], "--llvm") == 0 ? 2 : g_str_has_prefix(argv[1], "--llvm=");
    if (leading && argc > leading + 1) {
        char *name = argv[leading + 1];
        memmove(argv + 2, argv + 1, leading * sizeof *argv);
        argv[1] = name;
    }
    return run_command(argc - 1, argv + 1);
}
