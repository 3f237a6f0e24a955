package io.tapline.channel;

import java.util.Map;

/**
 * What one sample gave. Every number is finite, except that {@code prediction}, {@code residual},
 * {@code mse}, {@code lower} and {@code upper} are NaN unless {@link #hasPrediction()}.
 *
 * @param channel the channel's name
 * @param n the channel's count of results from 1, never reset
 * @param time the sample's time
 * @param value the sample's value
 * @param prediction made before the value was learned
 * @param residual value - prediction
 * @param mse the mean of the latest squared residuals, this one included
 * @param score the residual's size in robust standard deviations of earlier residuals
 * @param alarm true when an episode opens
 * @param event what else happened
 * @param lower the lower end of the range that was expected before the value was seen
 * @param upper its upper end
 * @param severity how unusual the channel is now; an episode opens when this passes 1
 * @param tags the sample's
 */
public record Result(
    String channel,
    long n,
    long time,
    double value,
    double prediction,
    double residual,
    double mse,
    double score,
    boolean alarm,
    Event event,
    double lower,
    double upper,
    double severity,
    Map<String, String> tags)
    implements Output {

  /** False for the first sample that a self-tuning model sees. */
  public boolean hasPrediction() {
    return !Double.isNaN(prediction);
  }
}
