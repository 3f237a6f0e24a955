/** A Kafka broker and a Flink cluster inside this process. */
package io.tapline.local;
