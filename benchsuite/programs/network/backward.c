#include "layers.h"

#include <math.h>

void backward_inputs(float *to_in, const float *to_out, const float *weights, Shape shape)
{
    int width = shape.channels;
    for (int s = 0; s < shape.samples; s++)
        for (int p = 0; p < shape.positions; p++) {
            int row = (s * shape.positions + p) * width;
            for (int i = 0; i < width; i++)
                to_in[row + i] = 0;
            for (int o = 0; o < width; o++)
                for (int i = 0; i < width; i++)
                    to_in[row + i] += to_out[row + o] * weights[o * width + i];
        }
}

void backward_weights(float *slopes, const float *to_out, const float *in, Shape shape)
{
    int width = shape.channels, rows = shape.samples * shape.positions;
    for (int o = 0; o < width; o++) {
        for (int i = 0; i < width; i++)
            slopes[o * width + i] = 0;
        for (int row = 0; row < rows; row++)
            for (int i = 0; i < width; i++)
                slopes[o * width + i] += to_out[row * width + o] * in[row * width + i];
    }
}

void backward_activate(float *to_in, const float *to_out, const float *out, int count)
{
    for (int i = 0; i < count; i++)
        to_in[i] = to_out[i] * (1 - out[i] * out[i]);
}

void backward_scale(float *to_in, const float *scales, Shape shape)
{
    for (int row = 0; row < shape.samples * shape.positions; row++)
        for (int i = 0; i < shape.channels; i++)
            to_in[row * shape.channels + i] *= scales[row];
}

void optimizer_step(float *weights, float *momenta, float *spreads, const float *slopes, int count)
{
    for (int i = 0; i < count; i++) {
        momenta[i] = 0.9f * momenta[i] + 0.1f * slopes[i];
        spreads[i] = 0.99f * spreads[i] + 0.01f * slopes[i] * slopes[i];
        weights[i] -= 0.002f * momenta[i] / (sqrtf(spreads[i]) + 1e-6f);
    }
}
