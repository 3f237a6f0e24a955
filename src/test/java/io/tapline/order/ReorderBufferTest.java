package io.tapline.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.channel.Control;
import io.tapline.channel.Origin;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.channel.Unordered;
import io.tapline.filter.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReorderBufferTest {
  private static final int WINDOW = 100;
  private static final long WINDOW_BYTES =
      (long) WINDOW * ReorderBuffer.footprint(Sample.of("a", 0, 0));

  private final List<Timed> released = new ArrayList<>();
  private ReorderBuffer reorder = new ReorderBuffer(released::add, WINDOW_BYTES, Long.MAX_VALUE);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void ordersEachChannelByItsOwnClockAcrossRestores(int seed) {
    Random random = new Random(seed);
    List<Sample> samples =
        IntStream.range(0, 5000)
            .mapToObj(i ->
                Sample.of(
                    "" + i % 7,
                    i + (i % 7) * 1_000_000_000L,
                    i + random.nextDouble() * (WINDOW - 10)))
            .toList();
    long readAt = 0;
    for (Sample sample :
        samples.stream().sorted(Comparator.comparingDouble(Sample::value)).toList()) {
      reorder.accept(new Unordered(sample, readAt++));
      assertThat(reorder.size()).isLessThanOrEqualTo(2 * WINDOW);
      if (random.nextInt(200) == 0) {
        var saved = List.copyOf(reorder.snapshot().values());
        reorder = new ReorderBuffer(released::add, WINDOW_BYTES, Long.MAX_VALUE);
        reorder.restore(saved);
      }
    }
    reorder.releaseAll();

    released.sort(Comparator.comparing(Timed::channel));
    assertThat(released)
        .hasSameSizeAs(samples)
        .isSortedAccordingTo(Comparator.comparingLong(Timed::time));
  }

  @Test
  void mergesPartitionsByTimeOfSendingAndKeepsTheOrderOfEach() {
    // Partition, time of sending, sample time: a late sample, a wrong clock, and a move in one ms.
    long[][] sent = {{0, 1, 10}, {0, 1, 5}, {0, 2, 9999}, {0, 3, 11}, {1, 3, 12}, {1, 2, 0}};
    List<Sample> samples =
        Stream.of(sent)
            .map(row ->
                new Sample(
                    "a", row[2], 0, Shape.OWN_PAST, Sample.NO_X, new Origin("t", (int) row[0], 0)))
            .toList();
    for (int i : new int[] {4, 0, 5, 1, 2, 3}) {
      reorder.accept(new Unordered(samples.get(i), 0, sent[i][1]));
    }
    var saved = List.copyOf(reorder.snapshot().values());
    reorder = new ReorderBuffer(released::add, WINDOW_BYTES, Long.MAX_VALUE);
    reorder.restore(saved);
    Sample afterTheMerge =
        new Sample("a", 1, 0, Shape.OWN_PAST, Sample.NO_X, new Origin("t", 1, 0));
    reorder.accept(afterTheMerge);

    reorder.releaseAll();

    assertThat(released.subList(0, sent.length)).isEqualTo(samples);
    assertThat(released).last().isEqualTo(afterTheMerge);
  }

  @Test
  void aFloodOfNamesLeavesEarlyAndTheOthersStayInOrder() {
    reorder = new ReorderBuffer(released::add, ReorderBuffer.WINDOW_BYTES, 10_000);
    for (int i = 1000; i > 0; i--) {
      hold("real", i, 0);
      hold("junk" + i, i, 0);
    }
    assertThat(reorder.size()).isLessThan(1020);

    reorder.releaseAll();

    assertThat(released)
        .hasSize(2000)
        .filteredOn(input -> input.channel().equals("real"))
        .isSortedAccordingTo(Comparator.comparingLong(Timed::time));
  }

  @Test
  void aSampleFarAheadOfItsTurnWaitsWithoutHoldingUpTheRest() {
    hold("a", 2000, 0);
    IntStream.range(0, 1000).forEach(time -> hold("a", time, 0));
    assertThat(released).hasSize(1000 - WINDOW);
    reorder.releaseAll();
    assertThat(released).hasSize(1001).isSortedAccordingTo(Comparator.comparingLong(Timed::time));
  }

  @Test
  void timesThatRunBackwardsCannotFillMemory() {
    for (int time = 5000; time > 0; time--) {
      hold("a", time, 0);
      assertThat(reorder.size()).isLessThanOrEqualTo(2 * WINDOW);
    }
    reorder.releaseAll();
    assertThat(released).hasSize(5000);
  }

  @Test
  void releasesWhatWasReadByATimeWithItsPredecessors() {
    hold("a", 20, 1);
    hold("a", 10, 5);
    hold("a", 30, 6);
    hold("b", 0, 7);
    reorder.releaseReadBy(0);
    assertThat(released).isEmpty();
    reorder.releaseReadBy(1);
    assertThat(released).extracting(Timed::time).containsExactly(10L, 20L);
  }

  @Test
  void equalTimesKeepTheirOrderAndAControlFollowsWhatCameBeforeIt() {
    Control freeze = new Control("a", Timed.NO_TIME, Control.Action.FREEZE, Origin.NONE);
    List<Timed> inputs =
        new ArrayList<>(IntStream.range(0, 10).mapToObj(i -> Sample.of("a", 1000, i)).toList());
    inputs.add(5, freeze);
    inputs.forEach(
        input -> reorder.accept(input instanceof Control ? input : new Unordered(input, 0)));
    Sample keyed = Sample.of("b", 0, 0);
    reorder.accept(keyed);
    assertThat(released).containsExactly(keyed);

    reorder.releaseAll();

    assertThat(released.subList(1, released.size())).isEqualTo(inputs);
  }

  private void hold(String channel, long time, long readAt) {
    reorder.accept(new Unordered(Sample.of(channel, time, 0), readAt));
  }
}
