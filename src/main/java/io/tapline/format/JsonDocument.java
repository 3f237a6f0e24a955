package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.tapline.channel.Input;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.util.function.Consumer;

/**
 * A file of JSON that is indented, or is one long array. Each top-level value is a record, and so
 * is each element of a top-level array, unless that is a SenML pack.
 */
final class JsonDocument {
  private final RecordDecoder decoder;
  private final Consumer<Input> out;
  private final StringWriter copy = new StringWriter();

  JsonDocument(RecordDecoder decoder, Consumer<Input> out) {
    this.decoder = decoder;
    this.out = out;
  }

  /** Whether the first value goes on past its line, or past the head, and is not just cut off. */
  static boolean spansLines(Source source) {
    byte[] head = source.head();
    int start = Ascii.skipSpace(head, 0, head.length);
    int end = Ascii.lineEnd(head, start, head.length);
    int next = Ascii.skipSpace(head, end, head.length);
    if (start == end || (head[start] != '[' && head[start] != '{')) {
      return false;
    }
    byte last = head[Ascii.trimSpace(head, start, end) - 1];
    if (next == head.length) {
      return head[start] == '[' && (last == '[' || source.headLines().length == 0);
    }
    return head[start] == '['
        ? last == '[' || last == '{' || last == ',' || head[next] == ',' || head[next] == ']'
        : last == '[' || ((last == '{' || last == ',') && head[next] == '"');
  }

  void read(InputStream in) throws IOException {
    Reader text = new InputStreamReader(in, JacksonReader.markingDecoder());
    try (JsonParser parser = JacksonReader.FACTORY.createParser(text)) {
      while (parser.nextToken() != null) {
        if (parser.isExpectedStartArrayToken()) {
          readArray(parser);
        } else {
          decode(line(parser), copy(parser));
        }
      }
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : " on line " + e.getLocation().getLineNr();
      throw new Unreadable("its JSON is not valid, or is past a limit," + line);
    }
  }

  private void readArray(JsonParser parser) throws IOException {
    for (boolean first = true; parser.nextToken() != JsonToken.END_ARRAY; first = false) {
      long line = line(parser);
      String element = copy(parser);
      if (first && decoder.startsPack(element.getBytes(UTF_8))) {
        StringBuilder pack = new StringBuilder("[").append(element);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          String next = copy(parser);
          if (pack.length() <= Limits.RECORD_BYTES) {
            pack.append(',').append(next);
          }
        }
        decode(line, pack + "]");
        return;
      }
      decode(line, element);
    }
  }

  /** The value at the parser, with its numbers as written. Past the limit it is cut off. */
  private String copy(JsonParser parser) throws IOException {
    copy.getBuffer().setLength(0);
    try (JsonGenerator generator = JacksonReader.FACTORY.createGenerator(copy)) {
      // Escapes keep a lone surrogate from becoming a "?" in UTF-8.
      generator.setHighestNonEscapedChar(Character.MIN_SURROGATE - 1);
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        if (token.isNumeric()) {
          generator.writeNumber(parser.getText());
        } else {
          generator.copyCurrentEvent(parser);
        }
        copy.getBuffer().setLength(Math.min(copy.getBuffer().length(), Limits.RECORD_BYTES + 1));
      } while (depth > 0 && parser.nextToken() != null);
    }
    return copy.toString();
  }

  private void decode(long line, String json) {
    byte[] bytes = json.getBytes(UTF_8);
    decoder.decode(bytes, 0, bytes.length, Envelope.ofLine(line, out));
  }

  private static long line(JsonParser parser) {
    return parser.currentTokenLocation().getLineNr();
  }
}
