package io.tapline.watch;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tapline.channel.Forecast;
import io.tapline.channel.Timed;
import io.tapline.page.Owner;
import io.tapline.page.Point;
import io.tapline.page.Story;
import io.tapline.page.Trace;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** What the live page asks for, as JSON. */
record WatchAnswers(Watch watch) {
  private static final int ROWS = 50;

  /** Groups first, since they stand for whole machines. */
  private static final Comparator<Owner> ORDER =
      Comparator.comparing((Owner owner) -> !owner.isGroup()).thenComparing(Owner::name);

  void writeOverview(JsonGenerator json, String search) throws IOException {
    writeStatus(json);
    Story.write(json, "open", watch.board.worstOpen(ROWS));
    Story.write(json, "recent", watch.board.latestClosed(ROWS));
    List<Owner> found = watch.fleet.find(search);
    json.writeNumberField("found", found.size());
    json.writeArrayFieldStart("channels");
    for (Owner owner : found.stream().sorted(ORDER).limit(ROWS).toList()) {
      json.writeStartObject();
      owner.writeFields(json);
      List<Point> points = watch.fleet.pointsOf(owner);
      json.writeFieldName("latest");
      Trace.of(points.subList(Math.max(0, points.size() - 1), points.size())).write(json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  void writeChannel(JsonGenerator json, Owner owner) throws IOException {
    writeStatus(json);
    Focus focus = watch.focusOn(owner);
    owner.writeFields(json);
    json.writeBooleanField("searching", focus.isSearching());
    Story.write(json, "episodes", watch.board.storiesOf(owner));
    json.writeFieldName("trace");
    Trace.of(focus.points()).write(json);
    Forecast forecast = focus.forecast();
    if (forecast != null) {
      json.writeFieldName("forecast");
      Trace.of(
              IntStream.range(0, forecast.values().length)
                  .mapToObj(i -> pointOf(forecast, i))
                  .toList())
          .write(json);
    }
  }

  private static Point pointOf(Forecast forecast, int index) {
    double none = Double.NaN;
    double time =
        forecast.time() == Timed.NO_TIME
            ? none
            : (double) forecast.time() + (index + 1) * forecast.step();
    return new Point(
        (double) (forecast.n() + index + 1),
        time,
        none,
        forecast.values()[index],
        none,
        forecast.lower()[index],
        forecast.upper()[index],
        none);
  }

  private void writeStatus(JsonGenerator json) throws IOException {
    TopicTail.Status results = watch.results.status();
    TopicTail.Status alarms = watch.alarms.status();
    json.writeObjectFieldStart("status");
    json.writeStringField(
        "problem", alarms.problem().isEmpty() ? results.problem() : alarms.problem());
    json.writeNumberField("behind", results.behind() + alarms.behind());
    json.writeBooleanField("knowsAlarms", alarms.hasCaughtUp());
    json.writeNumberField("openCount", watch.board.openCount());
    json.writeNumberField("channelCount", watch.fleet.size());
    if (watch.latestResult > 0) {
      json.writeNumberField("quietMillis", System.currentTimeMillis() - watch.latestResult);
    }
    json.writeEndObject();
  }
}
