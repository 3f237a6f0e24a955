package io.tapline.flink;

import java.util.Map;
import org.apache.flink.configuration.Configuration;

/** Options for a local Flink that listens on loopback only. */
public final class LoopbackFlink {
  private LoopbackFlink() {}

  public static Configuration with(Map<String, String> more) {
    Configuration options = Configuration.fromMap(more);
    for (String key :
        new String[] {
          "rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host", "taskmanager.host"
        }) {
      options.setString(key, "127.0.0.1");
    }
    return options;
  }
}
