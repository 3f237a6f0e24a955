package io.tapline.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapline.channel.Input;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Format;
import io.tapline.config.TaplineException;
import io.tapline.format.Ascii;
import io.tapline.format.WrongFormatHint;
import io.tapline.format.input.RecordDecoder;
import io.tapline.recording.source.PeekableInput;
import io.tapline.recording.source.UnreadableFileException;
import io.tapline.recording.table.TableDialect;
import io.tapline.recording.table.TableReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Reads a file of samples, of any size, in constant memory. */
public final class Recording {
  private static final Map<String, Format> BY_EXTENSION =
      Map.of(
          "csv", Format.CSV,
          "tsv", Format.CSV,
          "json", Format.JSON,
          "jsonl", Format.JSON,
          "ndjson", Format.JSON,
          "lp", Format.INFLUX,
          "influx", Format.INFLUX);

  private Recording() {}

  /**
   * Gives each input of a file, or of standard input for "-", in order. With {@code input.reorder}
   * they are {@link Unordered}, as the job's would be.
   *
   * @throws TaplineException if the file cannot be read, or could be read in more than one way
   */
  public static void read(String file, InputSettings settings, Consumer<Input> out) {
    read(file, settings, out, () -> {});
  }

  /** The same, with a chance to flush results whenever a pipe has no more input for now. */
  public static void read(
      String file, InputSettings settings, Consumer<Input> out, Runnable beforeWaiting) {
    try (PeekableInput source = PeekableInput.open(file, settings, beforeWaiting)) {
      while (source.extendHead() && source.headLines().length == 0) {
        // The first line is still on its way.
      }
      Consumer<Input> inputs =
          settings.reorder().isZero()
              ? out
              : input -> out.accept(input instanceof Timed timed ? new Unordered(timed, 0) : input);
      read(source, format(file, settings, source.head()), settings, inputs);
    } catch (CharacterCodingException e) {
      throw new TaplineException(
          name(file)
              + " is not "
              + settings.encoding()
              + "; set input.encoding, such as to windows-1252",
          e);
    } catch (UnreadableFileException e) {
      throw new TaplineException(name(file) + ": " + e.getMessage(), e);
    } catch (FileNotFoundException e) {
      throw new TaplineException("cannot read " + e.getMessage(), e);
    } catch (IOException e) {
      throw new TaplineException("cannot read " + name(file) + ": " + e.getMessage(), e);
    }
  }

  /** What to call the file in a message. */
  public static String name(String file) {
    return file.equals("-") ? "standard input" : file;
  }

  private static void read(
      PeekableInput source, Format format, InputSettings settings, Consumer<Input> out)
      throws IOException {
    if (format == Format.CSV) {
      TableReader.read(source, settings, out);
      return;
    }
    RecordDecoder decoder = new RecordDecoder(settings, format);
    if (format == Format.BINARY) {
      BlockSplitter.read(source.stream(), decoder, out);
    } else if (format == Format.JSON && JsonSplitter.spansLines(source)) {
      new JsonSplitter(settings, decoder, out).read(source.stream());
    } else {
      new LineSplitter(source.stream(), decoder, out).read();
    }
  }

  private static Format format(String file, InputSettings settings, byte[] head)
      throws UnreadableFileException {
    String start = new String(head, 0, Math.min(head.length, 4), ISO_8859_1);
    if (start.equals("PK\3\4") || start.startsWith("\37\213")) {
      throw new UnreadableFileException(
          "it is a spreadsheet or an archive; save it as CSV, or unpack it");
    }
    Format named =
        BY_EXTENSION.get(file.substring(file.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
    // A job's own settings, whatever its topic holds, also serve to replay a table.
    if (named != Format.CSV && settings.format() != null) {
      return settings.format();
    }
    if (WrongFormatHint.isBlock(head, 0, head.length)) {
      return Format.BINARY;
    }
    return named != null ? named : holdsRecords(head) ? Format.JSON : Format.CSV;
  }

  /** Whether the first lines are JSON or line protocol, rather than part of a table. */
  private static boolean holdsRecords(byte[] head) {
    int lineProtocolLead = 0;
    int line = Ascii.skipSpace(head, 0, head.length);
    for (int i = 0; i < TableDialect.ROWS_EXAMINED && line < head.length; i++) {
      int next = Ascii.skipSpace(head, line + 1, head.length);
      if (head[line] == '{' || (head[line] == '[' && next < head.length && head[next] == '{')) {
        return true;
      }
      if (head[line] != '#') {
        lineProtocolLead += WrongFormatHint.isLineProtocol(head, line, head.length) ? 1 : -1;
      }
      line = Ascii.skipSpace(head, Ascii.lineEnd(head, line, head.length), head.length);
    }
    return lineProtocolLead > 0;
  }
}
