package io.tapline.format;

import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Timed;

/**
 * A SenML pack (RFC 8428): records whose base name, time and value hold until the next are given.
 */
final class SenMl {
  private static final Name BASE_NAME = new Name("bn");
  private static final Name BASE_TIME = new Name("bt");
  private static final Name BASE_VALUE = new Name("bv");
  private static final Name BASE_SUM = new Name("bs");
  private static final Name NAME = new Name("n");
  private static final Name TIME = new Name("t");
  private static final Name VALUE = new Name("v");
  private static final Name BOOLEAN = new Name("vb");
  private static final Name SUM = new Name("s");

  /** Smaller times count from now, for which the Kafka record's time stands. */
  private static final double FIRST_ABSOLUTE_TIME = 0x1p28;

  private final Tree tree;
  private final ChannelNames names;
  private final Readings readings;
  private int baseName;
  private int baseTime;
  private int baseValue;
  private int baseSum;

  SenMl(Tree tree, ChannelNames names, Readings readings) {
    this.tree = tree;
    this.names = names;
    this.readings = readings;
  }

  /** Whether a pack can start with this object. */
  boolean matches(int object) {
    return tree.kind(tree.member(object, BASE_NAME)) == Tree.TEXT
        || tree.kind(tree.member(object, NAME)) == Tree.TEXT
        || tree.kind(tree.member(object, BASE_TIME)) == Tree.NUMBER;
  }

  /** Reads the records from one node up to another. */
  void read(int first, int end, Envelope envelope) {
    baseName = baseTime = baseValue = baseSum = Tree.NONE;
    readings.findNamedX(Tree.NONE, Tree.NONE);
    for (int entry = first; entry < end; entry = tree.after(entry)) {
      try {
        readRecord(entry, envelope);
      } catch (Fault fault) {
        envelope.reject(fault);
      }
    }
  }

  private void readRecord(int entry, Envelope envelope) throws Fault {
    if (tree.kind(entry) != Tree.OBJECT) {
      throw new Fault(Reason.MALFORMED, "a SenML pack holds objects, not " + tree.describe(entry));
    }
    baseName = memberOr(entry, BASE_NAME, baseName);
    baseTime = memberOr(entry, BASE_TIME, baseTime);
    baseValue = memberOr(entry, BASE_VALUE, baseValue);
    baseSum = memberOr(entry, BASE_SUM, baseSum);
    int node = tree.member(entry, VALUE);
    int base = baseValue;
    if (node == Tree.NONE) {
      int truth = tree.member(entry, BOOLEAN);
      node = truth == Tree.NONE ? tree.member(entry, SUM) : truth;
      base = truth == Tree.NONE ? baseSum : Tree.NONE;
    }
    if (node != Tree.NONE) {
      double value = base == Tree.NONE ? readings.number(node) : sum(base, node);
      envelope.give(
          readings.sample(
              name(entry, envelope), time(entry, envelope), node, value, envelope.origin));
    }
  }

  private String name(int entry, Envelope envelope) throws Fault {
    int name = tree.member(entry, NAME);
    if (!isName(baseName) || !isName(name)) {
      throw new Fault(Reason.BAD_CHANNEL, "a SenML record's bn and n must be text");
    }
    names.keep(0).addText(tree, baseName).addText(tree, name);
    if (names.length() == 0 && names.add(envelope.key).length() == 0) {
      throw new Fault(Reason.BAD_CHANNEL, "the SenML record has neither bn nor n");
    }
    return names.name();
  }

  private boolean isName(int node) {
    return node == Tree.NONE || tree.kind(node) == Tree.TEXT;
  }

  private long time(int entry, Envelope envelope) throws Fault {
    double seconds = sum(baseTime, tree.member(entry, TIME));
    if (Double.isNaN(seconds)) {
      throw new Fault(Reason.BAD_TIME, "a SenML record's bt and t must be numbers of seconds");
    }
    long millis = Times.ofSeconds(seconds);
    if (seconds >= FIRST_ABSOLUTE_TIME) {
      return millis;
    }
    return envelope.time == Timed.NO_TIME ? Timed.NO_TIME : envelope.time + millis;
  }

  private double sum(int base, int node) {
    return (base == Tree.NONE ? 0 : readings.number(base))
        + (node == Tree.NONE ? 0 : readings.number(node));
  }

  private int memberOr(int entry, Name name, int otherwise) {
    int node = tree.member(entry, name);
    return node == Tree.NONE ? otherwise : node;
  }
}
