package io.tapline.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.ConstructNode;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.exceptions.DuplicateKeyException;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/**
 * Gathers YAML documents and assignments into one map from dotted keys to text or lists, later ones
 * winning. Scalars stay text, so that a password of 007 or a topic called no is left alone.
 */
final class Yaml {
  private static final Set<String> UNSET = Set.of("", "null", "~");

  private static final String ADVICE =
      "check its indentation and brackets, and put a value that has punctuation in 'single quotes'";

  /** Where it can only have been meant as a space: in the indentation, or after a key or a dash. */
  private static final Pattern NO_BREAK_SPACE =
      Pattern.compile(
          "(?m)^[ -]*+(?:[\\w.-]++ *+: *+)?[\u00A0\u202F]|^[^#'\"\\n]*[:,][\u00A0\u202F]");

  private static final int MAX_KEY_LENGTH = 300;

  private final Map<String, Object> values = new LinkedHashMap<>();

  Map<String, Object> values() {
    return values;
  }

  void addFile(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      String text = new YamlUnicodeReader(in).readAllAsString();
      Matcher space = NO_BREAK_SPACE.matcher(text);
      if (space.find()) {
        throw new SettingsException(
            "%s has a no-break space on line %d, which YAML takes for a letter; type a plain space there"
                .formatted(file, text.substring(0, space.end()).lines().count()));
      }
      addDocument(file.toString(), load -> load.loadFromString(text));
    } catch (CharacterCodingException _) {
      throw new SettingsException(file + " is not UTF-8");
    } catch (NoSuchFileException e) {
      throw new SettingsException("there is no settings file " + file);
    } catch (IOException e) {
      throw new SettingsException("cannot read " + file + ": " + e);
    }
  }

  void addText(String yaml) {
    addDocument("the settings", load -> load.loadFromString(yaml));
  }

  void addAssignment(String assignment) {
    int equals = assignment.indexOf('=');
    if (equals < 1) {
      throw new SettingsException("--set takes key=value, such as model.taps=32");
    }
    String key = assignment.substring(0, equals).strip();
    add(key, parse("--set " + key, load -> load.loadFromString(assignment.substring(equals + 1))));
  }

  /** Adds a parsed value under a key, or a mapping's entries under the empty key. */
  void add(String key, @Nullable Object value) {
    if (key.length() > MAX_KEY_LENGTH) {
      throw new SettingsException(
          "the settings are nested too deeply; does an alias refer to itself?");
    }
    if (value instanceof Map<?, ?> map) {
      map.forEach((name, entry) -> add(key.isEmpty() ? "" + name : key + "." + name, entry));
    } else if (value == null || UNSET.contains(value)) {
      // Kept, so that it can undo an inherited value and a misspelt key is still noticed.
      values.put(key, List.of());
    } else {
      values.put(key, value);
    }
  }

  private void addDocument(String source, Function<Load, @Nullable Object> loader) {
    Object document = parse(source, loader);
    if (document instanceof Map<?, ?>) {
      add("", document);
    } else if (document != null && !UNSET.contains(document)) {
      throw new SettingsException(source + " must be a YAML mapping, such as model: {taps: 32}");
    }
  }

  private static @Nullable Object parse(String source, Function<Load, @Nullable Object> loader) {
    try {
      // The schema takes an empty value for null, but has no way to make one.
      Map<Tag, ConstructNode> empty = Map.of(Tag.NULL, node -> "");
      return loader.apply(
          new Load(
              LoadSettings.builder()
                  .setSchema(new FailsafeSchema())
                  .setTagConstructors(empty)
                  .build()));
    } catch (MarkedYamlEngineException e) {
      // None of the parser's own words: they quote the text, which may be a secret.
      String place =
          e.getProblemMark()
              .map(mark ->
                  ", line %d, column %d,".formatted(mark.getLine() + 1, mark.getColumn() + 1))
              .orElse("");
      String advice = e instanceof DuplicateKeyException ? "it has a duplicate key" : ADVICE;
      throw new SettingsException(source + place + " is not valid YAML: " + advice);
    } catch (YamlEngineException | IllegalArgumentException _) {
      throw new SettingsException(source + " is not valid YAML: " + ADVICE);
    }
  }
}
