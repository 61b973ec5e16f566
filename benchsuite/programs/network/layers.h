/* The layers of a network. Values are stored by sample, then position, then channel. */
#ifndef LAYERS_H
#define LAYERS_H

typedef struct {
    int samples, positions, channels;
} Shape;

void forward_dense(float *out, const float *in, const float *weights, Shape shape);
void forward_normalize(float *out, float *scales, const float *in, Shape shape);
void forward_activate(float *out, const float *in, int count);
void forward_errors(float *errors, const float *out, const float *wanted, int count);

void backward_inputs(float *to_in, const float *to_out, const float *weights, Shape shape);
void backward_weights(float *slopes, const float *to_out, const float *in, Shape shape);
void backward_activate(float *to_in, const float *to_out, const float *out, int count);
void backward_scale(float *to_in, const float *scales, Shape shape);

void optimizer_step(float *weights, float *momenta, float *spreads, const float *slopes, int count);

#endif
