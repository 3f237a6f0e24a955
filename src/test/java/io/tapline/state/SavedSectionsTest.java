package io.tapline.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedSectionsTest {
  private final List<Integer> read = new ArrayList<>();

  @Test
  void readsInAnyOrderAndLeavesAnAbsentPartBlank() {
    SavedSections saved = new SavedSections(new StateReader(twoSections()));

    for (StateSection section :
        List.of(StateSection.MIXER, StateSection.HISTORY, StateSection.MSE)) {
      saved.read(section, in -> read.add(in.readInt()));
    }

    assertThat(read).containsExactly(2, 1);
  }

  @Test
  void refusesAPartThatIsNotReadToItsEnd() {
    SavedSections saved = new SavedSections(new StateReader(twoSections()));

    assertThatThrownBy(() -> saved.read(StateSection.MSE, in -> read.add(in.readShort())))
        .hasMessageContaining("MSE has the wrong length");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void refusesATagOrAVersionOfALaterRelease(int index) {
    byte[] bytes = twoSections();
    bytes[index] = 100;

    assertThatThrownBy(() -> new SavedSections(new StateReader(bytes)))
        .hasMessageContaining("newer release");
  }

  @Test
  void tagsCountFromOne() {
    assertThat(StateSection.values())
        .allMatch(section -> section.tag == List.of(StateSection.values()).indexOf(section) + 1);
  }

  private static byte[] twoSections() {
    StateWriter out = new StateWriter(1);
    StateSection.MSE.write(out, section -> section.writeInt(1));
    StateSection.MIXER.write(out, section -> section.writeInt(2));
    return out.take();
  }
}
