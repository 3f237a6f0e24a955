package io.tapline.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds what a misspelt word was meant to be. */
final class Spelling {
  private Spelling() {}

  /** The closest candidate. A dotted key that is only in the wrong section counts as close. */
  static String nearest(String word, Collection<String> candidates) {
    String typed = word.toLowerCase(Locale.ROOT);
    return candidates.stream()
        .min(
            Comparator.comparingInt(candidate ->
                distance(typed, candidate) + 3 * distance(lastPart(typed), lastPart(candidate))))
        .orElseThrow();
  }

  private static String lastPart(String key) {
    return key.substring(key.lastIndexOf('.') + 1);
  }

  /** Edits from one word to the other, a swap of neighbours being one. */
  private static int distance(String from, String to) {
    int[] twoBack = {};
    int[] above = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int[] row = new int[to.length() + 1];
      row[0] = i + 1;
      for (int j = 0; j < to.length(); j++) {
        int replace = above[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        row[j + 1] = Math.min(replace, Math.min(above[j + 1], row[j]) + 1);
        if (i > 0
            && j > 0
            && from.charAt(i) == to.charAt(j - 1)
            && from.charAt(i - 1) == to.charAt(j)) {
          row[j + 1] = Math.min(row[j + 1], twoBack[j - 1] + 1);
        }
      }
      twoBack = above;
      above = row;
    }
    return above[to.length()];
  }
}
