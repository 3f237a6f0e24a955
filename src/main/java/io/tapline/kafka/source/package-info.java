/** Reads the input topics, at a pace that lets a channel spread over partitions be put in order. */
package io.tapline.kafka.source;
