/** Writes results and rejects to Kafka, through the commit protocol. */
package io.tapline.kafka.sink;
