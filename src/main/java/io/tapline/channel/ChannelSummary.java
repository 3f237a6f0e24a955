package io.tapline.channel;

import io.tapline.filter.FilterSpec;
import io.tapline.filter.Shape;
import io.tapline.learner.Learner;
import io.tapline.mse.MsePageStore;
import io.tapline.state.StateReader;
import java.util.Optional;

/**
 * What a channel has learned.
 *
 * @param filter the rule, taps, eta and u
 * @param shape what the channel predicts from
 * @param count how many results it has given
 * @param lastTime the time of its last sample
 * @param mse its rolling MSE; NaN before the first residual
 * @param frozen whether adaptation is stopped
 * @param episode the id of the one that is open; of a silence, if two are
 * @param weights newest tap first
 * @param intercept what the filter adds to the weighted sum of its inputs, at the next sample
 * @param fitWarning which setting keeps the weights from fitting, if one does
 */
@SuppressWarnings("ArrayRecordComponent") // A list would box every number.
public record ChannelSummary(
    FilterSpec filter,
    Shape shape,
    long count,
    long lastTime,
    double mse,
    boolean frozen,
    Optional<String> episode,
    double[] weights,
    double intercept,
    Optional<String> fitWarning) {

  /** The channel as it is now; empty if it has learned nothing. */
  public static Optional<ChannelSummary> of(Channel channel) {
    return Optional.ofNullable(channel.learner).map(learner -> of(channel, learner));
  }

  /** What a saved channel has learned, whatever its settings were; empty if nothing. */
  public static Optional<ChannelSummary> of(byte[] state) {
    return of(ChannelLayout.read(new StateReader(state), null, MsePageStore.inMemory()));
  }

  private static ChannelSummary of(Channel channel, Learner learner) {
    return new ChannelSummary(
        channel.model().filter(),
        learner.shape,
        channel.count,
        channel.lastTime,
        learner.mse.mean(),
        channel.frozen,
        channel.episodes.openId(),
        learner.filter().weights(),
        learner.intercept(),
        learner.filter().fitWarning());
  }
}
