package io.tapline.kafka.sink;

import static java.util.stream.Collectors.toSet;

import io.tapline.kafka.Clients;
import io.tapline.kafka.Topics;
import io.tapline.kafka.commit.Broker;
import io.tapline.kafka.commit.OffsetRange;
import io.tapline.kafka.commit.Sender;
import io.tapline.kafka.commit.WriterId;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** The commit protocol's steps on Kafka's own clients. Once closed, it can still make senders. */
final class KafkaBroker implements Broker, AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  /** Longer than most checkpoints take, for which a living job's mark stays open. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** Few, since each may be a megabyte once unpacked. */
  private static final int RECORDS_PER_POLL = 50;

  private static final List<TransactionState> UNFINISHED =
      List.of(
          TransactionState.ONGOING,
          TransactionState.PREPARE_COMMIT,
          TransactionState.PREPARE_ABORT,
          TransactionState.PREPARE_EPOCH_FENCE);

  private final Admin admin;
  private final Destination destination;
  private final Map<IsolationLevel, Consumer<byte[], byte[]>> consumers =
      new EnumMap<>(IsolationLevel.class);

  KafkaBroker(Admin admin, Destination destination) {
    this.admin = admin;
    this.destination = destination;
  }

  @Override
  public Uuid openLog(String job) {
    return destination.openLog(admin, job);
  }

  @Override
  public boolean groupHasProgress(String job) {
    return Topics.groupOffsets(admin, job).values().stream()
        .filter(Objects::nonNull)
        .anyMatch(committed -> committed.offset() > 0);
  }

  @Override
  public void fence(Predicate<WriterId> writers) {
    List<String> ids =
        writers(new ListTransactionsOptions()).filter(writers).map(WriterId::toString).toList();
    Topics.await(admin.fenceProducers(ids).all());
  }

  @Override
  public Set<WriterId> writersOpenOn(TopicPartition partition) {
    List<String> ids =
        writers(new ListTransactionsOptions().filterStates(UNFINISHED))
            .filter(writer -> Topics.commits(writer.job()).equals(partition.topic()))
            .map(WriterId::toString)
            .toList();
    return Topics.await(admin.describeTransactions(ids).all()).entrySet().stream()
        .filter(open -> open.getValue().topicPartitions().contains(partition))
        .flatMap(open -> WriterId.parse(open.getKey()).stream())
        .collect(toSet());
  }

  private Stream<WriterId> writers(ListTransactionsOptions which) {
    return Topics.await(admin.listTransactions(which).all()).stream()
        .map(TransactionListing::transactionalId)
        .flatMap(id -> WriterId.parse(id).stream());
  }

  @Override
  public Sender transactionalSender(WriterId id) {
    Producer<byte[], byte[]> producer = destination.transactionalProducer(id);
    try {
      producer.initTransactions();
    } catch (RuntimeException e) {
      producer.close(Duration.ZERO);
      if (e.getClass() == KafkaException.class) {
        // The producer gives some refusals no type. The same request through the admin client does.
        int timeout = (int) destination.settings().kafka().transactionTimeout().toMillis();
        try (Admin second = Clients.admin(destination.settings().kafka())) {
          var options = new FenceProducersOptions().timeoutMs(timeout);
          Topics.await(second.fenceProducers(List.of(id.toString()), options).all());
        }
      }
      throw e;
    }
    return new KafkaSender(producer);
  }

  @Override
  public Sender plainSender() {
    return new KafkaSender(destination.plainProducer());
  }

  @Override
  public OffsetRange extent(TopicPartition partition) {
    Consumer<byte[], byte[]> consumer = consumer(IsolationLevel.READ_UNCOMMITTED);
    if (consumer.partitionsFor(partition.topic()).size() <= partition.partition()) {
      return new OffsetRange(partition, 0, 0);
    }
    return new OffsetRange(
        partition,
        consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L),
        consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L));
  }

  @Override
  public boolean read(
      OffsetRange range,
      IsolationLevel isolation,
      Predicate<ConsumerRecord<byte[], byte[]>> reader) {
    TopicPartition partition = range.partition();
    Consumer<byte[], byte[]> consumer = consumer(isolation);
    consumer.assign(List.of(partition));
    consumer.seek(partition, range.from());
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (long position = range.from(); position < range.to(); ) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        if (record.offset() >= range.to() || !reader.test(record)) {
          return true;
        }
      }
      if (consumer.position(partition) > position) {
        position = consumer.position(partition);
        deadline = System.nanoTime() + PATIENCE.toNanos();
      } else if (System.nanoTime() - deadline > 0
          // A broker that is merely slow still has more to give, and one that is away throws.
          && consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L) <= position) {
        return false;
      }
    }
    return true;
  }

  private Consumer<byte[], byte[]> consumer(IsolationLevel isolation) {
    return consumers.computeIfAbsent(
        isolation,
        level ->
            Clients.consumer(
                destination.settings().kafka(),
                level,
                Map.of(
                    ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                    10,
                    ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                    RECORDS_PER_POLL)));
  }

  @Override
  public void close() {
    consumers.values().forEach(consumer -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
  }
}
