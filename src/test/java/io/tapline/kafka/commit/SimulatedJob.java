package io.tapline.kafka.commit;

import io.tapline.config.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.common.KafkaException;

/** A job as Flink and its operator treat it, with a random choice at every step. */
final class SimulatedJob {
  /** What may befall a job beyond crashes, timeouts, compaction and rescales. */
  enum Fault {
    /** A second job has the same name. */
    NAMESAKE,
    /** The operator starts from any savepoint or checkpoint there ever was. */
    OLD_SNAPSHOT,
    /** Attempts that Flink has given up on go on, or wake up later. */
    ZOMBIE,
    /** The commit log loses its last records. */
    LOST_TAIL,
    /** The operator changes job.name. */
    RENAME
  }

  private static final Map<String, Settings> SETTINGS = new HashMap<>();
  private static final int MAX_STEPS_TO_FINISH = 3000;

  private final String team;
  private final SimulatedKafka kafka;
  private final Random random;
  private final Set<Fault> faults;
  private final List<SimulatedAttempt.Snapshot> snapshots = new ArrayList<>();
  private final List<SimulatedAttempt> zombies = new ArrayList<>();
  private SimulatedAttempt attempt;
  private String name = "job";
  private long nextId;
  private boolean fresh;
  private boolean format2;
  private boolean logWasCut;
  private boolean acceptLoss;

  /** What a failover restores; null for nothing. */
  private SimulatedAttempt.Snapshot latest;

  /** The newest checkpoint, while an older snapshot is being tried in its place. */
  private SimulatedAttempt.Snapshot wayBack;

  int refusals;

  SimulatedJob(
      String team, SimulatedKafka kafka, Random random, Set<Fault> faults, boolean format2) {
    this.team = team;
    this.kafka = kafka;
    this.random = random;
    this.faults = faults;
    this.format2 = format2;
    launch();
  }

  void step() {
    int choice = random.nextInt(100);
    if (choice < 4) {
      upset();
    } else if (choice < 20 && !zombies.isEmpty()) {
      SimulatedAttempt zombie = zombies.get(random.nextInt(zombies.size()));
      try {
        work(zombie, false);
      } catch (KafkaException | SuppressRestartsException e) {
        zombie.end(random.nextBoolean());
        zombies.remove(zombie);
      }
    } else {
      guarded(() -> work(attempt, true));
    }
  }

  /** Kills the job, and starts the present release from its last checkpoint. */
  void upgrade() {
    format2 = false;
    fresh = true;
    restart();
  }

  /** Ends every process of the job. */
  void kill() {
    zombies.forEach(zombie -> zombie.end(false));
    zombies.clear();
    attempt.end(false);
  }

  /** Runs undisturbed to a committed checkpoint, and gives the outputs that it covers. */
  List<String> finish() {
    launch();
    for (int step = 0; step < MAX_STEPS_TO_FINISH; step++) {
      int subtask = step % attempt.parallelism();
      SimulatedAttempt running = attempt;
      guarded(() -> attempt.recover(subtask));
      if (attempt.isRunning()) {
        guarded(this::catchUpAndCommit);
        if (attempt == running) {
          return IntStream.range(0, latest.position())
              .mapToObj(input -> SimulatedAttempt.output(team, input))
              .toList();
        }
      }
    }
    throw new AssertionError("the job of team " + team + " hangs");
  }

  private void catchUpAndCommit() {
    // Past all that any earlier attempt reached, so that whatever would be doubled is.
    int furthest = snapshots.stream().mapToInt(SimulatedAttempt.Snapshot::position).max().orElse(0);
    for (int input = latest == null ? 0 : latest.position(); input <= furthest; input++) {
      attempt.feed();
    }
    complete(attempt.snapshot(nextId++));
    IntStream.range(0, attempt.parallelism()).forEach(attempt::notifyComplete);
  }

