package io.tapline.format.sparkplug;

import com.google.protobuf.InvalidProtocolBufferException;
import io.tapline.channel.Input;
import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.format.Advice;
import io.tapline.format.KafkaRecord;
import io.tapline.format.RecordContext;
import io.tapline.format.sparkplug.Births.Definition;
import io.tapline.order.Packet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

/** Turns each edge node's messages into samples. They must come in the order of their sending. */
public final class EdgeNodes {
  /** Bounds the memory that a stopped clock can take. */
  private static final int MAX_SIMULTANEOUS = 1024;

  private final MetricReader metrics;
  private final long maxBytes;
  private final Consumer<Input> out;
  private final Map<String, Births> nodes = new HashMap<>();
  private final Set<String> changed = new HashSet<>();
  private final List<Packet> simultaneous = new ArrayList<>();
  private long bytes;

  /**
   * Starts with no births.
   *
   * @param maxBytes the heap for them
   */
  public EdgeNodes(
      InputSettings settings, long maxBytes, Consumer<Input> out, Consumer<String> advice) {
    this.metrics = new MetricReader(settings, new Advice(advice));
    this.maxBytes = maxBytes;
    this.out = out;
  }

  /** Takes a message. It may wait for others of the same time until {@link #flush}. */
  public void take(Packet packet) {
    if (!simultaneous.isEmpty()
        && (simultaneous.getLast().time() != packet.time()
            || !simultaneous.getLast().channel().equals(packet.channel())
            || simultaneous.size() == MAX_SIMULTANEOUS)) {
      flush();
    }
    simultaneous.add(packet);
  }

  public void flush() {
    // Within one partition the order is known already.
    if (simultaneous.size() > 1
        && simultaneous.stream()
                .map(one -> List.of(one.origin().topic(), one.origin().partition()))
                .distinct()
                .count()
            > 1) {
      simultaneous.sort(Comparator.comparingInt(one -> subjectOf(one).rank()));
    }
    simultaneous.forEach(this::read);
    simultaneous.clear();
  }

  /** The state of each node that has changed since the last call. */
  public Map<String, byte[]> takeChanged() {
    Map<String, byte[]> states = new HashMap<>();
    changed.forEach(node -> states.put(node, Objects.requireNonNull(nodes.get(node)).save()));
    changed.clear();
    return states;
  }

  public void restore(String node, byte[] state) {
    Births births = Births.load(state);
    nodes.put(node, births);
    bytes += births.footprint();
  }

  private static Subject subjectOf(Packet packet) {
    return Objects.requireNonNull(Subject.of(packet.subject()));
  }

  private void read(Packet packet) {
    Subject subject = subjectOf(packet);
    RecordContext context =
        new RecordContext(new KafkaRecord(null, null, packet.time(), packet.origin()), out);
    List<Metric> list;
    try {
      list = Payload.parseFrom(packet.bytes()).getMetricsList();
    } catch (InvalidProtocolBufferException _) {
      context.reject(SparkplugDecoder.malformed());
      if (subject.isBirth()) {
        // The aliases before it may mean something else now.
        takeBirth(subject, List.of(), context);
      }
      return;
    }
    if (subject.isBirth()) {
      takeBirth(subject, list, context);
    }
    Births births = nodes.get(subject.edgeNode());
    for (Metric metric : list) {
      Definition known = births == null ? null : births.find(subject.device(), metric);
      if (known != null) {
        int type = metric.hasDatatype() ? metric.getDatatype() : known.type();
        metrics.read(subject, known.name(), type, metric, packet.time(), context);
      } else if (!metric.getName().isEmpty() && (metric.hasDatatype() || !metric.hasIntValue())) {
        metrics.read(
            subject, metric.getName(), metric.getDatatype(), metric, packet.time(), context);
      } else {
        context.reject(
            Reason.NO_BIRTH,
            undefined(subject, metric, births != null && births.has(subject.device())));
      }
    }
  }

  private void takeBirth(Subject subject, List<Metric> list, RecordContext context) {
    String node = subject.edgeNode();
    if (bytes < maxBytes || nodes.containsKey(node)) {
      Births births = nodes.computeIfAbsent(node, _ -> new Births());
      long before = births.footprint();
      births.take(subject.device(), list);
      boolean fits = bytes < maxBytes || births.footprint() <= before;
      if (!fits) {
        births.forget(subject.device());
      }
      bytes += births.footprint() - before;
      changed.add(node);
      if (fits) {
        return;
      }
    }
    context.reject(
        Reason.TOO_MANY_CHANNELS, "memory holds no more Sparkplug aliases; give the job more heap");
  }

  private static String undefined(Subject subject, Metric metric, boolean hadBirth) {
    return "the metric %s of %s %s; have the edge node send its BIRTH again"
        .formatted(
            metric.getName().isEmpty()
                ? "with alias " + Long.toUnsignedString(metric.getAlias())
                : Reject.excerpt(metric.getName()),
            Reject.excerpt(subject.sender()),
            hadBirth ? "is not in its latest BIRTH" : "came before any BIRTH that says what it is");
  }
}
