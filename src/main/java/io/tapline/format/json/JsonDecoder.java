package io.tapline.format.json;

import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Format;
import io.tapline.format.Ascii;
import io.tapline.format.BadRecord;
import io.tapline.format.ChannelNameBuilder;
import io.tapline.format.Decoder;
import io.tapline.format.RecordContext;
import io.tapline.format.WrongFormatHint;
import java.util.Arrays;

/** Parses a JSON record, opens its envelopes and arrays, and hands each object to its shape. */
public final class JsonDecoder implements Decoder {
  private static final MemberName SCHEMA = new MemberName("schema");
  private static final MemberName PAYLOAD = new MemberName("payload");
  private static final MemberName METRICS = new MemberName("metrics");

  private final RecordTree tree;
  private final ChannelNameBuilder names;
  private final JsonScanner scanner;
  private final PlainShape plain;
  private final TelegrafShape metrics;
  private final SenMlShape senMl;
  private final ControlShape controls;

  /** Parses each record into this tree. */
  public JsonDecoder(RecordTree tree, InputSettings settings) {
    this.tree = tree;
    this.names = new ChannelNameBuilder();
    NameAndTimeFields labels = new NameAndTimeFields(tree, names, settings);
    ValueFields readings = new ValueFields(tree, settings);
    this.scanner = new JsonScanner(tree);
    this.plain = new PlainShape(tree, labels, readings, settings);
    this.metrics = new TelegrafShape(tree, names, labels, readings, settings);
    this.senMl = new SenMlShape(tree, names, readings);
    this.controls = new ControlShape(tree, names, labels);
  }

  /** Reads a metric in Telegraf's shape that another parser has put in the tree. */
  public void readMetric(RecordContext context) throws BadRecord {
    metrics.read(RecordTree.ROOT, context);
  }

  @Override
  public void decode(byte[] bytes, int from, int to, RecordContext context) throws BadRecord {
    int start = Ascii.textStart(bytes, from, to);
    if (start == to) {
      return;
    }
    scanner.parse(bytes, start, Ascii.trimSpace(bytes, start + 1, to));
    int inner = unwrapped(RecordTree.ROOT);
    if (tree.kind(inner) == RecordTree.TEXT
        && opensJson(inner)
        && tree.after(RecordTree.ROOT) == tree.size()) {
      // Connect's MQTT sources, and producers that serialize twice, send JSON inside a string.
      byte[] json = Arrays.copyOfRange(tree.bytes(), tree.from(inner), tree.to(inner));
      scanner.parse(json, 0, json.length);
    }
    for (int root = RecordTree.ROOT; root < tree.size(); root = tree.after(root)) {
      readValue(root, context);
    }
    if (!context.hasGiven()) {
      throw new BadRecord(Reason.NO_VALUE, "the record holds no numeric reading");
    }
  }

  /** For what another format does not know: a control, which is always JSON, or else a reject. */
  public Decoder controlsBeside(Format format) {
    return (bytes, from, to, context) -> {
      int start = Ascii.textStart(bytes, from, to);
      if (start == to) {
        return;
      }
      int end = Ascii.trimSpace(bytes, start + 1, to);
      if (bytes[start] == '{') {
        scanner.parse(bytes, start, end);
        if (controls.matches(RecordTree.ROOT) && tree.after(RecordTree.ROOT) == tree.size()) {
          controls.read(RecordTree.ROOT, context);
          return;
        }
      }
      throw WrongFormatHint.fault(bytes, start, end, format);
    };
  }

  /** Whether an array that starts with this JSON is a SenML pack. */
  public boolean startsPack(byte[] json) {
    try {
      scanner.parse(json, 0, json.length);
      return startsPack(RecordTree.ROOT);
    } catch (BadRecord fault) {
      return false;
    }
  }

  private boolean startsPack(int node) {
    return senMl.matches(node) && plain.firstValue(node) == RecordTree.NONE;
  }

  private void readValue(int node, RecordContext context) {
    try {
      switch (tree.kind(node)) {
        case RecordTree.OBJECT -> readObject(node, context);
        case RecordTree.ARRAY -> readArray(node, context);
        case RecordTree.NULL -> throw new BadRecord(Reason.EMPTY, "the record is null");
        default -> plain.readBare(node, names, context);
      }
    } catch (BadRecord fault) {
      context.reject(fault);
    }
  }

  private void readObject(int object, RecordContext context) throws BadRecord {
    int value = plain.firstValue(object);
    if (metrics.matches(object)) {
      metrics.read(object, context);
    } else if (value != RecordTree.NONE) {
      plain.read(object, value, context);
    } else if (controls.matches(object)) {
      controls.read(object, context);
    } else if (unwrapped(object) != object) {
      readValue(unwrapped(object), context);
    } else if (tree.kind(tree.member(object, METRICS)) == RecordTree.ARRAY) {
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

  /** The payload of a Kafka Connect envelope; any other node is returned as it is. */
  private int unwrapped(int node) {
    int payload = tree.member(node, PAYLOAD);
    return payload != RecordTree.NONE && tree.member(node, SCHEMA) != RecordTree.NONE
        ? payload
        : node;
  }

  private boolean opensJson(int text) {
    int first = tree.from(text) < tree.to(text) ? tree.bytes()[tree.from(text)] : 0;
    return first == '{' || first == '[';
  }
}
