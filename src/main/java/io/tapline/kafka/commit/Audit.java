package io.tapline.kafka.commit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Compares a lineage's ledgers with its commit log, and finds the transactions that were aborted.
 * The lineage's writers must have been fenced, each by the subtask that keeps its slot.
 */
final class Audit {
  /** What the audit may find amiss, in a user's words. Either method may throw. */
  interface Objections {
    /** Results may be missing. */
    void loss(String why);

    /** Results were committed after this state was saved. */
    void repeats(String why);
  }

  /** The slot of the mark that a renamed job leaves in its old log. */
  static final int MOVED = -1;

  /**
   * An aborted transaction.
   *
   * @param slot whose it was
   * @param records what it held
   */
  record Aborted(int slot, SealedRecords records) {}

  private final Broker broker;
  private final Lineage lineage;
  private final Objections objections;
  private final CommitLog log;
  private final Map<Integer, Ledger> ledgers = new TreeMap<>();
  private final CommitLog.Evidence evidence;
  private final List<Aborted> aborted = new ArrayList<>();

  /**
   * Runs the audit.
   *
   * @param successor the token of a {@link #MOVED} mark that is the auditing job's own
   */
  Audit(Broker broker, Lineage lineage, List<Ledger> saved, long successor, Objections objections) {
    this.broker = broker;
    this.lineage = lineage;
    this.objections = objections;
    log = new CommitLog(broker, lineage);
    boolean sameLog = broker.openLog(lineage.job()).equals(lineage.log());
    if (!sameLog) {
      lostEvidence("was deleted or is on another cluster");
    }
    for (Ledger ledger : saved) {
      ledgers.put(
          ledger.slot,
          sameLog ? ledger : new Ledger(lineage, ledger.slot, Mark.NONE, ledger.sealed));
    }
    evidence = log.compareWith(List.copyOf(ledgers.values()));
    if (evidence.head(MOVED).token() == successor) {
      evidence.heads().remove(MOVED);
      ledgers.remove(MOVED);
    }
    // Format 2 kept nothing of a slot with no receipt, so that slot's marks may be of any age.
    if (!ledgers.keySet().containsAll(evidence.heads().keySet()) && !lineage.isAnonymous()) {
      overtaken();
    }
    ledgers.values().forEach(this::check);
  }

  /** Oldest first for each slot. */
  List<Aborted> aborted() {
    return aborted;
  }

  /** The last committed mark of each slot, from which the lineage goes on. */
  Map<Integer, Mark> heads() {
    return evidence.heads();
  }

  private void check(Ledger ledger) {
    Mark head = evidence.head(ledger.slot);
    List<Receipt> unproven = unproven(ledger);
    if (head.offset() < ledger.committed.offset()) {
      lostEvidence("has lost records");
    } else if (!ledger.knows(head) && !(lineage.isAnonymous() && precedes(head, ledger))) {
      if (lineage.isAnonymous() && wereCopied(unproven)) {
        return;
      }
      overtaken();
    }
    for (Receipt receipt : unproven) {
      SealedRecords records = new SealedRecords(broker, receipt);
      // A mark that is there but not committed was aborted. Without it, only the records can tell.
      if (log.holds(receipt.mark()) || !records.areVisible()) {
        aborted.add(new Aborted(ledger.slot, records));
      } else if (head.offset() < receipt.mark().offset()) {
        lostEvidence("has lost records");
      }
    }
  }

  /** A writer commits in order, so a mark proves its own receipt and the ledger's earlier ones. */
  private List<Receipt> unproven(Ledger ledger) {
    int first = ledger.sealed.size();
    while (first > 0 && !evidence.proven().contains(ledger.sealed.get(first - 1).mark())) {
      first--;
    }
    return ledger.sealed.subList(first, ledger.sealed.size());
  }

  private static boolean precedes(Mark head, Ledger ledger) {
    return head.offset() < ledger.sealed.get(0).mark().offset();
  }

  /** The recovery of format 2 committed its copies at once, under a mark that no state knows. */
  private boolean wereCopied(List<Receipt> receipts) {
    List<SealedRecords> hidden =
        receipts.stream()
            .map(receipt -> new SealedRecords(broker, receipt))
            .filter(records -> !records.areVisible())
            .toList();
    return !hidden.isEmpty() && hidden.stream().allMatch(SealedRecords::wereCopied);
  }

  private void overtaken() {
    objections.repeats(
        "the topic %s shows results that were committed after this state was saved"
            .formatted(log.topic()));
  }

  private void lostEvidence(String how) {
    objections.loss(
        "the topic %s %s, so it is unknown which results were committed before the restart"
            .formatted(log.topic(), how));
  }
}
