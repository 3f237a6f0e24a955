/** The job from Kafka to Kafka, and the job jar's entry point. */
package io.tapline.job;
