package io.tapline.format.json;

import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Timed;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.RecordContext;
import io.tapline.format.time.TimeParser;

/**
 * A SenML pack (RFC 8428): records whose base name, time and value hold until the next are given.
 */
final class SenMlShape {
  private static final MemberName BASE_NAME = new MemberName("bn");
  private static final MemberName BASE_TIME = new MemberName("bt");
  private static final MemberName BASE_VALUE = new MemberName("bv");
  private static final MemberName BASE_SUM = new MemberName("bs");
  private static final MemberName NAME = new MemberName("n");
  private static final MemberName TIME = new MemberName("t");
  private static final MemberName VALUE = new MemberName("v");
  private static final MemberName BOOLEAN = new MemberName("vb");
  private static final MemberName SUM = new MemberName("s");

  /** Smaller times count from now, for which the Kafka record's time stands. */
  private static final double FIRST_ABSOLUTE_TIME = 0x1p28;

  private final RecordTree tree;
  private final ChannelNameBuilder names;
  private final ValueFields readings;
  private int baseName;
  private int baseTime;
  private int baseValue;
  private int baseSum;

  SenMlShape(RecordTree tree, ChannelNameBuilder names, ValueFields readings) {
    this.tree = tree;
    this.names = names;
    this.readings = readings;
  }

  /** Whether a pack can start with this object. */
  boolean matches(int object) {
    return tree.kind(tree.member(object, BASE_NAME)) == RecordTree.TEXT
        || tree.kind(tree.member(object, NAME)) == RecordTree.TEXT
        || tree.kind(tree.member(object, BASE_TIME)) == RecordTree.NUMBER;
  }

  /** Reads the records from one node up to another. */
  void read(int first, int end, RecordContext context) {
    baseName = baseTime = baseValue = baseSum = RecordTree.NONE;
    readings.findNamedX(RecordTree.NONE, RecordTree.NONE);
    for (int entry = first; entry < end; entry = tree.after(entry)) {
      try {
        readRecord(entry, context);
      } catch (BadRecord fault) {
        context.reject(fault);
      }
    }
  }

  private void readRecord(int entry, RecordContext context) throws BadRecord {
    if (tree.kind(entry) != RecordTree.OBJECT) {
      throw new BadRecord(
          Reason.MALFORMED, "a SenML pack holds objects, not " + tree.describe(entry));
    }
    baseName = memberOr(entry, BASE_NAME, baseName);
    baseTime = memberOr(entry, BASE_TIME, baseTime);
    baseValue = memberOr(entry, BASE_VALUE, baseValue);
    baseSum = memberOr(entry, BASE_SUM, baseSum);
    int node = tree.member(entry, VALUE);
    int base = baseValue;
    if (node == RecordTree.NONE) {
      int truth = tree.member(entry, BOOLEAN);
      node = truth == RecordTree.NONE ? tree.member(entry, SUM) : truth;
      base = truth == RecordTree.NONE ? baseSum : RecordTree.NONE;
    }
    if (node != RecordTree.NONE) {
      double value = base == RecordTree.NONE ? readings.number(node) : sum(base, node);
      readings.sample(name(entry, context), time(entry, context), node, value, context);
    }
  }

  private String name(int entry, RecordContext context) throws BadRecord {
    int name = tree.member(entry, NAME);
    if (!isName(baseName) || !isName(name)) {
      throw new BadRecord(Reason.BAD_CHANNEL, "a SenML record's bn and n must be text");
    }
    tree.addText(name, tree.addText(baseName, names.keep(0)));
    if (names.length() == 0 && names.add(context.key).length() == 0) {
      throw new BadRecord(Reason.BAD_CHANNEL, "the SenML record has neither bn nor n");
    }
    return names.name();
  }

  private boolean isName(int node) {
    return node == RecordTree.NONE || tree.kind(node) == RecordTree.TEXT;
  }

  private long time(int entry, RecordContext context) throws BadRecord {
    double seconds = sum(baseTime, tree.member(entry, TIME));
    if (Double.isNaN(seconds)) {
      throw new BadRecord(Reason.BAD_TIME, "a SenML record's bt and t must be numbers of seconds");
    }
    long millis = TimeParser.ofSeconds(seconds);
    if (seconds >= FIRST_ABSOLUTE_TIME) {
      return millis;
    }
    return context.time == Timed.NO_TIME ? Timed.NO_TIME : context.time + millis;
  }

  private double sum(int base, int node) {
    return (base == RecordTree.NONE ? 0 : readings.number(base))
        + (node == RecordTree.NONE ? 0 : readings.number(node));
  }

  private int memberOr(int entry, MemberName name, int otherwise) {
    int node = tree.member(entry, name);
    return node == RecordTree.NONE ? otherwise : node;
  }
}
