package io.tapline.kafka.source;

import io.tapline.kafka.Topics;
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

/** Keeps asking the broker where partitions end, without ever blocking. */
final class EndProbe {
  private static final long INTERVAL_MILLIS = 200;
  private static final int TIMEOUT_MILLIS = 5000;

  private final Admin admin;
  private final Map<Partition, Future<ListOffsetsResultInfo>> asked = new HashMap<>();
  private long askedAt;

  EndProbe(Admin admin) {
    this.admin = admin;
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
    } catch (RetriableException e) {
      // The broker is away, and unordered inputs wait for it as their predecessors do. Or the topic
      // was deleted, and the enumerator is about to say so.
    }
    return true;
  }
}
