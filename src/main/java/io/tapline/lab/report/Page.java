package io.tapline.lab.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fills the page's template with its style, scripts and data. */
final class Page {
  /** The version is that of the uplot dependency. */
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .characterEscapes(new ScriptSafeEscapes())
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private Page() {}

  static void write(OutputStream out, String title, PageData data) throws IOException {
    // Text and {{slots}} alternate. Nothing that fills a slot is searched for further slots.
    String[] parts = new String(resource("report.html"), UTF_8).split("\\{\\{|}}", -1);
    for (int i = 0; i < parts.length; i++) {
      if (i % 2 == 0) {
        out.write(parts[i].getBytes(UTF_8));
      } else if (parts[i].equals("title")) {
        out.write(title.replace("&", "&amp;").replace("<", "&lt;").getBytes(UTF_8));
      } else if (parts[i].equals("data")) {
        try (JsonGenerator json = JSON.createGenerator(out)) {
          data.write(json);
        }
      } else {
        out.write(resource(parts[i].replace("uplot/", UPLOT)));
      }
    }
  }

  private static byte[] resource(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    }
  }

  /** With every {@code <} escaped, no text can end the script element that holds the JSON. */
  private static final class ScriptSafeEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] codes = standardAsciiEscapesForJSON();
      codes['<'] = ESCAPE_STANDARD;
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }
}
