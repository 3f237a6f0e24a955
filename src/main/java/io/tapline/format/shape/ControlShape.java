package io.tapline.format.shape;

import io.tapline.channel.Control;
import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.config.Durations;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.RecordContext;
import io.tapline.format.tree.MemberName;
import io.tapline.format.tree.RecordTree;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** An operator's command: {@code {"channel":"p7","control":"freeze"}}. */
final class ControlShape {
  private static final MemberName CONTROL = new MemberName("control");
  private static final MemberName CHANNEL = new MemberName("channel");
  private static final MemberName GROUP = new MemberName("group");
  private static final MemberName FOR = new MemberName("for");
  private static final MemberName MODEL = new MemberName("model");

  /** More than a model has, and as deep as its keys go. */
  private static final int MAX_KEYS = 32;

  private static final int MAX_DEPTH = 2;
  private static final int MAX_TEXT = 100;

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
    Map<String, String> settings = action == Control.Action.SET ? settings(object) : Map.of();
    context.give(
        new Control(names.name(), time, action, context.origin(), length, toGroup, settings));
  }

  private Map<String, String> settings(int object) throws BadRecord {
    int model = tree.member(object, MODEL);
    Map<String, String> settings = new LinkedHashMap<>();
    if (tree.kind(model) == RecordTree.OBJECT) {
      flatten(model, "", 1, settings);
    }
    if (settings.isEmpty() && (model == RecordTree.NONE || tree.kind(model) != RecordTree.NULL)) {
      throw new BadRecord(
          Reason.BAD_CONTROL,
          "set needs \"model\": some settings, such as {\"sensitivity\":2}, or null to drop them");
    }
    return settings;
  }

  private void flatten(int object, String prefix, int depth, Map<String, String> settings)
      throws BadRecord {
    for (int node = object + 1; node < tree.after(object); node = tree.after(node)) {
      String key = prefix + brief(tree.nameText(node));
      if (tree.kind(node) == RecordTree.OBJECT && depth < MAX_DEPTH) {
        flatten(node, key + ".", depth + 1, settings);
      } else if (settings.put(key, settingOf(node)) != null || settings.size() > MAX_KEYS) {
        throw new BadRecord(Reason.BAD_CONTROL, "model has a key twice, or too many keys");
      }
    }
  }

  private String settingOf(int node) throws BadRecord {
    if (tree.kind(node) != RecordTree.ARRAY) {
      return tree.kind(node) == RecordTree.NULL ? "" : scalar(node);
    }
    StringJoiner list = new StringJoiner(", ", "[", "]").setEmptyValue("");
    for (int item = node + 1; item < tree.after(node); item = tree.after(item)) {
      list.add(scalar(item));
    }
    return list.toString();
  }

  private String scalar(int node) throws BadRecord {
    return switch (tree.kind(node)) {
      case RecordTree.BOOLEAN -> Boolean.toString(tree.number(node) != 0);
      case RecordTree.NUMBER, RecordTree.TEXT -> brief(tree.text(node));
      default -> tree.describe(node);
    };
  }

  private static String brief(String text) throws BadRecord {
    if (text.length() > MAX_TEXT) {
      throw new BadRecord(Reason.BAD_CONTROL, Reject.excerpt(text) + " is too long for a setting");
    }
    return text;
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
        "control must be freeze, resume, reset, forecast, mute or set, not " + tree.describe(node));
  }
}
