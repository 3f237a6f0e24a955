package io.tapline.kafka.commit;

import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The protocol that wrote format 2, which the model must catch out and must upgrade from. Marks
 * have no owner, any later mark of a slot counts as proof, and recovery commits its copies at once.
 */
final class Format2Protocol {
  private Format2Protocol() {}

  static Writer start(Broker broker, String job, Subtask subtask, List<Ledger> ledgers) {
    Lineage lineage = new Lineage(job, broker.openLog(job), "", "");
    CommitLog log = new CommitLog(broker, lineage);
    broker.fence(writer -> lineage.owns(writer) && subtask.keeps(writer.slot()));
    for (Ledger ledger : ledgers) {
      List<Receipt> aborted = subtask.keeps(ledger.slot) ? unsettled(log, ledger) : List.of();
      if (!aborted.isEmpty()) {
        Sender sender = broker.transactionalSender(lineage.writer(ledger.slot, 0));
        sender.begin();
        for (Receipt receipt : aborted) {
          new SealedRecords(broker, receipt)
              .forEach(
                  record ->
                      sender.send(
                          new ProducerRecord<>(
                              record.topic(), record.partition(), record.key(), record.value())),
                  missing -> {});
        }
        sender.flush();
        log.mark(sender, ledger.slot);
        sender.commit();
      }
    }
    while (ledgers.stream().anyMatch(ledger -> !unsettled(log, ledger).isEmpty())) {
      Coroutine.pause();
    }
    return new ExactlyOnceWriter(
        broker,
        broker.transactionalSender(lineage.writer(subtask.index(), 0)),
        List.of(new Ledger(lineage, subtask.index(), Mark.NONE, List.of())));
  }

  /** What that format kept of a ledger. */
  static Stream<Ledger> saved(Ledger ledger) {
    return Stream.of(new Ledger(ledger.lineage, ledger.slot, Mark.NONE, ledger.sealed))
        .filter(kept -> !kept.sealed.isEmpty());
  }

  private static List<Receipt> unsettled(CommitLog log, Ledger ledger) {
    long last = log.compareWith(List.of()).head(ledger.slot).offset();
    return ledger.sealed.stream().filter(receipt -> receipt.mark().offset() > last).toList();
  }
}
