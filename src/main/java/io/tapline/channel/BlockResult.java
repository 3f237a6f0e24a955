package io.tapline.channel;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * What one block gave.
 *
 * @param block the samples
 * @param n the count of the first sample's result
 * @param residuals one for each sample; NaN where a self-tuning model had seen nothing
 * @param mse the rolling MSE at the block's end; NaN if there is no residual yet
 * @param alarms the indexes of the samples that raised an alarm
 * @param event what else happened within the block
 * @param severity the highest of its samples'
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every number.
public record BlockResult(
    Block block, long n, double[] residuals, double mse, int[] alarms, Event event, double severity)
    implements Output {

  @Override
  public Map<String, String> tags() {
    return block.origin().tags();
  }

  /** The same as two results, of which only the second has the MSE. Needs two samples or more. */
  public List<BlockResult> halves() {
    int middle = residuals.length / 2;
    return List.of(
        part(0, middle, Double.NaN, event), part(middle, residuals.length, mse, Event.NONE));
  }

  private BlockResult part(int from, int to, double partMse, Event partEvent) {
    int[] partAlarms =
        Arrays.stream(alarms).filter(i -> i >= from && i < to).map(i -> i - from).toArray();
    return new BlockResult(
        block.part(from, to),
        n + from,
        Arrays.copyOfRange(residuals, from, to),
        partMse,
        partAlarms,
        partEvent,
        severity);
  }
}
