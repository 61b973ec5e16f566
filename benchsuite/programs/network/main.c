/* network POSITIONS CHANNELS STEPS: trains a small network on a batch of two samples. */
#include "layers.h"

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 2, LAYERS = 3 };

typedef struct {
    float *weights, *momenta, *spreads;
    float *normal, *scales, *out;
} Layer;

static float *new_values(int count, float size)
{
    static unsigned state = 1;
    float *values = malloc((size_t)count * sizeof *values);
    if (!values)
        exit(1);
    for (int i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        values[i] = size * ((float)(state >> 16) / 32768 - 1);
    }
    return values;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    Shape shape = {SAMPLES, atoi(argv[1]), atoi(argv[2])};
    int rows = SAMPLES * shape.positions, count = rows * shape.channels;
    int weights = shape.channels * shape.channels;
    float *in = new_values(count, 1), *wanted = new_values(count, 0.5f);
    float *errors = new_values(count, 0), *spare = new_values(count, 0), *slopes = new_values(weights, 0);
    Layer layers[LAYERS];
    for (Layer *layer = layers; layer < layers + LAYERS; layer++) {
        layer->weights = new_values(weights, 0.1f);
        layer->momenta = new_values(weights, 0);
        layer->spreads = new_values(weights, 0);
        layer->normal = new_values(count, 0);
        layer->scales = new_values(rows, 0);
        layer->out = new_values(count, 0);
    }
    for (int step = atoi(argv[3]); step > 0; step--) {
        for (Layer *layer = layers; layer < layers + LAYERS; layer++) {
            forward_normalize(layer->normal, layer->scales, layer > layers ? layer[-1].out : in, shape);
            forward_dense(spare, layer->normal, layer->weights, shape);
            forward_activate(layer->out, spare, count);
        }
        forward_errors(errors, layers[LAYERS - 1].out, wanted, count);
        for (int i = LAYERS - 1; i >= 0; i--) {
            backward_activate(spare, errors, layers[i].out, count);
            backward_weights(slopes, spare, layers[i].normal, shape);
            backward_inputs(errors, spare, layers[i].weights, shape);
            backward_scale(errors, layers[i].scales, shape);
            optimizer_step(layers[i].weights, layers[i].momenta, layers[i].spreads, slopes, weights);
        }
    }
    double loss = 0;
    for (int i = 0; i < count; i++)
        loss += (layers[LAYERS - 1].out[i] - wanted[i]) * (layers[LAYERS - 1].out[i] - wanted[i]);
    printf("loss %.7f\n", loss / count);
    return 0;
}
