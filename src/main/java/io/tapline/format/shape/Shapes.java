package io.tapline.format.shape;

import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.format.Advice;
import io.tapline.format.BadRecord;
import io.tapline.format.RecordContext;
import io.tapline.format.time.TimeParser;
import io.tapline.format.tree.MemberName;
import io.tapline.format.tree.RecordTree;
import org.jspecify.annotations.Nullable;

/** Opens a parsed record's envelopes and arrays, and hands each object to its shape. */
public final class Shapes {
  private static final MemberName METRICS = new MemberName("metrics");

  /** Which a parser fills before each call. */
  public final RecordTree tree = new RecordTree();

  private final Fields fields;
  private final PlainShape plain;
  private final @Nullable ListShape list;
  private final TelegrafShape metrics;
  private final SenMlShape senMl;
  private final ControlShape controls;
  private final ConnectEnvelope connect = new ConnectEnvelope(tree);

  public Shapes(InputSettings settings, TimeParser.Numbers numbers, Advice advice) {
    fields = Fields.of(tree, settings, numbers, advice);
    plain = new PlainShape(fields, settings);
    list = settings.each() == null ? null : new ListShape(fields, plain, settings.each());
    metrics = new TelegrafShape(fields, settings);
    senMl = new SenMlShape(fields);
    controls = new ControlShape(fields);
  }

  /** Reads all that is in the tree. */
  public void read(RecordContext context) throws BadRecord {
    for (int root = RecordTree.ROOT; root < tree.size(); root = tree.after(root)) {
      readValue(root, context);
    }
    if (!context.hasGiven()) {
      throw new BadRecord(Reason.NO_VALUE, "the record holds no numeric reading");
    }
  }

  /** Reads the tree as one metric in Telegraf's shape. */
  public void readMetric(RecordContext context) throws BadRecord {
    fields.scope().leaveTo(0);
    metrics.read(RecordTree.ROOT, context);
  }

  /** Reads the tree if it is one control, and says whether it was. */
  public boolean readControl(RecordContext context) throws BadRecord {
    boolean isControl =
        controls.matches(RecordTree.ROOT) && tree.after(RecordTree.ROOT) == tree.size();
    if (isControl) {
      fields.scope().leaveTo(0);
      controls.read(RecordTree.ROOT, context);
    }
    return isControl;
  }

  /** Gives the inputs that follow those tags that need no field. */
  public void tag(RecordContext context) {
    fields.scope().leaveTo(0);
    fields.kept().tag(RecordTree.NONE, context);
  }

  /** The payload of a Kafka Connect envelope; any other node is returned as it is. */
  public int payload(int node) {
    return connect.payload(node);
  }

  /** Whether an array that starts with this node is a SenML pack. */
  public boolean startsPack(int node) {
    return senMl.matches(node) && plain.firstValue(node) == RecordTree.NONE;
  }

  private void readValue(int node, RecordContext context) {
    int depth = fields.scope().depth();
    try {
      switch (tree.kind(node)) {
        case RecordTree.OBJECT -> readObject(node, context);
        case RecordTree.ARRAY -> readArray(node, context);
        case RecordTree.NULL -> throw new BadRecord(Reason.EMPTY, "the record is null");
        default -> plain.readBare(node, context);
      }
    } catch (BadRecord fault) {
      context.reject(fault);
    }
    fields.scope().leaveTo(depth);
  }

  private void readObject(int object, RecordContext context) throws BadRecord {
    if (list != null && list.read(object, context)) {
      return;
    }
    int value = plain.firstValue(object);
    if (metrics.matches(object)) {
      metrics.read(object, context);
    } else if (value != RecordTree.NONE) {
      plain.read(object, value, PlainShape.NO_SUFFIX, context);
    } else if (controls.matches(object)) {
      controls.read(object, context);
    } else if (connect.payload(object) != object) {
      readValue(connect.open(object), context);
    } else if (list != null) {
      throw list.absent();
    } else if (tree.kind(tree.member(object, METRICS)) == RecordTree.ARRAY) {
      fields.scope().enter(object);
      readArray(tree.member(object, METRICS), context);
    } else if (senMl.matches(object)) {
      senMl.read(object, tree.after(object), context);
    } else {
      throw plain.noValue(object);
    }
  }

  private void readArray(int array, RecordContext context) throws BadRecord {
    int end = tree.after(array);
    if (array + 1 < end && startsPack(array + 1)) {
      senMl.read(array + 1, end, context);
      return;
    }
    requireAnObject(array);
    for (int node = array + 1; node < end; node = tree.after(node)) {
      if (tree.isContainer(node)) {
        readValue(node, context);
      } else {
        context.reject(new BadRecord(Reason.NO_VALUE, tree.describe(node) + " is not a sample"));
      }
    }
  }

  /** Bare numbers could be a block, or a time and a value. */
  private void requireAnObject(int array) throws BadRecord {
    for (int end = tree.after(array), node = array + 1; node < end; node++) {
      if (tree.kind(node) == RecordTree.OBJECT) {
        return;
      }
    }
    throw new BadRecord(
        Reason.NO_VALUE, "the array holds no samples; a block is written {\"value\":[1,2,3]}");
  }
}
