package io.tapline.channel;

/**
 * A sample with a reference signal that was rejected. It gives no output, and keeps the channel's
 * delay line in step.
 *
 * @param channel the channel's name
 * @param time the sample's
 * @param reference the reference signal's value; NaN if that was what could not be used
 * @param origin where the sample came from
 */
public record Skip(String channel, long time, double reference, Origin origin) implements Timed {}
