package io.tapline.format.shape;

import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.RecordContext;
import io.tapline.format.tree.FieldPath;
import io.tapline.format.tree.RecordTree;

/** The shape that the settings describe: an object with a channel, a time and values. */
final class PlainShape {
  static final byte[] NO_SUFFIX = {};

  private final Fields fields;
  private final RecordTree tree;
  private final ValueFields readings;
  private final FieldPath[] valueFields;
  private final boolean isList;
  private final boolean valueIsCalledX;

  PlainShape(Fields fields, InputSettings settings) {
    this.fields = fields;
    this.tree = fields.tree();
    this.readings = fields.readings();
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

  /**
   * Reads an object, or an entry of a list that is its own value.
   *
   * @param suffix ends the channel's name
   */
  void read(int object, int firstValue, byte[] suffix, RecordContext context) throws BadRecord {
    long time = fields.times().of(object, context);
    ChannelNameBuilder name = fields.names().start(object, context);
    if (suffix.length > 0) {
      name.slash().add(suffix);
    }
    fields.kept().tag(object, context);
    readings.find(object, /* xIsAReading= */ valueIsCalledX || object == firstValue);
    if (!isList || object == firstValue) {
      give(orValueName(name), time, firstValue, object, context);
      return;
    }
    int prefix = name.slash().length();
    for (FieldPath field : valueFields) {
      try {
        String channel = name.keep(prefix).add(field.utf8).name();
        give(channel, time, present(field, field.in(tree, object)), object, context);
      } catch (BadRecord fault) {
        context.reject(fault);
      }
    }
  }

  /** A record that is only a reading. */
  void readBare(int scalar, RecordContext context) throws BadRecord {
    fields.kept().tag(RecordTree.NONE, context);
    readings.find(RecordTree.NONE, /* xIsAReading= */ true);
    ChannelNameBuilder name = fields.names().startWithoutFields(context);
    String channel = orValueName(name.length() == 0 ? name.add(context.defaultName()) : name);
    readings.give(channel, context.time, scalar, RecordTree.NONE, context);
  }

  BadRecord noValue(int object) {
    return new BadRecord(
        Reason.NO_VALUE,
        "the record has no field %s; %s"
            .formatted(Reject.excerpt(valueFields[0].label), ValueHint.of(tree, object)));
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

  private void give(String channel, long time, int node, int object, RecordContext context)
      throws BadRecord {
    readings.give(channel, time, node, object, context);
    fields.mix().note(channel, time, node, object);
  }

  private String orValueName(ChannelNameBuilder name) throws BadRecord {
    return (name.length() == 0 ? name.add(valueFields[0].utf8) : name).name();
  }
}
