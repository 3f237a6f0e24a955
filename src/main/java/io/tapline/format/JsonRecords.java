package io.tapline.format;

import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Format;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Parses a JSON record, opens its envelopes and arrays, and hands each object to its shape. */
final class JsonRecords {
  private static final Name SCHEMA = new Name("schema");
  private static final Name PAYLOAD = new Name("payload");
  private static final Name METRICS = new Name("metrics");

  private final Tree tree;
  private final ChannelNames names;
  private final JsonScanner scanner;
  private final PlainRecords plain;
  private final Metrics metrics;
  private final SenMl senMl;
  private final Controls controls;

  /** Made when first needed, since loading Jackson would double the time of a short replay. */
  private @Nullable JacksonReader jackson;

  JsonRecords(Tree tree, ChannelNames names, Blocks blocks, InputSettings settings) {
    Labels labels = new Labels(tree, names, settings);
    Readings readings = new Readings(tree, settings, new Usable(settings), blocks);
    this.tree = tree;
    this.names = names;
    this.scanner = new JsonScanner(tree);
    this.plain = new PlainRecords(tree, labels, readings, settings);
    this.metrics = new Metrics(tree, names, labels, readings, settings);
    this.senMl = new SenMl(tree, names, readings);
    this.controls = new Controls(tree, names, labels);
  }

  Metrics metrics() {
    return metrics;
  }

  void read(byte[] bytes, int from, int to, Envelope envelope) throws Fault {
    parse(bytes, from, to);
    int inner = unwrapped(Tree.ROOT);
    if (tree.kind(inner) == Tree.TEXT && opensJson(inner) && tree.after(Tree.ROOT) == tree.size()) {
      // Connect's MQTT sources, and producers that serialize twice, send JSON inside a string.
      byte[] json = Arrays.copyOfRange(tree.bytes(), tree.from(inner), tree.to(inner));
      parse(json, 0, json.length);
    }
    for (int root = Tree.ROOT; root < tree.size(); root = tree.after(root)) {
      readValue(root, envelope);
    }
  }

  /** Reads a record if it is one control, which is JSON whatever format the samples have. */
  boolean readControl(byte[] bytes, int from, int to, Envelope envelope) throws Fault {
    parse(bytes, from, to);
    boolean isControl = controls.matches(Tree.ROOT) && tree.after(Tree.ROOT) == tree.size();
    if (isControl) {
      controls.read(Tree.ROOT, envelope);
    }
    return isControl;
  }

  /** Whether an array that starts with this JSON is a SenML pack. */
  boolean startsPack(byte[] json) {
    try {
      parse(json, 0, json.length);
      return startsPack(Tree.ROOT);
    } catch (Fault fault) {
      return false;
    }
  }

  private boolean startsPack(int node) {
    return senMl.matches(node) && plain.firstValue(node) == Tree.NONE;
  }

  private void parse(byte[] bytes, int from, int to) throws Fault {
    if (scanner.parse(bytes, from, to)) {
      return;
    }
    if (bytes[from] != '{' && bytes[from] != '[' && bytes[from] != '"') {
      throw Lookalikes.fault(bytes, from, to, Format.JSON);
    }
    if (jackson == null) {
      jackson = new JacksonReader(tree);
    }
    jackson.parse(bytes, from, to);
  }

  private void readValue(int node, Envelope envelope) {
    try {
      switch (tree.kind(node)) {
        case Tree.OBJECT -> readObject(node, envelope);
        case Tree.ARRAY -> readArray(node, envelope);
        case Tree.NULL -> throw new Fault(Reason.EMPTY, "the record is null");
        default -> plain.readBare(node, names, envelope);
      }
    } catch (Fault fault) {
      envelope.reject(fault);
    }
  }

  private void readObject(int object, Envelope envelope) throws Fault {
    int value = plain.firstValue(object);
    if (metrics.matches(object)) {
      metrics.read(object, envelope);
    } else if (value != Tree.NONE) {
      plain.read(object, value, envelope);
    } else if (controls.matches(object)) {
      controls.read(object, envelope);
    } else if (unwrapped(object) != object) {
      readValue(unwrapped(object), envelope);
    } else if (tree.kind(tree.member(object, METRICS)) == Tree.ARRAY) {
      readArray(tree.member(object, METRICS), envelope);
    } else if (senMl.matches(object)) {
      senMl.read(object, tree.after(object), envelope);
    } else {
      throw plain.noValue(object);
    }
  }

  private void readArray(int array, Envelope envelope) throws Fault {
    int end = tree.after(array);
    if (array + 1 < end && startsPack(array + 1)) {
      senMl.read(array + 1, end, envelope);
      return;
    }
    requireAnObject(array);
    for (int node = array + 1; node < end; node = tree.after(node)) {
      if (tree.isContainer(node)) {
        readValue(node, envelope);
      } else {
        envelope.reject(new Fault(Reason.NO_VALUE, tree.describe(node) + " is not a sample"));
      }
    }
  }

  /** Bare numbers could be a block, or a time and a value. */
  private void requireAnObject(int array) throws Fault {
    for (int end = tree.after(array), node = array + 1; node < end; node++) {
      if (tree.kind(node) == Tree.OBJECT) {
        return;
      }
    }
    throw new Fault(
        Reason.NO_VALUE, "the array holds no samples; a block is written {\"value\":[1,2,3]}");
  }

  /** The payload of a Kafka Connect envelope; any other node is returned as it is. */
  private int unwrapped(int node) {
    int payload = tree.member(node, PAYLOAD);
    return payload != Tree.NONE && tree.member(node, SCHEMA) != Tree.NONE ? payload : node;
  }

  private boolean opensJson(int text) {
    int first = tree.from(text) < tree.to(text) ? tree.bytes()[tree.from(text)] : 0;
    return first == '{' || first == '[';
  }
}
