package io.tapline.kafka.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.flink.runtime.Incurable;
import io.tapline.kafka.Topics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/**
 * The marks of one {@link Lineage} in the topic NAME-commits. A mark's key is {@code LINEAGE/SLOT}
 * and its value a token. Compaction keeps the last committed mark of each key for ever, whereas the
 * broker forgets a transaction's fate after a week.
 */
final class CommitLog {
  /**
   * Reading starts this far before the newest mark that the state knows, since a week of marks can
   * be long. Those of one checkpoint take at most two offsets for each subtask.
   */
  private static final long LOOK_BACK = 100_000;

  private static final Pattern SLOT = Pattern.compile("-?\\d{1,5}");
  private static final Pattern TOKEN = Pattern.compile("\\p{XDigit}{1,16}");

  /**
   * What the log says of some ledgers.
   *
   * @param heads the last committed mark of each slot
   * @param proven the ledgers' marks that are committed
   */
  record Evidence(Map<Integer, Mark> heads, Set<Mark> proven) {
    Mark head(int slot) {
      return heads.getOrDefault(slot, Mark.NONE);
    }
  }

  private final Broker broker;
  private final Lineage lineage;
  private final TopicPartition partition;

  CommitLog(Broker broker, Lineage lineage) {
    this.broker = broker;
    this.lineage = lineage;
    partition = new TopicPartition(Topics.commits(lineage.job()), 0);
  }

  String topic() {
    return partition.topic();
  }

  /** Ends a slot's open transaction with a mark. The sender must have been flushed. */
  Mark mark(Sender sender, int slot) {
    return mark(sender, slot, ThreadLocalRandom.current().nextLong());
  }

  Mark mark(Sender sender, int slot, long token) {
    return new Mark(append(sender, keyPrefix() + slot, Long.toHexString(token)), token);
  }

  /** Notes that results were written with no transaction, for {@link #hasAnyRecord}. */
  void noteUse(Sender sender) {
    append(sender, "at-least-once", lineage.id());
  }

  /** Whether any job of this name has committed a result. */
  boolean hasAnyRecord() {
    AtomicBoolean found = new AtomicBoolean();
    readCommitted(
        0,
        record -> {
          found.set(true);
          return false;
        });
    return found.get();
  }

  /** Reads past every mark so far, so each of them is then committed or aborted for good. */
  Evidence compareWith(List<Ledger> ledgers) {
    long from = firstOffsetOfInterest(ledgers);
    Map<Integer, Ledger> bySlot = new HashMap<>();
    Evidence evidence = new Evidence(new TreeMap<>(), new HashSet<>());
    for (Ledger ledger : ledgers) {
      bySlot.put(ledger.slot, ledger);
      if (ledger.committed.offset() < from) {
        evidence.heads.put(ledger.slot, ledger.committed);
      }
    }
    readCommitted(
        from,
        record -> {
          parse(
              record,
              (slot, mark) -> {
                evidence.heads.put(slot, mark);
                Ledger ledger = bySlot.get(slot);
                if (ledger != null && ledger.knows(mark)) {
                  evidence.proven.add(mark);
                }
              });
          return true;
        });
    return evidence;
  }

  /** Whether the mark is still there, committed or not. Compaction removes aborted ones. */
  boolean holds(Mark mark) {
    Set<Mark> found = new HashSet<>();
    broker.read(
        OffsetRange.at(partition, mark.offset()).within(broker.extent(partition)),
        IsolationLevel.READ_UNCOMMITTED,
        record -> {
          parse(record, (slot, there) -> found.add(there));
          return false;
        });
    return found.contains(mark);
  }

  private static long firstOffsetOfInterest(List<Ledger> ledgers) {
    long newest = ledgers.stream().mapToLong(ledger -> ledger.committed.offset()).max().orElse(0);
    return ledgers.stream()
        .flatMap(ledger -> ledger.sealed.stream())
        .mapToLong(receipt -> receipt.mark().offset())
        .reduce(newest - LOOK_BACK, Math::min);
  }

  private void readCommitted(long from, Predicate<ConsumerRecord<byte[], byte[]>> reader) {
    OffsetRange range =
        new OffsetRange(partition, from, Long.MAX_VALUE).within(broker.extent(partition));
    boolean unexplained = false;
    while (!broker.read(range, IsolationLevel.READ_COMMITTED, reader)) {
      // Another job of this name may have died with a mark open. If it lives, it recovers.
      Set<WriterId> inTheWay = broker.writersOpenOn(partition);
      if (inTheWay.isEmpty() && unexplained) {
        throw Incurable.because(
            ("the topic %s holds a transaction that will never end, as happens when a broker loses the last that it wrote. "
                    + "Delete that topic, and run once with --set job.accept-loss=true")
                .formatted(topic()));
      }
      unexplained = inTheWay.isEmpty();
      broker.fence(inTheWay::contains);
    }
  }

  private void parse(ConsumerRecord<byte[], byte[]> record, BiConsumer<Integer, Mark> marks) {
    String key = record.key() == null ? "" : new String(record.key(), UTF_8);
    String slot = key.startsWith(keyPrefix()) ? key.substring(keyPrefix().length()) : "";
    if (SLOT.matcher(slot).matches()) {
      String value = record.value() == null ? "" : new String(record.value(), UTF_8);
      long token = TOKEN.matcher(value).matches() ? Long.parseUnsignedLong(value, 16) : 0;
      marks.accept(Integer.parseInt(slot), new Mark(record.offset(), token));
    }
  }

  private long append(Sender sender, String key, String value) {
    sender.send(new ProducerRecord<>(topic(), 0, key.getBytes(UTF_8), value.getBytes(UTF_8)));
    return sender.flush().get(0).from();
  }

  private String keyPrefix() {
    return lineage.isAnonymous() ? "" : lineage.id() + "/";
  }
}
