package io.tapline.format.output;

import static io.tapline.format.output.TextBuffer.literal;

import io.tapline.channel.Alarm;
import io.tapline.channel.Block;
import io.tapline.channel.BlockResult;
import io.tapline.channel.Event;
import io.tapline.channel.Forecast;
import io.tapline.channel.GroupResult;
import io.tapline.channel.Origin;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.Timed;
import io.tapline.config.ResultField;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes results, forecasts, alarms and rejects as JSON. */
final class JsonEncoder {
  private static final byte[] CHANNEL = literal("{\"channel\":");
  private static final byte[] GROUP = literal("{\"group\":");
  private static final byte[] SEVERITY = field("severity");
  private static final byte[] ALARM = field("alarm");
  private static final byte[] N = field("n");
  private static final byte[] TS = field("ts");
  private static final byte[] RESIDUAL = field("residual");
  private static final byte[] MSE = field("mse");
  private static final byte[] TRUE = literal("true");
  private static final byte[] FALSE = literal("false");
  private static final byte[] ALARMS = field("alarms");
  private static final byte[] RATE = field("rate");
  private static final byte[] EVENT = field("event");
  private static final byte[] STEP = field("step");
  private static final byte[] FORECAST = field("forecast");
  private static final byte[] LOWER = field("lower");
  private static final byte[] UPPER = field("upper");
  private static final byte[] REASON = literal("{\"reason\":");
  private static final byte[] MESSAGE = field("message");
  private static final byte[] TOPIC = field("topic");
  private static final byte[] PARTITION = field("partition");
  private static final byte[] OFFSET = field("offset");
  private static final byte[] LINE = field("line");
  private static final byte[] PAYLOAD = field("payload");

  private static final byte[] TAGS = field("tags");

  private final TextBuffer json;
  private final ResultField[] fields;
  private final byte[][] labels;
  private final Set<ResultField> wanted;

  JsonEncoder(List<ResultField> fields, TextBuffer json) {
    this.json = json;
    this.fields = fields.toArray(ResultField[]::new);
    labels = fields.stream().map(one -> field(one.label())).toArray(byte[][]::new);
    wanted = EnumSet.copyOf(fields);
  }

  void append(Output output) {
    switch (output) {
      case Result result -> write(result);
      case BlockResult result -> write(result);
      case Forecast forecast -> write(forecast);
      case GroupResult result -> write(result);
      case Alarm alarm -> write(alarm);
      case Reject reject -> write(reject);
    }
    writeTags(output.tags());
    json.raw('}');
  }

  private void writeTags(Map<String, String> tags) {
    if (tags.isEmpty()) {
      return;
    }
    json.raw(TAGS);
    char before = '{';
    for (Map.Entry<String, String> tag : tags.entrySet()) {
      json.raw(before).text(tag.getKey()).raw(':').text(tag.getValue());
      before = ',';
    }
    json.raw('}');
  }

  private void write(Result result) {
    json.raw(CHANNEL).text(result.channel());
    for (int i = 0; i < fields.length; i++) {
      ResultField field = fields[i];
      switch (field.notation) {
        case INTEGER -> writeInteger(labels[i], field.integer(result));
        case NUMBER -> json.raw(labels[i]).number(field.number(result));
        case ROUNDED -> json.raw(labels[i]).rounded(field.number(result));
        case FLAG -> json.raw(labels[i]).raw(field.integer(result) == 1 ? TRUE : FALSE);
        case TEXT -> writeText(labels[i], field.text(result));
      }
    }
  }

  private void writeInteger(byte[] label, long number) {
    if (number == Timed.NO_TIME) {
      json.raw(label).nothing();
    } else {
      json.raw(label).integer(number);
    }
  }

  private void writeText(byte[] label, @Nullable String text) {
    if (text != null) {
      json.raw(label).text(text);
    }
  }

