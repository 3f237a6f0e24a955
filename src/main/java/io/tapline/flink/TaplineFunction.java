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

  /** One channel's state, in the job's own layout. */
  public static final class Saved {
    /** Null until the channel's first row. */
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
   * @param pages the rest of a long MSE window, which never expires either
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
    Channel channel =
        saved.bytes == null
            ? ChannelLayout.blank(channelModel, new ViewPages(pages))
            : ChannelLayout.read(
                new StateReader(saved.bytes), _ -> channelModel, new ViewPages(pages));
    Output output = channel.process(sample);
    channel.takeAdvice().ifPresent(advice -> adviceLog.accept(sample.channel(), advice));
    // A new array each time: Flink writes state back only if it compares unequal.
    saved.bytes = ChannelLayout.write(channel, writer).take();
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
