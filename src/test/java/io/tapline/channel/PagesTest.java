package io.tapline.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.config.Models;
import io.tapline.mse.MsePageStore;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A channel whose MSE window is kept apart from it. */
class PagesTest {
  private static final Model LONG = model("mse-window: 300");

  private final Random random = new Random(1);
  private final MsePageStore pages = MsePageStore.inMemory();

  @ParameterizedTest
  @ValueSource(ints = {1, 128, 129, 256, 300})
  void beingSavedBetweenAnyTwoSamplesChangesNoResult(int window) {
    Model model = model("mse-window: " + window);
    Channel undisturbed = new Channel(model);
    Channel whole = new Channel(model);
    Channel paged = ChannelLayout.blank(model, pages);
    for (int n = 0; n < 1000; n++) {
      Sample sample = sample();
      Output expected = undisturbed.process(sample);
      assertThat(whole.process(sample)).isEqualTo(expected);
      assertThat(paged.process(sample)).isEqualTo(expected);
      whole = Channel.restore(whole.save(), model);
      paged = ChannelLayout.read(new StateReader(bytes(paged)), _ -> model, pages);
    }
    assertThat(paged.save()).isEqualTo(undisturbed.save());
  }

  @Test
  void itsBytesDoNotGrowWithTheWindow() {
    Channel onePage = fed(new Channel(model("mse-window: 128")), 12_000);
    Channel manyPages = fed(new Channel(model("mse-window: 10000")), 12_000);
    assertThat(bytes(manyPages)).hasSameSizeAs(bytes(onePage));
  }

  @Test
  void aResetFreesThem() {
    paged().control(Control.Action.RESET);
    assertThat(pages.get(0)).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mse-window: 100", "mse-window: 400", "mse-window: 300, taps: 3"})
  void settingsThatEndTheWindowFreeThem(String settings) {
    ChannelLayout.read(new StateReader(bytes(paged())), _ -> model(settings), pages);
    assertThat(pages.get(0)).isNull();
  }

  @Test
  void losingThemIsAnError() {
    Channel withoutPages = Channel.restore(bytes(paged()), LONG);
    assertThatThrownBy(() -> fed(withoutPages, 300)).hasMessageContaining("without the pages");
  }

  private Channel paged() {
    Channel channel = fed(ChannelLayout.blank(LONG, pages), 500);
    assertThat(pages.get(0)).isNotEmpty();
    return channel;
  }

  private Channel fed(Channel channel, int samples) {
    for (int n = 0; n < samples; n++) {
      channel.process(sample());
    }
    return channel;
  }

  private Sample sample() {
    return Sample.of("a", 0, random.nextGaussian());
  }

  private static byte[] bytes(Channel channel) {
    return ChannelLayout.write(channel, new StateWriter()).take();
  }

  private static Model model(String settings) {
    return Models.parse("{" + settings + "}").forChannel("a");
  }
}
