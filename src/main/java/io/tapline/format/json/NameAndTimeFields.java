package io.tapline.format.json;

import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.RecordContext;
import io.tapline.format.time.DateOrder;
import io.tapline.format.time.LenientDateParser;
import io.tapline.format.time.TimeParser;
import java.util.Arrays;

/** Finds which channel an object in a {@link RecordTree} is of, and at what time. */
final class NameAndTimeFields {
  private static final MemberName TIME = new MemberName("time");
  private static final MemberName DATE = new MemberName("date");

  private final RecordTree tree;
  private final ChannelNameBuilder names;
  private final FieldPath[] channelFields;
  private final boolean channelIsOptional;
  private final FieldPath[] timeFields;
  private final TimeParser times;

  NameAndTimeFields(RecordTree tree, ChannelNameBuilder names, InputSettings settings) {
    this.tree = tree;
    this.names = names;
    this.channelFields = FieldPath.of(settings.channel());
    this.channelIsOptional = settings.channel().isDefault();
    this.timeFields =
        settings.time().isDefault()
            ? TimeParser.NAMES.stream().map(FieldPath::new).toArray(FieldPath[]::new)
            : FieldPath.of(settings.time());
    this.times = new TimeParser(settings, settings.timeUnit(), DateOrder.UNKNOWN);
  }

  /** Whether {@code input.channel} names fields of the user's own. */
  boolean isChannelNamed() {
    return !channelIsOptional;
  }

  /** Whether {@code input.channel} names this field. */
  boolean usesField(String name) {
    return Arrays.stream(channelFields).anyMatch(field -> field.label.equals(name));
  }

  /**
   * Starts a name with the channel fields, found in an object or else a second one, or with the
   * key. It stays empty if the record has neither and no setting says that it should.
   */
  ChannelNameBuilder startName(int object, int otherwise, RecordContext context) throws BadRecord {
    names.keep(0);
    for (int i = 0; i < channelFields.length; i++) {
      int node = channelFields[i].in(tree, object, otherwise);
      if (tree.isContainer(node)) {
        throw noName(channelFields[i], node);
      }
      if (tree.kind(node) == RecordTree.NULL || tree.from(node) == tree.to(node)) {
        // Without a name, this sample would join those of every other nameless sensor.
        if (context.key.length == 0 && (node != RecordTree.NONE || !channelIsOptional)) {
          throw noName(channelFields[i], node);
        }
        return names.keep(0).add(context.key);
      }
      tree.addText(node, names.slash());
    }
    return names;
  }

  /** The time that the object names, or else the given one. */
  long time(int object, long otherwise) throws BadRecord {
    for (FieldPath field : timeFields) {
      int node = field.in(tree, object);
      if (tree.kind(node) == RecordTree.TEXT && node == tree.member(object, TIME)) {
        int date = tree.member(object, DATE);
        if (tree.kind(date) == RecordTree.TEXT && LenientDateParser.isTimeOfDay(tree.text(node))) {
          return times.of(tree.text(date) + " " + tree.text(node));
        }
      }
      if (tree.kind(node) != RecordTree.NULL) {
        return time(node);
      }
    }
    return otherwise;
  }

  private long time(int node) throws BadRecord {
    if (tree.isContainer(node)) {
      throw new BadRecord(
          Reason.BAD_TIME, "the time is " + tree.describe(node) + "; check input.time");
    }
    return tree.kind(node) == RecordTree.NUMBER
        ? times.of(tree.number(node), tree.bytes(), tree.from(node), tree.to(node))
        : times.of(tree.text(node));
  }

  private BadRecord noName(FieldPath field, int node) {
    return new BadRecord(
        Reason.BAD_CHANNEL,
        "the field %s, which input.channel names, is %s"
            .formatted(Reject.excerpt(field.label), tree.describe(node)));
  }
}
