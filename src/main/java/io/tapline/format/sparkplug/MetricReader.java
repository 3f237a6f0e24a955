package io.tapline.format.sparkplug;

import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.config.InputSettings;
import io.tapline.format.Advice;
import io.tapline.format.BadRecord;
import io.tapline.format.RecordContext;
import io.tapline.format.shape.Shapes;
import io.tapline.format.time.TimeParser;
import io.tapline.format.tree.LogicalTime;
import io.tapline.format.tree.RecordTree;
import io.tapline.format.tree.TreeWriter;
import org.eclipse.tahu.protobuf.SparkplugBProto.DataType;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.PropertySet;

/** Makes a plain record of each metric, so that the input settings apply as they do to JSON. */
final class MetricReader {
  /** The specification's other codes are 0 for bad and 500 for stale. */
  private static final int GOOD = 192;

  private final Shapes shapes;
  private final TreeWriter out;

  MetricReader(InputSettings settings, Advice advice) {
    shapes = new Shapes(settings, TimeParser.Numbers.MILLIS, advice);
    out = new TreeWriter(shapes.tree);
  }

  /** Takes a metric with the name and the type that its birth gave it. */
  void read(
      Subject subject, String name, int type, Metric metric, long sentAt, RecordContext context) {
    long time = metric.hasTimestamp() ? metric.getTimestamp() : sentAt;
    if (name.equals("bdSeq")
        || name.startsWith("Node Control/")
        || name.startsWith("Device Control/")) {
      return;
    }
    if (metric.hasTemplateValue() && !metric.getTemplateValue().getIsDefinition()) {
      for (Metric member : metric.getTemplateValue().getMetricsList()) {
        read(subject, name + "/" + member.getName(), member.getDatatype(), member, time, context);
      }
    } else if (isNumeric(type, metric)) {
      try {
        write(subject, name, type, metric, time);
        shapes.read(context);
      } catch (BadRecord fault) {
        context.reject(fault);
      }
    } else if (subject.isBirth()
        && (metric.hasDatasetValue() || type >= DataType.Int8Array_VALUE)) {
      context.reject(
          Reason.NO_VALUE,
          "the metric %s is an array or a data set, and is left out"
              .formatted(Reject.excerpt(subject.sender() + "/" + name)));
    }
  }

  private static boolean isNumeric(int type, Metric metric) {
    return switch (metric.getValueCase()) {
      case INT_VALUE, LONG_VALUE, FLOAT_VALUE, DOUBLE_VALUE, BOOLEAN_VALUE ->
          type != DataType.DateTime_VALUE;
      case VALUE_NOT_SET -> type >= DataType.Int8_VALUE && type <= DataType.Boolean_VALUE;
      default -> false;
    };
  }

  private void write(Subject subject, String name, int type, Metric metric, long time)
      throws BadRecord {
    out.clear();
    int object = out.open(RecordTree.OBJECT);
    out.name(object, out.text(subject.sender() + "/" + name), "channel");
    out.name(object, out.time(LogicalTime.MILLIS, time), "ts");
    out.name(object, value(type, metric), "value");
    out.name(object, out.text(subject.group()), "group_id");
    out.name(object, out.text(subject.node()), "edge_node_id");
    out.name(object, out.text(subject.device()), "device_id");
    out.name(object, out.text(name), "name");
    PropertySet properties = metric.getProperties();
    for (int i = 0; i < Math.min(properties.getKeysCount(), properties.getValuesCount()); i++) {
      if (properties.getKeys(i).equalsIgnoreCase("quality")
          && properties.getValues(i).hasIntValue()) {
        int code = properties.getValues(i).getIntValue();
        out.name(object, out.text(code == GOOD ? "Good" : "Bad (" + code + ")"), "quality");
      }
    }
    out.close(object);
  }

  /** The wire has only unsigned integers, so a sign depends on the type. */
  private int value(int type, Metric metric) throws BadRecord {
    if (metric.getIsNull()) {
      return out.nothing();
    }
    return switch (metric.getValueCase()) {
      case INT_VALUE -> whole(type, metric.getIntValue());
      case LONG_VALUE -> whole(type, metric.getLongValue());
      case FLOAT_VALUE -> out.number(metric.getFloatValue());
      case DOUBLE_VALUE -> out.number(metric.getDoubleValue());
      case BOOLEAN_VALUE -> out.flag(metric.getBooleanValue());
      default -> out.nothing();
    };
  }

  private int whole(int type, long bits) throws BadRecord {
    return switch (type) {
      case DataType.Int8_VALUE -> out.integer((byte) bits);
      case DataType.Int16_VALUE -> out.integer((short) bits);
      case DataType.Int32_VALUE -> out.integer(bits << Integer.SIZE >> Integer.SIZE);
      case DataType.UInt32_VALUE -> out.integer(Integer.toUnsignedLong((int) bits));
      case DataType.UInt64_VALUE -> out.unsigned(bits);
      default -> out.integer(bits);
    };
  }
}
