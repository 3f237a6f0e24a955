package io.tapline.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.util.FileUtils;

/**
 * The committed savepoints, which every later release must open, and the results that each gave
 * under the code that wrote it.
 */
public final class Savepoints {
  /** The system property that names a fixture to be written. */
  public static final String NEW = "new.fixture";

  /** Longer than a page of the MSE window, with a lap that ends soon after each fixture does. */
  public static final int LONG_WINDOW = 170;

  private static final ObjectMapper JSON = new ObjectMapper();

  private Savepoints() {}

  public static Path named(String name) {
    return Path.of("src/test/resources/savepoints", name).toAbsolutePath();
  }

  public static void keepAsNew(String savepoint) throws IOException {
    FileUtils.copy(
        new org.apache.flink.core.fs.Path(savepoint),
        new org.apache.flink.core.fs.Path(named(System.getProperty(NEW)).toString()),
        false);
  }

  /**
   * Requires each recorded result of a fixture once, with every field that it had. Numbers are not
   * compared bit for bit, since the record may come from another kind of processor. With {@code
   * -Drecord.results}, a fixture that has no record yet is given this one.
   */
  public static void assertRecordedResults(String fixture, List<String> results)
      throws IOException {
    Path file = named("results/" + fixture + ".jsonl.gz");
    if (Boolean.getBoolean("record.results") && !Files.exists(file)) {
      try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
        out.write(String.join("\n", results).getBytes(UTF_8));
      }
    }
    Map<String, JsonNode> recorded;
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      recorded = byId(new String(in.readAllBytes(), UTF_8).lines().toList());
    }
    Map<String, JsonNode> found = byId(results);
    assertThat(results).hasSize(recorded.size());
    assertThat(found.keySet()).isNotEmpty().isEqualTo(recorded.keySet());
    recorded.forEach((id, wanted) -> assertClose(found.get(id), wanted));
  }

  private static void assertClose(JsonNode result, JsonNode wanted) {
    assertThat(result.get("event")).as("event of %s", result).isEqualTo(wanted.get("event"));
    wanted.forEachEntry((field, value) -> {
      if (value.isFloatingPointNumber()) {
        assertThat(result.get(field).asDouble(Double.NaN))
            .as("%s of %s", field, result)
            .isCloseTo(value.asDouble(), within(field.matches("score|severity") ? 2e-3 : 1e-8));
      } else if (field.equals("alarm") && !wanted.has("severity")) {
        // An earlier detector's alarms may go, but an upgrade must add none.
        assertThat(result.get(field).asBoolean())
            .as("alarm of %s", result)
            .isIn(false, value.asBoolean());
      } else {
        assertThat(result.get(field)).as("%s of %s", field, result).isEqualTo(value);
      }
    });
  }

  private static Map<String, JsonNode> byId(List<String> results) throws IOException {
    Map<String, JsonNode> byId = new HashMap<>();
    for (String line : results) {
      JsonNode result = JSON.readTree(line);
      byId.put(
          result.path("group").asText() + result.get("channel") + "#" + result.get("n"), result);
    }
    return byId;
  }
}
