package io.tapline.flink;

import static org.apache.flink.table.annotation.ArgumentTrait.SET_SEMANTIC_TABLE;

import io.tapline.channel.Channel;
import io.tapline.channel.ChannelLayout;
import io.tapline.channel.Forecast;
import io.tapline.channel.Output;
import io.tapline.channel.Sample;
import io.tapline.config.Models;
import io.tapline.config.SettingsException;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.StateHint;
import org.apache.flink.table.api.dataview.MapView;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ProcessTableFunction;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Gives each partition of a table its own adaptive filter.
 *
 * <pre>{@code
 * CREATE FUNCTION tapline AS 'io.tapline.flink.TaplineFunction';
 * SELECT * FROM tapline(samples => TABLE readings PARTITION BY channel, model => '{taps: 32}');
 * }</pre>
 *
 * <p>The table needs a numeric column {@code value}, and may have {@code ts}, {@code x} and {@code
 * forecast}. Each row gives one row: a result, or nulls with the cause in {@code reject}. Rows are
 * taken as they arrive. Do not pass {@code on_time}, with which Flink drops late rows.
 */
@DataTypeHint(
    "ROW<unused INT>") // Flink wants one to extract the rest; getTypeInference replaces it.
public final class TaplineFunction extends ProcessTableFunction<Row> {
  private static final long serialVersionUID = 1;

  /**
   * The key of a channel's own bytes among its pages. Flink hashes any other kind of state twice
   * for each row, to see whether it has changed.
   */
  private static final int CHANNEL_PAGE = -1;

  /** Where state formats 1 and 2 keep a channel. */
  public static final class Saved {
    /** Null from the channel's first row under a later format. */
    public byte @Nullable [] bytes;
  }

  private transient StateWriter writer;
  private transient AdviceLog adviceLog;
  private transient @Nullable SampleColumns columns;
  private transient @Nullable String modelText;
  private transient Models models;

  @Override
  public void open(FunctionContext context) {
    writer = new StateWriter();
    adviceLog = new AdviceLog();
    models = Models.parse("");
  }

  /**
   * Flink calls this for each row.
   *
   * @param context describes the table
   * @param saved never expires, whatever {@code table.exec.state.ttl} says
   * @param pages the channel and its MSE window, which never expire either
   * @param samples the row
   * @param model YAML, as {@link Models#parse} takes it; null for the defaults
   */
  public void eval(
      Context context,
      @StateHint(ttl = "0") Saved saved,
      @StateHint(ttl = "0") MapView<Integer, byte[]> pages,
      @ArgumentHint(SET_SEMANTIC_TABLE) Row samples,
      @ArgumentHint(isOptional = true) @Nullable String model) {
    if (columns == null) {
      columns = new SampleColumns(context.tableSemanticsFor("samples"));
    }
    if (!Objects.equals(model, modelText)) {
      models = Models.parse(model == null ? "" : model);
      modelText = model;
      if (models.watchesSilence()) {
        throw new SettingsException(
            "silent-after does not work in SQL, where the function runs only when a row comes");
      }
    }
    Sample sample = columns.read(samples);
    var channelModel = models.forChannel(sample.channel());
    ViewPages store = new ViewPages(pages);
    byte[] bytes = saved.bytes == null ? store.get(CHANNEL_PAGE) : saved.bytes;
    saved.bytes = null;
    Channel channel =
        bytes == null
            ? ChannelLayout.blank(channelModel, store)
            : ChannelLayout.read(new StateReader(bytes), _ -> channelModel, store);
    Output output = channel.process(sample);
    channel.takeAdvice().ifPresent(advice -> adviceLog.accept(sample.channel(), advice));
    store.put(CHANNEL_PAGE, ChannelLayout.write(channel, writer).take());
    Optional<Forecast> forecast = channel.takeForecast();
    if (forecast.isEmpty() && columns.asksForForecast(samples)) {
      forecast = channel.forecast(sample.channel());
    }
    collect(ResultRows.of(sample.time(), output, forecast.orElse(null), channel.takeAlarms()));
  }

  @Override
  public TypeInference getTypeInference(DataTypeFactory types) {
    TypeInference fromEval = super.getTypeInference(types);
    return TypeInference.newBuilder()
        .staticArguments(fromEval.getStaticArguments().orElseThrow())
        .stateTypeStrategies(fromEval.getStateTypeStrategies())
        .outputTypeStrategy(TypeStrategies.explicit(ResultRows.type()))
        .build();
  }
}
