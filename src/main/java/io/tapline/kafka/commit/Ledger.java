package io.tapline.kafka.commit;

import io.tapline.flink.runtime.Incurable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * What state knows of one slot's transactions. Its bytes are the format version (1 byte) and then
 * the components in order, as {@link java.io.DataOutput} writes them, with a count before each
 * list.
 */
public final class Ledger {
  private static final int VERSION = 3;

  final Lineage lineage;
  final int slot;

  /** The mark of the last transaction that is known to be committed. */
  final Mark committed;

  /** The transactions since, oldest first. */
  final List<Receipt> sealed;

  Ledger(Lineage lineage, int slot, Mark committed, List<Receipt> sealed) {
    this.lineage = lineage;
    this.slot = slot;
    this.committed = committed;
    this.sealed = sealed;
  }

  boolean knows(Mark mark) {
    return mark.equals(committed) || sealed.stream().map(Receipt::mark).anyMatch(mark::equals);
  }

  public byte[] toBytes() throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(256);
    out.writeByte(VERSION);
    out.writeUTF(lineage.job());
    out.writeUTF(lineage.log().toString());
    out.writeUTF(lineage.id());
    out.writeUTF(lineage.output());
    out.writeInt(slot);
    out.writeLong(committed.offset());
    out.writeLong(committed.token());
    out.writeInt(sealed.size());
    for (Receipt receipt : sealed) {
      out.writeLong(receipt.mark().offset());
      out.writeLong(receipt.mark().token());
      out.writeInt(receipt.ranges().size());
      for (OffsetRange range : receipt.ranges()) {
        out.writeUTF(range.partition().topic());
        out.writeInt(range.partition().partition());
        out.writeLong(range.from());
        out.writeLong(range.to());
      }
    }
    return out.getCopyOfBuffer();
  }

  /** The ledgers in a checkpoint's entries, one for each slot. */
  public static List<Ledger> fromBytes(Iterable<byte[]> entries) throws IOException {
    Map<Integer, Ledger> bySlot = new TreeMap<>();
    for (byte[] entry : entries) {
      DataInputDeserializer in = new DataInputDeserializer(entry);
      int version = in.readByte();
      Incurable.requireKnownFormat(version, VERSION);
      Ledger ledger = version < 3 ? readFormat2(in) : read(in);
      bySlot.merge(ledger.slot, ledger, Ledger::withReceiptsOf);
    }
    return List.copyOf(bySlot.values());
  }

  private static Ledger read(DataInputDeserializer in) throws IOException {
    Lineage lineage =
        new Lineage(in.readUTF(), Uuid.fromString(in.readUTF()), in.readUTF(), in.readUTF());
    int slot = in.readInt();
    Mark committed = new Mark(in.readLong(), in.readLong());
    List<Receipt> sealed = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      sealed.add(new Receipt(new Mark(in.readLong(), in.readLong()), readRanges(in)));
    }
    return new Ledger(lineage, slot, committed, sealed);
  }

  /** Formats 1 and 2 have an entry for each receipt: job, log, slot, the mark's offset, ranges. */
  private static Ledger readFormat2(DataInputDeserializer in) throws IOException {
    Lineage lineage = new Lineage(in.readUTF(), Uuid.fromString(in.readUTF()), "", "");
    int slot = in.readInt();
    Receipt receipt = new Receipt(new Mark(in.readLong(), 0), readRanges(in));
    return new Ledger(lineage, slot, Mark.NONE, List.of(receipt));
  }

  private static List<OffsetRange> readRanges(DataInputDeserializer in) throws IOException {
    List<OffsetRange> ranges = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      ranges.add(
          new OffsetRange(
              new TopicPartition(in.readUTF(), in.readInt()), in.readLong(), in.readLong()));
    }
    return ranges;
  }

  private Ledger withReceiptsOf(Ledger other) {
    List<Receipt> all = new ArrayList<>(sealed);
    all.addAll(other.sealed);
    all.sort(Comparator.comparingLong(receipt -> receipt.mark().offset()));
    return new Ledger(lineage, slot, committed, all);
  }
}
