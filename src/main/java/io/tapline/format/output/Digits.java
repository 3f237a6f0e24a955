package io.tapline.format.output;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.tapline.format.Ascii;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Writes doubles in the fewest digits that read back the same, with no allocation. Most of a result
 * is doubles, and Jackson's writer, which makes a String of each, would cost more than the filter.
 *
 * <p>A double is its significand times its ulp. Scaling the ulp by a power of ten into [1, 10)
 * makes that product a number of 16 or 17 digits, and any integer within half an ulp of it reads
 * back the same. The few doubles for which one multiplication is too coarse to tell go to Jackson.
 */
final class Digits {
  /** The room that {@link #write} needs. */
  static final int MAX_LENGTH = 32;

  private static final long ZEROS = 0x3030303030303030L;
  private static final long ZERO_POINT_ZEROS = 0x3030303030302E30L;
  private static final long HIDDEN_BIT = 1L << 52;
  private static final int EXPONENT_BIAS = 1075;
  private static final int ULP_FRACTION_BITS = 59;
  private static final long E8 = 100_000_000;
  private static final long E16 = E8 * E8;

  /** The product is held in 32nds, and is off by less than {@link #ERROR} of them. */
  private static final int ONE = 32;

  private static final int ERROR = 2;

  /** By biased exponent; filled as they are met, to keep start-up short. */
  private final long[] scaledUlps = new long[2048];

  /** Writes a finite number and returns the index after it. */
  int write(double number, byte[] out, int at) {
    long bits = Double.doubleToRawLongBits(number);
    out[at] = '-';
    int start = at + (int) (bits >>> 63);
    if (number == 0) {
      Ascii.WORD.set(out, start, ZERO_POINT_ZEROS);
      return start + 3;
    }
    int biased = (int) (bits >>> 52) & 0x7FF;
    long digits = biased == 0 ? 0 : shortest(bits & (HIDDEN_BIT - 1), biased);
    if (digits == 0) {
      return ascii(NumberOutput.toString(number, true), out, at);
    }
    int point = powerOfTen(biased) + 17;
    return digits < E16
        ? layOut(digits * 10, point - 1, out, start)
        : layOut(digits, point, out, start);
  }

  /** The digits as an integer, or 0 if it is too close to call. */
  private long shortest(long fraction, int biased) {
    long ulp = scaledUlps[biased];
    if (ulp == 0) {
      ulp = scaleUlp(biased);
    }
    long product = Math.multiplyHigh((fraction | HIDDEN_BIT) << 10, ulp);
    long halfUlp = ulp >>> (ULP_FRACTION_BITS - 4);
    // Below a power of two the doubles lie twice as close.
    long reach = (fraction == 0 ? halfUlp / 2 : halfUlp) - ERROR;
    long tens = (product + 5 * ONE) / (10 * ONE) * 10;
    long distance = Math.abs(tens * ONE - product);
    long units = (product + ONE / 2) / ONE;
    if (distance <= reach) {
      return tens;
    }
    return distance > halfUlp + ERROR && Math.abs(units * ONE - product) <= reach ? units : 0;
  }

  private long scaleUlp(int biased) {
    int exponent = biased - EXPONENT_BIAS + ULP_FRACTION_BITS;
    BigDecimal ulp =
        exponent >= 0 ? BigDecimal.valueOf(2).pow(exponent) : new BigDecimal("0.5").pow(-exponent);
    scaledUlps[biased] =
        ulp.scaleByPowerOfTen(-powerOfTen(biased)).setScale(0, RoundingMode.HALF_UP).longValue();
    return scaledUlps[biased];
  }

  /** The floor of the ulp's decimal logarithm; the factor is log10(2) in 20 bits. */
  private static int powerOfTen(int biased) {
    return ((biased - EXPONENT_BIAS) * 315_653) >> 20;
  }

  /** Writes 17 digits, of which {@code point} stand before the decimal point. */
  private static int layOut(long digits, int point, byte[] out, int at) {
    if (point <= 0 && point > -5) {
      Ascii.WORD.set(out, at, ZERO_POINT_ZEROS);
      return significant(digits, out, at + 2 - point);
    }
    int whole = point > 0 && point < 17 ? point : 1;
    int end = Math.max(significant(digits, out, at + 1), at + whole + 2);
    for (int i = at; i < at + whole; i++) {
      out[i] = out[i + 1];
    }
    out[at + whole] = '.';
    if (whole == point) {
      return end;
    }
    out[end] = 'E';
    return NumberOutput.outputInt(point - 1, out, end + 1);
  }

  /** Writes all 17 digits and returns the index after the last that is not zero. */
  private static int significant(long digits, byte[] out, int at) {
    long high = digits / E8;
    long first = high / E8;
    long middle = spread(high - first * E8);
    long last = spread(digits - high * E8);
    out[at] = (byte) ('0' + first);
    Ascii.WORD.set(out, at + 1, middle | ZEROS);
    Ascii.WORD.set(out, at + 9, last | ZEROS);
    return last == 0
        ? at + 9 - Long.numberOfLeadingZeros(middle) / 8
        : at + 17 - Long.numberOfLeadingZeros(last) / 8;
  }

  /** Eight digits, one a byte: halves, quarters and eighths are each divided side by side. */
  private static long spread(long number) {
    long upper = number / 10_000;
    long halves = upper | ((number - upper * 10_000) << 32);
    long hundreds = ((halves * 10_486) >>> 20) & 0x0000007F0000007FL;
    long quarters = hundreds | ((halves - hundreds * 100) << 16);
    long tens = ((quarters * 103) >>> 10) & 0x000F000F000F000FL;
    return tens | ((quarters - tens * 10) << 8);
  }

  private static int ascii(String text, byte[] out, int at) {
    for (int i = 0; i < text.length(); i++) {
      out[at + i] = (byte) text.charAt(i);
    }
    return at + text.length();
  }
}
