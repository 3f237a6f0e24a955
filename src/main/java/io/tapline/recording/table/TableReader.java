package io.tapline.recording.table;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.tapline.channel.Input;
import io.tapline.channel.Reject;
import io.tapline.channel.Reject.Reason;
import io.tapline.channel.SampleAssembler;
import io.tapline.channel.Timed;
import io.tapline.config.InputSettings;
import io.tapline.config.TaplineException;
import io.tapline.format.BadRecord;
import io.tapline.format.Limits;
import io.tapline.format.NumberScanner;
import io.tapline.format.QualityRule;
import io.tapline.format.RecordContext;
import io.tapline.recording.source.PeekableInput;
import io.tapline.recording.source.Predictors;
import io.tapline.recording.source.UnreadableFileException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a CSV file, or of one like it, into samples. */
public final class TableReader implements SampleAssembler.Wording {
  private final ColumnRoles columns;
  private final CellNumbers numbers;
  private final CellTimes times;
  private final SampleAssembler assembler;
  private final QualityRule quality;
  private final List<String> kept;
  private final @Nullable OneSensorCheck oneSensor;

  /** Takes the first row's time, and is then null. */
  private @Nullable LongConsumer summary;

  /** For each of the values. */
  private final List<Predictors> predictors;

  private final int width;
  private final Consumer<Input> out;

  // What is being read.
  private @Nullable TableRow current;
  private int valueIndex;

  /** The row's numbers by column, of which only those of x are filled in. */
  private final double[] cells;

  private TableReader(
      PeekableInput source,
      TableDialect layout,
      InputSettings settings,
      Consumer<Input> out,
      Consumer<String> notes)
      throws IOException {
    LookAhead lookAhead = new LookAhead(source, layout);
    this.columns = new ColumnRoles(layout, settings);
    this.oneSensor =
        columns.channel.length == 0 && !settings.channel().isNone()
            ? new OneSensorCheck(columns)
            : null;
    this.quality = new QualityRule(settings.quality());
    this.kept = settings.kept();
    this.summary = time -> notes.accept(understood(layout, time, settings.timeZone()));
    this.numbers = new CellNumbers(columns, lookAhead, settings);
    this.times = new CellTimes(columns, lookAhead, settings);
    this.assembler = new SampleAssembler(settings.missing());
    this.predictors =
        columns.values.stream()
            .map(value -> Predictors.of(value.index(), columns.x, settings.x().isList()))
            .toList();
    this.width = layout.width();
    this.cells = new double[width];
    this.out = out;
  }

  public static void read(
      PeekableInput source, InputSettings settings, Consumer<Input> out, Consumer<String> notes)
      throws IOException {
    TableDialect layout;
    do {
      layout =
          TableDialect.of(source.headLines(), ColumnRoles.knownNames(settings), settings.table());
    } while (layout == null && source.extendHead());
    if (layout == null) {
      throw new UnreadableFileException(
          "it has no usable sample: none of its first rows holds a number");
    }
    TableReader table = new TableReader(source, layout, settings, out, notes);
    Iterator<TableRow> rows = TableRow.reader(source.stream(), layout.separator()).iterator();
    long line = 0;
    for (long index = 0; hasNext(rows, line); index++) {
      TableRow row = rows.next();
      line = row.line();
      if (index >= layout.skipped() && (row.width() > 0 || row.isTooLarge())) {
        table.read(row);
      }
    }
  }

  /** One line by which the user can see what was guessed. */
  private String understood(TableDialect layout, long time, ZoneId zone) {
    List<String> leftOut = columns.leftOut();
    return "%s; %s; channels %s%s%s"
        .formatted(
            layout.header().isEmpty() ? "no header" : "header on line " + layout.headerLine(),
            columns.time.length == 0
                ? "no time (input.time names one)"
                : "time from "
                    + columns.all.listed(columns.time)
                    + (time == Timed.NO_TIME
                        ? ""
                        : ", first "
                            + Instant.ofEpochMilli(time)
                                .atZone(zone)
                                .format(DateTimeFormatter.ISO_OFFSET_DATE_TIME)),
            columns.all.listed(columns.channels()),
            columns.channel.length == 0 ? "" : " for each " + columns.all.listed(columns.channel),
            leftOut.isEmpty() ? "" : "; left out " + Columns.few(leftOut));
  }

