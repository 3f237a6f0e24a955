package io.tapline.format;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Searches a table from its start for the row that settles a doubt. */
record LookAhead(Source source, Layout layout) {
  /** The first answer that a row of data gives, or null. */
  <T> @Nullable T first(Function<Row, @Nullable T> question) throws IOException {
    return first(question, Long.MAX_VALUE);
  }

  /** The same, within so many rows. */
  <T> @Nullable T first(Function<Row, @Nullable T> question, long limit) throws IOException {
    try (CsvReader<Row> rows = Row.reader(source.again(), layout.separator())) {
      long index = 0;
      for (Row row : rows) {
        T answer = index++ < layout.skipped() ? null : question.apply(row);
        if (answer != null || index > limit) {
          return answer;
        }
      }
      return null;
    } catch (CsvParseException e) {
      // The reading proper will get there, and say what is wrong.
      return null;
    }
  }
}
