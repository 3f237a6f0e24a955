/**
 * Bytes to samples, and results and rejects to bytes.
 *
 * <p>{@link io.tapline.format.RecordDecoder} reads one Kafka record, or one line of a file. JSON
 * and line protocol are both parsed into a {@code Tree}, from which one small class for each shape
 * of record takes the samples. {@link io.tapline.format.Recording} splits a file into records, or
 * reads it as a table. {@link io.tapline.format.OutputEncoder} writes what comes out.
 */
package io.tapline.format;
