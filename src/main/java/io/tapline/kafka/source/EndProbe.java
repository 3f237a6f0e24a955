package io.tapline.kafka.source;

import io.tapline.config.KafkaSettings;
import io.tapline.kafka.Clients;
import io.tapline.kafka.Topics;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Keeps asking the broker where partitions end, without ever blocking. */
final class EndProbe implements AutoCloseable {
  private static final long INTERVAL_MILLIS = 200;
  private static final int TIMEOUT_MILLIS = 5000;

  private final Admin admin;
  private final Map<Partition, Future<ListOffsetsResultInfo>> asked = new HashMap<>();
  private long askedAt;

  EndProbe(KafkaSettings kafka) {
    admin = Clients.admin(kafka);
  }

  /** Gives the partitions the answers that have come, and asks again when it is time. */
  void update(Collection<Partition> partitions, long now) {
    asked.entrySet().removeIf(entry -> deliver(entry.getKey(), entry.getValue()));
    if (asked.isEmpty() && Math.abs(now - askedAt) >= INTERVAL_MILLIS) {
      Map<TopicPartition, OffsetSpec> question = new HashMap<>();
      partitions.forEach(partition -> question.put(partition.id, OffsetSpec.latest()));
      ListOffsetsResult answer =
          admin.listOffsets(
              question,
              new ListOffsetsOptions(IsolationLevel.READ_COMMITTED).timeoutMs(TIMEOUT_MILLIS));
      partitions.forEach(partition -> asked.put(partition, answer.partitionResult(partition.id)));
      askedAt = now;
    }
  }

  private boolean deliver(Partition partition, Future<ListOffsetsResultInfo> answer) {
    if (!answer.isDone()) {
      return false;
    }
    try {
      partition.noteEnd(new Partition.End(Topics.await(answer).offset(), askedAt));
    } catch (UnknownTopicOrPartitionException e) {
      // A deleted topic has nothing more to wait for.
      partition.noteEnd(new Partition.End(partition.offset(), askedAt));
    } catch (RetriableException e) {
      // The broker is away. Unordered inputs wait until it is back, as their predecessors do.
    }
    return true;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
