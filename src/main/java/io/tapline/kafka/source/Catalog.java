package io.tapline.kafka.source;

import io.tapline.flink.runtime.Incurable;
import io.tapline.kafka.source.SourceEvents.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.kafka.common.TopicPartition;

/** The enumerator's state: every input topic that the job has met. */
public final class Catalog {
  /** Each topic as it was last seen. */
  final Map<String, TopicShape> topics = new HashMap<>();

  /** Every partition that has a split, here or with a reader. A split is never dropped. */
  final Set<TopicPartition> known = new HashSet<>();

  final List<InputSplit> unassigned = new ArrayList<>();

  /** The settings that chose the topics when they were last listed; empty if unknown. */
  String subscription = "";

  /** See {@link Layout#mergeUntil}. */
  long mergeUntil;

  Catalog() {}

  Catalog copy() {
    Catalog copy = new Catalog();
    copy.topics.putAll(topics);
    copy.known.addAll(known);
    copy.unassigned.addAll(unassigned);
    copy.subscription = subscription;
    copy.mergeUntil = mergeUntil;
    return copy;
  }

  /** Writes the fields in order, with a count before each collection. */
  static final class CatalogSerializer implements SimpleVersionedSerializer<Catalog> {
    private static final int VERSION = InputSplit.SplitSerializer.VERSION;

    @Override
    public int getVersion() {
      return VERSION;
    }

    @Override
    public byte[] serialize(Catalog catalog) throws IOException {
      DataOutputSerializer out = new DataOutputSerializer(256);
      out.writeInt(catalog.topics.size());
      for (Map.Entry<String, TopicShape> topic : catalog.topics.entrySet()) {
        out.writeUTF(topic.getKey());
        out.writeUTF(topic.getValue().id());
        out.writeInt(topic.getValue().partitions());
      }
      out.writeInt(catalog.known.size());
      for (TopicPartition partition : catalog.known) {
        out.writeUTF(partition.topic());
        out.writeInt(partition.partition());
      }
      out.writeInt(catalog.unassigned.size());
      for (InputSplit split : catalog.unassigned) {
        InputSplit.SplitSerializer.write(split, out);
      }
      out.writeUTF(catalog.subscription);
      out.writeLong(catalog.mergeUntil);
      return out.getCopyOfBuffer();
    }

    @Override
    public Catalog deserialize(int version, byte[] bytes) throws IOException {
      Incurable.requireKnownFormat(version, VERSION);
      DataInputView in = new DataInputDeserializer(bytes);
      return version == VERSION ? read(in) : readConnectorState(in);
    }

    private static Catalog read(DataInputView in) throws IOException {
      Catalog catalog = new Catalog();
      for (int left = in.readInt(); left > 0; left--) {
        catalog.topics.put(in.readUTF(), new TopicShape(in.readUTF(), in.readInt()));
      }
      for (int left = in.readInt(); left > 0; left--) {
        catalog.known.add(new TopicPartition(in.readUTF(), in.readInt()));
      }
      for (int left = in.readInt(); left > 0; left--) {
        catalog.unassigned.add(InputSplit.SplitSerializer.read(VERSION, in));
      }
      catalog.subscription = in.readUTF();
      catalog.mergeUntil = in.readLong();
      return catalog;
    }

    /**
     * Formats 1 and 2 hold the enumerator of Flink's Kafka connector: a count, the splits' version,
     * and each split between its length and a 1 if no reader has it.
     */
    private static Catalog readConnectorState(DataInputView in) throws IOException {
      Catalog catalog = new Catalog();
      int count = in.readInt();
      int version = in.readInt();
      for (int i = 0; i < count; i++) {
        in.skipBytesToRead(Integer.BYTES);
        InputSplit split = InputSplit.SplitSerializer.read(version, in);
        if (in.readInt() == 1) {
          catalog.unassigned.add(split);
        }
        catalog.known.add(split.partition());
        catalog.topics.merge(
            split.partition().topic(),
            new TopicShape(TopicShape.UNKNOWN_ID, split.partition().partition() + 1),
            (one, other) -> other.supersedes(one) ? other : one);
      }
      return catalog;
    }
  }
}
