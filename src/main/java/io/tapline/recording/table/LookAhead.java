package io.tapline.recording.table;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.tapline.recording.source.PeekableInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Searches a table from its start for the row that settles a doubt. */
record LookAhead(PeekableInput source, TableDialect layout) {
  /** The first answer that a row of data gives, or null. */
  <T> @Nullable T first(Function<TableRow, @Nullable T> question) throws IOException {
    return first(question, Long.MAX_VALUE);
  }

  /** The same, within so many rows. */
  <T> @Nullable T first(Function<TableRow, @Nullable T> question, long limit) throws IOException {
    try (CsvReader<TableRow> rows = TableRow.reader(source.again(), layout.separator())) {
      long index = 0;
      for (TableRow row : rows) {
        T answer = index++ < layout.skipped() ? null : question.apply(row);
        if (answer != null || index > limit) {
          return answer;
        }
      }
      return null;
    } catch (CsvParseException | UncheckedIOException e) {
      // The reading proper will get there, and say what is wrong.
      return null;
    }
  }
}
