package io.tapline.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.tapline.channel.Input;
import io.tapline.channel.Origin;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.Sample;
import io.tapline.config.InputSettings;
import io.tapline.config.TaplineException;
import io.tapline.filter.Shape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.function.Consumer;

/** Turns the rows of a CSV file, or of one like it, into samples. */
final class Table {
  private final Columns columns;
  private final CellNumbers numbers;
  private final CellTimes times;
  private final Usable usable;
  private final Shape shape;
  private final int width;
  private final Consumer<Input> out;
  private final ChannelNames names = new ChannelNames();

  private Table(Source source, Layout layout, InputSettings settings, Consumer<Input> out)
      throws IOException {
    LookAhead lookAhead = new LookAhead(source, layout);
    this.columns = new Columns(layout, settings);
    this.numbers = new CellNumbers(columns, lookAhead, settings);
    this.times = new CellTimes(columns, lookAhead, settings);
    this.usable = new Usable(settings);
    boolean isReference = columns.x.length == 1 && !settings.x().isList();
    this.shape = isReference ? Shape.REFERENCE : Shape.regressors(columns.x.length);
    this.width = layout.width();
    this.out = out;
  }

  static void read(Source source, InputSettings settings, Consumer<Input> out) throws IOException {
    Layout layout;
    do {
      layout = Layout.of(source.headLines(), Columns.knownNames(settings));
    } while (layout == null && source.extendHead());
    if (layout == null) {
      throw new Unreadable("it has no usable sample: none of its first rows holds a number");
    }
    Table table = new Table(source, layout, settings, out);
    Iterator<Row> rows = Row.reader(source.stream(), layout.separator()).iterator();
    long line = 0;
    for (long index = 0; hasNext(rows, line); index++) {
      Row row = rows.next();
      line = row.line();
      if (index >= layout.skipped() && (row.width() > 0 || row.isTooLarge())) {
        table.read(row);
      }
    }
  }

  private static boolean hasNext(Iterator<Row> rows, long line) throws IOException {
    try {
      return rows.hasNext();
    } catch (CsvParseException e) {
      // FastCSV wraps whatever is thrown while it reads, including a failure to flush results.
      if (e.getCause() instanceof UncheckedIOException
          || e.getCause() instanceof TaplineException) {
        throw (RuntimeException) e.getCause();
      }
      throw new Unreadable(
          "the row after line %d has a quote that is never closed, or a cell of over %d characters"
              .formatted(line, Limits.RECORD_BYTES));
    }
  }

  private void read(Row row) throws IOException {
    Origin origin = Origin.line(row.line());
    try {
      checkSize(row);
      long time = times.of(row);
      int prefix = startName(row);
      double[] x = x(row);
      for (Columns.Value column : columns.values) {
        try {
          give(row, column, name(prefix, column), time, x, origin);
        } catch (Fault fault) {
          out.accept(fault.at(origin, row.payload()));
        }
      }
    } catch (Fault fault) {
      out.accept(fault.at(origin, row.payload()));
    }
  }

  private void give(
      Row row, Columns.Value column, String channel, long time, double[] x, Origin origin)
      throws IOException, Fault {
    double value = numbers.parse(row, column.index());
    if (Double.isNaN(value) && !column.isSure()) {
      return;
    }
    if (!usable.test(value)) {
      throw Usable.fault(
          Reason.BAD_VALUE, "the value", channel, written(row, column.index()), value);
    }
    int bad = usable.firstFailure(x, 0, x.length);
    if (bad < x.length) {
      String what = "the column " + Fault.excerpt(columns.name(columns.x[bad]));
      throw Usable.fault(Reason.BAD_X, what, channel, written(row, columns.x[bad]), x[bad]);
    }
    out.accept(new Sample(channel, time, value, shape, x, origin));
  }

  private void checkSize(Row row) throws Fault {
    if (row.isTooLarge()) {
      throw new Fault(
          Reason.TOO_LARGE,
          "the row has over " + Row.MAX_CELLS + " cells or " + Limits.RECORD_BYTES + " bytes");
    }
    // A stray separator shifts every cell after it into the wrong column.
    if (row.width() > width) {
      throw new Fault(
          Reason.MALFORMED, "the row has " + row.width() + " cells, and the table " + width);
    }
  }

  private int startName(Row row) throws Fault {
    names.keep(0);
    for (int column : columns.channel) {
      if (row.from(column) == row.to(column)) {
        throw new Fault(Reason.BAD_CHANNEL, "the row names no channel");
      }
      names.slash().add(row.bytes(), row.from(column), row.to(column));
    }
    if (names.length() > 0 && names.name().contains("\uFFFD")) {
      throw new Fault(
          Reason.BAD_CHANNEL,
          "the channel's name is not UTF-8; set input.encoding, such as to windows-1252");
    }
    return names.length();
  }

  private String name(int prefix, Columns.Value column) throws Fault {
    names.keep(prefix);
    if (prefix == 0 || columns.namesValues) {
      names.slash().add(column.name().getBytes(UTF_8));
    }
    return names.name();
  }

  private double[] x(Row row) throws IOException {
    double[] x = new double[columns.x.length];
    for (int i = 0; i < x.length; i++) {
      x[i] = numbers.parse(row, columns.x[i]);
    }
    return x;
  }

  private static String written(Row row, int cell) {
    return row.from(cell) == row.to(cell) ? "empty" : Fault.excerpt(row.text(cell));
  }
}
