package io.tapline.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandoverTest {
  private double[] garbage = {};

  @BeforeEach
  void needsVectors() {
    assumeTrue(VectorSupport.usable());
  }

  @Test
  void callersGoOnWithTheScalarTwinDuringTheWarmUp() {
    Semaphore calls = new Semaphore(0);
    Handover handover = new Handover(100, () -> calls::acquireUninterruptibly);

    assertThat(handover.isOverFor(100)).isFalse();
    Awaitility.await().until(calls::hasQueuedThreads);
    assertThat(handover.isOverFor(100)).isFalse();

    calls.release(Integer.MAX_VALUE);
    Awaitility.await().until(() -> handover.isOverFor(1));
  }

  @Test
  void theWarmUpLastsWhileTheExerciseAllocates() {
    AtomicInteger calls = new AtomicInteger();
    Runnable exercise = () -> garbage = calls.incrementAndGet() < 5000 ? new double[8] : garbage;

    new Handover(100, () -> exercise).begin().join();

    assertThat(calls.get()).isBetween(5001, 10_000);
  }
}
