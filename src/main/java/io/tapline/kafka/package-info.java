/** What both ends of the job need from Kafka: client settings and topics. */
package io.tapline.kafka;
