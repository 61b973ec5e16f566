/* Follows an option's implied volatility from quote to quote. The two calls of cndf() in a price are
 * independent, as in blackscholes, and far too small to be worth a thread. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The cumulative normal distribution, from its Taylor series. */
static double cndf(double x)
{
    double term = x, sum = x;
    for (int k = 3; k < 30; k += 2) {
        term *= x * x / k;
        sum += term;
    }
    return 0.5 + sum * exp(-x * x / 2) * 0.3989422804014327;
}

static double call_price(double spot, double strike, double volatility)
{
    double d1 = log(spot / strike) / volatility + volatility / 2;
    double d2 = d1 - volatility;
    double held = cndf(d1);
    double exercised = cndf(d2);
    return spot * held - strike * exercised;
}

int main(int argc, char **argv)
{
    long quotes = argc > 1 ? atol(argv[1]) : 10000;
    double volatility = 0.3;
    for (long q = 0; q < quotes; q++) {
        double quoted = 9 + q % 17 * 0.1;
        volatility += (quoted - call_price(100, 102, volatility)) / 80;
    }
    printf("%.9f\n", volatility);
    return 0;
}
