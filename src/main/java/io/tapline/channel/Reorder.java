package io.tapline.channel;

import java.util.function.Consumer;

final class Reorder {
  private final Consumer<Timed> released;

  Reorder(Consumer<Timed> released) {
    this.released = released;
  }

  void accept(Input input) {
    released.accept(input instanceof Unordered unordered ? unordered.input() : (Timed) input);
  }

  void releaseAll() {}
}
