package io.tapline.watch;

import io.tapline.channel.Alarm;
import io.tapline.channel.Output;
import io.tapline.config.Settings;
import io.tapline.format.output.OutputDecoder;
import io.tapline.kafka.Topics;
import io.tapline.page.Story;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * Passes episodes on to Alertmanager, each at least once. At every start it reads the whole alarms
 * topic, to know what is open. The offsets of a consumer group of its own say what was passed on.
 */
public final class AlertRelay implements AutoCloseable {
  /** Alertmanager keeps alerts only in memory, so the open ones are sent again this often. */
  private static final long REPEAT_MILLIS = 30_000;

  private static final long RETRY_MILLIS = 1000;
  private static final long LONG_AGO = 1;
  private static final int BATCH = 500;

  /** With so many waiting, the rest wait in Kafka. */
  private static final int MAX_UNSENT = 50_000;

  /** Beyond Alertmanager's own wait, for its notification to get under way. */
  private static final long HOLD_MARGIN_MILLIS = 2000;

  private final Alertmanager receiver;
  private final String page;
  private final Consumer<String> warnings;
  private final TopicTail tail;
  private final Workers workers = new Workers();
  private final Map<AlarmBoard.Slot, Alert> open = new HashMap<>();
  private final Set<Alert> unsent = new LinkedHashSet<>();

  /** Where each partition's news starts. What is before it has been passed on, or is old. */
  private final Map<Integer, Long> newsFrom = new HashMap<>();

  private Map<TopicPartition, OffsetAndMetadata> committed = Map.of();
  private boolean started;
  private boolean firstRun;
  private boolean mayCommit = true;
  private long holdMillis;
  private long repeatAt;
  private long commitAt;
  private String trouble = "";

  /**
   * Starts to pass them on.
   *
   * @param page the address of the live page, for each alert to link to
   */
  public AlertRelay(
      Settings settings, Alertmanager receiver, String page, Consumer<String> warnings) {
    this.receiver = receiver;
    this.page = page;
    this.warnings = warnings;
    Map<String, Object> group =
        Map.of(ConsumerConfig.GROUP_ID_CONFIG, settings.job().name() + "-watch");
    tail =
        new TopicTail(
            TopicTail.consumer(settings.kafka(), group), settings.kafka().alarms(), Long.MAX_VALUE);
    workers.start(() -> run(settings.kafka().alarms()));
  }

  private void run(String topic) throws InterruptedException {
    try (tail) {
      while (true) {
        try {
          if (!started) {
            findNews(topic);
          }
          if (unsent.size() < MAX_UNSENT) {
            tail.poll().forEach(this::take);
          } else {
            Thread.sleep(RETRY_MILLIS);
          }
          if (hasReadHistory() || unsent.size() >= MAX_UNSENT) {
            deliver();
            commit();
          }
          report(tail.status().problem());
        } catch (IOException e) {
          report(
              "Alertmanager cannot take alerts, which will wait: "
                  + (e.getMessage() == null ? "no connection" : e.getMessage()));
          repeatAt = 0;
          Thread.sleep(RETRY_MILLIS);
        } catch (KafkaException _) {
          // The tail names the problem at its next look.
          Thread.sleep(RETRY_MILLIS);
        }
      }
    }
  }

  private void report(String now) {
    if (!now.equals(trouble)) {
      warnings.accept(now.isEmpty() ? "alerts are being passed on" : now);
    }
    trouble = now;
  }

  private void findNews(String topic) {
    Set<TopicPartition> partitions = Set.copyOf(Topics.partitions(tail.consumer, topic));
    Map<TopicPartition, Long> ends = tail.consumer.endOffsets(partitions);
    Map<TopicPartition, OffsetAndMetadata> saved = new HashMap<>();
    try {
      saved.putAll(tail.consumer.committed(partitions));
    } catch (AuthorizationException e) {
      forgoCommits(e);
    }
    saved.values().removeIf(offset -> offset == null);
    firstRun = saved.isEmpty();
    ends.forEach((partition, end) -> {
      long offset =
          saved.getOrDefault(partition, new OffsetAndMetadata(firstRun ? end : 0)).offset();
      // One past the end is from a topic that has been made anew.
      newsFrom.put(partition.partition(), offset > end ? 0 : offset);
    });
    started = true;
  }

