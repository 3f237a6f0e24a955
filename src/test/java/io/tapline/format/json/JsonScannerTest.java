package io.tapline.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.tapline.format.BadRecord;
import io.tapline.format.tree.RecordTree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The scanner against Jackson: on all valid JSON, and on whatever a few edits make of it. */
class JsonScannerTest {
  private static final JsonFactory JACKSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS)
          .enable(JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS)
          .build();

  private static final List<String> TEXT =
      List.of(
          "a",
          "long plain text",
          " ",
          "é",
          "🎛",
          "/",
          "\\/",
          "\\\"",
          "\\\\",
          "\\b",
          "\\f",
          "\\n",
          "\\r",
          "\\t",
          "\\u0000",
          "\\u0041",
          "\\u00E9",
          "\\u20ac",
          "\\ud83c\\udf9b",
          "\\\\u0041");
  private static final List<String> SCALARS =
      List.of(
          "0",
          "-0.0",
          "71.5",
          "-1e-3",
          "2E+308",
          "12345678901234567890",
          "0.1234567890123456789",
          "true",
          "false",
          "null");

  /** No point, which the scanner takes at either end of a number and Jackson only at times. */
  private static final String EDITS = "{}[]:,\"\\ \tu1x";

  private final SplittableRandom random = new SplittableRandom(1);
  private final RecordTree tree = new RecordTree();
  private final JsonScanner scanner = new JsonScanner(tree);

  @Test
  void readsValidJsonAsJacksonDoes() {
    for (int i = 0; i < 10_000; i++) {
      String json = value(0);
      assertThat(scanned(json)).as(json).isNotNull().isEqualTo(parsed(json));
    }
  }

  @Test
  void refusesJustWhatJacksonRefuses() {
    int refused = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder json =
          new StringBuilder(
              value(0).replace("🎛", "").replace(".", "").replace("\\ud83c\\udf9b", ""));
      json.insert(random.nextInt(json.length() + 1), EDITS.charAt(random.nextInt(EDITS.length())));
      String edited = "[" + json + "]";
      List<String> expected = parsed(edited);
      assertThat(scanned(edited)).as(edited).isEqualTo(expected);
      refused += expected == null ? 1 : 0;
    }
    assertThat(refused).isBetween(5000, 18_000);
  }

  @Test
  void anEscapeChangesNothingElseAndLeavesTheRecordAlone() {
    assertThat(scanned("{\"u\":\"m\\/s\",\"a\":nan,\"b\":True}"))
        .isEqualTo(scanned("{\"u\":\"m/s\",\"a\":nan,\"b\":True}"))
        .containsExactly("{", "u:", "'m/s", "a:", "NaN", "b:", "1.0", "}");
  }

  private String value(int depth) {
    return switch (random.nextInt(depth < 3 ? 4 : 2)) {
      case 0 -> SCALARS.get(random.nextInt(SCALARS.size()));
      case 1 -> text();
      case 2 -> "[" + several(() -> value(depth + 1), " ,\n") + "]";
      default -> "{ " + several(() -> text() + ": " + value(depth + 1), ",") + "}";
    };
  }

  private String text() {
    return '"' + several(() -> TEXT.get(random.nextInt(TEXT.size())), "") + '"';
  }

  private String several(Supplier<String> part, String between) {
    return Stream.generate(part).limit(random.nextInt(4)).collect(Collectors.joining(between));
  }

  /** Null if it is refused. */
  private List<String> scanned(String json) {
    byte[] record = ("xx" + json + "yy").getBytes(UTF_8);
    List<String> tokens = new ArrayList<>();
    try {
      scanner.parse(record, 2, record.length - 2);
    } catch (BadRecord e) {
      return null;
    }
    assertThat(new String(record, UTF_8)).isEqualTo("xx" + json + "yy");
    for (int root = RecordTree.ROOT; root < tree.size(); root = tree.after(root)) {
      list(root, tokens);
    }
    return tokens;
  }

  private void list(int node, List<String> tokens) {
    boolean object = tree.kind(node) == RecordTree.OBJECT;
    if (!tree.isContainer(node)) {
      tokens.add(
          switch (tree.kind(node)) {
            case RecordTree.TEXT -> "'" + tree.text(node);
            case RecordTree.NULL -> "null";
            default -> "" + tree.number(node);
          });
      return;
    }
    tokens.add(object ? "{" : "[");
    for (int member = node + 1; member < tree.after(node); member = tree.after(member)) {
      if (object) {
        tokens.add(tree.nameText(member) + ":");
      }
      list(member, tokens);
    }
    tokens.add(object ? "}" : "]");
  }

  private static List<String> parsed(String json) {
    List<String> tokens = new ArrayList<>();
    try (JsonParser parser = JACKSON.createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        tokens.add(
            switch (token) {
              case FIELD_NAME -> parser.getText() + ":";
              case VALUE_STRING -> "'" + parser.getText();
              case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                  "" + Double.parseDouble(parser.getText());
              case VALUE_TRUE -> "1.0";
              case VALUE_FALSE -> "0.0";
              default -> parser.getText();
            });
      }
    } catch (IOException e) {
      return null;
    }
    return tokens;
  }
}
