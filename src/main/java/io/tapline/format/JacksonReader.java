package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.tapline.channel.Reject.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;

/** Parses any JSON into a {@link Tree}, and has the last word on what is not JSON. */
final class JacksonReader {
  /** As lenient about numbers as {@link JsonScanner}, and with no limits below Tapline's own. */
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS)
          .enable(JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS)
          .enable(JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS)
          .enable(JsonReadFeature.ALLOW_TRAILING_DECIMAL_POINT_FOR_NUMBERS)
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Limits.RECORD_BYTES)
                  .maxNameLength(Limits.RECORD_BYTES)
                  .maxStringLength(Limits.RECORD_BYTES)
                  .build())
          .build();

  /** No UTF-8 holds this byte, so a text that was not Unicode cannot pass for one that is. */
  private static final byte NOT_UTF8 = (byte) 0xFF;

  private final Tree tree;
  private final NumberScanner numbers = new NumberScanner();
  private final CharsetDecoder decoder = markingDecoder();
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private ByteBuffer texts = ByteBuffer.allocate(0);

  JacksonReader(Tree tree) {
    this.tree = tree;
  }

  /** A decoder that puts a lone surrogate where the bytes are not UTF-8. */
  static CharsetDecoder markingDecoder() {
    return UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE).replaceWith("\uDCFF");
  }

  void parse(byte[] bytes, int from, int to) throws Fault {
    // No name or text grows by being unescaped.
    if (texts.capacity() < to - from) {
      texts = ByteBuffer.allocate(to - from);
    }
    texts.clear();
    tree.clear();
    tree.setBytes(texts.array());
    try {
      CharBuffer chars = decoder.decode(ByteBuffer.wrap(bytes, from, to - from));
      try (JsonParser parser = FACTORY.createParser(chars.array(), 0, chars.limit())) {
        readRoots(parser);
      }
    } catch (IOException e) {
      String place =
          e instanceof JsonProcessingException json && json.getLocation() != null
              ? " at character " + (json.getLocation().getCharOffset() + 1)
              : "";
      throw new Fault(Reason.MALFORMED, "the record is not valid JSON" + place);
    }
  }

  private void readRoots(JsonParser parser) throws IOException, Fault {
    while (parser.nextToken() != null) {
      int root = read(parser, 1);
      if (root != Tree.ROOT && !(tree.isContainer(root) && tree.isContainer(Tree.ROOT))) {
        throw new Fault(Reason.MALFORMED, "the record goes on after its JSON ends");
      }
    }
  }

  private int read(JsonParser parser, int depth) throws IOException, Fault {
    JsonToken token = parser.currentToken();
    if (token.isStructStart()) {
      return readContainer(parser, depth);
    }
    int from = append(parser.getText());
    int to = texts.position();
    if (token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NULL) {
      return tree.add(token == JsonToken.VALUE_NULL ? Tree.NULL : Tree.TEXT, from, to, Double.NaN);
    }
    int kind = token.isBoolean() ? Tree.BOOLEAN : Tree.NUMBER;
    return tree.add(kind, from, to, numbers.parse(texts.array(), from, to));
  }

  private int readContainer(JsonParser parser, int depth) throws IOException, Fault {
    if (depth > Limits.NESTING) {
      throw Limits.tooDeep();
    }
    boolean isObject = parser.hasToken(JsonToken.START_OBJECT);
    int container = tree.open(isObject ? Tree.OBJECT : Tree.ARRAY);
    while (!parser.nextToken().isStructEnd()) {
      if (isObject) {
        int from = append(parser.currentName());
        int to = texts.position();
        parser.nextToken();
        tree.name(container, read(parser, depth + 1), from, to);
      } else {
        read(parser, depth + 1);
      }
    }
    tree.close(container);
    return container;
  }

  private int append(String text) {
    int from = texts.position();
    CharBuffer chars = CharBuffer.wrap(text);
    while (encoder.reset().encode(chars, texts, true).isError()) {
      chars.get();
      texts.put(NOT_UTF8);
    }
    return from;
  }
}
