package io.tapline.align;

import io.tapline.channel.Input;
import io.tapline.channel.Unordered;
import io.tapline.config.Groups;
import io.tapline.config.Joins;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The job's routing and aligning, for a recording. Like its channels, it trusts the order. */
public final class InMemoryAligner {
  /** Meetings may take this part of the heap, and inputs that wait as much. */
  private static final int HEAP_DIVISOR = 8;

  private InMemoryAligner() {}

  /**
   * Has a recording read, and passes on what the channels would get of it.
   *
   * @param advice takes a channel's name and which setting to change
   */
  public static void read(
      Consumer<Consumer<Input>> recording,
      Groups groups,
      Joins joins,
      Consumer<Input> channels,
      BiConsumer<String, String> advice) {
    if (groups.isEmpty() && joins.isEmpty()) {
      recording.accept(channels);
      return;
    }
    long memory = Runtime.getRuntime().maxMemory() / HEAP_DIVISOR;
    Router router = new Router(groups, joins);
    Aligner aligner =
        new Aligner(new Surroundings(groups, joins, memory, channels, advice), memory, () -> 0);
    Consumer<Routed> inOrder = aligner::take;
    Consumer<Routed> unordered = routed -> aligner.hold(new Unordered(routed, 0));
    try {
      recording.accept(
          input -> router.route(input, channels, input instanceof Unordered ? unordered : inOrder));
    } finally {
      // What was read before a failure still has its results.
      aligner.finish();
    }
  }
}
