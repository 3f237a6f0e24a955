package io.tapline.flink;

import static org.apache.flink.table.annotation.ArgumentTrait.SET_SEMANTIC_TABLE;

import io.tapline.channel.Channel;
import io.tapline.channel.ChannelLayout;
import io.tapline.channel.Output;
import io.tapline.channel.Reject;
import io.tapline.channel.Result;
import io.tapline.channel.ResultField;
import io.tapline.channel.Sample;
import io.tapline.channel.Timed;
import io.tapline.config.Models;
import io.tapline.state.StateReader;
import io.tapline.state.StateWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.table.annotation.ArgumentHint;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.StateHint;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.dataview.MapView;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ProcessTableFunction;
import org.apache.flink.table.types.DataType;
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
 * <p>The table needs a numeric column {@code value}, and may have {@code ts} and {@code x}. Each
 * row gives one row: a result, or nulls with the cause in {@code reject}. Rows are taken as they
 * arrive. Do not pass {@code on_time}, with which Flink drops late rows.
 */
@DataTypeHint(
    "ROW<unused INT>") // Flink wants one to extract the rest; getTypeInference replaces it.
public final class TaplineFunction extends ProcessTableFunction<Row> {
  private static final long serialVersionUID = 1;
  private static final List<ResultField> FIELDS = List.of(ResultField.values());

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
    }
    Sample sample = columns.read(samples);
    var channelModel = models.forChannel(sample.channel());
    Channel channel =
        saved.bytes == null
            ? ChannelLayout.blank(channelModel, new ViewPages(pages))
            : ChannelLayout.read(new StateReader(saved.bytes), channelModel, new ViewPages(pages));
    Output output = channel.process(sample);
    channel.takeAdvice().ifPresent(advice -> adviceLog.accept(sample.channel(), advice));
    // A new array each time: Flink writes state back only if it compares unequal.
    saved.bytes = ChannelLayout.write(channel, writer).take();
    collect(toRow(sample, output));
  }

  /** A result's fields, and then the cause of a reject. */
  @Override
  public TypeInference getTypeInference(DataTypeFactory types) {
    List<DataTypes.Field> fields = new ArrayList<>();
    for (ResultField field : FIELDS) {
      DataType type =
          switch (field.notation) {
            case INTEGER -> DataTypes.BIGINT();
            case NUMBER, ROUNDED -> DataTypes.DOUBLE();
            case FLAG -> DataTypes.BOOLEAN();
            case TEXT -> DataTypes.STRING();
          };
      fields.add(DataTypes.FIELD(field.label(), type));
    }
    fields.add(DataTypes.FIELD("reject", DataTypes.STRING()));
    TypeInference fromEval = super.getTypeInference(types);
    return TypeInference.newBuilder()
        .staticArguments(fromEval.getStaticArguments().orElseThrow())
        .stateTypeStrategies(fromEval.getStateTypeStrategies())
        .outputTypeStrategy(TypeStrategies.explicit(DataTypes.ROW(fields)))
        .build();
  }

  private static @Nullable Object valueOf(ResultField field, Result result) {
    return switch (field.notation) {
      case INTEGER -> field.integer(result) == Timed.NO_TIME ? null : field.integer(result);
      case NUMBER, ROUNDED -> Double.isNaN(field.number(result)) ? null : field.number(result);
      case FLAG -> field.integer(result) == 1;
      case TEXT -> field.text(result);
    };
  }

  private static Row toRow(Sample sample, Output output) {
    Row row = new Row(FIELDS.size() + 1);
    if (output instanceof Reject reject) {
      row.setField(
          FIELDS.indexOf(ResultField.TS), sample.time() == Timed.NO_TIME ? null : sample.time());
      row.setField(FIELDS.size(), reject.reason().code() + ": " + reject.message());
    } else {
      for (int i = 0; i < FIELDS.size(); i++) {
        row.setField(i, valueOf(FIELDS.get(i), (Result) output));
      }
    }
    return row;
  }
}
