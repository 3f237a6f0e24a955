package io.tapline.format.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.format.BadRecord;
import io.tapline.format.RecordContext;
import io.tapline.format.tree.FieldPath;
import io.tapline.format.tree.RecordTree;
import java.util.Arrays;

/**
 * The readings in an envelope, which {@code input.each} leads to: an array's entries, or an
 * object's members. Arrays on the way there are gone through too.
 */
final class ListShape {
  private final Fields fields;
  private final RecordTree tree;
  private final PlainShape plain;
  private final String label;
  private final FieldPath[] steps;
  private boolean found;

  ListShape(Fields fields, PlainShape plain, String path) {
    this.fields = fields;
    this.tree = fields.tree();
    this.plain = plain;
    label = path;
    steps = Arrays.stream(path.split("\\.", -1)).map(FieldPath::new).toArray(FieldPath[]::new);
  }

  /** False if the envelope has no such list. */
  boolean read(int envelope, RecordContext context) {
    found = false;
    walk(envelope, 0, context);
    return found;
  }

  BadRecord absent() {
    return new BadRecord(
        Reason.NO_VALUE,
        "the record has no list %s, which input.each names".formatted(Reject.excerpt(label)));
  }

  private void walk(int node, int step, RecordContext context) {
    if (!tree.isContainer(node)) {
      return;
    }
    if (step == steps.length) {
      readEntries(node, context);
      return;
    }
    int inner = steps[step].in(tree, node);
    if (inner != RecordTree.NONE) {
      int depth = fields.scope().depth();
      fields.scope().enter(node);
      walk(inner, step + 1, context);
      fields.scope().leaveTo(depth);
    } else if (tree.kind(node) == RecordTree.ARRAY) {
      for (int end = tree.after(node), entry = node + 1; entry < end; entry = tree.after(entry)) {
        walk(entry, step, context);
      }
    }
  }

  private void readEntries(int list, RecordContext context) {
    found = true;
    context.pass();
    int index = 0;
    for (int end = tree.after(list), entry = list + 1; entry < end; entry = tree.after(entry)) {
      try {
        readEntry(entry, suffix(list, entry, index++), context);
      } catch (BadRecord fault) {
        context.reject(fault);
      }
    }
  }

  /** An entry that cannot name its own channel is called by its place. */
  private byte[] suffix(int list, int entry, int index) {
    if (tree.kind(list) == RecordTree.ARRAY) {
      return tree.kind(entry) == RecordTree.OBJECT
          ? PlainShape.NO_SUFFIX
          : Integer.toString(index).getBytes(UTF_8);
    }
    return fields.names().areIn(entry)
        ? PlainShape.NO_SUFFIX
        : Arrays.copyOfRange(tree.bytes(), tree.nameFrom(entry), tree.nameTo(entry));
  }

  private void readEntry(int entry, byte[] suffix, RecordContext context) throws BadRecord {
    int value = tree.kind(entry) == RecordTree.OBJECT ? plain.firstValue(entry) : entry;
    // OPC UA sends no value with a bad status.
    if (value == RecordTree.NONE && !fields.readings().isDistrusted(entry)) {
      throw plain.noValue(entry);
    }
    plain.read(entry, value, suffix, context);
  }
}
