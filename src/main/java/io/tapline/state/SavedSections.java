package io.tapline.state;

import java.util.function.Consumer;

/** The sections of some saved state, to be read in any order. */
public final class SavedSections {
  /** In the order of their tags, from 1. */
  private static final StateSection[] SECTIONS = StateSection.values();

  private final StateReader in;

  /** Where each section's bytes start and end; both 0 if it is absent. */
  private final int[] bounds = new int[2 * SECTIONS.length];

  /** Finds the sections in the rest of a reader's bytes. */
  public SavedSections(StateReader in) {
    this.in = in;
    while (in.remaining() > 0) {
      int index = in.readByte() - 1;
      if (index < 0 || index >= SECTIONS.length) {
        throw new IllegalArgumentException(
            "this state has a part that this Tapline does not know; use the newer release that wrote it");
      }
      StateSection.requireKnown(in.readByte(), SECTIONS[index].version);
      int length = in.readInt();
      bounds[2 * index] = in.position();
      bounds[2 * index + 1] = in.position() + length;
      in.seek(in.position() + length);
    }
  }

  public boolean has(StateSection section) {
    return bounds[2 * section.tag - 1] > 0;
  }

  /** The version of a section that is there. */
  public int version(StateSection section) {
    in.seek(bounds[2 * section.tag - 2] - Integer.BYTES - 1);
    return in.readByte();
  }

  /** A reader at the start of a section that is there. */
  public StateReader peek(StateSection section) {
    in.seek(bounds[2 * section.tag - 2]);
    return in;
  }

  /**
   * Has {@code body} read the whole of a section, and says whether it is there. The part whose
   * section is absent stays blank.
   */
  public boolean read(StateSection section, Consumer<StateReader> body) {
    if (!has(section)) {
      return false;
    }
    body.accept(peek(section));
    if (in.position() != bounds[2 * section.tag - 1]) {
      throw new IllegalArgumentException("the saved " + section + " has the wrong length");
    }
    return true;
  }
}
