package io.tapline.format.schema;

import io.tapline.channel.Reject.Reason;
import io.tapline.format.BadRecord;
import io.tapline.format.RecentMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What a registry has said of each id. It asks in the background, and so seldom about ids that it
 * does not have that junk on a topic cannot flood it.
 */
final class Registry implements AutoCloseable {
  private static final int MAX_REMEMBERED = 10_000;

  /** Answers of "unknown": so many at once, and then so many a second. */
  private static final double BURST = 100;

  private static final double RATE = 10;

  /** An unknown id may have been registered after this long. */
  private static final long FORGET_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** Ids are given out in turn, so one this near to a known one is worth waiting for. */
  private static final int NEAR = 100;

  /** So is one that has come this often. */
  private static final int OFTEN = 10;

  private static final class Lookup {
    @Nullable Future<WriterSchema> answer;
    @Nullable WriterSchema schema;
    @Nullable BadRecord fault;
    long answeredAt;
    int turnedAway;
  }

  private final RegistryClient client;
  private final ExecutorService asker =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("schema registry").daemon().factory());
  private final Map<Object, Lookup> lookups = new RecentMap<>(MAX_REMEMBERED);

  /** With those that registries start from. */
  private final NavigableSet<Long> knownIds = new TreeSet<>(List.of(0L, 100_000L));

  private double allowance = BURST;
  private long refilledAt = System.nanoTime();

  Registry(RegistryClient client) {
    this.client = client;
  }

  /** Whether {@link #get} would return at once. If not, it sees to that. */
  boolean isReady(Object id) {
    Lookup lookup = lookups.computeIfAbsent(id, _ -> new Lookup());
    if (lookup.schema != null) {
      return true;
    }
    if (lookup.answer != null) {
      return lookup.answer.isDone() && take(id, lookup, lookup.answer);
    }
    if (lookup.fault != null && System.nanoTime() - lookup.answeredAt < FORGET_NANOS) {
      return true;
    }
    if (mayAsk()) {
      lookup.answer = asker.submit(() -> client.fetch(id));
      return false;
    }
    return lookup.fault != null || !(isNear(id) || lookup.turnedAway >= OFTEN);
  }

  WriterSchema get(Object id) throws BadRecord {
    while (!isReady(id)) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
    Lookup lookup = lookups.computeIfAbsent(id, _ -> new Lookup());
    if (lookup.schema != null) {
      return lookup.schema;
    }
    if (lookup.fault != null) {
      throw lookup.fault;
    }
    lookup.turnedAway++;
    throw new BadRecord(
        Reason.UNKNOWN_SCHEMA,
        "schema "
            + id
            + " was not looked up, since it came in a flood of ids that the registry does not have");
  }

  private boolean take(Object id, Lookup lookup, Future<WriterSchema> answer) {
    lookup.answer = null;
    lookup.answeredAt = System.nanoTime();
    if (answer.state() == Future.State.SUCCESS) {
      lookup.schema = answer.resultNow();
      allowance++;
      if (id instanceof Integer number) {
        knownIds.add((long) number);
      }
    } else if (answer.exceptionNow() instanceof BadRecord fault) {
      lookup.fault = fault;
    } else {
      throw new IllegalStateException("cannot fetch schema " + id, answer.exceptionNow());
    }
    return true;
  }

  private boolean mayAsk() {
    long now = System.nanoTime();
    allowance = Math.min(BURST, allowance + RATE * (now - refilledAt) / 1e9);
    refilledAt = now;
    boolean may = allowance >= 1;
    allowance -= may ? 1 : 0;
    return may;
  }

  private boolean isNear(Object id) {
    return id instanceof Integer number
        && !knownIds.subSet((long) number - NEAR, (long) number + NEAR).isEmpty();
  }

  @Override
  public void close() {
    asker.shutdownNow();
    client.close();
  }
}
