package io.tapline.group;

import static io.tapline.group.Rig.SOUND;
import static io.tapline.group.Rig.absent;
import static io.tapline.group.Rig.bias;
import static io.tapline.group.Rig.patchy;
import static io.tapline.group.Rig.slow;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.group.Rig.Twist;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupStateTest {
  @Test
  void oneThatIsRestoredAtEveryFrameGoesOnBitForBit() {
    Rig steady = new Rig(6);
    Rig restored = new Rig(6);
    Twist one = eventful();
    Twist other = eventful();
    for (int frame = 1; frame <= 7000; frame++) {
      for (Rig rig : List.of(steady, restored)) {
        switch (frame) {
          case 20, 700 -> rig.detector.addMember();
          case 40, 1500 -> rig.detector.removeMember(6);
          case 900 -> rig.detector.gap();
          case 1600 -> rig.detector.addMember();
          default -> rig.detector.freeze(frame / 200 == 12);
        }
      }
      restored.restore(1);
      steady.runTo(frame, one);
      restored.runTo(frame, other);
      assertThat(restored.state()).as("frame %d", frame).isEqualTo(steady.state());
    }
    assertThat(restored.troubles).isEqualTo(steady.troubles).anyMatch(Rig.Trouble::accepted);
  }

  @Test
  void aNewSensitivityAppliesAtOnce() {
    Rig rig = new Rig(4).runTo(1000, SOUND);
    rig.restore(0.01);
    assertThat(rig.runTo(1200, bias(0, 1000, 1200, 0.3)).troubles).isEmpty();
  }

  @Test
  void theStateIsSmallAndTheFootprintCoversIt() {
    Rig rig = new Rig(8).runTo(1000, SOUND);
    assertThat(rig.state().length).isLessThan(4500);
    assertThat(rig.detector.footprint()).isBetween((long) rig.state().length, 10_000L);
  }

  private static Twist eventful() {
    Twist wakes = (frame, member, value) -> member == 5 && frame < 500 ? 0 : value;
    return wakes
        .and(patchy(0.02))
        .and(slow(1, 7))
        .and(absent(2, 3000, 6000))
        .and(bias(1, 2450, 2500, 3))
        .and(bias(0, 3200, 7000, 500));
  }
}
