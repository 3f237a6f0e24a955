package io.tapline.format.tree;

import org.jspecify.annotations.Nullable;

/** What a whole number counts, when a schema says that it is a time. */
public enum LogicalTime {
  MILLIS(RecordTree.TIME, 1),
  MICROS(RecordTree.TIME, 1000),
  NANOS(RecordTree.TIME, 1_000_000),
  LOCAL_MILLIS(RecordTree.LOCAL_TIME, 1),
  LOCAL_MICROS(RecordTree.LOCAL_TIME, 1000),
  LOCAL_NANOS(RecordTree.LOCAL_TIME, 1_000_000),
  DAYS(RecordTree.LOCAL_TIME, 1);

  private static final double MILLIS_A_DAY = 86_400_000;

  /** Of its node. */
  public final int kind;

  private final long perMilli;

  LogicalTime(int kind, long perMilli) {
    this.kind = kind;
    this.perMilli = perMilli;
  }

  /** By the name that Avro, Kafka Connect or Debezium gives it; null for any other. */
  public static @Nullable LogicalTime named(@Nullable String name) {
    return switch (name) {
      case "timestamp-millis", "org.apache.kafka.connect.data.Timestamp" -> MILLIS;
      case "timestamp-micros" -> MICROS;
      case "timestamp-nanos" -> NANOS;
      case "local-timestamp-millis", "io.debezium.time.Timestamp" -> LOCAL_MILLIS;
      case "local-timestamp-micros", "io.debezium.time.MicroTimestamp" -> LOCAL_MICROS;
      case "local-timestamp-nanos", "io.debezium.time.NanoTimestamp" -> LOCAL_NANOS;
      case "date", "org.apache.kafka.connect.data.Date", "io.debezium.time.Date" -> DAYS;
      case null, default -> null;
    };
  }

  public double millis(long count) {
    return this == DAYS ? count * MILLIS_A_DAY : (double) Math.floorDiv(count, perMilli);
  }
}
