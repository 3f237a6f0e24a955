package io.tapline.kafka.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.BlockResult;
import io.tapline.channel.Origin;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.format.output.OutputEncoder;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Turns outputs into records that the broker will take. They carry no sample time, since a broker
 * refuses a record whose time is far ahead.
 */
final class OutputRecords {
  /** The headers of a batch and of its one record, at most. */
  private static final int FRAMING_BYTES = 96;

  private final OutputEncoder encoder = new OutputEncoder();
  private final Consumer<ProducerRecord<byte[], byte[]>> records;
  private final String resultTopic;
  private final String rejectTopic;
  private final int maxBytes;

  OutputRecords(Destination destination, Consumer<ProducerRecord<byte[], byte[]>> records) {
    this.records = records;
    resultTopic = destination.settings().kafka().output();
    rejectTopic = destination.settings().kafka().rejects();
    maxBytes = destination.maxBatchBytes() - FRAMING_BYTES;
  }

  void write(Output output) {
    if (output instanceof Result result) {
      writeResult(result.channel(), result.n(), output);
    } else if (output instanceof BlockResult result) {
      writeResult(result.block().channel(), result.n(), output);
    } else {
      writeReject((Reject) output);
    }
  }

  private void writeResult(String channel, long n, Output result) {
    byte[] key = channel.getBytes(UTF_8);
    byte[] value = encoder.encode(result);
    if (key.length + value.length <= maxBytes) {
      records.accept(new ProducerRecord<>(resultTopic, key, value));
    } else if (result instanceof BlockResult block && block.residuals().length > 1) {
      block.halves().forEach(this::write);
    } else {
      String message =
          "result %d of %s takes %d bytes, more than max.message.bytes allows"
              .formatted(n, Reject.excerpt(channel), key.length + value.length);
      writeReject(new Reject(Reject.Reason.TOO_LARGE, message, Origin.NONE, ""));
    }
  }

  private void writeReject(Reject reject) {
    byte[] value = encoder.encode(reject);
    if (value.length > maxBytes) {
      value = encoder.encode(new Reject(reject.reason(), "", reject.origin(), ""));
    }
    records.accept(new ProducerRecord<>(rejectTopic, value));
  }
}
