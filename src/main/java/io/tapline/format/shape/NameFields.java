package io.tapline.format.shape;

import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.RecordContext;
import io.tapline.format.tree.RecordTree;
import java.util.Arrays;
import java.util.List;

/** Finds which channel an object in a {@link RecordTree} is of. */
final class NameFields {
  /** The name being put together. */
  final ChannelNameBuilder name = new ChannelNameBuilder();

  private final RecordTree tree;
  private final Scope scope;
  private final Label[] labels;
  private final boolean isOptional;

  NameFields(RecordTree tree, Scope scope, InputSettings.Fields channel) {
    this.tree = tree;
    this.scope = scope;
    this.labels = Label.of(channel.isNone() ? List.of("channel") : channel.names());
    this.isOptional = channel.isDefault() || channel.isNone();
  }

  /** Whether {@code input.channel} names fields of the user's own. */
  boolean areChosen() {
    return !isOptional;
  }

  /** Whether {@code input.channel} names this field. */
  boolean include(String field) {
    return Arrays.stream(labels).anyMatch(label -> label.field.label.equals(field));
  }

  /** Whether an object has one of the fields itself. */
  boolean areIn(int object) {
    return Arrays.stream(labels).anyMatch(label -> label.field.in(tree, object) != RecordTree.NONE);
  }

  /**
   * Starts a name with the channel fields, or else with the key or the topic. It stays empty if the
   * record has none of them and no setting says that it should.
   */
  ChannelNameBuilder start(int object, RecordContext context) throws BadRecord {
    name.keep(0);
    for (Label label : labels) {
      int node = label.isField ? scope.find(label.field, object) : RecordTree.NONE;
      if (tree.isContainer(node)) {
        throw noName(label, node);
      }
      if (!tree.isBlank(node)) {
        tree.addText(node, name.slash());
      } else if (!label.isField && label.in(context).length > 0) {
        name.slash().add(label.in(context));
      } else if (context.key().length == 0 && (node != RecordTree.NONE || !isOptional)) {
        // Without a name, this sample would join those of every other nameless sensor.
        throw noName(label, node);
      } else {
        return name.keep(0).add(context.defaultName());
      }
    }
    return name;
  }

  /** Starts a name with only $topic, $key and headers, for a record that has no such fields. */
  ChannelNameBuilder startWithoutFields(RecordContext context) throws BadRecord {
    name.keep(0);
    for (Label label : labels) {
      if (!label.isField) {
        if (label.in(context).length == 0) {
          throw noName(label, RecordTree.NONE);
        }
        name.slash().add(label.in(context));
      }
    }
    return name;
  }

  private BadRecord noName(Label label, int node) {
    return new BadRecord(
        Reason.BAD_CHANNEL,
        "the field %s, which input.channel names, is %s"
            .formatted(Reject.excerpt(label.field.label), tree.describe(node)));
  }
}
