/**
 * The protocol that writes each result exactly once. It rests on three rules.
 *
 * <ol>
 *   <li>Only a complete checkpoint commits. Recovery writes aborted results again into an ordinary
 *       transaction, so an attempt that Flink has given up on can never add to the output.
 *   <li>Each transaction ends with a mark in the {@link io.tapline.kafka.commit.CommitLog}, which
 *       proves that transaction, and those that its writer sealed before it, and no other.
 *   <li>State knows the last mark of each of its writers. A restore goes on only if the log agrees:
 *       a mark that the state does not know means that its results would be written twice, and a
 *       mark that the log lacks means that Kafka has lost data.
 * </ol>
 */
package io.tapline.kafka.commit;
