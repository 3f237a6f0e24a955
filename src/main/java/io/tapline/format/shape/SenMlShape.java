package io.tapline.format.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Timed;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.Limits;
import io.tapline.format.RecordContext;
import io.tapline.format.time.TimeParser;
import io.tapline.format.tree.MemberName;
import io.tapline.format.tree.RecordTree;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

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
  private static final MemberName UNIT = new MemberName("u");
  private static final MemberName BASE_UNIT = new MemberName("bu");
  private static final MemberName VERSION = new MemberName("bver");
  private static final int KNOWN_VERSION = 10;

  /** RFC 9100 adds this to the version for more units, which changes nothing here. */
  private static final int SECONDARY_UNITS = 16;

  private static final byte[] OF_SUM = "/sum".getBytes(UTF_8);

  /** Smaller times count from now, for which the Kafka record's time stands. */
  private static final double FIRST_ABSOLUTE_TIME = 0x1p28;

  private final Fields fields;
  private final RecordTree tree;
  private final ChannelNameBuilder names;
  private final ValueFields readings;
  private final boolean alwaysAddsUnits;
  private int baseName;
  private int baseTime;
  private int baseValue;
  private int baseSum;
  private int baseUnit;

  /** The names that the present pack has with more than one unit. */
  private final Set<String> namesOfSeveral = new HashSet<>();

  SenMlShape(Fields fields) {
    this.fields = fields;
    tree = fields.tree();
    names = fields.names().name;
    readings = fields.readings();
    alwaysAddsUnits = fields.names().include("u");
  }

  /** Whether a pack can start with this object. */
  boolean matches(int object) {
    return tree.kind(tree.member(object, BASE_NAME)) == RecordTree.TEXT
        || tree.kind(tree.member(object, NAME)) == RecordTree.TEXT
        || tree.kind(tree.member(object, BASE_TIME)) == RecordTree.NUMBER;
  }

  /** Reads the records from one node up to another. */
  void read(int first, int end, RecordContext context) throws BadRecord {
    survey(first, end);
    clearBases();
    for (int entry = first; entry < end; entry = tree.after(entry)) {
      try {
        readRecord(entry, context);
      } catch (BadRecord fault) {
        context.reject(fault);
      }
    }
  }

  /** Looks at the whole pack first, since what is not understood may change all of it. */
  private void survey(int first, int end) throws BadRecord {
    clearBases();
    namesOfSeveral.clear();
    Map<String, String> units = new HashMap<>();
    for (int entry = first; entry < end; entry = tree.after(entry)) {
      if (tree.kind(entry) == RecordTree.OBJECT) {
        requireUnderstood(entry);
        takeBases(entry);
        int unit = unit(entry);
        if (tree.kind(unit) == RecordTree.TEXT && isShort(baseName) && isShort(unit)) {
          String name = text(baseName) + text(tree.member(entry, NAME));
          if (!units.computeIfAbsent(name, _ -> tree.text(unit)).equals(tree.text(unit))) {
            namesOfSeveral.add(name);
          }
        }
      }
    }
  }

  private boolean isShort(int node) {
    return tree.isContainer(node) || tree.to(node) - tree.from(node) <= Limits.NAME_BYTES;
  }

  private String text(int node) {
    return tree.kind(node) == RecordTree.TEXT ? tree.text(node) : "";
  }

  private void requireUnderstood(int entry) throws BadRecord {
    for (int end = tree.after(entry), node = entry + 1; node < end; node = tree.after(node)) {
      if (tree.nameTo(node) > tree.nameFrom(node) && tree.bytes()[tree.nameTo(node) - 1] == '_') {
        throw new BadRecord(
            Reason.MALFORMED,
            "the SenML label %s must be understood, and Tapline does not know it"
                .formatted(Reject.excerpt(tree.nameText(node))));
      }
    }
    double version = tree.number(tree.member(entry, VERSION));
    if (version > KNOWN_VERSION && version != KNOWN_VERSION + SECONDARY_UNITS) {
      throw new BadRecord(
          Reason.MALFORMED, "the SenML pack has a later version than " + KNOWN_VERSION);
    }
  }

  private void clearBases() {
    baseName = baseTime = baseValue = baseSum = baseUnit = RecordTree.NONE;
  }

  private void takeBases(int entry) {
    baseName = memberOr(entry, BASE_NAME, baseName);
    baseTime = memberOr(entry, BASE_TIME, baseTime);
    baseValue = memberOr(entry, BASE_VALUE, baseValue);
    baseSum = memberOr(entry, BASE_SUM, baseSum);
    baseUnit = memberOr(entry, BASE_UNIT, baseUnit);
  }

  private int unit(int entry) {
    return memberOr(entry, UNIT, baseUnit);
  }

  private void readRecord(int entry, RecordContext context) throws BadRecord {
    if (tree.kind(entry) != RecordTree.OBJECT) {
      throw new BadRecord(
          Reason.MALFORMED, "a SenML pack holds objects, not " + tree.describe(entry));
    }
    takeBases(entry);
    int value = memberOr(entry, VALUE, tree.member(entry, BOOLEAN));
    int sum = tree.member(entry, SUM);
    if (value == RecordTree.NONE && sum == RecordTree.NONE) {
      return;
    }
    fields.kept().tag(entry, context);
    readings.find(entry, /* xIsAReading= */ true);
    startName(entry, context);
    long time = time(entry, context);
    if (value != RecordTree.NONE) {
      int base = value == tree.member(entry, VALUE) ? baseValue : RecordTree.NONE;
      String channel = names.name();
      readings.sample(channel, time, value, sum(base, value), context);
      fields.mix().note(channel, time, value, entry);
    }
    if (sum != RecordTree.NONE) {
      readings.sample(names.add(OF_SUM).name(), time, sum, sum(baseSum, sum), context);
    }
  }

  /** The unit is part of it where nothing else would tell quantities apart. */
  private void startName(int entry, RecordContext context) throws BadRecord {
    int name = tree.member(entry, NAME);
    if (!isName(baseName) || !isName(name)) {
      throw new BadRecord(Reason.BAD_CHANNEL, "a SenML record's bn and n must be text");
    }
    int prefix = fields.names().startWithoutFields(context).slash().length();
    tree.addText(name, tree.addText(baseName, names));
    if (names.length() == prefix && names.add(context.key()).length() == prefix) {
      throw new BadRecord(Reason.BAD_CHANNEL, "the SenML record has neither bn nor n");
    }
    int unit = unit(entry);
    if (tree.kind(unit) == RecordTree.TEXT
        && (alwaysAddsUnits
            || tree.isBlank(name)
            || (!namesOfSeveral.isEmpty()
                && namesOfSeveral.contains(text(baseName) + text(name))))) {
      tree.addText(unit, names.slash());
    }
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
    if (base == RecordTree.NONE && node != RecordTree.NONE) {
      return readings.number(node);
    }
    return (base == RecordTree.NONE ? 0 : readings.number(base))
        + (node == RecordTree.NONE ? 0 : readings.number(node));
  }

  private int memberOr(int entry, MemberName name, int otherwise) {
    int node = tree.member(entry, name);
    return node == RecordTree.NONE ? otherwise : node;
  }
}
