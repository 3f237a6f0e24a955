package io.tapline.bench.job;

import java.util.concurrent.ExecutionException;
import org.apache.flink.table.api.TableEnvironment;

/** The SQL function between Flink's own Kafka tables in JSON. */
final class SqlJob {
  private SqlJob() {}

  public static void main(String[] args) throws ExecutionException, InterruptedException {
    StockEnds ends = new StockEnds(args);
    StringBuilder with = new StringBuilder("WITH ('connector' = 'kafka', 'format' = 'json', ");
    StockEnds.CLIENT_SETTINGS.forEach(
        (key, value) -> with.append("'properties.%s' = '%s', ".formatted(key, value)));
    with.append("'properties.bootstrap.servers' = '%s', ".formatted(ends.servers()));
    TableEnvironment tables = TableEnvironment.create(StockEnds.options());
    tables.executeSql("CREATE FUNCTION tapline AS 'io.tapline.flink.TaplineFunction'");
    tables.executeSql(
        "CREATE TABLE readings (channel STRING, ts BIGINT, `value` DOUBLE) %s 'scan.startup.mode' = 'earliest-offset', 'topic' = '%s')"
            .formatted(with, ends.input()));
    tables.executeSql(
        """
        CREATE TABLE residuals (channel STRING, n BIGINT, ts BIGINT, `value` DOUBLE, prediction DOUBLE,
          residual DOUBLE, mse DOUBLE, score DOUBLE, alarm BOOLEAN)
        %1$s 'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = '%2$s', 'topic' = '%2$s')
        """
            .formatted(with, ends.output()));
    tables
        .executeSql(
            """
            INSERT INTO residuals SELECT channel, n, ts, `value`, prediction, residual, mse, score, alarm
            FROM tapline(samples => TABLE readings PARTITION BY channel, model => '%s')
            """
                .formatted(ApiJob.MODEL))
        .await();
  }
}
