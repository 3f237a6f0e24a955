package io.tapline.lab.tune;

import io.tapline.align.InMemoryAligner;
import io.tapline.channel.Channel;
import io.tapline.channel.ChannelLayout;
import io.tapline.channel.Input;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.config.Groups;
import io.tapline.config.Models;
import io.tapline.config.TaplineException;
import io.tapline.lab.report.Report;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** The rules compared on each channel of a recording, and the settings that follow. */
public final class Tuning {
  /** Room for arrays to grow, and for the copies that a fit works on. */
  private static final int HEAP_BYTES_FOR_EACH_NUMBER = 48;

  private static final int MAX_NUMBERS = 1 << 28;

  /** Just under what the YAML reader accepts. */
  private static final int MAX_SETTINGS_LENGTH = 3_000_000;

  private final List<Verdict> verdicts;
  private final double misadjustment;
  private final boolean cutShort;

  private Tuning(List<Verdict> verdicts, double misadjustment, boolean cutShort) {
    this.verdicts = verdicts;
    this.misadjustment = misadjustment;
    this.cutShort = cutShort;
  }

  /**
   * Reads a recording and tries every rule on every channel.
   *
   * @param recording sends each of its inputs to the consumer that it is given
   * @param models gives each channel's taps
   * @param misadjustment the fraction by which the settled MSE may exceed the least
   * @param rejects takes the inputs that gave no sample
   * @throws TaplineException if no channel can be tuned, saying why
   */
  public static Tuning of(
      Consumer<Consumer<Input>> recording,
      Models models,
      double misadjustment,
      Consumer<Reject> rejects) {
    long room = Runtime.getRuntime().maxMemory() / HEAP_BYTES_FOR_EACH_NUMBER;
    Recorder recorder = new Recorder((int) Math.min(room, MAX_NUMBERS), rejects);
    InMemoryAligner.read(recording, Groups.NONE, models.joins(), recorder, (name, advice) -> {});
    List<Verdict> verdicts =
        recorder.finish().parallelStream()
            .map(series -> Verdict.on(series, models.forChannel(series.channel), misadjustment))
            .toList();
    if (verdicts.isEmpty()) {
      throw new TaplineException("the recording has no usable sample");
    }
    if (verdicts.stream().noneMatch(Verdict::tuned)) {
      Verdict first = verdicts.get(0);
      throw new TaplineException(
          (verdicts.size() > 1 ? "cannot tune any channel; the first is " : "cannot tune ")
              + SettingsText.quote(first.series().channel)
              + ": "
              + first.text());
    }
    return new Tuning(SettingsText.reconcile(verdicts), misadjustment, recorder.cutShort());
  }

  /** The figures as YAML comments and then the settings, so the whole is a settings file. */
  public String text() {
    String settings =
        "# Settings to paste, beside any that you have for the input:\n"
            + SettingsText.of(verdicts);
    StringBuilder text = new StringBuilder();
    if (cutShort) {
      comment(text, "The recording does not fit in memory, so only each channel's start is used.");
    }
    int figuresStart = text.length();
    comment(text, legend());
    for (Verdict verdict : verdicts) {
      String name = SettingsText.quote(verdict.series().channel);
      comment(text, "Channel " + name + ": " + verdict.describe());
    }
    if (text.length() + settings.length() > MAX_SETTINGS_LENGTH) {
      text.setLength(figuresStart);
      long tuned = verdicts.stream().filter(Verdict::tuned).count();
      comment(
          text,
          tuned
              + " of "
              + verdicts.size()
              + " channels were tuned. Their tables would overfill a settings file; --report shows them.");
    }
    return text + settings;
  }

  /** Draws each channel under its chosen settings, with its figures, and gives the channels. */
  public Map<String, Channel> drawInto(Report report) {
    Map<String, Channel> channels = new HashMap<>();
    report.introduce(legend(), SettingsText.of(verdicts));
    for (Verdict verdict : verdicts) {
      RecordedChannel series = verdict.series();
      Channel channel = ChannelLayout.after(series.firstN - 1, verdict.model());
      channels.put(series.channel, channel);
      report.annotate(series.channel, verdict.describe(), verdict.choice().spec().rule().label());
      for (int i = 0; i < series.size(); i++) {
        if (channel.process(series.sample(i)) instanceof Result result) {
          report.accept(result);
        }
        channel.takeAlarms().forEach(report);
      }
    }
    return channels;
  }

  private String legend() {
    return String.format(
        Locale.ROOT,
        """
        Each rule's step is set so that it should settle at %.4g times the least MSE (predicted).
        "measured" is over the second half, "overall" includes the learning, and "to converge"
        counts the samples until the error is within %.4g times that of the best fixed weights.
        """,
        1 + misadjustment,
        1 + 2 * misadjustment);
  }

  private static void comment(StringBuilder text, String paragraph) {
    paragraph.lines().forEach(line -> text.append("# ").append(line).append('\n'));
    text.append('\n');
  }
}
