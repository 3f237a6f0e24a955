package io.tapline.group;

import static io.tapline.group.GroupDetectorTest.only;
import static io.tapline.group.Rig.SOUND;
import static io.tapline.group.Rig.absent;
import static io.tapline.group.Rig.bias;
import static io.tapline.group.Rig.patchy;
import static io.tapline.group.Rig.slow;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.episode.Symptom;
import io.tapline.group.Rig.Trouble;
import io.tapline.group.Rig.Twist;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whoever is missing, a bias within the usual range must be found and blamed, and nothing else. */
class MissingMembersTest {
  private static final int NEVER = Integer.MAX_VALUE;

  @ParameterizedTest
  @ValueSource(doubles = {0.02, 0.2, 0.5})
  void valuesMayBeMissingAtRandom(double share) {
    assertOnlyABias(new Rig(6), patchy(share), 0, 2000);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 10, 60})
  void aSlowMemberIsBlamedForItsOwnFaultsOnly(int interval) {
    assertOnlyABias(new Rig(4), slow(0, interval), 0, 6000);
    assertOnlyABias(new Rig(4), slow(0, interval), 1, 6000);
  }

  @Test
  void slowMembersMayBeTiedOnlyToEachOther() {
    Twist apart = (frame, member, value) -> member == 4 ? Math.sin(frame) : value;
    Twist twist = apart.and(slow(0, 10)).and(slow(1, 10)).and(slow(2, 10)).and(slow(3, 10));
    assertOnlyABias(new Rig(5), twist, 2, 4000);
  }

  @Test
  void aMemberMayBecomeSlow() {
    assertOnlyABias(new Rig(4).runTo(1000, SOUND), slow(0, 20), 0, 6000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1300, 2000, 6000})
  void aNewcomerIsJudgedAfterItsOwnWarmUp(int fault) {
    Rig rig = new Rig(3).runTo(1000, SOUND);
    rig.detector.addMember();
    assertOnlyABias(rig, bias(3, 1000, 1001, 1e100), 3, fault);
  }

  @Test
  void aNewcomerDoesNotInterruptTheOthers() {
    Rig rig = new Rig(3).runTo(1000, SOUND);
    rig.detector.addMember();
    assertOnlyABias(rig, SOUND, 1, 1001);
  }

  @Test
  void aGroupMayGrowFromOneMember() {
    Rig rig = new Rig(0);
    for (int member = 0; member < 10; member++) {
      rig.detector.addMember();
      rig.runTo(50 * (member + 1), SOUND);
    }
    assertOnlyABias(rig, SOUND, 9, 2000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1010, 2500, 6000})
  void aMemberMayGoForEver(int fault) {
    assertOnlyABias(new Rig(4), absent(1, 1000, NEVER), 0, fault);
  }

  @Test
  void theLastOneLeftIsNotAlarmedByItsSolitude() {
    Twist twist = absent(1, 1000, NEVER).and(absent(2, 1000, NEVER));
    assertThat(new Rig(3).runTo(8000, twist).troubles).isEmpty();
    Rig rig = new Rig(2).runTo(1000, SOUND);
    rig.detector.removeMember(0);
    assertThat(rig.runTo(4000, SOUND).troubles).isEmpty();
  }

  @Test
  void oneThatReturnsSoonIsStillKnownAndOneThatReturnsLateIsNew() {
    assertOnlyABias(new Rig(4), absent(0, 1000, 2000), 0, 2000);
    assertOnlyABias(new Rig(4), absent(0, 1000, 9000).and(bias(0, 9000, NEVER, 30)), 0, 9500);
  }

  @Test
  void troubleEndsWhenItsCulpritFallsSilent() {
    Rig rig = new Rig(4).runTo(1500, bias(0, 1000, NEVER, 1).and(absent(0, 1100, NEVER)));
    assertThat(only(rig).to()).isBetween(1100, 1150);
  }

  @Test
  void removingAMemberKeepsWhatIsKnownOfTheRest() {
    Twist scaled = (frame, member, value) -> value * (member + 1);
    Rig rig = new Rig(5).runTo(1000, scaled);
    rig.detector.removeMember(1);
    Twist movedUp = (frame, member, value) -> value * (member == 0 ? 1 : member + 2);
    Trouble trouble = only(rig.runTo(1200, bias(2, 1010, NEVER, 1).and(movedUp)));
    assertThat(trouble.from()).isEqualTo(1010);
    assertThat(trouble.culprit()).isEqualTo(2);
  }

  private static void assertOnlyABias(Rig rig, Twist twist, int culprit, int from) {
    Trouble trouble = only(rig.runTo(from + 1500, twist.and(bias(culprit, from, from + 600, 1))));
    assertThat(trouble.from()).isBetween(from, from + 10);
    assertThat(trouble.to()).isGreaterThanOrEqualTo(from + 600);
    assertThat(trouble.culprit()).isEqualTo(culprit);
    assertThat(trouble.symptom()).isEqualTo(Symptom.SHIFT);
  }
}
