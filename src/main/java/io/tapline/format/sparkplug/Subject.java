package io.tapline.format.sparkplug;

import org.jspecify.annotations.Nullable;

/**
 * A Sparkplug B topic of MQTT: {@code spBv1.0/GROUP/KIND/NODE/DEVICE}.
 *
 * @param device empty for the edge node itself
 */
record Subject(String group, String kind, String node, String device) {
  static final String START = "spBv1.0/";

  /** Null for one that names no edge node, such as a host's STATE. */
  static @Nullable Subject of(String topic) {
    String[] parts = topic.split("/", 5);
    return parts.length < 4
        ? null
        : new Subject(parts[1], parts[2], parts[3], parts.length > 4 ? parts[4] : "");
  }

  boolean isBirth() {
    return kind.equals("NBIRTH") || kind.equals("DBIRTH");
  }

  /** Commands are wishes, and a death has only its number. */
  boolean hasReadings() {
    return isBirth() || kind.equals("NDATA") || kind.equals("DDATA");
  }

  String edgeNode() {
    return group + "/" + node;
  }

  /** What its channels' names start with. */
  String sender() {
    return device.isEmpty() ? edgeNode() : edgeNode() + "/" + device;
  }

  /** Of messages sent at one time, a node's birth comes first, and then its devices'. */
  int rank() {
    return isBirth() ? (device.isEmpty() ? 0 : 1) : 2;
  }
}
