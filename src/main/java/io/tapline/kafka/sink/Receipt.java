package io.tapline.kafka.sink;

import io.tapline.channel.ChannelLayout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * What a checkpoint keeps of a transaction that is sealed but may not be committed yet. Its bytes
 * are the format version (1 byte) and then the components in order, as {@link java.io.DataOutput}
 * writes them.
 *
 * @param log where the transaction left its mark
 * @param slot the subtask that wrote it
 * @param mark the mark's offset
 * @param stretches where its records lie, in order for each partition
 */
record Receipt(CommitLog log, int slot, long mark, List<Stretch> stretches) {
  /** The records of a partition from one offset up to, but not including, another. */
  record Stretch(TopicPartition partition, long from, long to) {}

  byte[] toBytes() {
    DataOutputSerializer out = new DataOutputSerializer(256);
    try {
      out.writeByte(ChannelLayout.VERSION);
      out.writeUTF(log.job());
      out.writeUTF(log.topicId().toString());
      out.writeInt(slot);
      out.writeLong(mark);
      out.writeInt(stretches.size());
      for (Stretch stretch : stretches) {
        out.writeUTF(stretch.partition.topic());
        out.writeInt(stretch.partition.partition());
        out.writeLong(stretch.from);
        out.writeLong(stretch.to);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.getCopyOfBuffer();
  }

  static Receipt fromBytes(byte[] bytes) throws IOException {
    DataInputDeserializer in = new DataInputDeserializer(bytes);
    ChannelLayout.requireKnown(in.readByte());
    CommitLog log = new CommitLog(in.readUTF(), Uuid.fromString(in.readUTF()));
    int slot = in.readInt();
    long mark = in.readLong();
    List<Stretch> stretches = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      stretches.add(
          new Stretch(
              new TopicPartition(in.readUTF(), in.readInt()), in.readLong(), in.readLong()));
    }
    return new Receipt(log, slot, mark, stretches);
  }
}
