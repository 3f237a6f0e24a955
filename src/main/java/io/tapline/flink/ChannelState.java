package io.tapline.flink;

import io.tapline.channel.Channel;
import io.tapline.channel.ChannelLayout;
import io.tapline.channel.Model;
import io.tapline.mse.MsePageStore;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * One channel as keyed state holds it. It is overwritten in place: on the heap backend a new array
 * for each sample would live long enough to fill the old generation.
 */
public final class ChannelState {
  static final long RETIRED = -1;

  /**
   * A channel grows until a page of its MSE window is full, so its buffer grows by this part at a
   * time.
   */
  private static final int GROWTH_DIVISOR = 8;

  /** The job's running time at the channel's last input, or {@link #RETIRED}. */
  private long lastActive;

  private byte[] buffer;
  private int length;

  ChannelState() {
    this(0, new byte[0]);
  }

  private ChannelState(long lastActive, byte[] bytes) {
    this.lastActive = lastActive;
    buffer = bytes;
    length = bytes.length;
  }

  /** Names this state, for the job and for Flink's State Processor API. */
  public static ValueStateDescriptor<ChannelState> descriptor() {
    return new ValueStateDescriptor<>("channel", new ChannelStateSerializer());
  }

  /** A copy of the channel's bytes, as {@link ChannelLayout} lays them out. */
  public byte[] bytes() {
    return Arrays.copyOf(buffer, length);
  }

  /** Whether the model was dropped for silence, leaving only the count of results. */
  public boolean isRetired() {
    return lastActive == RETIRED;
  }

  long lastActive() {
    return lastActive;
  }

  int length() {
    return length;
  }

  Channel restore(Function<Map<String, String>, Model> model, MsePageStore pages) {
    return ChannelLayout.read(new StateReader(buffer, length), model, pages);
  }

  void overwrite(Channel channel, long newLastActive, StateWriter writer) {
    ChannelLayout.write(channel, writer);
    lastActive = newLastActive;
    length = writer.size();
    if (buffer.length < length || buffer.length > 2 * length) {
      buffer = new byte[buffer.length == 0 ? length : length + length / GROWTH_DIVISOR];
    }
    writer.takeInto(buffer);
  }

  ChannelState copy() {
    ChannelState copy = new ChannelState(lastActive, buffer.clone());
    copy.length = length;
    return copy;
  }

  /** Writes the time of last activity (8 bytes), the channel's length (4) and its bytes. */
  void write(DataOutputView out) throws IOException {
    out.writeLong(lastActive);
    out.writeInt(length);
    out.write(buffer, 0, length);
  }

  static ChannelState read(DataInputView in) throws IOException {
    ChannelState state = new ChannelState(in.readLong(), new byte[in.readInt()]);
    in.readFully(state.buffer);
    return state;
  }
}
