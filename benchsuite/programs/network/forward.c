#include "layers.h"

#include <math.h>

void forward_dense(float *out, const float *in, const float *weights, Shape shape)
{
    int width = shape.channels;
    for (int s = 0; s < shape.samples; s++)
        for (int p = 0; p < shape.positions; p++) {
            int row = (s * shape.positions + p) * width;
            for (int o = 0; o < width; o++) {
                float sum = 0;
                for (int i = 0; i < width; i++)
                    sum += in[row + i] * weights[o * width + i];
                out[row + o] = sum;
            }
        }
}

void forward_normalize(float *out, float *scales, const float *in, Shape shape)
{
    int width = shape.channels;
    for (int s = 0; s < shape.samples; s++)
        for (int p = 0; p < shape.positions; p++) {
            int at = s * shape.positions + p;
            float squares = 1e-5f;
            for (int i = 0; i < width; i++)
                squares += in[at * width + i] * in[at * width + i];
            scales[at] = 1 / sqrtf(squares / width);
            for (int i = 0; i < width; i++)
                out[at * width + i] = in[at * width + i] * scales[at];
        }
}

void forward_activate(float *out, const float *in, int count)
{
    for (int i = 0; i < count; i++)
        out[i] = tanhf(in[i]);
}

void forward_errors(float *errors, const float *out, const float *wanted, int count)
{
    for (int i = 0; i < count; i++)
        errors[i] = out[i] - wanted[i];
}
