package io.tapline.season;

import static io.tapline.filter.Step.NO_TIME;
import static io.tapline.testing.Feed.DAY;
import static io.tapline.testing.Feed.HOUR;
import static io.tapline.testing.Feed.MONDAY;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SampleClockTest {
  private final SampleClock clock = new SampleClock();

  @Test
  void aGapIsCountedInStepsAndLeavesTheStepAlone() {
    hours(MONDAY, 100);
    take(MONDAY + 171 * HOUR);
    assertThat(clock.steps()).isEqualTo(72);
    assertThat(clock.step()).isEqualTo(HOUR);
    assertThat(clock.position()).isEqualTo(172);
  }

  @Test
  void aFirstSampleFrom1970DoesNotSetTheStep() {
    take(0);
    hours(MONDAY, 8);
    assertThat(clock.step()).isEqualTo(HOUR);
  }

  @Test
  void samplesThatShareATimeShareItsInterval() {
    LongStream.range(0, 800).forEach(n -> take(MONDAY + n / 8));
    assertThat(clock.step()).isEqualTo(0.125);
    assertThat(clock.position()).isEqualTo(800);
  }

  @Test
  void samplesWithNoTimeAreCounted() {
    LongStream.range(0, 20).forEach(n -> take(NO_TIME));
    assertThat(clock.step()).isZero();
    assertThat(clock.position()).isEqualTo(20);
    assertThat(clock.isSettled()).isTrue();
  }

  @Test
  void aWrongClockMakesFewOfTheSamplesAfterItOld() {
    hours(MONDAY, 100);
    hours(MONDAY + 9000 * DAY, 5);
    assertThat(hours(MONDAY + 105 * HOUR, 100)).isLessThanOrEqualTo(5);
    assertThat(clock.step()).isEqualTo(HOUR);
  }

  @Test
  void aBackfillIsOldButAClockThatStaysBackWinsInTheEnd() {
    hours(MONDAY, 1000);
    assertThat(hours(MONDAY - 400 * DAY, 1000)).isEqualTo(1000);
    assertThat(hours(MONDAY + 1000 * HOUR, 10)).isZero();
    assertThat(hours(0, 5000)).isEqualTo(56 * 24);
  }

  @Test
  void theEndsOfTimeOverflowNothing() {
    LongStream.range(0, 300).forEach(n -> take(n % 3 == 0 ? Long.MAX_VALUE : NO_TIME + n));
    assertThat(clock.position()).isFinite();
    assertThat(clock.step()).isFinite().isNotNegative();
  }

  /** Gives how many were old. */
  private long hours(long from, int count) {
    return LongStream.range(0, count).filter(n -> take(from + n * HOUR)).count();
  }

  private boolean take(long time) {
    clock.look(time);
    clock.advance();
    return clock.isOld();
  }
}
