package io.tapline.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The deployment files, parsed. */
final class Deployment {
  private Deployment() {}

  static JsonNode compose() throws IOException {
    return documents("docker-compose.yml").get(0);
  }

  static Map<String, String> composeOptions() throws IOException {
    Map<String, String> options = new LinkedHashMap<>();
    compose()
        .at("/x-flink/environment/FLINK_PROPERTIES")
        .asText()
        .lines()
        .map(line -> line.split(": ", 2))
        .forEach(pair -> options.put(pair[0], pair[1]));
    return options;
  }

  static JsonNode kubernetes(String kind) throws IOException {
    return documents("deploy/kubernetes.yaml")
        .valueStream()
        .filter(resource -> resource.get("kind").asText().equals(kind))
        .findAny()
        .orElseThrow();
  }

  private static JsonNode documents(String file) throws IOException {
    var documents = new ArrayList<Object>();
    new Load(LoadSettings.builder().build())
        .loadAllFromString(Files.readString(Path.of(file)))
        .forEach(documents::add);
    return new ObjectMapper().valueToTree(documents);
  }
}
