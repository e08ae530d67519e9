#include <complex.h>
#include <math.h>
#include <stdio.h>

int main(void) {
    static const double points[] = {-7.5, -1,      -0.3, -0.0, 1e-9, 0.5, 1, 2, 3.141592653589793,
                                    100,  INFINITY};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++) {
        const double x = points[i];
        int exponent;
        double whole;
        const double results[] = {exp(x),          exp2(x),         expm1(x),
                                  log(x),          log2(x),         log10(x),
                                  log1p(x),        cbrt(x),         sin(x),
                                  cos(x),          tan(x),          asin(x),
                                  acos(x),         atan(x),         sinh(x),
                                  cosh(x),         tanh(x),         pow(x, 3),
                                  pow(x, -0.7),    pow(1.5, x),     pow(x, 71),
                                  atan2(x, -2),    atan2(0, x),     hypot(x, 3),
                                  fdim(x, 1),      remainder(x, 2), frexp(x, &exponent),
                                  modf(x, &whole), nextafter(x, 1)};
        for (size_t k = 0; k < sizeof results / sizeof *results; k++) {
            if (isnan(results[k]))
                printf("nan ");
            else
                printf("%.14g ", results[k]);
        }
        printf("%d %g %g\n", isfinite(x) ? exponent : 0, whole, expf(x));
    }
    volatile double two = 2;
    const double complex z = (1 + two * I) * (3 - I) / (two + I);
    printf("%g %g %g\n", creal(z), cimag(z), cabs(z));
}