  private void write(BlockResult result) {
    Block block = result.block();
    json.raw(CHANNEL).text(block.channel()).raw(N).integer(result.n());
    writeInteger(TS, block.time());
    if (block.rate() > 0) {
      json.raw(RATE).number(block.rate());
    }
    if (wanted.contains(ResultField.RESIDUAL)) {
      writeNumbers(RESIDUAL, result.residuals());
    }
    if (wanted.contains(ResultField.MSE)) {
      json.raw(MSE).number(result.mse());
    }
    if (wanted.contains(ResultField.ALARM)) {
      json.raw(ALARMS).raw('[');
      int[] alarms = result.alarms();
      for (int i = 0; i < alarms.length; i++) {
        (i == 0 ? json : json.raw(',')).integer(alarms[i]);
      }
      json.raw(']');
    }
    if (result.event() != Event.NONE && wanted.contains(ResultField.EVENT)) {
      json.raw(EVENT).text(result.event().label());
    }
    if (wanted.contains(ResultField.SEVERITY)) {
      json.raw(SEVERITY).rounded(result.severity());
    }
  }

  private void write(GroupResult result) {
    json.raw(GROUP).text(result.group()).raw(N).integer(result.n());
    writeInteger(TS, result.time());
    json.raw(SEVERITY).rounded(result.severity()).raw(ALARM).raw(result.alarm() ? TRUE : FALSE);
  }

  private void write(Alarm alarm) {
    json.raw(alarm.ofGroup() ? GROUP : CHANNEL).text(alarm.channel());
    writeText(field("id"), alarm.id());
    writeText(field("state"), alarm.state().label());
    json.raw(N).integer(alarm.n());
    writeInteger(TS, alarm.time());
    writeText(field("reason"), alarm.reason().label());
    json.raw(SEVERITY).rounded(alarm.severity());
    if (alarm.accepted()) {
      json.raw(field("accepted")).raw(TRUE);
    }
    if (!alarm.ofGroup()) {
      json.raw(field("value")).number(alarm.value());
      json.raw(field("expected")).number(alarm.expected());
      return;
    }
    shares(alarm.blame(), json.raw(field("blame")));
  }

  static TextBuffer shares(Map<String, Double> blame, TextBuffer json) {
    json.raw('{');
    int written = 0;
    for (Map.Entry<String, Double> share : blame.entrySet()) {
      (written++ == 0 ? json : json.raw(',')).text(share.getKey()).raw(':');
      json.rounded(share.getValue());
    }
    return json.raw('}');
  }

  private void write(Forecast forecast) {
    json.raw(CHANNEL).text(forecast.channel()).raw(N).integer(forecast.n());
    writeInteger(TS, forecast.time());
    if (forecast.step() == Math.rint(forecast.step())) {
      json.raw(STEP).integer((long) forecast.step());
    } else {
      json.raw(STEP).number(forecast.step());
    }
    writeNumbers(FORECAST, forecast.values());
    writeNumbers(LOWER, forecast.lower());
    writeNumbers(UPPER, forecast.upper());
  }

  private void writeNumbers(byte[] label, double[] numbers) {
    json.raw(label).raw('[');
    for (int i = 0; i < numbers.length; i++) {
      (i == 0 ? json : json.raw(',')).number(numbers[i]);
    }
    json.raw(']');
  }

  private void write(Reject reject) {
    json.raw(REASON).text(reject.reason().code()).raw(MESSAGE).text(reject.message());
    Origin origin = reject.origin();
    if (!origin.topic().isEmpty()) {
      json.raw(TOPIC).text(origin.topic());
      json.raw(PARTITION).integer(origin.partition()).raw(OFFSET).integer(origin.position());
    } else if (origin.position() >= 0) {
      json.raw(LINE).integer(origin.position());
    }
    if (!reject.payload().isEmpty()) {
      json.raw(PAYLOAD).text(reject.payload());
    }
  }

  private static byte[] field(String name) {
    return literal(",\"" + name + "\":");
  }
}
