package io.tapline.flink;

import org.apache.flink.api.common.state.ValueStateDescriptor;

/**
 * One channel as keyed state holds it. It is immutable, so a snapshot in progress needs no copy.
 *
 * @param lastActive the job's running time at the channel's last input, or {@link #RETIRED}
 * @param bytes as {@link io.tapline.channel.ChannelLayout} lays them out
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
public record ChannelState(long lastActive, byte[] bytes) {
  static final long RETIRED = -1;

  /** Names this state, for the job and for Flink's State Processor API. */
  public static ValueStateDescriptor<ChannelState> descriptor() {
    return new ValueStateDescriptor<>("channel", new ChannelStateSerializer());
  }

  /** Whether the model was dropped for silence, leaving only the count of results. */
  public boolean isRetired() {
    return lastActive == RETIRED;
  }
}
