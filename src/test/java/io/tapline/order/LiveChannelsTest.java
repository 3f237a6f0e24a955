package io.tapline.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.config.Models;
import org.junit.jupiter.api.Test;

class LiveChannelsTest {
  @Test
  void aNameThatHasHadOnlyControlsFreesItsPlaceAtItsFirstSample() {
    LiveChannels channels = new LiveChannels(Models.parse(""), ChannelLimit.ofCount(10));
    int names = 0;
    while (channels.forControl("c" + names, true) != null) {
      names++;
    }
    assertThat(names).isEqualTo(100_000);

    channels.forUpdate("c0");

    assertThat(channels.forControl("one more", true)).isNotNull();
    assertThat(channels.forControl("two more", true)).isNull();
  }
}
