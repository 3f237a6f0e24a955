package io.tapline.kafka.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapline.config.JobSettings.Delivery;
import io.tapline.config.KafkaSettings;
import io.tapline.config.Settings;
import io.tapline.flink.runtime.Incurable;
import io.tapline.kafka.OlderState;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a subtask's {@link Writer} so that the output holds every result of the restored state,
 * once.
 *
 * <p>Every subtask audits every ledger and so comes to the same verdict. Each then writes again the
 * aborted results of the channels that it now serves, ahead of their new ones. So subtasks never
 * wait for each other, whatever the parallelism was before.
 */
public final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  private final Broker broker;
  private final Settings settings;
  private final Subtask subtask;
  private final String job;
  private final Set<String> said = new HashSet<>();

  public Recovery(Broker broker, Settings settings, Subtask subtask) {
    this.broker = broker;
    this.settings = settings;
    this.subtask = subtask;
    job = settings.job().name();
  }

  /**
   * Starts a lineage, for a job with no state.
   *
   * @param fresh whether to start although a job of this name has written results
   */
  public Writer begin(boolean fresh) {
    Lineage lineage = lineage(firstId());
    if (!fresh && (broker.groupHasProgress(job) || new CommitLog(broker, lineage).hasAnyRecord())) {
      throw Incurable.because(
          ("a job named %s has already written results, but there is no state to resume from, so every model would be lost and every result written again. "
                  + "If this is another job, choose another job.name. Otherwise point job.state-dir (on a cluster, --fromSavepoint) at the state, or start over with --fresh")
              .formatted(job));
    }
    // What a dead job of this name left open would hold up the output's consumers.
    fence(writer -> writer.job().equals(job));
    return start(lineage, lineage, List.of(), fresh);
  }

  /** Goes on from the ledgers of all subtasks. State of format 1 or 2 may have none. */
  public Writer resume(List<Ledger> ledgers) {
    Lineage saved =
        ledgers.isEmpty() ? new Lineage(job, broker.openLog(job), "", "") : ledgers.get(0).lineage;
    Lineage lineage = lineage(successorOf(saved));
    fence(writer -> saved.owns(writer) || lineage.owns(writer));
    return start(saved, lineage, ledgers, false);
  }

  /**
   * Jobs that start with the same topics would write the same results, so they share a lineage:
   * once one has committed, the other's state is refused.
   */
  private String firstId() {
    KafkaSettings kafka = settings.kafka();
    return Lineage.idOf(new TreeSet<>(kafka.inputs()), kafka.inputPattern(), kafka.output());
  }

  /** Derived, so that a second start from the same state meets the marks of the first. */
  private String successorOf(Lineage saved) {
    KafkaSettings kafka = settings.kafka();
    if (saved.isAnonymous()) {
      return firstId();
    }
    return saved.job().equals(job) && saved.output().equals(kafka.output())
        ? saved.id()
        : Lineage.idOf(saved.id(), job, kafka.output());
  }

  private Writer start(Lineage saved, Lineage lineage, List<Ledger> ledgers, boolean fresh) {
    boolean exactlyOnce = settings.job().delivery() == Delivery.EXACTLY_ONCE;
    // Before the audit. Of two jobs from one savepoint, the later then fences the earlier's first
    // transaction or sees its mark.
    Sender sender =
        exactlyOnce
            ? broker.transactionalSender(lineage.writer(subtask.index(), 0))
            : broker.plainSender();
    try {
      long token = Long.parseUnsignedLong(lineage.id(), 16);
      boolean sameOutput = saved.isAnonymous() || saved.output().equals(lineage.output());
      Audit past = new Audit(broker, saved, ledgers, token, objections(sameOutput && !fresh));
      Audit present = past;
      if (!lineage.id().equals(saved.id())) {
        present = new Audit(broker, lineage, List.of(), token, objections(true));
        if (sameOutput && !saved.isAnonymous() && subtask.keeps(Audit.MOVED)) {
          try (Sender plain = broker.plainSender()) {
            new CommitLog(broker, saved).mark(plain, Audit.MOVED, token);
          }
        }
      }
      List<Ledger> kept = ledgersToKeep(lineage, present.heads());
      Writer writer =
          exactlyOnce
              ? new ExactlyOnceWriter(broker, sender, kept)
              : new AtLeastOnceWriter(new CommitLog(broker, lineage), sender, kept);
      writeAgain(past.aborted(), saved, writer);
      return writer;
    } catch (RuntimeException e) {
      IOUtils.closeQuietly(sender);
      throw e;
    }
  }

  /** This subtask's own first. */
  private List<Ledger> ledgersToKeep(Lineage lineage, Map<Integer, Mark> heads) {
    return Stream.concat(Stream.of(subtask.index()), heads.keySet().stream().filter(subtask::keeps))
        .distinct()
        .map(slot -> new Ledger(lineage, slot, heads.getOrDefault(slot, Mark.NONE), List.of()))
        .toList();
  }

  private void writeAgain(List<Audit.Aborted> transactions, Lineage saved, Writer writer) {
    // All are checked first: copies in a partition that has shrunk would pass for the originals.
    transactions.forEach(aborted -> aborted.records().checkPresence(this::objectToLoss));
    AtomicLong count = new AtomicLong();
    for (Audit.Aborted aborted : transactions) {
      aborted
          .records()
          .forEach(
              record -> {
                // The key of a result or a forecast is its channel, and a reject has none.
                byte[] key = record.key();
                if (key == null
                    ? subtask.keeps(aborted.slot())
                    : subtask.serves(new String(key, UTF_8))) {
                  String topic = topicFor(record, saved);
                  writer.send(new ProducerRecord<>(topic, key, record.value()));
                  count.incrementAndGet();
                }
              },
              this::objectToLoss);
    }
    if (count.get() > 0) {
      LOG.info("recovered {} results and rejects that were checkpointed but not committed", count);
    }
  }

  /** Results and rejects follow a topic that has been renamed. Alarms and forecasts stay. */
  private String topicFor(ConsumerRecord<byte[], byte[]> record, Lineage saved) {
    KafkaSettings kafka = settings.kafka();
    if (record.key() == null) {
      return kafka.rejects();
    }
    if (saved.isAnonymous() || record.topic().equals(saved.output())) {
      return kafka.output();
    }
    return record.topic();
  }

  private Lineage lineage(String id) {
    return new Lineage(job, broker.openLog(job), id, settings.kafka().output());
  }

  private void fence(Predicate<WriterId> writers) {
    broker.fence(writers.and(writer -> subtask.keeps(writer.slot())));
  }

  /** Repeats do not matter if they are in another output topic, or were asked for with --fresh. */
  private Audit.Objections objections(boolean repeatsMatter) {
    return new Audit.Objections() {
      @Override
      public void loss(String why) {
        objectToLoss(why);
      }

      @Override
      public void repeats(String why) {
        if (repeatsMatter && said.add(why)) {
          OlderState.refuseUnlessAccepted(settings, why);
        }
      }
    };
  }

  private void objectToLoss(String why) {
    if (!settings.job().acceptLoss()) {
      throw Incurable.because(
          why
              + ". To go on with what may be a hole in n, run once with --set job.accept-loss=true. To compute every result again, use --fresh and a new kafka.output");
    }
    if (said.add(why)) {
      LOG.error("results may be missing: {}", why);
    }
  }
}
