package io.tapline.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.local.LocalJob;
import io.tapline.testing.Child;
import io.tapline.testing.JobFixture;
import io.tapline.testing.Pumps;
import io.tapline.testing.Readings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlarmsIT extends JobFixture {
  private final String alarms = name + "-alarms";

  @Test
  void groupsAndJoinsGiveWhatReplayGivesInABacklogAndLive() throws IOException {
    List<String> records = Pumps.records(3, 1300);
    int inTheLeak = 3 * 4 * (Pumps.LEAK + 50);
    kafka.create(input, 4);
    kafka.send(input, records.subList(0, inTheLeak));
    runToEnd(aligned("job.parallelism=2"));
    assertThat(tapline("inspect").exits(0).out())
        .contains("{\"group\":\"p2\",\"n\":950,", "\"episode\":\"p2@901\"")
        .contains("\"members\":[\"p2/flow\",\"p2/head\",\"p2/rpm\",\"p2/valve\"]");

    try (LocalJob job = start(aligned("job.parallelism=3", "flink.state.backend.type=rocksdb"))) {
      Child.until("the restored episodes", () -> job.metrics().openEpisodes() >= 3);
      kafka.send(input, records.subList(inTheLeak, records.size()));
      Child.until("all results", () -> job.metrics().samples() == records.size() - inTheLeak);
      Child.until("their end", () -> job.metrics().held() + job.metrics().openEpisodes() == 0);
      job.stop();
    }

    Pumps.assertSameAsReplay(folder, records, kafka.read(output), kafka.read(alarms));
  }

  @Test
  void aGroupThatIsTakenOutOfTheSettingsClosesItsEpisode() throws IOException {
    kafka.create(input, 1);
    kafka.send(input, Pumps.records(1, Pumps.LEAK + 5));
    runToEnd(Pumps.GROUPS);

    runToEnd();

    assertThat(kafka.read(alarms))
        .filteredOn(alarm -> alarm.startsWith("{\"group\""))
        .last()
        .asString()
        .contains("\"id\":\"p0@901\",\"state\":\"closed\"");
  }

  @Test
  void silenceIsNoticedWhenEveryProducerHasStopped() throws IOException {
    kafka.create(input, 4);
    kafka.send(input, List.of(at(0), at(3600)));
    try (LocalJob job = start("model.silent-after=1s", "job.parallelism=2")) {
      Child.until("silence", () -> job.metrics().openEpisodes() == 1);
      kafka.send(input, List.of(at(3700)));
      Child.until("the return", () -> kafka.read(alarms).size() >= 2);
    }

    assertThat(kafka.read(alarms))
        .startsWith(
            "{\"channel\":\"a\",\"id\":\"a@2\",\"state\":\"open\",\"n\":2,\"ts\":1767229201000,\"reason\":\"silent\",\"severity\":1.000,\"value\":null,\"expected\":null}",
            "{\"channel\":\"a\",\"id\":\"a@2\",\"state\":\"closed\",\"n\":3,\"ts\":1767229300000,\"reason\":\"silent\",\"severity\":1.000,\"value\":null,\"expected\":null}");
  }

  private static String at(int second) {
    return Readings.json("a", Pumps.time(second), 1);
  }

  private static String[] aligned(String... more) {
    List<String> settings = new ArrayList<>(Pumps.SETTINGS);
    settings.addAll(List.of(more));
    return settings.toArray(String[]::new);
  }
}
