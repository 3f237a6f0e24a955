package io.tapline.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.tapline.align.GroupSummary;
import io.tapline.channel.Channel;
import io.tapline.channel.ChannelLayout;
import io.tapline.channel.ChannelSummary;
import io.tapline.channel.Timed;
import io.tapline.config.Glob;
import io.tapline.config.ModelKeys;
import io.tapline.filter.FilterSpec;
import io.tapline.flink.Tapline;
import io.tapline.local.SavedState;
import io.tapline.local.SnapshotCopy;
import io.tapline.local.StateDirectory;
import io.tapline.mse.MsePageStore;
import io.tapline.state.StateReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    description =
        "Prints the channels in a savepoint or checkpoint, with their weights, and its groups, as JSON Lines.")
final class InspectCommand implements Callable<Integer> {
  private static final Pattern JSON_LITERAL =
      Pattern.compile("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

  @Mixin private SettingsOptions options = new SettingsOptions();

  @Parameters(
      paramLabel = "PATH",
      arity = "0..1",
      description =
          "A savepoint, a checkpoint, or a folder of one job's, of which the newest is read. By default the job's state directory.")
  private @Nullable Path path;

  @Option(
      names = "--channel",
      paramLabel = "PATTERN",
      description = "Only the channels and groups of this name, in which * and ? are wildcards.")
  private String pattern = "*";

  @Option(names = "--uid", description = "The step's uid, if a job of your own changed it.")
  private String uid = Tapline.DEFAULT_UID;

  @Override
  public Integer call() throws IOException {
    Path stateDirectory = StateDirectory.of(options.load().job());
    Path place = path == null ? stateDirectory : path;
    JsonFactory factory =
        new JsonFactoryBuilder()
            .rootValueSeparator("")
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();
    JsonGenerator json = factory.createGenerator(System.out);
    Glob wanted = new Glob(pattern);
    try (SnapshotCopy copy = SnapshotCopy.ofNewestIn(place)) {
      System.err.println("reading " + copy.source());
      SavedState.readChannels(
          copy.snapshot(),
          uid,
          (name, state) -> {
            if (wanted.matches(name)) {
              print(name, state, json);
            }
          });
      SavedState.readGroups(
          copy.snapshot(),
          group -> {
            if (wanted.matches(group.name())) {
              print(group, json);
            }
          });
    }
    json.flush();
    return ExitCode.OK;
  }

  private static void print(String name, byte[] state, JsonGenerator json) {
    Channel channel = ChannelLayout.read(new StateReader(state), null, MsePageStore.inMemory());
    Optional<ChannelSummary> learned = ChannelSummary.of(channel);
    Map<String, String> overrides = ChannelLayout.overrides(channel);
    if (learned.isEmpty() && overrides.isEmpty()) {
      return;
    }
    try {
      json.writeStartObject();
      json.writeStringField("channel", name);
      if (learned.isPresent()) {
        write(learned.get(), json);
      }
      if (!overrides.isEmpty()) {
        json.writeObjectFieldStart("set");
        for (Map.Entry<String, String> setting : overrides.entrySet()) {
          json.writeFieldName(setting.getKey());
          writeSetting(ModelKeys.parse(setting.getValue()), json);
        }
        json.writeEndObject();
      }
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeSetting(Object value, JsonGenerator json) throws IOException {
    if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        writeSetting(item, json);
      }
      json.writeEndArray();
    } else if (JSON_LITERAL.matcher(value.toString()).matches()) {
      json.writeRawValue(value.toString());
    } else {
      json.writeString(value.toString());
    }
  }

  private static void write(ChannelSummary channel, JsonGenerator json) throws IOException {
    writeModel(channel.filter(), json);
    json.writeNumberField("n", channel.count());
    json.writeObjectField("ts", channel.lastTime() == Timed.NO_TIME ? null : channel.lastTime());
    json.writeObjectField("mse", finiteOrNull(channel.mse()));
    json.writeBooleanField("frozen", channel.frozen());
    if (channel.episode().isPresent()) {
      json.writeStringField("episode", channel.episode().get());
    }
    json.writeArrayFieldStart("weights");
    for (double weight : channel.weights()) {
      json.writeObject(finiteOrNull(weight));
    }
    json.writeEndArray();
    json.writeObjectField("intercept", finiteOrNull(channel.intercept()));
    if (channel.fitWarning().isPresent()) {
      json.writeStringField("advice", channel.fitWarning().get());
    }
  }

  private static void print(GroupSummary group, JsonGenerator json) {
    try {
      json.writeStartObject();
      json.writeStringField("group", group.name());
      json.writeNumberField("n", group.count());
      json.writeObjectField("ts", group.lastTime() == Timed.NO_TIME ? null : group.lastTime());
      json.writeBooleanField("warm", group.warm());
      json.writeBooleanField("frozen", group.frozen());
      if (group.episode() != null) {
        json.writeStringField("episode", group.episode());
      }
      json.writeFieldName("members");
      json.writeArray(group.members().toArray(String[]::new), 0, group.members().size());
      json.writeEndObject();
      json.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeModel(FilterSpec filter, JsonGenerator json) throws IOException {
    json.writeStringField("rule", filter.rule().label());
    json.writeNumberField("taps", filter.taps());
    if (filter instanceof FilterSpec.Gradient step) {
      json.writeNumberField("eta", step.learningRate());
      if (filter.rule().hasTotalWeight()) {
        json.writeNumberField("u", step.totalWeight());
      }
    }
  }

  private static @Nullable Double finiteOrNull(double number) {
    return Double.isFinite(number) ? number : null;
  }
}
