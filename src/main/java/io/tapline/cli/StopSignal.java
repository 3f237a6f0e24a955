package io.tapline.cli;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jline.utils.Signals;

/**
 * Turns Ctrl-C and SIGTERM into a request to stop; a second one ends the process. A shutdown hook
 * would be too late for a savepoint, since Flink's own hooks delete its files meanwhile.
 */
final class StopSignal {
  private static final int INTERRUPTED = 130;

  private final CountDownLatch raised = new CountDownLatch(1);

  StopSignal() {
    for (String name : List.of("INT", "TERM")) {
      Signals.register(
          name,
          () -> {
            if (raised.getCount() == 0) {
              Runtime.getRuntime().halt(INTERRUPTED);
            }
            raised.countDown();
          });
    }
  }

  /** Waits for the signal for at most so long, and says whether it has come. */
  boolean await(long millis) throws InterruptedException {
    return raised.await(millis, TimeUnit.MILLISECONDS);
  }

  void await() throws InterruptedException {
    raised.await();
  }
}
