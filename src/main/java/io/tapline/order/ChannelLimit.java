package io.tapline.order;

import io.tapline.channel.Channel;
import io.tapline.channel.ChannelLayout;
import io.tapline.channel.Model;
import io.tapline.channel.Reject;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import java.util.IdentityHashMap;
import java.util.OptionalInt;

/**
 * Keeps count of the channels, and refuses new ones past a number or an amount of memory. Without
 * it, a producer that puts an id in the name would end the job, and every restart of it.
 */
public final class ChannelLimit {
  /** Names that have had only controls get a room of their own, at least this large. */
  private static final int MIN_AWAITED = 100_000;

  private final long maxChannels;
  private final long maxBytes;
  private final String refusal;
  private final IdentityHashMap<Model, Integer> usualLengths = new IdentityHashMap<>();
  private long channels;
  private long bytes;
  private long awaited;

  private ChannelLimit(long maxChannels, long maxBytes, String refusal) {
    this.maxChannels = maxChannels;
    this.maxBytes = maxBytes;
    this.refusal = refusal;
  }

  /** Takes so many channels. */
  public static ChannelLimit ofCount(long channels) {
    return new ChannelLimit(
        channels, Long.MAX_VALUE, "it is new, and job.max-channels has been reached");
  }

  /** Takes channels until their footprints add up to so many bytes. */
  public static ChannelLimit ofBytes(long bytes) {
    return new ChannelLimit(
        Long.MAX_VALUE,
        bytes,
        "it is new, and memory holds no more. If its name is no mistake, give the job more heap or RocksDB, or set job.max-channels");
  }

  /** Whether it refuses nothing. */
  public boolean isBoundless() {
    return maxChannels == Long.MAX_VALUE && maxBytes == Long.MAX_VALUE;
  }

  /** Whether a new channel would be refused. */
  public boolean isFull() {
    return channels >= maxChannels || bytes >= maxBytes;
  }

  /** Counts a name that has had only a control, if there is room for one more. */
  public boolean await() {
    boolean hasRoom = bytes < maxBytes && awaited < Math.max(MIN_AWAITED, maxChannels);
    awaited += hasRoom ? 1 : 0;
    return hasRoom;
  }

  /** Frees the place of such a name at its first sample. One from before a restart had none. */
  public void endWait() {
    awaited = Math.max(0, awaited - 1);
  }

  /** How much of the limit is used, from 0; past 1 if the channels are older than the limit. */
  public double usage() {
    return isBoundless()
        ? 0
        : Math.max((channels + 0.0) / Math.max(1, maxChannels), (bytes + 0.0) / maxBytes);
  }

  public long channels() {
    return channels;
  }

  /** Counts channels that come, or with a negative number go. */
  public void addChannels(long count) {
    channels += count;
  }

  /** Counts memory that channels take, or with a negative number give back. */
  public void addBytes(long count) {
    bytes += count;
  }

  /** What a channel's state may grow to, from its length now. One yet to start counts as usual. */
  public long fullSize(Channel channel, int length) {
    OptionalInt room = ChannelLayout.roomToGrow(channel);
    long window = (long) channel.model().mseWindow() * Double.BYTES;
    if (room.isPresent()) {
      return window + length + room.getAsInt();
    }
    return window
        + (ChannelLayout.overrides(channel).isEmpty()
            ? usualLengths.computeIfAbsent(channel.model(), ChannelLimit::usualLength)
            : usualLength(channel.model()));
  }

  private static int usualLength(Model model) {
    Channel channel = new Channel(model);
    channel.process(Sample.of("", 0, 0));
    return channel.save().length + ChannelLayout.roomToGrow(channel).orElse(0);
  }

  /** The reject for an input whose channel has no room. */
  public Reject refuse(Timed input) {
    return Reject.of(input, Reject.Reason.TOO_MANY_CHANNELS, refusal);
  }
}
