package io.tapline.lab.papers;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import io.tapline.config.TaplineException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/** Reads the line echo paths of ITU-T G.168, Annex D, from a CSV file that the user supplies. */
final class G168 {
  /** A canceller of 64 ms at 8 kHz, in which the echo is a short burst after the line's delay. */
  private static final int TAPS = 512;

  private static final int BULK_DELAY = 100;

  /** The recommendation has eight. Many more would not fit in one figure. */
  private static final int MAX_MODELS = 32;

  private G168() {}

  static List<EchoPath> read(Path file) {
    Map<String, double[]> responses = new LinkedHashMap<>();
    try (CsvReader<NamedCsvRecord> rows =
        CsvReader.builder().detectBomHeader(true).ofNamedCsvRecord(file)) {
      for (NamedCsvRecord row : rows) {
        double[] response = responses.computeIfAbsent(row.getField("model"), m -> new double[TAPS]);
        int tap = Integer.parseInt(row.getField("tap").strip());
        if (tap < 0 || tap >= TAPS - BULK_DELAY || responses.size() > MAX_MODELS) {
          String limits = MAX_MODELS + " models with taps from 0 to " + (TAPS - BULK_DELAY - 1);
          throw refuse(file, "line " + row.getStartingLineNumber() + " is beyond " + limits);
        }
        response[BULK_DELAY + tap] =
            Double.parseDouble(row.getField("coefficient"))
                * Double.parseDouble(row.getField("gain"));
      }
    } catch (IOException | UncheckedIOException e) {
      throw new TaplineException("cannot read " + file + ": " + e, e);
    } catch (CsvParseException | NoSuchElementException | NumberFormatException e) {
      throw refuse(file, String.valueOf(e.getMessage()));
    }
    if (responses.isEmpty()) {
      throw refuse(file, "it has no rows");
    }
    return responses.entrySet().stream().map(e -> path(file, e.getKey(), e.getValue())).toList();
  }

  private static EchoPath path(Path file, String model, double[] response) {
    double energy = RuleUnderTest.energy(response);
    if (!(energy > 1e-6 && energy < 1e3)) {
      throw refuse(file, "the echo of " + model + " is not between -60 and +30 dB");
    }
    return new EchoPath("G.168 " + model, response);
  }

  private static TaplineException refuse(Path file, String why) {
    return new TaplineException(
        file
            + " must be a CSV file of echo paths with the columns model,tap,coefficient,gain: "
            + why);
  }
}
