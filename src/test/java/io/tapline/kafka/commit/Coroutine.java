package io.tapline.kafka.commit;

import java.util.concurrent.Semaphore;

/** Work that runs one step at a time, only while its caller waits, so a seed decides every race. */
final class Coroutine {
  private static final ThreadLocal<Coroutine> CURRENT = new ThreadLocal<>();

  private static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  private final Semaphore resumed = new Semaphore(0);
  private final Semaphore paused = new Semaphore(0);
  private boolean done;
  private boolean killed;
  private Throwable failure;

  Coroutine(Runnable work) {
    Thread thread =
        new Thread(() -> {
          CURRENT.set(this);
          try {
            awaitTurn();
            work.run();
          } catch (Killed e) {
            // As a process dies: with no clean-up.
          } catch (RuntimeException | Error e) {
            failure = e;
          }
          done = true;
          paused.release();
        });
    thread.setDaemon(true);
    thread.start();
  }

  /** Ends the present step, if the caller is inside a coroutine. */
  static void pause() {
    Coroutine current = CURRENT.get();
    if (current != null) {
      current.paused.release();
      current.awaitTurn();
    }
  }

  /** Runs to the next pause, and throws what the work throws. */
  void step() {
    resumed.release();
    paused.acquireUninterruptibly();
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure != null) {
      throw (RuntimeException) failure;
    }
  }

  boolean isDone() {
    return done;
  }

  void kill() {
    killed = true;
    while (!done) {
      step();
    }
  }

  private void awaitTurn() {
    resumed.acquireUninterruptibly();
    if (killed) {
      throw new Killed();
    }
  }
}
