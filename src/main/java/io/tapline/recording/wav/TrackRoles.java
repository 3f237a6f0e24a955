package io.tapline.recording.wav;

import io.tapline.config.InputSettings;
import io.tapline.config.TaplineException;
import io.tapline.recording.source.Predictors;
import io.tapline.recording.source.UnreadableFileException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which tracks are channels, and which tracks each of them is predicted from. */
final class TrackRoles {
  /**
   * A track that is a channel.
   *
   * @param index its place in a frame
   * @param channel the same in every file, so that tuned settings suit the next recording
   * @param x tracks of the reference file if there is one, and else of its own
   */
  record Track(int index, String channel, Predictors x) {}

  private TrackRoles() {}

  static List<Track> of(WavInput signal, @Nullable WavInput reference, InputSettings settings) {
    int[] x = find(settings.x(), "x", reference == null ? signal : reference);
    int[] values = find(settings.value(), "value", signal);
    if (values.length == 0) {
      values = found(signal.tracks(), reference == null ? x : new int[0]);
    }
    boolean isList = settings.x().isList();
    return Arrays.stream(values)
        .mapToObj(track -> {
          int[] given = reference == null || x.length > 0 ? x : pair(track, signal, reference);
          int own = reference == null ? track : Predictors.ELSEWHERE;
          return new Track(track, name(track), Predictors.of(own, given, isList));
        })
        .toList();
  }

  static String name(int track) {
    return "track" + (track + 1);
  }

  /** The tracks of x are only inputs, unless there are no others: then each has the rest. */
  private static int[] found(int tracks, int[] x) {
    int[] others =
        IntStream.range(0, tracks).filter(t -> Arrays.stream(x).noneMatch(i -> i == t)).toArray();
    return others.length > 0 ? others : IntStream.range(0, tracks).toArray();
  }

  private static int[] pair(int track, WavInput signal, WavInput reference) {
    if (reference.tracks() != 1 && reference.tracks() != signal.tracks()) {
      throw new TaplineException(
          "%s has %d tracks and %s has %d; choose the reference's track, as with --set input.x=1"
              .formatted(reference.name, reference.tracks(), signal.name, signal.tracks()));
    }
    return new int[] {reference.tracks() == 1 ? 0 : track};
  }

  private static int[] find(InputSettings.Fields fields, String key, WavInput file) {
    return fields.isDefault()
        ? new int[0]
        : fields.names().stream().mapToInt(given -> find(given, key, file)).distinct().toArray();
  }

  private static int find(String given, String key, WavInput file) {
    for (int track = 0; track < file.tracks(); track++) {
      if (given.equalsIgnoreCase(name(track)) || given.equals(Integer.toString(track + 1))) {
        return track;
      }
    }
    throw new TaplineException(
        "input.%s names %s, but must be the number of a track of %s, which has %d"
            .formatted(key, UnreadableFileException.quote(given), file.name, file.tracks()));
  }
}
