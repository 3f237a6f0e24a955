package io.tapline.kafka.source;

import io.tapline.channel.Input;
import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.kafka.Clients;
import io.tapline.kafka.ConsumerGroup;
import io.tapline.kafka.Topics;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.enumerator.subscriber.KafkaSubscriber;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The input topics as a stream of inputs. Flink's {@link KafkaSource} finds and assigns the
 * partitions and defines the state. The reader is Tapline's own, because the stock one cannot tell
 * when a partition has been read to its end, and skips deleted input without a word.
 *
 * <p>A watermark of T means: every record that could precede one read by wall-clock time T has been
 * emitted.
 */
public final class InputSource implements Source<Input, KafkaPartitionSplit, KafkaSourceEnumState> {
  private static final long serialVersionUID = 1;

  /** Samples on a new partition are late by this much at most. */
  static final long DISCOVERY_MILLIS = 10_000;

  private static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(2);

  private final Settings settings;
  private final boolean fresh;

  /**
   * Reads the topics that the settings name.
   *
   * @param fresh whether to start without state even though the consumer group has progress
   */
  public InputSource(Settings settings, boolean fresh) {
    this.settings = settings;
    this.fresh = fresh;
  }

  /** How much later than its successor an unordered record may reach its partition. */
  public static Duration patience(Settings settings) {
    return settings.input().reorder().isZero() ? DEFAULT_PATIENCE : settings.input().reorder();
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Input, KafkaPartitionSplit> createReader(SourceReaderContext context) {
    return new InputReader(settings, context);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context) {
    Discovery discovery = new Discovery(settings, !fresh);
    return new PacingEnumerator(
        stockSource(discovery).createEnumerator(context), context, discovery::partitionCount);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state)
      throws IOException {
    Discovery discovery = new Discovery(settings, false);
    return new PacingEnumerator(
        stockSource(discovery).restoreEnumerator(context, state),
        context,
        discovery::partitionCount);
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return stockSource(new Discovery(settings, false)).getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
    return stockSource(new Discovery(settings, false)).getEnumeratorCheckpointSerializer();
  }

  private KafkaSource<byte[]> stockSource(Discovery discovery) {
    return KafkaSource.<byte[]>builder()
        .setProperties(
            Clients.properties(
                settings.kafka(),
                Map.of(KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(), DISCOVERY_MILLIS)))
        .setGroupId(settings.job().name())
        .setKafkaSubscriber(discovery)
        .setStartingOffsets(new PresentStart())
        // The builder insists on one, though only the stock reader would use it.
        .setDeserializer(KafkaRecordDeserializationSchema.valueOnly(ByteArrayDeserializer.class))
        .build();
  }

  /** Lists the input partitions, in the enumerator's worker thread. */
  private static final class Discovery implements KafkaSubscriber {
    private static final long serialVersionUID = 1;

    private final Settings settings;
    private final AtomicInteger partitionCount = new AtomicInteger(Integer.MAX_VALUE);
    private boolean mustBeFirstRun;

    Discovery(Settings settings, boolean mustBeFirstRun) {
      this.settings = settings;
      this.mustBeFirstRun = mustBeFirstRun;
    }

    /** More than there can be, until the first listing. */
    int partitionCount() {
      return partitionCount.get();
    }

    @Override
    public Set<TopicPartition> getSubscribedTopicPartitions(AdminClient admin) {
      if (mustBeFirstRun) {
        try {
          ConsumerGroup.requireNoProgress(admin, settings.job().name());
        } catch (TaplineException e) {
          throw new SuppressRestartsException(e);
        }
        mustBeFirstRun = false;
      }
      Set<TopicPartition> partitions = Topics.inputPartitions(admin, settings);
      partitionCount.set(partitions.size());
      return partitions;
    }
  }

  /** Real offsets rather than "earliest", so that input deleted from now on is noticed. */
  private static final class PresentStart implements OffsetsInitializer {
    private static final long serialVersionUID = 1;

    @Override
    public Map<TopicPartition, Long> getPartitionOffsets(
        Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
      return retriever.beginningOffsets(partitions);
    }

    @Override
    @SuppressWarnings("deprecation") // The connector's interface still has this type.
    public OffsetResetStrategy getAutoOffsetResetStrategy() {
      return OffsetResetStrategy.NONE;
    }
  }
}
