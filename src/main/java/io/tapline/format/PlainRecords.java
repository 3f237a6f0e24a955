package io.tapline.format;

import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import java.util.Locale;

/** The shape that the settings describe: an object with a channel, a time and values. */
final class PlainRecords {
  private final Tree tree;
  private final Labels labels;
  private final Readings readings;
  private final Field[] valueFields;
  private final boolean isList;
  private final boolean valueIsCalledX;

  PlainRecords(Tree tree, Labels labels, Readings readings, InputSettings settings) {
    this.tree = tree;
    this.labels = labels;
    this.readings = readings;
    this.valueFields = Field.of(settings.value());
    this.isList = settings.value().isList();
    this.valueIsCalledX = settings.value().names().stream().anyMatch("x"::equalsIgnoreCase);
  }

  /** The first of the value fields that the object has, or {@link Tree#NONE}. */
  int firstValue(int object) {
    for (Field field : valueFields) {
      int node = field.in(tree, object);
      if (node != Tree.NONE) {
        return node;
      }
    }
    return Tree.NONE;
  }

  void read(int object, int firstValue, Envelope envelope) throws Fault {
    long time = labels.time(object, envelope.time);
    ChannelNames names = labels.startName(object, Tree.NONE, envelope);
    if (valueIsCalledX) {
      readings.findNamedX(object, Tree.NONE);
    } else {
      readings.findX(object, Tree.NONE);
    }
    if (!isList) {
      readings.give(orValueName(names), time, firstValue, object, envelope);
      return;
    }
    int prefix = names.slash().length();
    for (Field field : valueFields) {
      try {
        String channel = names.keep(prefix).add(field.utf8).name();
        readings.give(channel, time, present(field, field.in(tree, object)), object, envelope);
      } catch (Fault fault) {
        envelope.reject(fault);
      }
    }
  }

  /** A record that is only a reading. */
  void readBare(int scalar, ChannelNames names, Envelope envelope) throws Fault {
    readings.findNamedX(Tree.NONE, Tree.NONE);
    String channel = orValueName(names.keep(0).add(envelope.key));
    readings.give(channel, envelope.time, scalar, Tree.NONE, envelope);
  }

  /** Says that the object has no value, and suggests a field that looks like one. */
  Fault noValue(int object) {
    String hint = "";
    for (int end = tree.after(object), node = object + 1; node < end; node = tree.after(node)) {
      if (tree.kind(node) == Tree.NUMBER
          && !Times.NAMES.contains(tree.nameText(node).toLowerCase(Locale.ROOT))) {
        hint = ", such as " + Fault.excerpt(tree.nameText(node));
      }
    }
    return new Fault(
        Reason.NO_VALUE,
        "the record has no field "
            + Fault.excerpt(valueFields[0].label)
            + "; set input.value to the field that holds the reading"
            + hint);
  }

  /** The node of a field that {@code input.value} names, if the record has it. */
  static int present(Field field, int node) throws Fault {
    if (node == Tree.NONE) {
      throw new Fault(
          Reason.NO_VALUE,
          "the record has no field " + Fault.excerpt(field.label) + ", which input.value names");
    }
    return node;
  }

  private String orValueName(ChannelNames names) throws Fault {
    return (names.length() == 0 ? names.add(valueFields[0].utf8) : names).name();
  }
}
