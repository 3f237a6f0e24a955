package io.tapline.config;

import java.io.Serializable;

/**
 * A name in which * stands for any text and ? for any one character. Not a regular expression,
 * whose backtracking would let one long channel name stall the job.
 */
record Glob(String pattern) implements Serializable {
  boolean matches(String name) {
    int p = 0;
    int n = 0;
    int afterStar = -1;
    int resumeAt = 0;
    while (n < name.length()) {
      int wanted = p < pattern.length() ? pattern.charAt(p) : -1;
      if (wanted == '*') {
        afterStar = ++p;
        resumeAt = n;
      } else if (wanted == '?' || wanted == name.charAt(n)) {
        p++;
        n += wanted == '?' ? Character.charCount(name.codePointAt(n)) : 1;
      } else if (afterStar >= 0) {
        p = afterStar;
        n = ++resumeAt;
      } else {
        return false;
      }
    }
    return pattern.chars().skip(p).allMatch(c -> c == '*');
  }
}
