package io.tapline.config;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A name in which * stands for any text, ? for any one character, and {name} for any text that is
 * remembered. Each takes as little as it can. Not a regular expression, whose backtracking would
 * let one long channel name stall the job.
 */
public final class Glob implements Serializable {
  private static final long serialVersionUID = 1;

  private static final Pattern STAR = Pattern.compile("\\*|\\{([\\p{L}_][\\p{L}\\p{N}_-]*)}");

  private final String text;

  /** The same with a * for each variable. */
  private final String pattern;

  /** The variable of each *; empty for a plain one. */
  private final String[] stars;

  public Glob(String text) {
    this.text = text;
    pattern = STAR.matcher(text).replaceAll("*");
    stars =
        STAR.matcher(text)
            .results()
            .map(star -> star.group(1) == null ? "" : star.group(1))
            .toArray(String[]::new);
  }

  /** Reads the key {@code match} of an entry whose other keys have been read. */
  static Glob read(Section entry) {
    Glob glob = new Glob(entry.text("match").orElse(""));
    entry.refuseUnknownKeys();
    if (glob.text.isEmpty()) {
      throw entry.refuse(
          "match", "is missing: a channel name, in which *, ? and {name} are wildcards");
    }
    if (glob.variables().stream().distinct().count() < glob.variables().size()) {
      throw entry.refuse("match", "has the same {name} twice");
    }
    return glob;
  }

  List<String> variables() {
    List<String> variables = new ArrayList<>(List.of(stars));
    variables.removeIf(String::isEmpty);
    return variables;
  }

  /** Whether the variables' values give one name. */
  boolean isTemplate() {
    return pattern.indexOf('?') < 0 && !List.of(stars).contains("");
  }

  /** A template's name for these values. */
  String fill(Map<String, String> values) {
    return STAR.matcher(text)
        .replaceAll(star -> Matcher.quoteReplacement(values.getOrDefault(star.group(1), "")));
  }

  public boolean matches(String name) {
    return match(name, new int[2 * stars.length]);
  }

  /** The variables' values in their order, if the name matches. */
  Optional<Map<String, String>> bind(String name) {
    int[] spans = new int[2 * stars.length];
    if (!match(name, spans)) {
      return Optional.empty();
    }
    Map<String, String> values = new LinkedHashMap<>();
    for (int star = 0; star < stars.length; star++) {
      values.put(stars[star], name.substring(spans[2 * star], spans[2 * star + 1]));
    }
    values.remove("");
    return Optional.of(values);
  }

  /** Notes where each star's text starts and ends. Those at the end that take none stay at 0. */
  private boolean match(String name, int[] spans) {
    int p = 0;
    int n = 0;
    int afterStar = -1;
    int end = -1;
    while (n < name.length()) {
      int wanted = p < pattern.length() ? pattern.charAt(p) : -1;
      if (wanted == '*') {
        afterStar = ++p;
        spans[++end] = n;
        spans[++end] = n;
      } else if (wanted == '?' || wanted == name.charAt(n)) {
        p++;
        n += wanted == '?' ? Character.charCount(name.codePointAt(n)) : 1;
      } else if (afterStar >= 0) {
        p = afterStar;
        n = ++spans[end];
      } else {
        return false;
      }
    }
    return pattern.chars().skip(p).allMatch(c -> c == '*');
  }

  @Override
  public String toString() {
    return text;
  }
}
