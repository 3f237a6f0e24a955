package io.tapline.recording.table;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import io.tapline.config.InputSettings.Decimal;
import io.tapline.format.Ascii;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as spreadsheets spell them: decimal commas, grouped thousands and accountants' signs. */
final class LocalisedNumber {
  private static final Pattern WITH_POINT = grammar("\\.", "[,'\u2019 ]");
  private static final Pattern WITH_COMMA = grammar(",", "[.'\u2019 ]");

  /** Longer than any double needs, and short enough for the patterns' recursion. */
  private static final int MAX_LENGTH = 400;

  private LocalisedNumber() {}

  private static Pattern grammar(String mark, String group) {
    String whole = "(\\d*|[1-9]\\d{0,2}(?:" + group + "\\d{3})+)";
    return Pattern.compile("([-+]?)" + whole + "(?:" + mark + "(\\d*))?([eE][-+]?\\d+)?");
  }

  /** The number that the text is with this decimal mark, or NaN. */
  static double parse(String text, Decimal mark) {
    if (text.length() > MAX_LENGTH) {
      return Double.NaN;
    }
    Matcher match = (mark == Decimal.POINT ? WITH_POINT : WITH_COMMA).matcher(signFirst(text));
    if (!match.matches()) {
      return Double.NaN;
    }
    StringBuilder plain = new StringBuilder();
    match.group(2).chars().filter(Ascii::isDigit).forEach(digit -> plain.append((char) digit));
    plain.append('.').append(Objects.toString(match.group(3), ""));
    return plain.length() == 1
        ? Double.NaN
        : JavaDoubleParser.parseDouble(
            match.group(1) + plain + Objects.toString(match.group(4), ""));
  }

  static boolean isNumber(String text) {
    return !Double.isNaN(parse(text, Decimal.POINT)) || !Double.isNaN(parse(text, Decimal.COMMA));
  }

  /** The only mark with which the text is a number; null if there are two such, or none. */
  static @Nullable Decimal markShownBy(String text) {
    boolean point = !Double.isNaN(parse(text, Decimal.POINT));
    boolean comma = !Double.isNaN(parse(text, Decimal.COMMA));
    return point == comma ? null : point ? Decimal.POINT : Decimal.COMMA;
  }

  /** Also turns full-width digits and no-break spaces into plain ones. */
  private static String signFirst(String text) {
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= '\uFF01' && c <= '\uFF5E') {
        plain.append((char) (c - '\uFF01' + '!'));
      } else {
        plain.append(c == '\u2212' ? '-' : Character.isSpaceChar(c) ? ' ' : c);
      }
    }
    int last = plain.length() - 1;
    if (last > 0 && plain.charAt(0) == '(' && plain.charAt(last) == ')') {
      return "-" + plain.substring(1, last);
    }
    return last > 0 && plain.charAt(last) == '-'
        ? "-" + plain.substring(0, last)
        : plain.toString();
  }
}
