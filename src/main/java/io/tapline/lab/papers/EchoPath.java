package io.tapline.lab.papers;

/**
 * An impulse response for a filter to learn.
 *
 * @param name its name in tables
 * @param response newest tap first
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every number.
record EchoPath(String name, double[] response) {
  /** Hoyer's measure: 0 if all taps are of one size, 1 if only one is not zero. */
  double sparseness() {
    double root = Math.sqrt(response.length);
    return (root - RuleUnderTest.norm1(response) / Math.sqrt(RuleUnderTest.energy(response)))
        / (root - 1);
  }
}
