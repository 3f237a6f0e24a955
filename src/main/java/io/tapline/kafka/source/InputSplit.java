package io.tapline.kafka.source;

import io.tapline.flink.runtime.Incurable;
import java.io.IOException;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.kafka.common.TopicPartition;

/**
 * An input partition and how far it has been read.
 *
 * @param partition which one
 * @param topicId tells its topic from a later one of the same name; empty in state of format 1 or 2
 * @param offset of the next record
 * @param leaderEpoch of the record before that, by which the broker notices a log that was cut and
 *     has grown again; {@link #NO_EPOCH} if unknown
 */
public record InputSplit(TopicPartition partition, String topicId, long offset, int leaderEpoch)
    implements SourceSplit {
  static final int NO_EPOCH = -1;

  @Override
  public String splitId() {
    return partition.toString();
  }

  /** Writes the components in order. Version 0 is the split of Flink's Kafka connector. */
  static final class SplitSerializer implements SimpleVersionedSerializer<InputSplit> {
    /** Well clear of the connector's own. */
    static final int VERSION = 100;

    @Override
    public int getVersion() {
      return VERSION;
    }

    @Override
    public byte[] serialize(InputSplit split) throws IOException {
      DataOutputSerializer out = new DataOutputSerializer(64);
      write(split, out);
      return out.getCopyOfBuffer();
    }

    @Override
    public InputSplit deserialize(int version, byte[] bytes) throws IOException {
      Incurable.requireKnownFormat(Math.max(1, version), VERSION);
      return read(version, new DataInputDeserializer(bytes));
    }

    static void write(InputSplit split, DataOutputView out) throws IOException {
      out.writeUTF(split.partition.topic());
      out.writeInt(split.partition.partition());
      out.writeLong(split.offset);
      out.writeUTF(split.topicId);
      out.writeInt(split.leaderEpoch);
    }

    static InputSplit read(int version, DataInputView in) throws IOException {
      TopicPartition partition = new TopicPartition(in.readUTF(), in.readInt());
      long offset = in.readLong();
      if (version == VERSION) {
        return new InputSplit(partition, in.readUTF(), offset, in.readInt());
      }
      // The connector's stopping offset, which was never set. Its "earliest" is negative.
      in.skipBytesToRead(Long.BYTES);
      return new InputSplit(partition, TopicShape.UNKNOWN_ID, Math.max(0, offset), NO_EPOCH);
    }
  }
}
