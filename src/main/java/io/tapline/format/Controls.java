package io.tapline.format;

import io.tapline.channel.Control;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Timed;

/** An operator's command: {@code {"channel":"p7","control":"freeze"}}. */
final class Controls {
  private static final Name CONTROL = new Name("control");
  private static final Name CHANNEL = new Name("channel");

  private final Tree tree;
  private final ChannelNames names;
  private final Labels labels;

  Controls(Tree tree, ChannelNames names, Labels labels) {
    this.tree = tree;
    this.names = names;
    this.labels = labels;
  }

  boolean matches(int object) {
    return tree.member(object, CONTROL) != Tree.NONE;
  }

  void read(int object, Envelope envelope) throws Fault {
    Control.Action action = action(tree.member(object, CONTROL));
    // Results call it "channel" whatever the settings are, so that name always works.
    int channel = tree.member(object, CHANNEL);
    if (tree.kind(channel) == Tree.TEXT) {
      names.keep(0).addText(tree, channel);
    } else {
      labels.startName(object, Tree.NONE, envelope);
    }
    if (names.length() == 0) {
      throw new Fault(Reason.BAD_CHANNEL, "the control names no channel");
    }
    long time = labels.time(object, Timed.NO_TIME);
    envelope.give(new Control(names.name(), time, action, envelope.origin));
  }

  private Control.Action action(int node) throws Fault {
    for (Control.Action action : Control.Action.values()) {
      if (tree.kind(node) == Tree.TEXT && action.name().equalsIgnoreCase(tree.text(node))) {
        return action;
      }
    }
    throw new Fault(
        Reason.BAD_CONTROL, "control must be freeze, resume or reset, not " + tree.describe(node));
  }
}
