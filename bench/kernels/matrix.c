// Floating point and addressing.
#include <stdio.h>

enum { SIZE = 90 };

static double left[SIZE][SIZE], right[SIZE][SIZE];

int main(void) {
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            left[row][column] = (double)(row - column) / 7;
            right[row][column] = (double)(row + column) / 3;
        }
    }
    double total = 0;
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            for (int k = 0; k < SIZE; k++) {
                const double product = left[row][k] * right[k][column];
                total += product;
            }
        }
    }
    printf("%d\n", (int)total);
    return 0;
}