  private static boolean hasNext(Iterator<TableRow> rows, long line) throws IOException {
    try {
      return rows.hasNext();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CharacterCodingException encoding) {
        throw encoding;
      }
      throw e;
    } catch (CsvParseException e) {
      // FastCSV wraps whatever is thrown while it reads, including a failure to flush results.
      if (e.getCause() instanceof UncheckedIOException
          || e.getCause() instanceof TaplineException) {
        throw (RuntimeException) e.getCause();
      }
      throw new UnreadableFileException(
          "the row after line %d has a quote that is never closed, or a cell of over %d characters"
              .formatted(line, Limits.RECORD_BYTES));
    }
  }

  private void read(TableRow row) throws IOException {
    RecordContext context = RecordContext.ofLine(row.line(), out);
    current = row;
    try {
      checkSize(row);
      long time = times.of(row);
      summarise(time);
      if (oneSensor != null) {
        oneSensor.check(row, time);
      }
      String prefix = prefix(row);
      tag(row, context);
      String grade = columns.quality == Columns.NONE ? "" : row.text(columns.quality);
      boolean distrusted =
          !grade.isEmpty() && quality.isBad(grade, new NumberScanner().parse(grade, '.'));
      for (int column : columns.x) {
        cells[column] = numbers.parse(row, column);
      }
      for (valueIndex = 0; valueIndex < predictors.size(); valueIndex++) {
        ColumnRoles.Value column = columns.values.get(valueIndex);
        double value = numbers.parse(row, column.index());
        String channel =
            prefix.isEmpty()
                ? column.name()
                : columns.namesValues ? prefix + "/" + column.name() : prefix;
        if (Limits.isTooLongAName(channel)) {
          context.reject(Limits.nameTooLong());
        } else if (!Double.isNaN(value) || column.isSure()) {
          Predictors x = predictors.get(valueIndex);
          if (distrusted) {
            assembler.distrust(
                channel, time, x.shape(), x.pick(cells), Reject.excerpt(grade), context);
          } else {
            assembler.sample(channel, time, value, x.shape(), x.pick(cells), this, context);
          }
        }
      }
    } catch (BadRecord fault) {
      summarise(Timed.NO_TIME);
      context.reject(fault);
    }
  }

  private void summarise(long time) {
    if (summary != null) {
      summary.accept(time);
      summary = null;
    }
  }

  private void tag(TableRow row, RecordContext context) {
    if (!kept.isEmpty()) {
      Map<String, String> tags = new LinkedHashMap<>();
      for (int i = 0; i < kept.size(); i++) {
        String text = columns.kept[i] == Columns.NONE ? "" : row.text(columns.kept[i]);
        if (!text.isEmpty() && !Limits.isTooLongAName(text)) {
          tags.put(kept.get(i), text);
        }
      }
      context.tag(tags);
    }
  }

  @Override
  public String describe(int entry, double number) {
    int column =
        entry < 0
            ? columns.values.get(valueIndex).index()
            : predictors.get(valueIndex).column(entry);
    String cell = Objects.requireNonNull(current).text(column);
    return (entry < 0 ? "" : ", the column " + Reject.excerpt(columns.all.get(column).name()) + ",")
        + " is "
        + (cell.isEmpty() ? "empty" : Reject.excerpt(cell));
  }

  private void checkSize(TableRow row) throws BadRecord {
    if (row.isTooLarge()) {
      throw new BadRecord(
          Reason.TOO_LARGE,
          "the row has over " + TableRow.MAX_CELLS + " cells or " + Limits.RECORD_BYTES + " bytes");
    }
    // A stray separator shifts every cell after it into the wrong column.
    if (row.width() > width) {
      throw new BadRecord(
          Reason.MALFORMED, "the row has " + row.width() + " cells, and the table " + width);
    }
  }

  private String prefix(TableRow row) throws BadRecord {
    String prefix = "";
    for (int column : columns.channel) {
      if (row.text(column).isEmpty()) {
        throw new BadRecord(Reason.BAD_CHANNEL, "the row names no channel");
      }
      prefix = prefix.isEmpty() ? row.text(column) : prefix + "/" + row.text(column);
    }
    return prefix;
  }
}
