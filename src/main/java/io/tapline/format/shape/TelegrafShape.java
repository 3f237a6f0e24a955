package io.tapline.format.shape;

import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.Limits;
import io.tapline.format.RecordContext;
import io.tapline.format.tree.FieldPath;
import io.tapline.format.tree.MemberName;
import io.tapline.format.tree.RecordTree;
import java.util.Arrays;

/**
 * Telegraf's shape, which line protocol is also parsed into: a name, tags and fields. Each numeric
 * field is a channel called {@code name/tag=value/field}.
 */
final class TelegrafShape {
  private static final MemberName NAME = new MemberName("name");
  private static final MemberName MEASUREMENT = new MemberName("measurement");
  private static final MemberName TAGS = new MemberName("tags");
  private static final MemberName FIELDS = new MemberName("fields");

  private final RecordTree tree;
  private final ChannelNameBuilder names;
  private final Fields parts;
  private final NameFields labels;
  private final ValueFields readings;
  private final FieldPath[] valueFields;
  private final boolean isOneValue;

  /** Each tag adds at least two bytes to the name. */
  private final int[] sortedTags = new int[Limits.NAME_BYTES / 2];

  TelegrafShape(Fields parts, InputSettings settings) {
    this.parts = parts;
    this.tree = parts.tree();
    this.labels = parts.names();
    this.names = labels.name;
    this.readings = parts.readings();
    this.valueFields =
        settings.value().isDefault()
            ? new FieldPath[0]
            : settings.value().names().stream()
                .map(path -> new FieldPath(path.replaceFirst("(?i)^fields\\.", "")))
                .toArray(FieldPath[]::new);
    this.isOneValue = valueFields.length > 0 && !settings.value().isList();
  }

  boolean matches(int object) {
    return tree.kind(tree.member(object, FIELDS)) == RecordTree.OBJECT
        && tree.kind(name(object)) == RecordTree.TEXT;
  }

  /** InfluxDB's client libraries call it the measurement. */
  private int name(int metric) {
    int name = tree.member(metric, NAME);
    return name == RecordTree.NONE ? tree.member(metric, MEASUREMENT) : name;
  }

  void read(int metric, RecordContext context) throws BadRecord {
    int fields = tree.member(metric, FIELDS);
    int tags = tree.member(metric, TAGS);
    long time = parts.times().of(metric, context);
    parts.scope().enter(fields);
    parts.scope().enter(tags);
    parts.scope().enter(metric);
    parts.kept().tag(metric, context);
    readings.find(fields, /* xIsAReading= */ true);
    if (labels.areChosen()) {
      labels.start(metric, context);
    } else {
      tree.addText(name(metric), names.keep(0));
      addTags(tags);
    }
    if (valueFields.length == 0) {
      readAll(fields, time, context);
    } else {
      readNamed(fields, time, context);
    }
  }

  /** The fields of x are only inputs, unless there are no others: then each has the rest. */
  private void readAll(int fields, long time, RecordContext context) throws BadRecord {
    int prefix = names.slash().length();
    if (!readNumbers(fields, /* inX= */ false, prefix, time, context)
        && !readNumbers(fields, /* inX= */ true, prefix, time, context)) {
      throw new BadRecord(Reason.NO_VALUE, "the metric has no numeric field");
    }
  }

  /** Reads the numeric fields that are in x, or those that are not. False if there are none. */
  private boolean readNumbers(
      int fields, boolean inX, int prefix, long time, RecordContext context) {
    boolean any = false;
    for (int end = tree.after(fields), node = fields + 1; node < end; node = tree.after(node)) {
      if (tree.kind(node) != RecordTree.TEXT
          && readings.isX(node) == inX
          && !readings.isQuality(node)) {
        any = true;
        try {
          readings.give(tree.addName(node, names.keep(prefix)).name(), time, node, fields, context);
        } catch (BadRecord fault) {
          context.reject(fault);
        }
      }
    }
    return any;
  }

  private void readNamed(int fields, long time, RecordContext context) {
    int prefix = names.length();
    for (FieldPath field : valueFields) {
      try {
        int node = PlainShape.present(field, field.in(tree, fields));
        if (!(isOneValue && labels.areChosen())) {
          names.keep(prefix).slash().add(field.utf8);
        }
        readings.give(names.name(), time, node, fields, context);
      } catch (BadRecord fault) {
        context.reject(fault);
      }
    }
  }

  private void addTags(int tags) throws BadRecord {
    if (tree.kind(tags) == RecordTree.NULL) {
      return;
    }
    if (tree.kind(tags) != RecordTree.OBJECT) {
      throw badTags();
    }
    int count = 0;
    for (int end = tree.after(tags), tag = tags + 1; tag < end; tag++) {
      if (tree.isContainer(tag)) {
        throw badTags();
      }
      if (count == sortedTags.length) {
        throw Limits.nameTooLong();
      }
      // By insertion, since producers mostly send them sorted.
      int at = count++;
      for (; at > 0 && compareNames(sortedTags[at - 1], tag) > 0; at--) {
        sortedTags[at] = sortedTags[at - 1];
      }
      sortedTags[at] = tag;
    }
    for (int i = 0; i < count; i++) {
      tree.addText(sortedTags[i], tree.addName(sortedTags[i], names.add('/')).add('='));
    }
  }

  private int compareNames(int one, int other) {
    byte[] bytes = tree.bytes();
    return Arrays.compareUnsigned(
        bytes,
        tree.nameFrom(one),
        tree.nameTo(one),
        bytes,
        tree.nameFrom(other),
        tree.nameTo(other));
  }

  private static BadRecord badTags() {
    return new BadRecord(Reason.BAD_CHANNEL, "a metric's tags must be an object of plain values");
  }
}
