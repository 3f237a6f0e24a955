/** Writes results and rejects exactly once, and regains any that the broker aborted. */
package io.tapline.kafka.sink;