  private void work(SimulatedAttempt worker, boolean current) {
    int subtask = random.nextInt(worker.parallelism());
    int choice = random.nextInt(12);
    if (choice < 4) {
      worker.feed();
    } else if (!worker.isRunning()) {
      for (int steps = random.nextInt(8); steps >= 0; steps--) {
        worker.recover(subtask);
      }
    } else if (choice < 6) {
      worker.inFlight.add(worker.snapshot(nextId++));
    } else if (choice < 9 && current && !worker.inFlight.isEmpty()) {
      SimulatedAttempt.Snapshot snapshot = worker.inFlight.remove();
      if (choice == 8) {
        // A savepoint: neither committed nor failed over to.
        snapshots.add(snapshot);
      } else {
        complete(snapshot);
      }
    } else {
      worker.notifyComplete(subtask);
    }
  }

  private void complete(SimulatedAttempt.Snapshot checkpoint) {
    snapshots.add(checkpoint);
    attempt.completed = checkpoint.id();
    latest = checkpoint;
    wayBack = null;
  }

  private void upset() {
    switch (random.nextInt(9)) {
      case 0 -> kafka.timeOutTransactions();
      case 1 -> kafka.compactLog(name);
      case 2 -> kafka.losesNextAnswer = true;
      case 3, 4 -> {
        if (faults.contains(Fault.OLD_SNAPSHOT) && latest != null) {
          wayBack = wayBack == null ? latest : wayBack;
          latest = snapshots.get(Math.max(0, snapshots.size() - 1 - random.nextInt(6)));
        }
        restart();
      }
      case 5 -> {
        if (faults.contains(Fault.LOST_TAIL)) {
          kafka.cutLog(name, 1 + random.nextInt(4));
          logWasCut = true;
        }
        restart();
      }
      case 6 -> {
        // Only once the last change has a checkpoint, as an operator would.
        if (faults.contains(Fault.RENAME) && attempt.completed >= 0) {
          name = List.of("job", "other", "third").get(random.nextInt(3));
        }
        restart();
      }
      default -> restart();
    }
  }

  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (KafkaException e) {
      restart();
    } catch (SuppressRestartsException e) {
      refusals++;
      follow(e.getCause().getMessage());
      restart();
    }
  }

  /** Does what a refusal advises, if there was cause for it. */
  private void follow(String refusal) {
    if (refusal.contains("no state to resume from") && faults.contains(Fault.NAMESAKE) && !fresh) {
      fresh = true;
    } else if (refusal.contains("Start from the newest") && wayBack != null) {
      latest = wayBack;
      wayBack = null;
    } else if (refusal.contains("Delete that topic") && logWasCut) {
      attempt.end(false);
      kafka.deleteLog(name);
      acceptLoss = true;
    } else if (refusal.contains("unknown which results") && logWasCut && !acceptLoss) {
      acceptLoss = true;
    } else {
      throw new AssertionError("refused without cause: " + refusal);
    }
  }

  private void restart() {
    if (faults.contains(Fault.ZOMBIE) && random.nextBoolean()) {
      zombies.add(attempt);
    } else {
      attempt.end(random.nextBoolean());
    }
    launch();
  }

  private void launch() {
    Settings settings =
        SETTINGS.computeIfAbsent(
            team + name + acceptLoss,
            key ->
                Settings.of(
                    "kafka.input=" + team, "job.name=" + name, "job.accept-loss=" + acceptLoss));
    boolean restored = latest != null;
    List<Ledger> ledgers;
    try {
      ledgers = restored ? Ledger.fromBytes(latest.state()) : List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    boolean startsFresh = fresh;
    SimulatedAttempt.Protocol protocol =
        format2
            ? subtask -> Format2Protocol.start(kafka, settings.job().name(), subtask, ledgers)
            : subtask -> {
              Recovery recovery = new Recovery(kafka, settings, subtask);
              return restored ? recovery.resume(ledgers) : recovery.begin(startsFresh);
            };
    attempt =
        new SimulatedAttempt(
            team, 1 + random.nextInt(3), restored ? latest.position() : 0, format2, protocol);
  }
}
