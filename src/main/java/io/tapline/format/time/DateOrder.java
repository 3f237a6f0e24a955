package io.tapline.format.time;

import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.format.BadRecord;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether 03/04/2026 is in April or in March. Dates with points always start with the day. */
public enum DateOrder {
  UNKNOWN,
  DAY_FIRST,
  MONTH_FIRST;

  private static final int MONTHS = 12;
  private static final Pattern DAY_AND_MONTH =
      Pattern.compile("(?:\\p{Alpha}+,? )?(\\d\\d?)[-/ ](\\d\\d?)[-/ ]\\d\\d");

  /** Whether the text is in a form that is written in both orders. */
  public static boolean appliesTo(String text) {
    return DAY_AND_MONTH.matcher(text).lookingAt();
  }

  /** The only order that the text can be in, if there is just one. */
  public static DateOrder shownBy(String text) {
    Matcher match = DAY_AND_MONTH.matcher(text);
    return match.lookingAt() ? shownBy(part(match, 1), part(match, 2)) : UNKNOWN;
  }

  /** Whether the two orders give two dates. */
  public static boolean isAmbiguous(String text) {
    Matcher match = DAY_AND_MONTH.matcher(text);
    return match.lookingAt() && isAmbiguous(part(match, 1), part(match, 2));
  }

  public static String ambiguity(String quotedDate) {
    return "the date "
        + quotedDate
        + " could have its day or its month first;"
        + " set input.time-format to dd/MM/yyyy or MM/dd/yyyy, as the case may be";
  }

  /** Goes by this order, or by the numbers if it is unknown. */
  boolean isDayFirst(int first, int second, String text) throws BadRecord {
    if (this == UNKNOWN && isAmbiguous(first, second)) {
      throw new BadRecord(Reason.BAD_TIME, ambiguity(Reject.excerpt(text)));
    }
    return (this == UNKNOWN ? shownBy(first, second) : this) == DAY_FIRST;
  }

  private static DateOrder shownBy(int first, int second) {
    if ((first > MONTHS) == (second > MONTHS)) {
      return UNKNOWN;
    }
    return first > MONTHS ? DAY_FIRST : MONTH_FIRST;
  }

  private static boolean isAmbiguous(int first, int second) {
    return first <= MONTHS && second <= MONTHS && first != second;
  }

  private static int part(Matcher match, int group) {
    return Integer.parseInt(match.group(group));
  }
}
