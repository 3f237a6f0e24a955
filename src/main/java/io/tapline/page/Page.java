package io.tapline.page;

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
import java.time.ZoneId;
import java.util.Base64;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes one file of a page's template, style, script modules and data. */
public final class Page {
  /** Writes the fields of a JSON object. */
  public interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  /** The version is that of the uplot dependency. */
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

  private static final Pattern IMPORT = Pattern.compile("from \"tapline/([\\w-]+\\.js)\"");

  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .characterEscapes(new ScriptSafeEscapes())
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private Page() {}

  /**
   * Writes a page.
   *
   * @param script the module that draws it, which finds the data and the zone in the page
   */
  public static void write(OutputStream out, String script, String title, ZoneId zone, Fields data)
      throws IOException {
    // Text and {{slots}} alternate. Nothing that fills a slot is searched for further slots.
    String[] parts = new String(resource("page.html"), UTF_8).split("\\{\\{|}}", -1);
    for (int i = 0; i < parts.length; i += 2) {
      out.write(parts[i].getBytes(UTF_8));
      switch (i + 1 < parts.length ? parts[i + 1] : "") {
        case "" -> {}
        case "title" -> out.write(title.replace("&", "&amp;").replace("<", "&lt;").getBytes(UTF_8));
        case "script" -> out.write(resource(script));
        case "modules" ->
            writeJson(
                out,
                json -> {
                  json.writeObjectFieldStart("imports");
                  writeImports(json, resource(script), new HashSet<>());
                  json.writeEndObject();
                });
        case "data" ->
            writeJson(
                out,
                json -> {
                  json.writeStringField(
                      "zone", zone.normalized().getId().replaceFirst("^Z$", "UTC"));
                  data.write(json);
                });
        case String file -> out.write(resource(file.replace("uplot/", UPLOT)));
      }
    }
  }

  /** Writes an object that may stand inside a script element. */
  public static void writeJson(OutputStream out, Fields fields) throws IOException {
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.writeStartObject();
      fields.write(json);
      json.writeEndObject();
    }
  }

  /** An import map of data URLs lets the modules load from one file, with no bundler. */
  private static void writeImports(JsonGenerator json, byte[] module, Set<String> written)
      throws IOException {
    for (MatchResult found : IMPORT.matcher(new String(module, UTF_8)).results().toList()) {
      if (written.add(found.group(1))) {
        byte[] imported = resource(found.group(1));
        json.writeStringField(
            "tapline/" + found.group(1),
            "data:text/javascript;base64," + Base64.getEncoder().encodeToString(imported));
        writeImports(json, imported, written);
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
