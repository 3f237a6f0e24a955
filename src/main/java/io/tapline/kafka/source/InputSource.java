package io.tapline.kafka.source;

import io.tapline.channel.Input;
import io.tapline.config.Settings;
import java.time.Duration;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * The input topics as a stream of inputs. Flink's own Kafka source cannot tell when a partition has
 * been read to its end, skips deleted input without a word, and does not notice a topic made anew.
 *
 * <p>A watermark of T means: every record that could precede one read by wall-clock time T has been
 * emitted.
 */
public final class InputSource implements Source<Input, InputSplit, Catalog> {
  private static final long serialVersionUID = 1;

  private static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(2);

  private final Settings settings;

  /** Reads the topics that the settings name. */
  public InputSource(Settings settings) {
    this.settings = settings;
  }

  /** How much later than its successor an unordered record may reach its partition. */
  public static Duration patience(Settings settings) {
    return settings.input().reorder().isZero() ? DEFAULT_PATIENCE : settings.input().reorder();
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Input, InputSplit> createReader(SourceReaderContext context) {
    return new InputReader(settings, context);
  }

  @Override
  public SplitEnumerator<InputSplit, Catalog> createEnumerator(
      SplitEnumeratorContext<InputSplit> context) {
    return new InputEnumerator(settings, context, new Catalog());
  }

  @Override
  public SplitEnumerator<InputSplit, Catalog> restoreEnumerator(
      SplitEnumeratorContext<InputSplit> context, Catalog catalog) {
    return new InputEnumerator(settings, context, catalog);
  }

  @Override
  public SimpleVersionedSerializer<InputSplit> getSplitSerializer() {
    return new InputSplit.SplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<Catalog> getEnumeratorCheckpointSerializer() {
    return new Catalog.CatalogSerializer();
  }
}
