/* Anneals the place of one element of a chip. Its cost is that of a wire through all of its inputs plus
 * that of a wire through all of its outputs: the shape of routing_cost_given_loc in canneal. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double x, y;
} Location;

typedef struct {
    int inputs, outputs;
    Location *fan_in, *fan_out;
} Element;

static double routing_cost(const Element *element, Location place)
{
    double in_cost = 0, out_cost = 0;
    Location tap = place;
    for (int i = 0; i < element->inputs; i++) {
        double dx = element->fan_in[i].x - tap.x, dy = element->fan_in[i].y - tap.y;
        double length = sqrt(dx * dx + dy * dy);
        tap.x += dx / (2 + length);
        tap.y += dy / (2 + length);
        in_cost += length;
    }
    Location branch = place;
    for (int i = 0; i < element->outputs; i++) {
        double dx = element->fan_out[i].x - branch.x, dy = element->fan_out[i].y - branch.y;
        double length = sqrt(dx * dx + dy * dy);
        branch.x += dx / (3 + length);
        branch.y += dy / (3 + length);
        out_cost += length;
    }
    double total = in_cost + out_cost;
    return total;
}

static Location *scatter(int count, int stride)
{
    Location *pins = malloc(count * sizeof *pins);
    for (int i = 0; i < count; i++)
        pins[i] = (Location){i * stride % 401, i * (stride + 6) % 397};
    return pins;
}

int main(int argc, char **argv)
{
    int pins = argc > 1 ? atoi(argv[1]) : 2000, moves = argc > 2 ? atoi(argv[2]) : 5;
    Element element = {pins, pins - pins / 8, scatter(pins, 31), scatter(pins, 47)};
    Location place = {0, 0};
    double cost = INFINITY;
    for (int move = 0; move < moves; move++) {
        Location tried = {place.x + move * 5 % 13 - 4, place.y + move * 3 % 11 - 3};
        double tried_cost = routing_cost(&element, tried);
        if (tried_cost < cost + 10.0 / (1 + move)) {
            place = tried;
            cost = tried_cost;
        }
    }
    printf("%.0f %.0f %.4f\n", place.x, place.y, cost);
    free(element.fan_in);
    free(element.fan_out);
    return 0;
}
