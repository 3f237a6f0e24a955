package io.tapline.config;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How a table is laid out. Null stands for what is worked out from the file.
 *
 * @param header the header's line from 1, or 0 for none
 * @param separator between cells; a space for any run of them
 */
public record TableSettings(@Nullable Integer header, @Nullable Character separator)
    implements Serializable {
  /** The last line that can be the header. */
  public static final int MAX_HEADER = 10_000;

  static TableSettings read(Section input) {
    return new TableSettings(
        input
            .text("header")
            .map(text -> text.equals("none") ? 0 : input.integer("header", 0, 1, MAX_HEADER))
            .orElse(null),
        input.text("separator").map(text -> separator(input, text)).orElse(null));
  }

  private static char separator(Section input, String text) {
    return switch (text) {
      case "tab", "\\t" -> '\t';
      case "space" -> ' ';
      case "comma" -> ',';
      case String one when one.matches("[^\"\\r\\n]") && one.length() == 1 -> one.charAt(0);
      default -> throw input.refuse("separator", "must be one character, tab, space or comma");
    };
  }
}
