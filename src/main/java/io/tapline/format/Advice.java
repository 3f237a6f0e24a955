package io.tapline.format;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Tells the user which input setting to change, and says each thing once. */
public final class Advice {
  /** Bounds the log, since a field's name may differ in every record. */
  private static final int MAX_SUBJECTS = 20;

  private final Consumer<String> out;
  private final Set<String> subjects = new HashSet<>();

  public Advice(Consumer<String> out) {
    this.out = out;
  }

  /** Whether nothing has been said on a subject yet. After a yes, the caller must say it. */
  public boolean isDue(String subject) {
    return subjects.size() < MAX_SUBJECTS && subjects.add(subject);
  }

  public void say(String text) {
    out.accept(text);
  }
}
