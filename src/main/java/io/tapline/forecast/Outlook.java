package io.tapline.forecast;

/**
 * The values that are expected at even steps from now, with their ranges.
 *
 * @param step milliseconds between entries; NaN for a channel with no times
 * @param values the first is one step ahead
 * @param lower for each value
 * @param upper for each value
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every number.
public record Outlook(double step, double[] values, double[] lower, double[] upper) {}
