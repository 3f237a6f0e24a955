package io.tapline.format.shape;

import io.tapline.channel.Control;
import io.tapline.channel.Reject.Reason;
import io.tapline.config.Durations;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.RecordContext;
import io.tapline.format.tree.MemberName;
import io.tapline.format.tree.RecordTree;
import java.time.Duration;
import java.util.Optional;

/** An operator's command: {@code {"channel":"p7","control":"freeze"}}. */
final class ControlShape {
  private static final MemberName CONTROL = new MemberName("control");
  private static final MemberName CHANNEL = new MemberName("channel");
  private static final MemberName GROUP = new MemberName("group");
  private static final MemberName FOR = new MemberName("for");

  private final RecordTree tree;
  private final ChannelNameBuilder names;
  private final NameFields labels;
  private final TimeFields times;

  ControlShape(Fields fields) {
    tree = fields.tree();
    labels = fields.names();
    names = labels.name;
    times = fields.times();
  }

  boolean matches(int object) {
    return tree.member(object, CONTROL) != RecordTree.NONE;
  }

  void read(int object, RecordContext context) throws BadRecord {
    Control.Action action = action(tree.member(object, CONTROL));
    // Results call it "channel" whatever the settings are, so that name always works.
    int channel = tree.member(object, CHANNEL);
    int group = tree.member(object, GROUP);
    // A field of that name may also be a part of the channel's.
    boolean toGroup =
        channel == RecordTree.NONE && group != RecordTree.NONE && !labels.include("group");
    if (toGroup && tree.kind(group) != RecordTree.TEXT) {
      throw new BadRecord(Reason.BAD_CONTROL, "group must be text, not " + tree.describe(group));
    }
    if (toGroup || tree.kind(channel) == RecordTree.TEXT) {
      tree.addText(toGroup ? group : channel, names.keep(0));
    } else {
      labels.start(object, context);
    }
    if (names.length() == 0) {
      throw new BadRecord(Reason.BAD_CHANNEL, "the control names no channel");
    }
    long time = times.named(object, context);
    Duration length = action == Control.Action.MUTE ? length(object) : Duration.ZERO;
    context.give(new Control(names.name(), time, action, context.origin(), length, toGroup));
  }

  private Duration length(int object) throws BadRecord {
    int node = tree.member(object, FOR);
    Optional<Duration> length =
        tree.kind(node) == RecordTree.TEXT ? Durations.parse(tree.text(node)) : Optional.empty();
    return length.orElseThrow(
        () -> new BadRecord(Reason.BAD_CONTROL, "mute needs \"for\": " + Durations.WANTED));
  }

  private Control.Action action(int node) throws BadRecord {
    for (Control.Action action : Control.Action.values()) {
      if (tree.kind(node) == RecordTree.TEXT && action.name().equalsIgnoreCase(tree.text(node))) {
        return action;
      }
    }
    throw new BadRecord(
        Reason.BAD_CONTROL,
        "control must be freeze, resume, reset, forecast or mute, not " + tree.describe(node));
  }
}
