package io.tapline.lab.report;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tapline.channel.Alarm;
import io.tapline.channel.ChannelSummary;
import io.tapline.channel.Event;
import io.tapline.channel.Reject;
import io.tapline.episode.Episode.Change;
import io.tapline.page.LatestPoints;
import io.tapline.page.Point;
import io.tapline.page.Story;
import io.tapline.page.Trace;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a report keeps of one channel or group. */
final class Chapter {
  /** About as many samples as a narrow plot can show one by one. */
  private static final int CLOSE_UP = 64;

  final Trace trace;
  String note = "";
  String chosenRule = "";
  long samples;
  long alarms;
  long rejects;

  private final LatestPoints latest = new LatestPoints();
  private final Map<String, Story> stories = new LinkedHashMap<>();
  private final Map<String, Long> events = new TreeMap<>();
  private String firstReject = "";
  private long compared;
  private double squaredResiduals;
  private double squaredChanges;
  private double lastValue;

  Chapter(int numbers) {
    trace = new Trace(numbers);
  }

  /** Takes a point, with the close-up as large as a trace of so many numbers deserves. */
  void add(Point point, int numbers) {
    trace.add(point);
    latest.add(point, Math.min(CLOSE_UP, numbers / CLOSE_UP));
    if (samples++ > 0 && !Double.isNaN(point.residual())) {
      compared++;
      squaredResiduals += point.residual() * point.residual();
      squaredChanges += (point.value() - lastValue) * (point.value() - lastValue);
    }
    lastValue = point.value();
  }

  void count(Event event) {
    if (event != Event.NONE) {
      events.merge(event.label(), 1L, Long::sum);
    }
  }

  void add(Alarm alarm, boolean hasRoom) {
    alarms += alarm.state() == Change.OPEN ? 1 : 0;
    stories.compute(
        alarm.id(),
        (_, story) -> story != null ? story.then(alarm) : hasRoom ? Story.of(alarm) : null);
  }

  void add(Reject reject) {
    if (rejects++ == 0) {
      long line = reject.origin().position();
      firstReject = (line < 0 ? "" : "line " + line + ": ") + reject.message();
    }
  }

  void writeFields(JsonGenerator json) throws IOException {
    json.writeStringField("note", note);
    json.writeStringField("chosenRule", chosenRule);
    json.writeNumberField("samples", samples);
    json.writeNumberField("alarms", alarms);
    json.writeNumberField("rejects", rejects);
    json.writeStringField("firstReject", firstReject);
    if (Double.isFinite(squaredResiduals / compared)) {
      json.writeNumberField("mse", squaredResiduals / compared);
      json.writeNumberField("lastValueMse", squaredChanges / compared);
    }
    json.writeObjectFieldStart("events");
    for (Map.Entry<String, Long> event : events.entrySet()) {
      json.writeNumberField(event.getKey(), event.getValue());
    }
    json.writeEndObject();
    Story.write(json, "episodes", List.copyOf(stories.values()));
    json.writeFieldName("trace");
    trace.write(json);
    if (samples > CLOSE_UP) {
      json.writeFieldName("latest");
      Trace.of(latest.toList()).write(json);
    }
  }

  static void writeFields(JsonGenerator json, ChannelSummary learned) throws IOException {
    json.writeStringField("rule", learned.filter().rule().label());
    json.writeStringField("fitWarning", learned.fitWarning().orElse(""));
    json.writeFieldName("weights");
    json.writeArray(learned.weights(), 0, learned.weights().length);
  }
}
