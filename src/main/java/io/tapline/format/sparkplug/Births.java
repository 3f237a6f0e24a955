package io.tapline.format.sparkplug;

import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.jspecify.annotations.Nullable;

/** What one edge node and its devices have said of their metrics at birth. */
final class Births {
  private static final int VERSION = 3;

  /** Its objects, and its copy in keyed state. */
  private static final int DEFINITION_BYTES = 250;

  private static final int DEVICE_BYTES = 400;

  /**
   * One metric.
   *
   * @param alias null if it has none
   * @param type Sparkplug's code of its data type
   */
  record Definition(String name, @Nullable Long alias, int type) {}

  private static final class Device {
    final Map<Long, Definition> byAlias = new HashMap<>();
    final Map<String, Definition> byName = new LinkedHashMap<>();
    long bytes = DEVICE_BYTES;

    void add(Definition metric) {
      byName.put(metric.name, metric);
      if (metric.alias != null) {
        byAlias.put(metric.alias, metric);
      }
      bytes += DEFINITION_BYTES + 2L * metric.name.length();
    }
  }

  /** The node itself has the empty name. */
  private final Map<String, Device> devices = new LinkedHashMap<>();

  private long bytes;

  /** A node's birth also ends the aliases of its devices. */
  void take(String name, List<Metric> metrics) {
    if (name.isEmpty()) {
      devices.clear();
      bytes = 0;
    }
    Device device = new Device();
    for (Metric metric : metrics) {
      if (metric.hasName()) {
        device.add(
            new Definition(
                metric.getName(),
                metric.hasAlias() ? metric.getAlias() : null,
                metric.getDatatype()));
      }
    }
    put(name, device);
  }

  void forget(String device) {
    Device gone = devices.remove(device);
    bytes -= gone == null ? 0 : gone.bytes;
  }

  boolean has(String device) {
    return devices.containsKey(device);
  }

  /** By its name if it has one, and else by its alias; null if no birth has defined it. */
  @Nullable Definition find(String name, Metric metric) {
    Device device = devices.get(name);
    if (device == null) {
      return null;
    }
    if (!metric.getName().isEmpty()) {
      return device.byName.get(metric.getName());
    }
    return metric.hasAlias() ? device.byAlias.get(metric.getAlias()) : null;
  }

  long footprint() {
    return bytes;
  }

  byte[] save() {
    StateWriter out = new StateWriter();
    out.writeByte(VERSION);
    out.writeInt(devices.size());
    devices.forEach((name, device) -> {
      out.writeText(name);
      out.writeInt(device.byName.size());
      for (Definition metric : device.byName.values()) {
        out.writeText(metric.name);
        out.writeBoolean(metric.alias != null);
        if (metric.alias != null) {
          out.writeLong(metric.alias);
        }
        out.writeInt(metric.type);
      }
    });
    return out.take();
  }

  static Births load(byte[] state) {
    StateReader in = new StateReader(state);
    StateSection.requireKnown(in.readByte(), VERSION);
    Births births = new Births();
    for (int left = in.readInt(); left > 0; left--) {
      String name = in.readText();
      Device device = new Device();
      for (int metrics = in.readInt(); metrics > 0; metrics--) {
        device.add(
            new Definition(in.readText(), in.readBoolean() ? in.readLong() : null, in.readInt()));
      }
      births.put(name, device);
    }
    return births;
  }

  private void put(String name, Device device) {
    forget(name);
    devices.put(name, device);
    bytes += device.bytes;
  }
}
