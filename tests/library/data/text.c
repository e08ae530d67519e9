#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void characters(void) {
    unsigned sum = 0;
    for (int c = EOF; c < 256; c++) {
        const int answers[] = {!!isalnum(c), !!isalpha(c), !!isblank(c), !!iscntrl(c),
                               !!isdigit(c), !!isgraph(c), !!islower(c), !!isprint(c),
                               !!ispunct(c), !!isspace(c), !!isupper(c), !!(isxdigit)(c),
                               tolower(c),   (toupper)(c), toupper(c)};
        for (size_t i = 0; i < sizeof answers / sizeof *answers; i++)
            sum = sum * 31 + answers[i];
    }
    printf("%u\n", sum);
}

static void numbers(void) {
    static const char *const texts[] = {"  -42x",
                                        "0x1F",
                                        "0x",
                                        "017",
                                        "+",
                                        "9223372036854775808",
                                        "-9223372036854775808",
                                        "99999999999999999999",
                                        "1e3",
                                        ".5e-2e",
                                        "0x1.8p1",
                                        "0x.8p1",
                                        "nan(a_1)x",
                                        "nan(",
                                        "-inf",
                                        "1e999",
                                        "1e-999",
                                        "0.1",
                                        "2.2250738585072014e-308",
                                        "9007199254740993",
                                        "1.7976931348623157e308",
                                        "."};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        char *end;
        errno = 0;
        const long whole = strtol(texts[i], &end, 0);
        printf("%ld [%s] %d ", whole, end, errno);
        errno = 0;
        const double real = strtod(texts[i], &end);
        printf("%a [%s] %s ", real == real ? real : -1, end, strerror(errno));
        printf("%lu\n", strtoul(texts[i], NULL, 36));
    }
    printf("%d %g %d %ld\n", atoi(" 12"), atof("2.5"), div(-7, 2).rem, ldiv(9, 4).quot);
}

static void scanning(void) {
    int a = 0, b = 0, used = 0;
    char word[16] = "", rest[16] = "", c = '?';
    double x = 0;
    float y = 0;
    unsigned char small = 0;
    printf("%d ",
           sscanf("12, -0x1f hello 2.5e1 7", "%d,%i %15s %lf%f%n", &a, &b, word, &x, &y, &used));
    printf("%d %d %s %g %g %d\n", a, b, word, x, y, used);
    printf("%d ", sscanf("key=a-b;ff 100% 12345", "%[^=]=%[a-c-]%c%hhx %*d%% %3d", word, rest, &c,
                         &small, &a));
    printf("%s %s %c %d %d\n", word, rest, c, small, a);
    printf("%d %d %d\n", sscanf("  ", "%d", &a), sscanf("x", "%d", &a),
           sscanf("1", "%d %d", &a, &b));
}

struct entry {
    int key;
    char name;
};

static int by_key(const void *left, const void *right) {
    return ((const struct entry *)left)->key - ((const struct entry *)right)->key;
}

static void sorting(void) {
    struct entry entries[21];
    printf("%d ", rand());
    srand(4000000000);
    for (int i = 0; i < 21; i++)
        entries[i] = (struct entry){rand() % 12, 'a' + i};
    qsort(entries, 21, sizeof *entries, by_key);
    for (int i = 0; i < 21; i++)
        printf("%d%c ", entries[i].key, entries[i].name);
    for (struct entry wanted = {-1, 0}; wanted.key < 13; wanted.key++) {
        const struct entry *found = bsearch(&wanted, entries, 21, sizeof *entries, by_key);
        putchar(found ? found->name : '-');
    }
    puts("");
}

int main(void) {
    characters();
    numbers();
    scanning();
    sorting();
    char line[] = ",one, two,,three ";
    for (char *word = strtok(line, ", "); word; word = strtok(NULL, ", "))
        fprintf(stdout, "<%s>", word);
    fprintf(stderr, "not %s\n", "shown");
    fputs("nor this\n", stderr);
    assert(strcasecmp("Abc", "aBC") == 0 && strncasecmp("abc", "ABD", 3) < 0);
    printf(" %d %d", getchar(), fgets(line, sizeof line, stdin) == NULL);
    printf(" %d\n", !!feof(stdin));
    return 3;
}
