package io.tapline.recording.wav;

import io.tapline.channel.Input;
import io.tapline.channel.SampleAssembler;
import io.tapline.channel.Timed;
import io.tapline.config.InputSettings;
import io.tapline.config.TaplineException;
import io.tapline.format.RecordContext;
import io.tapline.recording.wav.TrackRoles.Track;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a WAV file's frames into samples. A frame's "line" is its number from 1. */
public final class WavReader {
  final WavInput signal;
  final List<Track> tracks;

  private final @Nullable WavInput reference;
  private final SampleAssembler assembler;

  /** Refuses two files, or settings, that do not go together. */
  public WavReader(WavInput signal, @Nullable WavInput reference, InputSettings settings) {
    if (reference != null && reference.rate() != signal.rate()) {
      throw new TaplineException(
          "%s is sampled at %d Hz and %s at %d Hz; resample one of them"
              .formatted(signal.name, signal.rate(), reference.name, reference.rate()));
    }
    this.signal = signal;
    this.reference = reference;
    tracks = TrackRoles.of(signal, reference, settings);
    assembler = new SampleAssembler(settings.missing());
  }

  /** Gives a sample or a reject for each channel in turn, frame by frame. */
  public void read(Consumer<Input> out, Consumer<String> warnings) {
    double[] frame = new double[signal.tracks()];
    double[] x = reference == null ? frame : new double[reference.tracks()];
    boolean hasReference = reference != null;
    SampleAssembler.Wording wording = (entry, number) -> " is " + number;
    while (signal.next(frame)) {
      if (hasReference && reference != null && !reference.next(x)) {
        hasReference = false;
        Arrays.fill(x, 0);
      }
      RecordContext context = RecordContext.ofLine(signal.frames(), out);
      for (Track track : tracks) {
        assembler.sample(
            track.channel(),
            Timed.NO_TIME,
            frame[track.index()],
            track.x().shape(),
            track.x().pick(x),
            wording,
            context);
      }
    }
    signal.checkLength(warnings);
    if (reference != null) {
      compareLengths(reference, warnings);
    }
  }

  private void compareLengths(WavInput other, Consumer<String> warnings) {
    if (other.frames() < signal.frames()) {
      warnings.accept(
          "%s is shorter than %s: it has %d samples of %d, and the rest were taken as silence"
              .formatted(other.name, signal.name, other.frames(), signal.frames()));
    } else if (other.next(new double[other.tracks()])) {
      warnings.accept(
          "%s is longer than %s: only its first %d samples were used"
              .formatted(other.name, signal.name, signal.frames()));
      return;
    }
    other.checkLength(warnings);
  }
}
