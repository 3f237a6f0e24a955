package io.tapline.format.tree;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Decimals as Avro, Kafka Connect and Confluent's Protobuf write them. */
public final class Decimals {
  /** Debezium's struct of {@code scale} and {@code value}. */
  public static final String WITH_OWN_SCALE = "io.debezium.data.VariableScaleDecimal";

  /** Past this many bytes or places, no number is usable, and working it out could take long. */
  private static final int MAX_SIZE = 1000;

  private Decimals() {}

  /** Takes the digits in big-endian two's complement. NaN if there are none, or too many. */
  public static double of(byte[] unscaled, int scale) {
    return unscaled.length == 0 || unscaled.length > MAX_SIZE || Math.abs((long) scale) > MAX_SIZE
        ? Double.NaN
        : new BigDecimal(new BigInteger(unscaled), scale).doubleValue();
  }
}
