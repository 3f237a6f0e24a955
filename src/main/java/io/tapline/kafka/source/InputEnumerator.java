package io.tapline.kafka.source;

import io.tapline.config.KafkaSettings;
import io.tapline.config.Settings;
import io.tapline.kafka.KafkaFaults;
import io.tapline.kafka.source.SourceEvents.Layout;
import io.tapline.kafka.source.SourceEvents.Pace;
import io.tapline.kafka.source.SourceEvents.Progress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the input partitions, gives each to a reader, and keeps the readers level. */
final class InputEnumerator implements SplitEnumerator<InputSplit, Catalog> {
  private static final Logger LOG = LoggerFactory.getLogger(InputEnumerator.class);

  /** Samples of a new topic are late by this much at most. */
  private static final long DISCOVERY_MILLIS = 10_000;

  /**
   * Producers learn of new partitions as they refresh their metadata: most in 5 minutes, some 10.
   */
  private static final Duration PRODUCERS_SETTLE = Duration.ofMinutes(10);

  private final Settings settings;
  private final SplitEnumeratorContext<InputSplit> context;
  private final Catalog catalog;
  private final Map<Integer, Progress> progress = new HashMap<>();
  private final Map<Integer, Layout> toldLayout = new HashMap<>();
  private final Map<Integer, Pace> toldPace = new HashMap<>();

  private final CheckpointCost checkpointCost = new CheckpointCost();

  /** Null at first, when Flink may still hold the word of an enumerator that has failed. */
  private @Nullable Boolean toldBacklog;

  /** Null until the start. */
  private @Nullable Discovery discovery;

  /** The input topics that exist. Null before they are listed, and again after a reader fails. */
  private @Nullable Map<String, TopicShape> present;

  InputEnumerator(Settings settings, SplitEnumeratorContext<InputSplit> context, Catalog catalog) {
    this.settings = settings;
    this.context = context;
    this.catalog = catalog;
  }

  @Override
  public void start() {
    discovery = new Discovery(settings, catalog.topics);
    context.callAsync(discovery::list, this::take, 0, DISCOVERY_MILLIS);
  }

  private void take(Map<String, Discovery.Found> listing, @Nullable Throwable error) {
    if (error instanceof RetriableException) {
      LOG.warn("waiting for Kafka at {}, which does not answer", settings.kafka().servers());
      return;
    }
    if (error != null) {
      throw KafkaFaults.classify(new FlinkRuntimeException(error), settings.kafka());
    }
    KafkaSettings kafka = settings.kafka();
    // A hash, since a list of topics may be longer than state has room for.
    String subscription = Integer.toHexString(Objects.hash(kafka.inputs(), kafka.inputPattern()));
    boolean subscribedBefore = subscription.equals(catalog.subscription);
    catalog.subscription = subscription;
    Map<String, TopicShape> shapes = new HashMap<>();
    listing.forEach((name, found) -> shapes.put(name, note(name, found, subscribedBefore)));
    present = Map.copyOf(shapes);
    announce();
  }

  private TopicShape note(String topic, Discovery.Found found, boolean subscribedBefore) {
    TopicShape shape = found.shape();
    TopicShape earlier = catalog.topics.get(topic);
    long now = System.currentTimeMillis();
    if (earlier != null && shape.isSameTopicAs(earlier)) {
      if (shape.partitions() > earlier.partitions()) {
        LOG.info("the topic {} has grown to {} partitions", topic, shape.partitions());
        catalog.mergeUntil = now + PRODUCERS_SETTLE.toMillis();
      } else if (shape.id().equals(earlier.id())) {
        shape = earlier;
      }
    } else if (found.mayHaveGrown()) {
      catalog.mergeUntil = Math.max(catalog.mergeUntil, now);
    }
    catalog.topics.put(topic, shape);
    // What came into being since the job subscribed was input from its first record, so any that
    // is gone was lost. What the job has only now been pointed at starts wherever it starts.
    Map<TopicPartition, Long> starts =
        subscribedBefore && earlier == null ? Map.of() : found.starts();
    for (int index = 0; index < shape.partitions(); index++) {
      TopicPartition partition = new TopicPartition(topic, index);
      if (catalog.known.add(partition)) {
        catalog.unassigned.add(
            new InputSplit(
                partition, shape.id(), starts.getOrDefault(partition, 0L), InputSplit.NO_EPOCH));
      }
    }
    return shape;
  }

  @Override
  public void addReader(int subtask) {
    announce();
  }

  /** Flink calls this for every reader that fails, even one with no splits to give back. */
  @Override
  public void addSplitsBack(List<InputSplit> splits, int subtask) {
    catalog.unassigned.addAll(splits);
    progress.remove(subtask);
    toldLayout.remove(subtask);
    toldPace.remove(subtask);
    // It may have failed because a topic has changed.
    if (present != null && discovery != null) {
      present = null;
      context.callAsync(discovery::list, this::take);
    }
  }

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    progress.put(subtask, (Progress) event);
    announce();
    paceCheckpoints();
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    checkpointCost.complete(checkpointId, System.currentTimeMillis());
    paceCheckpoints();
  }

  /** Flink's interval for a backlog also suits state that is slow to save. */
  private void paceCheckpoints() {
    boolean behind = progress.values().stream().anyMatch(Progress::behind);
    if (behind) {
      checkpointCost.forget();
    }
    Boolean relaxed = behind || checkpointCost.isHigh();
    if (!relaxed.equals(toldBacklog)) {
      toldBacklog = relaxed;
      context.setIsProcessingBacklog(relaxed);
    }
  }

  private void announce() {
    if (present == null) {
      return;
    }
    Pace pace = progress.values().stream().map(Progress::pace).reduce(Pace.OF_NONE, Pace::and);
    Layout layout = new Layout(present, catalog.mergeUntil);
    if (pace.partitions() != layout.partitions()) {
      pace = Pace.UNKNOWN;
    } else if (progress.values().stream()
        .allMatch(one -> one.mergedUntil() == catalog.mergeUntil)) {
      catalog.mergeUntil = 0;
      layout = new Layout(present, 0);
    }
    for (int subtask : context.registeredReaders().keySet()) {
      if (!layout.equals(toldLayout.put(subtask, layout))) {
        context.sendEventToSourceReader(subtask, layout);
      }
      assignTo(subtask);
      if (!pace.equals(toldPace.put(subtask, pace))) {
        context.sendEventToSourceReader(subtask, pace);
      }
    }
  }

  private void assignTo(int subtask) {
    Predicate<InputSplit> isTheirs = split -> ownerOf(split.partition()) == subtask;
    List<InputSplit> splits = catalog.unassigned.stream().filter(isTheirs).toList();
    if (!splits.isEmpty()) {
      catalog.unassigned.removeIf(isTheirs);
      context.assignSplits(new SplitsAssignment<>(Map.of(subtask, splits)));
    }
  }

  /** A topic's partitions go round the readers, from a place that its name picks. */
  private int ownerOf(TopicPartition partition) {
    return Math.floorMod(
        (long) partition.topic().hashCode() + partition.partition(), context.currentParallelism());
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {}

  @Override
  public Catalog snapshotState(long checkpointId) {
    checkpointCost.start(checkpointId, System.currentTimeMillis());
    return catalog.copy();
  }

  @Override
  public void close() {
    if (discovery != null) {
      discovery.close();
    }
  }
}