  private boolean hasReadHistory() {
    return !tail.consumer.assignment().isEmpty()
        && tail.consumer.assignment().stream()
            .allMatch(
                one -> tail.consumer.position(one) >= newsFrom.getOrDefault(one.partition(), 0L));
  }

  private void take(ConsumerRecord<byte[], byte[]> record) {
    List<Output> outputs = OutputDecoder.decode(record.key(), record.value());
    if (outputs.isEmpty() || !(outputs.getFirst() instanceof Alarm alarm)) {
      return;
    }
    boolean isNews = record.offset() >= newsFrom.getOrDefault(record.partition(), 0L);
    Alert alert = open.remove(AlarmBoard.Slot.of(alarm));
    if (alert == null || !alert.story.goesOnWith(alarm)) {
      alert = new Alert(Story.of(alarm), record.partition(), record.timestamp());
    }
    alert.story = alert.story.then(alarm);
    alert.changedAt = record.timestamp();
    if (!isNews && !(firstRun && alert.story.isOpen())) {
      alert.firedAt = LONG_AGO;
    }
    if (alert.story.isOpen()) {
      open.put(AlarmBoard.Slot.of(alarm), alert);
    }
    // With no offsets to go by, one that closed lately may still be firing.
    boolean mayLinger =
        firstRun
            && !alert.story.isOpen()
            && System.currentTimeMillis() - alert.changedAt < Alertmanager.LIFETIME.toMillis();
    if ((isNews || mayLinger) && unsent.add(alert)) {
      alert.unsentOffset = record.offset();
    }
  }

  /** One that resolved within Alertmanager's wait would reach nobody, so it fires for that long. */
  private void deliver() throws IOException, InterruptedException {
    long now = System.currentTimeMillis();
    if (now >= repeatAt && hasReadHistory()) {
      long wait = receiver.groupWait().toMillis();
      holdMillis = wait == 0 ? 0 : wait + HOLD_MARGIN_MILLIS;
      send(open.values(), false);
      send(unsent.stream().filter(alert -> now - alert.firedAt < holdMillis).toList(), false);
      repeatAt = now + REPEAT_MILLIS;
    }
    send(
        unsent.stream().filter(alert -> alert.story.isOpen() || alert.firedAt == 0).toList(),
        false);
    send(unsent.stream().filter(alert -> now - alert.firedAt > holdMillis).toList(), true);
  }

  private void send(Collection<Alert> alerts, boolean resolved)
      throws IOException, InterruptedException {
    for (List<Alert> batch : alerts.stream().gather(Gatherers.windowFixed(BATCH)).toList()) {
      receiver.send(batch, resolved, page);
      for (Alert alert : batch) {
        alert.firedAt = alert.firedAt == 0 ? System.currentTimeMillis() : alert.firedAt;
        if (resolved || alert.story.isOpen()) {
          unsent.remove(alert);
        }
      }
    }
  }

  private void commit() {
    Map<Integer, Long> waiting = new HashMap<>();
    unsent.forEach(alert -> waiting.merge(alert.partition, alert.unsentOffset, Math::min));
    Map<TopicPartition, OffsetAndMetadata> done = new HashMap<>();
    for (TopicPartition one : tail.consumer.assignment()) {
      long offset = waiting.getOrDefault(one.partition(), tail.consumer.position(one));
      done.put(
          one, new OffsetAndMetadata(Math.max(offset, newsFrom.getOrDefault(one.partition(), 0L))));
    }
    // The broker forgets offsets that are not committed again for a week.
    if (mayCommit && (!done.equals(committed) || commitAt != repeatAt)) {
      try {
        tail.consumer.commitSync(done);
      } catch (AuthorizationException e) {
        forgoCommits(e);
      }
      committed = done;
      commitAt = repeatAt;
    }
  }

  private void forgoCommits(AuthorizationException refusal) {
    mayCommit = false;
    warnings.accept(
        "episodes that open and close while watch is down will not be passed on: "
            + refusal.getMessage());
  }

  @Override
  public void close() {
    workers.close();
  }
}
