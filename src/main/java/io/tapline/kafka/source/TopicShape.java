package io.tapline.kafka.source;

import java.io.Serializable;
import org.apache.kafka.clients.admin.TopicDescription;

/**
 * What decides where a topic's records lie.
 *
 * @param id tells the topic from a later one of its name
 * @param partitions how many it has
 */
record TopicShape(String id, int partitions) implements Serializable {
  /** The id of a topic in state of format 1 or 2. */
  static final String UNKNOWN_ID = "";

  static TopicShape of(TopicDescription topic) {
    return new TopicShape(topic.topicId().toString(), topic.partitions().size());
  }

  boolean isSameTopicAs(TopicShape earlier) {
    return earlier.id.equals(UNKNOWN_ID) || id.equals(earlier.id);
  }

  /** Fewer partitions under the same id are only a broker that has not heard of the new ones. */
  boolean supersedes(TopicShape earlier) {
    return !isSameTopicAs(earlier) || partitions > earlier.partitions;
  }
}
