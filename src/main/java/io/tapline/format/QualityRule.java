package io.tapline.format;

import io.tapline.config.InputSettings;
import java.util.List;

/** Judges what a reading's quality field holds, as {@code input.quality} says. */
public final class QualityRule {
  private final List<String> good;
  private final double[] goodNumbers;

  public QualityRule(InputSettings.Quality quality) {
    NumberScanner numbers = new NumberScanner();
    good = quality.good();
    goodNumbers = good.stream().mapToDouble(text -> numbers.parse(text, '.')).toArray();
  }

  /** Takes the field as text, and as a number or NaN. */
  public boolean isBad(String text, double number) {
    if (good.isEmpty()) {
      return text.regionMatches(true, 0, "bad", 0, 3);
    }
    for (int i = 0; i < goodNumbers.length; i++) {
      if (number == goodNumbers[i] || text.equalsIgnoreCase(good.get(i))) {
        return false;
      }
    }
    return true;
  }
}
