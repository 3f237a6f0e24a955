package io.tapline.kafka.sink;

import static java.util.stream.Collectors.groupingBy;

import io.tapline.config.Settings;
import io.tapline.config.TaplineException;
import io.tapline.kafka.Topics;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.producer.Producer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the output topics hold every result that the restored checkpoint covers, once.
 *
 * <p>The slots of earlier attempts are shared out among the subtasks. Each fences the writers of
 * its slots, which aborts whatever they left open, and asks the {@link CommitLog} which receipts
 * were committed. The records of the others are aborted but still in the topic, so it copies them,
 * in a transaction that also marks them as done: a crash at any point leaves the same work to do
 * again. Then it waits for the other subtasks, so that no new result overtakes an old one.
 */
final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  private final Admin admin;
  private final Destination destination;
  private final Settings settings;
  private final int subtask;
  private final int subtasks;

  Recovery(Admin admin, Destination destination, int subtask, int subtasks) {
    this.admin = admin;
    this.destination = destination;
    this.subtask = subtask;
    this.subtasks = subtasks;
    settings = destination.settings();
  }

  void run(List<Receipt> receipts) {
    // One checkpoint's receipts share a log, which is another job's if job.name has changed.
    CommitLog log = receipts.isEmpty() ? destination.commitLog() : receipts.get(0).log();
    fenceWritersOf(List.of(log.job(), settings.job().name()));
    if (receipts.isEmpty()) {
      return;
    }
    if (!CommitLog.open(admin, log.job()).equals(log)) {
      giveUp(
          "the topic "
              + log.partition().topic()
              + " was deleted or is on another cluster, so it is unknown whether the last results before the restart were committed");
      return;
    }
    try (Marks marks = new Marks(admin, settings.kafka(), receipts)) {
      marks.readToPresentEnd();
      receipts.stream()
          .filter(receipt -> isMine(receipt.slot()) && !marks.settle(receipt))
          .sorted(Comparator.comparingLong(Receipt::mark))
          .collect(groupingBy(Receipt::slot))
          .forEach((slot, aborted) -> writeAgain(log, slot, aborted, marks));
      marks.readUntilAllSettled();
    }
  }

  private boolean isMine(int slot) {
    return slot % subtasks == subtask;
  }

  private void fenceWritersOf(List<String> jobs) {
    List<String> ids =
        Topics.await(admin.listTransactions().all()).stream()
            .map(TransactionListing::transactionalId)
            .flatMap(id -> WriterId.parse(id).stream())
            .filter(id -> jobs.contains(id.job()) && isMine(id.slot()))
            .map(WriterId::toString)
            .toList();
    Topics.await(admin.fenceProducers(ids).all());
  }

  private void writeAgain(CommitLog log, int slot, List<Receipt> aborted, Marks marks) {
    Producer<byte[], byte[]> producer =
        destination.transactionalProducer(new WriterId(log.job(), slot, 0));
    try (AbortedRecords records = new AbortedRecords(settings.kafka(), this::giveUp)) {
      producer.initTransactions();
      producer.beginTransaction();
      Acknowledgements acknowledgements = new Acknowledgements();
      long count = 0;
      for (Receipt receipt : aborted) {
        if (marks.wereDeletedAt(receipt)) {
          giveUp(
              "records were deleted from "
                  + log.partition().topic()
                  + ", so it is unknown whether the last results before the restart were committed");
        } else {
          count += records.read(receipt, record -> acknowledgements.send(producer, record));
        }
      }
      acknowledgements.await(producer);
      log.mark(producer, slot);
      producer.commitTransaction();
      LOG.info("recovered {} results and rejects that were checkpointed but not committed", count);
    } finally {
      producer.close(Writer.CLOSE_TIMEOUT);
    }
  }

  private void giveUp(String why) {
    if (!settings.job().acceptLoss()) {
      throw new SuppressRestartsException(
          new TaplineException(
              why
                  + ". To go on with what may be a hole in n, run once with --set job.accept-loss=true. To compute every result again, use --fresh and a new kafka.output"));
    }
    LOG.error("results may be missing: {}", why);
  }
}
