/*
 * What the kernels are compared with, on the task of FilterBenchmark.java.
 * Usage: rivals liquid|gd TAPS. Prints nanoseconds a sample.
 */
#include <complex.h>
#include <liquid/liquid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SAMPLES = 4096, RUNS = 5 };
static const double RUN_SECONDS = 0.02;

static double reference[SAMPLES], value[SAMPLES];
static volatile double sink;

static int taps, start;
static double *weights, *line;
static eqlms_rrrf equalizer;

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

static void liquid_pass(void) {
  for (int n = 0; n < SAMPLES; n++) {
    float prediction;
    eqlms_rrrf_push(equalizer, (float)reference[n]);
    eqlms_rrrf_execute(equalizer, &prediction);
    eqlms_rrrf_step(equalizer, (float)value[n], prediction);
    sink = prediction;
  }
}

/* The pragma lets the compiler reorder the sum, without which it would not vectorise it. */
static void gd_pass(void) {
  const int count = taps;
  const double rate = 0.02 / count;
  double *restrict w = weights;
  for (int n = 0; n < SAMPLES; n++) {
    if (start == 0) {
      start = count;
      memcpy(line + count, line, count * sizeof *line);
    }
    line[--start] = reference[n];
    const double *restrict x = line + start;
    double prediction = 0;
#pragma omp simd reduction(+ : prediction)
    for (int i = 0; i < count; i++) prediction += w[i] * x[i];
    double gain = 2 * rate * (value[n] - prediction);
    for (int i = 0; i < count; i++) w[i] += gain * x[i];
    sink = prediction;
  }
}

static double time_run(void (*pass)(void)) {
  double began = seconds(), elapsed;
  long passes = 0;
  do {
    pass();
    passes++;
  } while ((elapsed = seconds() - began) < RUN_SECONDS);
  return 1e9 * elapsed / (passes * SAMPLES);
}

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

int main(int argc, char **argv) {
  if (argc != 3 || (taps = atoi(argv[2])) < 1) {
    fprintf(stderr, "usage: rivals liquid|gd TAPS\n");
    return 2;
  }
  for (int n = 0; n < SAMPLES; n++) reference[n] = randnf();
  for (int n = 0; n < SAMPLES; n++) {
    double earlier = reference[(n + SAMPLES - 2) % SAMPLES];
    value[n] = 0.8 * reference[n] - 0.4 * earlier + 0.1 * randnf();
  }
  weights = calloc(taps, sizeof *weights);
  line = calloc(2 * taps, sizeof *line);
  equalizer = eqlms_rrrf_create(NULL, taps);
  eqlms_rrrf_set_bw(equalizer, 0.1f);

  void (*pass)(void) = strcmp(argv[1], "liquid") == 0 ? liquid_pass : gd_pass;
  double times[RUNS];
  time_run(pass);
  for (int run = 0; run < RUNS; run++) times[run] = time_run(pass);
  qsort(times, RUNS, sizeof *times, ascending);
  printf("%f\n", times[RUNS / 2]);
  return 0;
}
