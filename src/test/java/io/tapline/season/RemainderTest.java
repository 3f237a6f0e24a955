package io.tapline.season;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RemainderTest {
  private static final Moment ON_TIME = new Moment(1, false, true);

  private final Remainder remainder = new Remainder();

  @BeforeEach
  void settle() {
    IntStream.range(0, 1000).forEach(n -> remainder.learn(n % 2, ON_TIME));
  }

  @Test
  void aBurstBarelyMovesTheLevels() {
    assertThat(IntStream.range(0, 15).filter(n -> remainder.learn(1e9, ON_TIME))).isEmpty();
    assertThat(remainder.level(3)).isCloseTo(0.5, within(0.6));
  }

  @Test
  void aStepMovesThemAll() {
    assertThat(IntStream.range(0, 20).filter(n -> remainder.learn(1e9, ON_TIME))).containsOnly(15);
    assertThat(remainder.level(Remainder.LEVELS - 1)).isEqualTo(1e9);
  }

  @Test
  void guessesStayNearTheRangeAndLeaveTheOriginalAlone() {
    Remainder ahead = remainder.copy();
    IntStream.range(0, 100).forEach(n -> ahead.guess(1e6));
    assertThat(ahead.latest()).isCloseTo(1.5, within(0.01));
    assertThat(remainder.latest()).isEqualTo(1);
  }
}
