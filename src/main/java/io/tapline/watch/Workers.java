package io.tapline.watch;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.errors.InterruptException;

/** Threads that work until they are interrupted. */
final class Workers implements AutoCloseable {
  interface Work {
    void run() throws InterruptedException;
  }

  private final List<Thread> threads = new ArrayList<>();

  void start(Work work) {
    threads.add(
        Thread.ofPlatform()
            .name("watch")
            .daemon()
            .start(() -> {
              try {
                work.run();
              } catch (InterruptedException | InterruptException _) {
                // Closed.
              }
            }));
  }

  @Override
  public void close() {
    threads.forEach(Thread::interrupt);
    try {
      for (Thread thread : threads) {
        thread.join(TopicTail.PATIENCE);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
