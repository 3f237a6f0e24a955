package io.tapline.local;

import io.tapline.flink.AlignStep;
import io.tapline.job.SparkplugStep;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MetricOptions;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** An embedded job's Flink metrics, summed over its subtasks. Counts start over at a restart. */
public final class JobMetrics implements MetricReporter, AutoCloseable {
  private static final String REPORTER = "tapline-progress";
  private static final String CHANNELS = "channels";

  /** Flink makes a reporter from text options, so they carry a key into this. */
  private static final Map<String, JobMetrics> ATTACHED = new ConcurrentHashMap<>();

  private record Name(String operator, String metric) {}

  private final String key = UUID.randomUUID().toString();
  private final Map<Metric, Name> metrics = new ConcurrentHashMap<>();

  private JobMetrics() {}

  static JobMetrics attachTo(Configuration options) {
    JobMetrics attached = new JobMetrics();
    ATTACHED.put(attached.key, attached);
    Configuration reporter = MetricOptions.forReporter(options, REPORTER);
    reporter.set(MetricOptions.REPORTER_FACTORY_CLASS, Factory.class.getName());
    reporter.setString("key", attached.key);
    options
        .getOptional(MetricOptions.REPORTERS_LIST)
        .ifPresent(only -> options.set(MetricOptions.REPORTERS_LIST, only + "," + REPORTER));
    return attached;
  }

  public long samples() {
    return of(CHANNELS, "samples").getSum();
  }

  public long channels() {
    return of(CHANNELS, "channels").getSum();
  }

  public long rejects() {
    return of(CHANNELS, "rejects").getSum();
  }

  public long openEpisodes() {
    return of(CHANNELS, "open_episodes").getSum();
  }

  /** Inputs that wait for their turn. */
  public long held() {
    return of(CHANNELS, "held").getSum()
        + of(AlignStep.NAME, "held").getSum()
        + of(SparkplugStep.NAME, "held").getSum();
  }

  /** Records not yet read. */
  public long lag() {
    return of("Source: input", "pendingRecords").getSum();
  }

  /**
   * One of Flink's figures for the whole job, such as {@code lastCheckpointDuration}; -1 if none.
   */
  public long ofJob(String metric) {
    return Math.max(-1, of("", metric).getMax());
  }

  LongSummaryStatistics of(String operator, String metric) {
    Name name = new Name(operator, metric);
    return metrics.entrySet().stream()
        .filter(entry -> entry.getValue().equals(name))
        .map(Map.Entry::getKey)
        .mapToLong(found ->
            found instanceof Counter counter
                ? counter.getCount()
                : ((Number) ((Gauge<?>) found).getValue()).longValue())
        .summaryStatistics();
  }

  @Override
  public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
    metrics.put(
        metric, new Name(group.getAllVariables().getOrDefault("<operator_name>", ""), name));
  }

  @Override
  public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
    metrics.remove(metric);
  }

  @Override
  public void open(MetricConfig config) {}

  @Override
  public void close() {
    ATTACHED.remove(key);
  }

  /** Public for Flink to load as a service. */
  public static final class Factory implements MetricReporterFactory {
    @Override
    public MetricReporter createMetricReporter(Properties options) {
      return Objects.requireNonNull(ATTACHED.get(options.getProperty("key")));
    }
  }
}
