package io.tapline.format;

import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;

/** Finds which channel an object in a {@link Tree} is of, and at what time. */
final class Labels {
  private static final Name TIME = new Name("time");
  private static final Name DATE = new Name("date");

  private final Tree tree;
  private final ChannelNames names;
  private final Field[] channelFields;
  private final boolean channelIsOptional;
  private final Field[] timeFields;
  private final Times times;

  Labels(Tree tree, ChannelNames names, InputSettings settings) {
    this.tree = tree;
    this.names = names;
    this.channelFields = Field.of(settings.channel());
    this.channelIsOptional = settings.channel().isDefault();
    this.timeFields =
        settings.time().isDefault()
            ? Times.NAMES.stream().map(Field::new).toArray(Field[]::new)
            : Field.of(settings.time());
    this.times = new Times(settings, settings.timeUnit(), DateOrder.UNKNOWN);
  }

  /** Whether {@code input.channel} names fields of the user's own. */
  boolean isChannelNamed() {
    return !channelIsOptional;
  }

  /**
   * Starts a name with the channel fields, found in an object or else a second one, or with the
   * key. It stays empty if the record has neither and no setting says that it should.
   */
  ChannelNames startName(int object, int otherwise, Envelope envelope) throws Fault {
    names.keep(0);
    for (int i = 0; i < channelFields.length; i++) {
      int node = channelFields[i].in(tree, object, otherwise);
      if (tree.isContainer(node)) {
        throw noName(channelFields[i], node);
      }
      if (tree.kind(node) == Tree.NULL || tree.from(node) == tree.to(node)) {
        // Without a name, this sample would join those of every other nameless sensor.
        if (envelope.key.length == 0 && (node != Tree.NONE || !channelIsOptional)) {
          throw noName(channelFields[i], node);
        }
        return names.keep(0).add(envelope.key);
      }
      names.slash().addText(tree, node);
    }
    return names;
  }

  /** The time that the object names, or else the given one. */
  long time(int object, long otherwise) throws Fault {
    for (Field field : timeFields) {
      int node = field.in(tree, object);
      if (tree.kind(node) == Tree.TEXT && node == tree.member(object, TIME)) {
        int date = tree.member(object, DATE);
        if (tree.kind(date) == Tree.TEXT && DateText.isTimeOfDay(tree.text(node))) {
          return times.of(tree.text(date) + " " + tree.text(node));
        }
      }
      if (tree.kind(node) != Tree.NULL) {
        return times.of(tree, node);
      }
    }
    return otherwise;
  }

  private Fault noName(Field field, int node) {
    return new Fault(
        Reason.BAD_CHANNEL,
        "the field %s, which input.channel names, is %s"
            .formatted(Fault.excerpt(field.label), tree.describe(node)));
  }
}
