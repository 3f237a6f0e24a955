package io.tapline.align;

import io.tapline.channel.Timed;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.List;

/** Where several channels' samples come together, one time after another. */
interface Meeting {
  /** Takes all samples of one time. Their order across channels must make no difference. */
  void take(List<Routed> samples);

  /** Takes an input that is no sample. */
  void pass(Timed input);

  /** Forgets what it has learned, and says whether anything is left that must be kept. */
  boolean retire();

  /** About how many bytes of heap it takes. */
  long footprint();

  void save(StateWriter out);

  /** Takes up what was saved, as far as today's settings still have it. */
  void load(StateReader in);
}
