package io.tapline.kafka.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One run of a job's subtasks, from a start or failover until the next. */
final class SimulatedAttempt {
  static final int CHANNELS = 5;
  private static final int KEY_GROUPS = 720;

  /**
   * A checkpoint or savepoint.
   *
   * @param id its number
   * @param position how many inputs it covers
   * @param state the sink's
   */
  record Snapshot(long id, int position, List<byte[]> state) {}

  /** Starts a subtask's writer. */
  interface Protocol {
    Writer start(Subtask subtask);
  }

  private final String team;
  private final boolean format2;
  private final List<Coroutine> recoveries = new ArrayList<>();
  private final Writer[] writers;
  private int position;

  /** Snapshots that every subtask has taken, and that are not complete yet. */
  final Queue<Snapshot> inFlight = new ArrayDeque<>();

  /** The newest complete checkpoint of this attempt, of which subtasks may yet be told. */
  long completed = -1;

  SimulatedAttempt(String team, int parallelism, int position, boolean format2, Protocol protocol) {
    this.team = team;
    this.position = position;
    this.format2 = format2;
    writers = new Writer[parallelism];
    for (int index = 0; index < parallelism; index++) {
      Subtask subtask = subtask(index);
      recoveries.add(new Coroutine(() -> writers[subtask.index()] = protocol.start(subtask)));
    }
  }

  /** The output of an input. One in five is a reject. */
  static String output(String team, int input) {
    return team + " " + (input % CHANNELS == 0 ? "reject" : "c" + input % CHANNELS) + " " + input;
  }

  int parallelism() {
    return writers.length;
  }

  boolean isRunning() {
    return Stream.of(writers).allMatch(Objects::nonNull);
  }

  void recover(int subtask) {
    if (!recoveries.get(subtask).isDone()) {
      recoveries.get(subtask).step();
    }
  }

  /** Processes the next input, unless its subtask is still recovering. */
  void feed() {
    String output = output(team, position);
    String channel = team + position % CHANNELS;
    int index =
        IntStream.range(0, writers.length)
            .filter(i -> subtask(i).serves(channel))
            .findFirst()
            .orElseThrow();
    if (writers[index] != null) {
      writers[index].send(
          output.contains("reject")
              ? new ProducerRecord<>("rejects", output.getBytes(UTF_8))
              : new ProducerRecord<>("residuals", channel.getBytes(UTF_8), output.getBytes(UTF_8)));
      position++;
    }
  }

  Snapshot snapshot(long id) {
    List<byte[]> state = new ArrayList<>();
    Stream.of(writers)
        .flatMap(writer -> writer.prepare(id).stream())
        .flatMap(ledger -> format2 ? Format2Protocol.saved(ledger) : Stream.of(ledger))
        .forEach(ledger -> {
          try {
            state.add(ledger.toBytes());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    return new Snapshot(id, position, state);
  }

  void notifyComplete(int subtask) {
    if (completed >= 0) {
      writers[subtask].commit(completed);
    }
  }

  /** Ends it, with the clean-up of a cancelled task or without that of a killed one. */
  void end(boolean cleanly) {
    recoveries.forEach(Coroutine::kill);
    Stream.of(writers).filter(writer -> cleanly && writer != null).forEach(Writer::close);
  }

  private Subtask subtask(int index) {
    return new Subtask(index, writers.length, KEY_GROUPS);
  }
}
