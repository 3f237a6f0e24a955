package io.tapline.learner;

import io.tapline.filter.Shape;
import io.tapline.state.SavedSections;
import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;
import org.jspecify.annotations.Nullable;

/** What a channel had learned before its samples changed shape, in case they change back. */
public final class SetAside {
  /** Whether the channel is to be frozen when that model returns. */
  public boolean frozen;

  private byte @Nullable [] sections;

  /** Takes the sections of a learner, in place of whatever was set aside before. */
  public void keep(byte[] learner) {
    sections = learner;
  }

  /** Null unless it was learned from samples of that shape. */
  public @Nullable SavedSections find(Shape shape) {
    if (sections == null) {
      return null;
    }
    SavedSections saved = new SavedSections(new StateReader(sections));
    return Learner.shapeIn(saved).equals(shape) ? saved : null;
  }

  public void clear() {
    sections = null;
  }

  public void save(StateWriter out) {
    byte[] bytes = sections;
    if (bytes != null) {
      StateSection.SET_ASIDE.write(
          out,
          section -> {
            section.writeBoolean(frozen);
            section.writeInt(bytes.length);
            section.writeBytes(bytes);
          });
    }
  }

  public void load(SavedSections saved) {
    saved.read(
        StateSection.SET_ASIDE,
        in -> {
          frozen = in.readBoolean();
          sections = in.readBytes(in.readInt());
        });
  }
}
