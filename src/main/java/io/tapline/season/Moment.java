package io.tapline.season;

/**
 * How a sample stands to those before it.
 *
 * @param steps since the sample before; see {@link SampleClock#steps}
 * @param gap whether that is too long ago to go on from
 * @param moving false for a sensor that is stuck, which has not become calmer
 */
record Moment(double steps, boolean gap, boolean moving) {}
