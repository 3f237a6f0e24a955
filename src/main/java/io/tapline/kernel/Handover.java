package io.tapline.kernel;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a kernel changes from its scalar twin to its vector twin, which gives the same bits.
 *
 * <p>Vector code takes about half a second to compile, and until then is many times slower than
 * scalar code. So nothing is compiled until the scalar twin has lost that much time, which a short
 * run never does. Then a thread of its own calls the vector twin until it is compiled, and no
 * sample waits for it.
 */
final class Handover {
  private static final int CALLS_PER_ROUND = 1000;

  /** Each round is followed by a longer pause, so these would take two minutes. */
  private static final int MAX_ROUNDS = 500;

  private final Supplier<Runnable> exercises;

  /** Threads race on this, and a lost update only puts the handover off a little. */
  private long workLeft;

  private @Nullable CompletableFuture<Void> warmUp;
  private volatile boolean over;

  /**
   * Starts on the scalar twin.
   *
   * @param work how much of it loses half a second
   * @param exercises makes what calls each vector loop, once it is known that they can be loaded
   */
  Handover(long work, Supplier<Runnable> exercises) {
    workLeft = work;
    this.exercises = exercises;
  }

  /** Counts some work that is about to be done, and says whether the vector twin is to do it. */
  boolean isOverFor(int work) {
    if (over) {
      return true;
    }
    if (workLeft > 0) {
      workLeft -= work;
      if (workLeft <= 0) {
        var _ = begin();
      }
    }
    return false;
  }

  /** Starts the warm-up, unless it has been started. It ends at once without the Vector API. */
  synchronized CompletableFuture<Void> begin() {
    if (warmUp == null) {
      warmUp = CompletableFuture.runAsync(this::warmUpVectors, Handover::startDaemon);
    }
    return warmUp;
  }

  private void warmUpVectors() {
    if (!VectorSupport.usable()) {
      return;
    }
    Runnable exercise = exercises.get();
    for (int round = 0; round < MAX_ROUNDS && allocates(exercise); round++) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(round));
    }
    over = true;
  }

  /** Only compiled code keeps vectors off the heap. */
  private static boolean allocates(Runnable exercise) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int call = 0; call < CALLS_PER_ROUND; call++) {
      exercise.run();
    }
    return threads.getCurrentThreadAllocatedBytes() - before > CALLS_PER_ROUND;
  }

  private static void startDaemon(Runnable task) {
    Thread thread = new Thread(task, "tapline-kernel-warm-up");
    thread.setDaemon(true);
    thread.start();
  }
}
