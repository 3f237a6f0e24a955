package io.tapline.channel;

/**
 * What one block gave.
 *
 * @param block the samples
 * @param n the count of the first sample's result
 * @param residuals one for each sample; NaN where a self-tuning model had seen nothing
 * @param mse the rolling MSE at the block's end; NaN if there is no residual yet
 * @param alarms the indexes of the samples that raised an alarm
 * @param event what else happened within the block
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every number.
public record BlockResult(
    Block block, long n, double[] residuals, double mse, int[] alarms, Event event)
    implements Output {}
