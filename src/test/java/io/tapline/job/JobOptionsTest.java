package io.tapline.job;

import static org.apache.flink.configuration.CheckpointingOptions.CHECKPOINTING_INTERVAL;
import static org.apache.flink.configuration.CheckpointingOptions.CHECKPOINTING_INTERVAL_DURING_BACKLOG;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.COMPRESSION_PER_LEVEL;
import static org.apache.flink.state.rocksdb.RocksDBConfigurableOptions.USE_BLOOM_FILTER;
import static org.apache.flink.state.rocksdb.RocksDBOptions.USE_PARTITIONED_INDEX_FILTERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapline.config.Settings;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.rocksdb.CompressionType;

class JobOptionsTest {
  @Test
  void rocksDbKnowsTheOptionsThatTheJobPrefers() {
    Configuration options = JobOptions.of(Settings.of(), new Configuration());

    assertThat(options.get(COMPRESSION_PER_LEVEL)).containsExactly(CompressionType.NO_COMPRESSION);
    assertThat(options.get(USE_BLOOM_FILTER)).isTrue();
    assertThat(options.get(USE_PARTITIONED_INDEX_FILTERS)).isTrue();
  }

  @Test
  void checkpointsArePromptButInABacklogUnlessAnIntervalIsChosen() {
    Configuration usual = JobOptions.of(Settings.of(), new Configuration());
    Configuration chosen =
        JobOptions.of(Settings.of("job.checkpoint-interval=3s"), new Configuration());

    assertThat(usual.get(CHECKPOINTING_INTERVAL)).hasSeconds(1);
    assertThat(usual.get(CHECKPOINTING_INTERVAL_DURING_BACKLOG)).hasSeconds(10);
    assertThat(chosen.get(CHECKPOINTING_INTERVAL)).hasSeconds(3);
    assertThat(chosen.contains(CHECKPOINTING_INTERVAL_DURING_BACKLOG)).isFalse();
  }

  @Test
  void theClustersOwnChoiceStands() {
    Configuration cluster = new Configuration().set(USE_BLOOM_FILTER, false);

    assertThat(JobOptions.of(Settings.of(), cluster).contains(USE_BLOOM_FILTER)).isFalse();
  }
}
