package io.tapline.flink.runtime;

import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * Decides when silent channels are retired. Its clock is the job's running time, which stands still
 * while no samples arrive. Flink's state TTL would instead erase every model in a long outage.
 */
public final class Retirement {
  private static final long TICK_MILLIS = 1000;

  /** A gap between samples counts up to this long, so that slow streams also move the clock. */
  private static final long MAX_GAP_MILLIS = 600_000;

  /** No gap counts for more than this part of the limit, so that no outage can decide it. */
  private static final int GAPS_PER_LIMIT = 10;

  /** A sweep reads every channel, so a channel may outstay the limit by this part of it. */
  private static final int SWEEPS_PER_LIMIT = 4;

  private final ListState<Long> state;
  private final long limit;
  private long now;
  private long lastSweep;
  private long samplesAtLastTick;
  private long gap;

  public Retirement(OperatorStateStore store, Duration limit) throws Exception {
    this.limit = limit.toMillis();
    state = store.getUnionListState(new ListStateDescriptor<>("running-time", Types.LONG));
    // The slowest clock, so that a rescale ages no channel.
    now = Long.MAX_VALUE;
    for (long time : state.get()) {
      now = time > 0 ? Math.min(now, time) : now;
    }
    now = now == Long.MAX_VALUE ? 0 : now;
  }

  /** The running time in milliseconds. */
  public long now() {
    return now;
  }

  /** Starts the clock if there is a limit. The timer calls back in the task's own thread. */
  public void start(
      ProcessingTimeService timers,
      LongSupplier samples,
      ThrowingConsumer<Long, Exception> retireSilentSince) {
    if (limit > 0) {
      var _ =
          timers.scheduleWithFixedDelay(
              time -> tick(samples.getAsLong(), retireSilentSince), TICK_MILLIS, TICK_MILLIS);
    }
  }

  public void snapshot() throws Exception {
    state.update(List.of(now));
  }

  private void tick(long samples, ThrowingConsumer<Long, Exception> retireSilentSince)
      throws Exception {
    gap += TICK_MILLIS;
    if (samples == samplesAtLastTick) {
      return;
    }
    long before = now;
    now += Math.min(gap, Math.max(TICK_MILLIS, Math.min(MAX_GAP_MILLIS, limit / GAPS_PER_LIMIT)));
    gap = 0;
    samplesAtLastTick = samples;
    // Channels heard in this tick carry the time before it.
    if (before > limit && before - lastSweep >= limit / SWEEPS_PER_LIMIT) {
      lastSweep = before;
      retireSilentSince.accept(before - limit);
    }
  }
}
