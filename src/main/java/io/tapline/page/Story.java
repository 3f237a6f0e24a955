package io.tapline.page;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tapline.channel.Alarm;
import io.tapline.channel.Timed;
import io.tapline.episode.Episode.Change;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** An episode, by the first and the latest of its records. */
public record Story(Alarm first, Alarm latest) {
  public static final Comparator<Story> WORST_FIRST =
      Comparator.comparingDouble(story -> -story.latest.severity());

  public static Story of(Alarm first) {
    return new Story(first, first);
  }

  /**
   * A record of another id means that this episode is left from before a fresh start of the job.
   */
  public boolean goesOnWith(Alarm next) {
    return first.id().equals(next.id());
  }

  public Story then(Alarm next) {
    return new Story(first, next);
  }

  public boolean isOpen() {
    return latest.state() != Change.CLOSED;
  }

  public Owner owner() {
    return Owner.of(first);
  }

  public boolean blamesMost(String channel) {
    return !blame().isEmpty() && blame().keySet().iterator().next().equals(channel);
  }

  /** The record that closes an episode may blame nobody. */
  private Map<String, Double> blame() {
    return (latest.blame().isEmpty() ? first : latest).blame();
  }

  /** Writes a field that lists some stories. */
  public static void write(JsonGenerator json, String field, List<Story> stories)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (Story story : stories) {
      story.write(json);
    }
    json.writeEndArray();
  }

  private void write(JsonGenerator json) throws IOException {
    json.writeStartObject();
    owner().writeFields(json);
    json.writeStringField("reason", latest.reason().label());
    json.writeNumberField("severity", latest.severity());
    json.writeBooleanField("accepted", latest.accepted());
    writePlace(json, "start", first);
    if (!isOpen()) {
      writePlace(json, "end", latest);
    }
    json.writeArrayFieldStart("blame");
    for (Map.Entry<String, Double> share : blame().entrySet()) {
      json.writeStartObject();
      json.writeStringField("name", share.getKey());
      json.writeNumberField("share", share.getValue());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  private static void writePlace(JsonGenerator json, String field, Alarm alarm) throws IOException {
    json.writeObjectFieldStart(field);
    json.writeNumberField("n", alarm.n());
    if (alarm.time() != Timed.NO_TIME) {
      json.writeNumberField("time", alarm.time());
    }
    json.writeEndObject();
  }
}
