package io.tapline.channel;

import java.util.Map;

/**
 * What a channel expects from now on. Entry i, from 0, is for {@code time + (i + 1) * step}.
 *
 * @param channel the channel's name
 * @param n the result after which it was made
 * @param time that of the latest sample that was not late, or {@link Timed#NO_TIME}
 * @param step milliseconds; NaN if the samples have no times, and each entry is then one sample
 * @param values the values that are expected
 * @param lower the lower end of each one's range
 * @param upper the upper end
 * @param tags those of the channel's latest sample
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every number.
public record Forecast(
    String channel,
    long n,
    long time,
    double step,
    double[] values,
    double[] lower,
    double[] upper,
    Map<String, String> tags)
    implements Output {}
