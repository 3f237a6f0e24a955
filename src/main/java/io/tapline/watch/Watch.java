package io.tapline.watch;

import io.tapline.channel.Alarm;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Forecast;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.config.KafkaSettings;
import io.tapline.format.RecentMap;
import io.tapline.format.output.OutputDecoder;
import io.tapline.page.LatestPoints;
import io.tapline.page.Owner;
import io.tapline.page.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;

/** What a job's topics say now. Each has a thread, so that no flood of results delays an alarm. */
public final class Watch implements AutoCloseable {
  private static final long MAX_FLEET_BYTES = 256 << 20;
  private static final int HEAP_DIVISOR = 3;
  private static final int MAX_FOCUSED = 32;
  private static final int MAX_FORECASTS_BEHIND = 2000;

  final AlarmBoard board = new AlarmBoard();
  final Fleet fleet;
  final TopicTail results;
  final TopicTail alarms;

  /** When the job wrote the newest result; 0 before any is read. */
  volatile long latestResult;

  private final KafkaSettings kafka;
  private final Map<Owner, Focus> focused = new RecentMap<>(MAX_FOCUSED);
  private final BlockingDeque<Owner> toSearch = new LinkedBlockingDeque<>();
  private final Workers workers = new Workers();

  /** Starts to follow the topics, whether or not the broker is there yet. */
  public Watch(KafkaSettings kafka) {
    this.kafka = kafka;
    long bytes = Math.min(MAX_FLEET_BYTES, Runtime.getRuntime().maxMemory() / HEAP_DIVISOR);
    fleet = new Fleet(bytes);
    results = tail(kafka.output(), bytes / LatestPoints.POINT_BYTES / 2);
    alarms = tail(kafka.alarms(), Long.MAX_VALUE);
    for (TopicTail tail : List.of(results, alarms, tail(kafka.forecasts(), MAX_FORECASTS_BEHIND))) {
      workers.start(() -> follow(tail));
    }
    workers.start(this::searchHistories);
  }

  /** What is known of a channel or group. The first call has its history searched for. */
  synchronized Focus focusOn(Owner owner) {
    Focus focus = focused.get(owner);
    if (focus == null) {
      focus = new Focus();
      fleet.pointsOf(owner).forEach(focus::add);
      focused.put(owner, focus);
      toSearch.removeIf(waiting -> !focused.containsKey(waiting));
      toSearch.addFirst(owner);
    }
    return focus;
  }

  private TopicTail tail(String topic, long maxBehind) {
    return new TopicTail(TopicTail.consumer(kafka, Map.of()), topic, maxBehind);
  }

  private void follow(TopicTail tail) throws InterruptedException {
    try (tail) {
      while (true) {
        for (ConsumerRecord<byte[], byte[]> record : tail.poll()) {
          OutputDecoder.decode(record.key(), record.value()).forEach(this::take);
          if (tail == results) {
            latestResult = Math.max(latestResult, record.timestamp());
          }
        }
      }
    }
  }

  private synchronized void take(Output output) {
    if (output instanceof Alarm alarm) {
      board.add(alarm);
    } else if (output instanceof Forecast forecast) {
      ifFocused(new Owner(forecast.channel(), false), focus -> focus.setForecast(forecast));
    }
    pointsOf(
        output,
        (owner, point) -> {
          fleet.add(owner, point);
          ifFocused(owner, focus -> focus.add(point));
        });
  }

  private void ifFocused(Owner owner, java.util.function.Consumer<Focus> action) {
    Optional.ofNullable(focused.get(owner)).ifPresent(action);
  }

  private static void pointsOf(Output output, BiConsumer<Owner, Point> points) {
    switch (output) {
      case Result result -> points.accept(new Owner(result.channel(), false), Point.of(result));
      case GroupResult result -> points.accept(new Owner(result.group(), true), Point.of(result));
      case BlockResult result -> {
        Owner owner = new Owner(result.block().channel(), false);
        Point.ofEach(result, point -> points.accept(owner, point));
      }
      case Alarm _, Forecast _, Reject _ -> {}
    }
  }

  private void searchHistories() throws InterruptedException {
    try (TopicTail reader = tail(kafka.output(), 0)) {
      while (true) {
        Owner owner = toSearch.takeFirst();
        try {
          search(reader.consumer, owner, focusOn(owner));
        } catch (KafkaException _) {
          // The page says what is wrong, since the tails meet it too.
          Thread.sleep(TopicTail.PATIENCE);
          toSearch.addLast(owner);
        }
      }
    }
  }

  private void search(Consumer<byte[], byte[]> consumer, Owner owner, Focus focus) {
    Lookback.search(
        consumer,
        kafka.output(),
        owner.name(),
        outputs -> {
          List<Point> older = new ArrayList<>();
          for (Output output : outputs) {
            pointsOf(
                output,
                (whose, point) -> {
                  if (whose.equals(owner)) {
                    older.add(point);
                  }
                });
          }
          return focus.addOlder(older);
        });
    if (!owner.isGroup()) {
      Lookback.search(
          consumer,
          kafka.forecasts(),
          owner.name(),
          outputs -> {
            if (!outputs.isEmpty() && outputs.getLast() instanceof Forecast forecast) {
              focus.offerOlderForecast(forecast);
            }
            return outputs.isEmpty();
          });
    }
    focus.endSearch();
  }

  @Override
  public void close() {
    workers.close();
  }
}
