package io.tapline.format.json;

import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.RecordContext;
import io.tapline.format.time.TimeParser;
import java.util.Locale;

/** The shape that the settings describe: an object with a channel, a time and values. */
final class PlainShape {
  private final RecordTree tree;
  private final NameAndTimeFields labels;
  private final ValueFields readings;
  private final FieldPath[] valueFields;
  private final boolean isList;
  private final boolean valueIsCalledX;

  PlainShape(
      RecordTree tree, NameAndTimeFields labels, ValueFields readings, InputSettings settings) {
    this.tree = tree;
    this.labels = labels;
    this.readings = readings;
    this.valueFields = FieldPath.of(settings.value());
    this.isList = settings.value().isList();
    this.valueIsCalledX = settings.value().names().stream().anyMatch("x"::equalsIgnoreCase);
  }

  /** The first of the value fields that the object has, or {@link RecordTree#NONE}. */
  int firstValue(int object) {
    for (FieldPath field : valueFields) {
      int node = field.in(tree, object);
      if (node != RecordTree.NONE) {
        return node;
      }
    }
    return RecordTree.NONE;
  }

  void read(int object, int firstValue, RecordContext context) throws BadRecord {
    long time = labels.time(object, context.time);
    ChannelNameBuilder names = labels.startName(object, RecordTree.NONE, context);
    if (valueIsCalledX) {
      readings.findNamedX(object, RecordTree.NONE);
    } else {
      readings.findX(object, RecordTree.NONE);
    }
    if (!isList) {
      readings.give(orValueName(names), time, firstValue, object, context);
      return;
    }
    int prefix = names.slash().length();
    for (FieldPath field : valueFields) {
      try {
        String channel = names.keep(prefix).add(field.utf8).name();
        readings.give(channel, time, present(field, field.in(tree, object)), object, context);
      } catch (BadRecord fault) {
        context.reject(fault);
      }
    }
  }

  /** A record that is only a reading. */
  void readBare(int scalar, ChannelNameBuilder names, RecordContext context) throws BadRecord {
    readings.findNamedX(RecordTree.NONE, RecordTree.NONE);
    String channel = orValueName(names.keep(0).add(context.key));
    readings.give(channel, context.time, scalar, RecordTree.NONE, context);
  }

  /** Says that the object has no value, and suggests a field that looks like one. */
  BadRecord noValue(int object) {
    String hint = "";
    for (int end = tree.after(object), node = object + 1; node < end; node = tree.after(node)) {
      if (tree.kind(node) == RecordTree.NUMBER
          && !TimeParser.NAMES.contains(tree.nameText(node).toLowerCase(Locale.ROOT))) {
        hint = ", such as " + Reject.excerpt(tree.nameText(node));
      }
    }
    return new BadRecord(
        Reason.NO_VALUE,
        "the record has no field "
            + Reject.excerpt(valueFields[0].label)
            + "; set input.value to the field that holds the reading"
            + hint);
  }

  /** The node of a field that {@code input.value} names, if the record has it. */
  static int present(FieldPath field, int node) throws BadRecord {
    if (node == RecordTree.NONE) {
      throw new BadRecord(
          Reason.NO_VALUE,
          "the record has no field " + Reject.excerpt(field.label) + ", which input.value names");
    }
    return node;
  }

  private String orValueName(ChannelNameBuilder names) throws BadRecord {
    return (names.length() == 0 ? names.add(valueFields[0].utf8) : names).name();
  }
}
