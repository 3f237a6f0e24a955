package io.tapline.recording;

import io.tapline.channel.Input;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.config.InputSettings;
import io.tapline.config.InputSettings.Format;
import io.tapline.config.TaplineException;
import io.tapline.format.Ascii;
import io.tapline.format.WrongFormatHint;
import io.tapline.format.input.RecordDecoder;
import io.tapline.recording.source.FileSignature;
import io.tapline.recording.source.PeekableInput;
import io.tapline.recording.source.UnreadableFileException;
import io.tapline.recording.table.TableDialect;
import io.tapline.recording.table.TableReader;
import io.tapline.recording.wav.WavInput;
import io.tapline.recording.wav.WavReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads a file of samples, of any size, in constant memory. */
public final class Recording implements AutoCloseable {
  private static final Map<String, Format> BY_EXTENSION =
      Map.of(
          "csv", Format.CSV,
          "tsv", Format.CSV,
          "json", Format.JSON,
          "jsonl", Format.JSON,
          "ndjson", Format.JSON,
          "lp", Format.INFLUX,
          "influx", Format.INFLUX);

  private final String file;
  private final InputSettings settings;
  private final List<PeekableInput> sources = new ArrayList<>();
  private @Nullable WavReader wav;

  private Recording(String file, InputSettings settings) {
    this.file = file;
    this.settings = settings;
  }

  /**
   * Opens a file, or standard input for "-".
   *
   * @param reference a second WAV file, which holds x
   * @param beforeWaiting a chance to flush results whenever a pipe has no more input for now
   * @throws TaplineException if a file cannot be read
   */
  public static Recording open(
      String file, @Nullable String reference, InputSettings settings, Runnable beforeWaiting) {
    Recording recording = new Recording(file, settings);
    try {
      WavInput signal = recording.openSource(file, reference != null, beforeWaiting);
      if (signal != null) {
        WavInput x =
            reference == null ? null : recording.openSource(reference, true, beforeWaiting);
        recording.wav = new WavReader(signal, x, settings);
      }
      return recording;
    } catch (RuntimeException e) {
      recording.close();
      throw e;
    }
  }

  /** Gives each input of a file, and leaves out any warnings. */
  public static void read(String file, InputSettings settings, Consumer<Input> out) {
    try (Recording recording = open(file, null, settings, () -> {})) {
      recording.read(out, warning -> {});
    }
  }

  /**
   * Gives each input in order. With {@code input.reorder}, those that may have a time are {@link
   * Unordered}, as the job's would be.
   *
   * @param warnings takes what the user should know of the file as a whole
   * @throws TaplineException if the file cannot be read, or could be read in more than one way
   */
  public void read(Consumer<Input> out, Consumer<String> warnings) {
    if (wav != null) {
      wav.read(out, warnings);
      return;
    }
    Consumer<Input> inputs =
        settings.reorder().isZero()
            ? new DirectionWatch(text -> warnings.accept(name(file) + ": " + text)).andThen(out)
            : input -> out.accept(input instanceof Timed timed ? new Unordered(timed, 0) : input);
    PeekableInput source = sources.get(0);
    try {
      read(source, format(source.head()), inputs, text -> warnings.accept(printable(text)));
    } catch (CharacterCodingException e) {
      throw new TaplineException(
          name(file)
              + " is not "
              + settings.encoding()
              + "; set input.encoding, such as to windows-1252",
          e);
    } catch (IOException e) {
      throw UnreadableFileException.explain(name(file), e);
    }
  }

  /** The recording as sound, for an option that needs it to be. */
  public WavReader wav(String option) {
    if (wav == null) {
      throw new TaplineException(option + " needs a WAV file, which " + name(file) + " is not");
    }
    return wav;
  }

  @Override
  public void close() {
    sources.forEach(source -> IOUtils.closeQuietly(source::close));
  }

  /** What to call the file in a message. */
  public static String name(String file) {
    return file.equals("-") ? "standard input" : file;
  }

  /** Adds a file to the sources. Gives null unless it is WAV, whatever the settings say. */
  private @Nullable WavInput openSource(String path, boolean mustBeWav, Runnable beforeWaiting) {
    try {
      PeekableInput source = PeekableInput.open(path, settings, beforeWaiting);
      sources.add(source);
      while (source.extendHead()
          && source.headLines().length == 0
          && !FileSignature.WAV.starts(source.head())
          && !FileSignature.AVRO.starts(source.head())) {
        // The first line is still on its way.
      }
      if (FileSignature.WAV.starts(source.head())) {
        return new WavInput(name(path), source.stream());
      }
      refuseOtherKinds(path, source.head(), mustBeWav);
      return null;
    } catch (IOException e) {
      throw UnreadableFileException.explain(name(path), e);
    }
  }

  private static void refuseOtherKinds(String path, byte[] head, boolean mustBeWav)
      throws UnreadableFileException {
    if (FileSignature.OTHER_AUDIO.starts(head)) {
      throw new UnreadableFileException(
          "it is sound in another format than little-endian WAV; convert it, as with sox or ffmpeg");
    }
    if (FileSignature.ARCHIVE.starts(head)) {
      throw new UnreadableFileException(
          "it is a spreadsheet or an archive; save it as CSV, or unpack it");
    }
    if (extension(path).equals("wav")) {
      throw new UnreadableFileException(
          head.length == 0 ? "it is empty" : "it does not start with a WAV header");
    }
    if (mustBeWav) {
      throw new UnreadableFileException(
          "--x is for two WAV files, and this is not one; name a field or column in input.x");
    }
  }

  private static String extension(String path) {
    return path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }

  /** Advice may quote the file, which must not disturb a terminal. */
  private static String printable(String text) {
    return text.replaceAll("\\p{Cc}", "?");
  }

  private void read(
      PeekableInput source, Format format, Consumer<Input> out, Consumer<String> advice)
      throws IOException {
    switch (format) {
      case CSV -> TableReader.read(source, settings, out, advice);
      case AVRO -> AvroFile.read(source.stream(), settings, out, advice);
      case PROTOBUF, SPARKPLUG ->
          throw new UnreadableFileException(
              "that input.format is for Kafka records, and has no form as a file");
      case BINARY, JSON, INFLUX -> {
        try (RecordDecoder decoder = new RecordDecoder(settings, format, advice)) {
          if (format == Format.BINARY) {
            BlockSplitter.read(source.stream(), decoder, out);
          } else if (format == Format.JSON && JsonSplitter.spansLines(source)) {
            new JsonSplitter(decoder, out).read(source.stream());
          } else {
            new LineSplitter(source.stream(), decoder, format == Format.INFLUX, out).read();
          }
        }
      }
    }
  }

  private Format format(byte[] head) {
    if (FileSignature.AVRO.starts(head)) {
      return Format.AVRO;
    }
    Format named = BY_EXTENSION.get(extension(file));
    // A job's own settings, whatever its topic holds, also serve to replay a table or an export.
    boolean isOfTopics =
        EnumSet.of(Format.AVRO, Format.PROTOBUF, Format.SPARKPLUG).contains(settings.format());
    if (named != Format.CSV && settings.format() != null && !(isOfTopics && named != null)) {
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
