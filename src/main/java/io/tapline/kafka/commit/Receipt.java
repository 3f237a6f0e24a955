package io.tapline.kafka.commit;

import java.util.List;

/**
 * What a checkpoint keeps of a transaction that is sealed but may not be committed yet.
 *
 * @param mark the transaction's last record
 * @param ranges where its results and rejects lie, in order for each partition
 */
record Receipt(Mark mark, List<OffsetRange> ranges) {}
