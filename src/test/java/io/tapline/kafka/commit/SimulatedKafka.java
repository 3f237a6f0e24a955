package io.tapline.kafka.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.kafka.Topics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Kafka's transactions, fencing, compaction and last stable offset, with a pause at each request.
 */
final class SimulatedKafka implements Broker {
  /** How many steps a reader waits at an open transaction. */
  private static final int PATIENCE = 6;

  private static final class Transaction {
    final Set<TopicPartition> partitions = new LinkedHashSet<>();
    boolean committed;
  }

  /** A record or, with no value, the end of a transaction. Null stands for one that was cleaned. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(byte[] key, byte[] value, Transaction transaction) {}

  private final Map<TopicPartition, List<Entry>> partitions = new LinkedHashMap<>();
  private final Map<String, Uuid> logIds = new HashMap<>();
  private final Map<WriterId, Producer> writers = new LinkedHashMap<>();
  private int logsMade;

  /** Whether the next commit takes effect but reports a failure. */
  boolean losesNextAnswer;

  @Override
  public Uuid openLog(String job) {
    return logIds.computeIfAbsent(job, name -> new Uuid(1, ++logsMade));
  }

  @Override
  public boolean groupHasProgress(String job) {
    // As after a week, when the group's offsets have expired.
    return false;
  }

  @Override
  public void fence(Predicate<WriterId> which) {
    Coroutine.pause();
    List<WriterId> listed = writers.keySet().stream().filter(which).toList();
    Coroutine.pause();
    listed.forEach(id -> writers.get(id).fence());
  }

  @Override
  public Set<WriterId> writersOpenOn(TopicPartition partition) {
    Coroutine.pause();
    return writers.keySet().stream()
        .filter(id ->
            writers.get(id).open != null && writers.get(id).open.partitions.contains(partition))
        .collect(Collectors.toSet());
  }

  @Override
  public Sender transactionalSender(WriterId id) {
    Coroutine.pause();
    Producer producer = new Producer();
    Optional.ofNullable(writers.put(id, producer)).ifPresent(Producer::fence);
    return producer;
  }

  @Override
  public Sender plainSender() {
    return new Producer();
  }

  @Override
  public OffsetRange extent(TopicPartition partition) {
    Coroutine.pause();
    return new OffsetRange(partition, 0, entries(partition).size());
  }

  @Override
  public boolean read(
      OffsetRange range,
      IsolationLevel isolation,
      Predicate<ConsumerRecord<byte[], byte[]>> reader) {
    TopicPartition partition = range.partition();
    boolean all = isolation == IsolationLevel.READ_UNCOMMITTED;
    int offset = (int) range.from();
    for (int waits = 0; offset < range.to(); waits++) {
      if (waits == PATIENCE) {
        return false;
      }
      Coroutine.pause();
      long end = Math.min(range.to(), all ? entries(partition).size() : stableEnd(partition));
      for (; offset < end; offset++) {
        Entry entry = entries(partition).get(offset);
        if ((all ? isRecord(entry) : isVisible(entry))
            && !reader.test(
                new ConsumerRecord<>(
                    partition.topic(), partition.partition(), offset, entry.key, entry.value))) {
          return true;
        }
      }
    }
    return true;
  }

  /** What a read_committed consumer will see of a topic, each partition in order. */
  List<String> committed(String topic) {
    return partitions.entrySet().stream()
        .filter(partition -> partition.getKey().topic().equals(topic))
        .flatMap(partition -> partition.getValue().stream())
        .filter(SimulatedKafka::isVisible)
        .map(entry -> new String(entry.value, UTF_8))
        .toList();
  }

  void timeOutTransactions() {
    writers.values().stream().filter(writer -> writer.open != null).forEach(Producer::fence);
  }

  /** Keeps only the last committed record of each key, up to the first open transaction. */
  void compactLog(String job) {
    List<Entry> entries = entries(log(job));
    Set<String> later = new HashSet<>();
    for (int offset = stableEnd(log(job)) - 1; offset >= 0; offset--) {
      Entry entry = entries.get(offset);
      if (isRecord(entry) && !(isVisible(entry) && later.add(new String(entry.key, UTF_8)))) {
        entries.set(offset, null);
      }
    }
  }

  void cutLog(String job, int count) {
    List<Entry> entries = entries(log(job));
    entries.subList(Math.max(0, entries.size() - count), entries.size()).clear();
  }

  void deleteLog(String job) {
    logIds.remove(job);
    partitions.remove(log(job));
  }

  private int stableEnd(TopicPartition partition) {
    List<Entry> entries = entries(partition);
    Map<Transaction, Integer> open = new HashMap<>();
    for (int offset = 0; offset < entries.size(); offset++) {
      Entry entry = entries.get(offset);
      if (entry != null && entry.value == null) {
        open.remove(entry.transaction);
      } else if (entry != null && entry.transaction != null) {
        open.putIfAbsent(entry.transaction, offset);
      }
    }
    return open.values().stream().min(Comparator.naturalOrder()).orElse(entries.size());
  }

  private static boolean isRecord(Entry entry) {
    return entry != null && entry.value != null;
  }

  private static boolean isVisible(Entry entry) {
    return isRecord(entry) && (entry.transaction == null || entry.transaction.committed);
  }

  private static TopicPartition log(String job) {
    return new TopicPartition(Topics.commits(job), 0);
  }

  private List<Entry> entries(TopicPartition partition) {
    return partitions.computeIfAbsent(partition, any -> new ArrayList<>());
  }

  private final class Producer implements Sender {
    private final List<OffsetRange> sent = new ArrayList<>();
    private Transaction open;
    private boolean fenced;

    @Override
    public void begin() {
      open = fenced ? null : new Transaction();
    }

    @Override
    public void send(ProducerRecord<byte[], byte[]> record) {
      requireUnfenced();
      int index =
          record.partition() != null ? record.partition() : Arrays.hashCode(record.key()) & 1;
      TopicPartition partition = new TopicPartition(record.topic(), index);
      sent.add(OffsetRange.at(partition, entries(partition).size()));
      entries(partition).add(new Entry(record.key(), record.value(), open));
      if (open != null) {
        open.partitions.add(partition);
      }
    }

    @Override
    public List<OffsetRange> flush() {
      List<OffsetRange> ranges = List.copyOf(sent);
      sent.clear();
      return ranges;
    }

    @Override
    public void commit() {
      Coroutine.pause();
      requireUnfenced();
      open.committed = true;
      end();
      if (losesNextAnswer) {
        losesNextAnswer = false;
        // Its task fails, and so never uses it again.
        fenced = true;
        throw new TimeoutException("no answer");
      }
    }

    @Override
    public void close() {
      fence();
    }

    void fence() {
      fenced = true;
      if (open != null) {
        end();
      }
    }

    private void end() {
      open.partitions.forEach(partition -> entries(partition).add(new Entry(null, null, open)));
      open = null;
    }

    private void requireUnfenced() {
      if (fenced) {
        throw new ProducerFencedException("fenced");
      }
    }
  }
}
