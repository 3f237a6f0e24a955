package io.tapline.lab.report;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tapline.channel.Alarm;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Channel;
import io.tapline.channel.ChannelSummary;
import io.tapline.channel.Forecast;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.config.TaplineException;
import io.tapline.episode.Episode.Change;
import io.tapline.page.Owner;
import io.tapline.page.Page;
import io.tapline.page.Point;
import io.tapline.page.Trace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Gathers outputs and writes them as one self-contained HTML page. The longest channels are thinned
 * as far as the page's size requires, so memory does not grow with the count of samples. Not
 * thread-safe.
 */
public final class Report implements Consumer<Output> {
  /** A page with more would be too large for a browser. */
  static final int MAX_CHAPTERS = 20_000;

  private static final int MAX_EPISODES = 100_000;

  /** Shared among all channels: 16 MB in memory, and 22 MB of page. */
  private static final int TOTAL_NUMBERS = 1 << 21;

  private final Map<Owner, Chapter> chapters = new LinkedHashMap<>();
  private int numbersEach = Trace.MAX_NUMBERS;
  private long numbers;
  private long episodes;
  private long rejects;
  private String legend = "";
  private String settings = "";

  /** An empty report. */
  public Report() {}

  @Override
  public void accept(Output output) {
    switch (output) {
      case Result result -> {
        Chapter chapter = channel(result.channel());
        chapter.count(result.event());
        add(chapter, Point.of(result));
      }
      case BlockResult result -> {
        Chapter chapter = channel(result.block().channel());
        chapter.count(result.event());
        Point.ofEach(result, point -> add(chapter, point));
      }
      case GroupResult result -> add(chapter(new Owner(result.group(), true)), Point.of(result));
      case Alarm alarm -> {
        episodes += alarm.state() == Change.OPEN ? 1 : 0;
        chapter(Owner.of(alarm)).add(alarm, episodes <= MAX_EPISODES);
      }
      case Reject reject -> add(reject);
      case Forecast _ -> {}
    }
  }

  /** Shows a table of rules under a channel's heading, with one row marked. */
  public void annotate(String channel, String table, String chosenRule) {
    channel(channel).note = table;
    channel(channel).chosenRule = chosenRule;
  }

  /** Shows what the tables' columns mean, and the settings that follow, above the channels. */
  public void introduce(String newLegend, String newSettings) {
    legend = newLegend;
    settings = newSettings;
  }

  /**
   * Writes the page, making its folder if need be.
   *
   * @param zone in which times are shown
   * @param channels gives the weights; a channel that it lacks is drawn without them
   * @throws TaplineException if the file cannot be written
   */
  public void write(Path file, String title, ZoneId zone, Map<String, Channel> channels) {
    try {
      Path folder = file.getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      try (OutputStream out = Files.newOutputStream(file)) {
        Page.write(out, "report.js", title, zone, json -> writeFields(json, channels));
      }
    } catch (IOException e) {
      throw new TaplineException("cannot write the report " + file + ": " + e, e);
    }
  }

  private void writeFields(JsonGenerator json, Map<String, Channel> channels) throws IOException {
    json.writeStringField("legend", legend);
    json.writeStringField("settings", settings);
    long groups = chapters.keySet().stream().filter(Owner::isGroup).count();
    json.writeNumberField("channelCount", chapters.size() - groups);
    json.writeNumberField("groupCount", groups);
    json.writeNumberField(
        "samples",
        chapters.entrySet().stream()
            .mapToLong(entry -> entry.getKey().isGroup() ? 0 : entry.getValue().samples)
            .sum());
    json.writeNumberField("alarms", episodes);
    json.writeNumberField("rejects", rejects);
    json.writeArrayFieldStart("channels");
    for (Map.Entry<Owner, Chapter> entry : drawn()) {
      Owner owner = entry.getKey();
      json.writeStartObject();
      owner.writeFields(json);
      entry.getValue().writeFields(json);
      Optional<ChannelSummary> learned =
          Optional.ofNullable(owner.isGroup() ? null : channels.get(owner.name()))
              .flatMap(ChannelSummary::of);
      if (learned.isPresent()) {
        Chapter.writeFields(json, learned.get());
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private List<Map.Entry<Owner, Chapter>> drawn() {
    if (chapters.size() <= MAX_CHAPTERS) {
      return List.copyOf(chapters.entrySet());
    }
    return chapters.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().alarms))
        .limit(MAX_CHAPTERS)
        .toList();
  }

  private void add(Chapter chapter, Point point) {
    numbers -= chapter.trace.numbers();
    chapter.add(point, numbersEach);
    numbers += chapter.trace.numbers();
    while (numbers > TOTAL_NUMBERS && numbersEach > Trace.MIN_NUMBERS) {
      numbersEach /= 2;
      chapters.values().forEach(each -> each.trace.limitTo(numbersEach));
      numbers = chapters.values().stream().mapToLong(each -> each.trace.numbers()).sum();
    }
  }

  private void add(Reject reject) {
    rejects++;
    // Names that were refused for want of room must not take room here.
    boolean hasRoom =
        chapters.size() < MAX_CHAPTERS || chapters.containsKey(new Owner(reject.subject(), false));
    if (!reject.subject().isEmpty() && hasRoom) {
      channel(reject.subject()).add(reject);
    }
  }

  private Chapter channel(String name) {
    return chapter(new Owner(name, false));
  }

  private Chapter chapter(Owner owner) {
    return chapters.computeIfAbsent(owner, _ -> new Chapter(numbersEach));
  }
}
