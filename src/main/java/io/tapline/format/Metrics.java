package io.tapline.format;

import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import java.util.Arrays;

/**
 * Telegraf's shape, which line protocol is also parsed into: a name, tags and fields. Each numeric
 * field is a channel called {@code name/tag=value/field}.
 */
final class Metrics {
  private static final Name NAME = new Name("name");
  private static final Name MEASUREMENT = new Name("measurement");
  private static final Name TAGS = new Name("tags");
  private static final Name FIELDS = new Name("fields");

  private final Tree tree;
  private final ChannelNames names;
  private final Labels labels;
  private final Readings readings;
  private final Field[] valueFields;
  private final boolean isOneValue;

  /** Each tag adds at least two bytes to the name. */
  private final int[] sortedTags = new int[Limits.NAME_BYTES / 2];

  Metrics(Tree tree, ChannelNames names, Labels labels, Readings readings, InputSettings settings) {
    this.tree = tree;
    this.names = names;
    this.labels = labels;
    this.readings = readings;
    this.valueFields =
        settings.value().isDefault()
            ? new Field[0]
            : settings.value().names().stream()
                .map(path -> new Field(path.replaceFirst("(?i)^fields\\.", "")))
                .toArray(Field[]::new);
    this.isOneValue = valueFields.length > 0 && !settings.value().isList();
  }

  boolean matches(int object) {
    return tree.kind(tree.member(object, FIELDS)) == Tree.OBJECT
        && tree.kind(name(object)) == Tree.TEXT;
  }

  /** InfluxDB's client libraries call it the measurement. */
  private int name(int metric) {
    int name = tree.member(metric, NAME);
    return name == Tree.NONE ? tree.member(metric, MEASUREMENT) : name;
  }

  void read(int metric, Envelope envelope) throws Fault {
    int fields = tree.member(metric, FIELDS);
    int tags = tree.member(metric, TAGS);
    long time = labels.time(metric, envelope.time);
    readings.findNamedX(fields, metric);
    if (labels.isChannelNamed()) {
      labels.startName(metric, tags, envelope);
    } else {
      names.keep(0).addText(tree, name(metric));
      addTags(tags);
    }
    if (valueFields.length == 0) {
      readAll(fields, time, envelope);
    } else {
      readNamed(fields, time, envelope);
    }
  }

  private void readAll(int fields, long time, Envelope envelope) throws Fault {
    int prefix = names.slash().length();
    boolean any = false;
    for (int end = tree.after(fields), node = fields + 1; node < end; node = tree.after(node)) {
      if (tree.kind(node) != Tree.TEXT && !readings.isX(node)) {
        any = true;
        try {
          readings.give(
              names.keep(prefix).addName(tree, node).name(), time, node, fields, envelope);
        } catch (Fault fault) {
          envelope.reject(fault);
        }
      }
    }
    if (!any) {
      throw new Fault(Reason.NO_VALUE, "the metric has no numeric field");
    }
  }

  private void readNamed(int fields, long time, Envelope envelope) {
    int prefix = names.length();
    for (Field field : valueFields) {
      try {
        int node = PlainRecords.present(field, field.in(tree, fields));
        if (!(isOneValue && labels.isChannelNamed())) {
          names.keep(prefix).slash().add(field.utf8);
        }
        readings.give(names.name(), time, node, fields, envelope);
      } catch (Fault fault) {
        envelope.reject(fault);
      }
    }
  }

  private void addTags(int tags) throws Fault {
    if (tree.kind(tags) == Tree.NULL) {
      return;
    }
    if (tree.kind(tags) != Tree.OBJECT) {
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
      names.add('/').addName(tree, sortedTags[i]).add('=').addText(tree, sortedTags[i]);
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

  private static Fault badTags() {
    return new Fault(Reason.BAD_CHANNEL, "a metric's tags must be an object of plain values");
  }
}
