package io.tapline.local;

import io.tapline.config.KafkaSettings;
import io.tapline.config.Settings;
import io.tapline.config.SettingsException;
import io.tapline.config.TaplineException;
import io.tapline.kafka.Clients;
import io.tapline.kafka.KafkaFaults;
import io.tapline.kafka.Topics;
import io.tapline.kafka.sink.Destination;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says within seconds what is wrong with Kafka, where a job would restart for ever. */
public final class Preflight {
  private static final Logger LOG = LoggerFactory.getLogger(Preflight.class);
  private static final int CONNECT_MILLIS = 5000;

  private Preflight() {}

  /**
   * Checks the clients' properties, the broker and the topics, and creates missing output topics.
   */
  static void check(Settings settings) {
    withBroker(
        settings.kafka(),
        admin -> {
          // The newest request that the job makes, so that an old broker is refused first.
          Topics.await(admin.listTransactions().all());
          if (Topics.inputs(admin, settings).isEmpty()) {
            LOG.warn("no topic matches kafka.input-pattern yet");
          }
          Destination.prepare(admin, settings);
        });
  }

  /** Whether a broker answers within seconds. */
  static boolean brokerAnswers(KafkaSettings kafka) {
    try {
      withBroker(kafka, admin -> {});
      return true;
    } catch (TaplineException e) {
      return false;
    }
  }

  /** Runs some work with a broker that answers, and puts any failure in a user's words. */
  public static void withBroker(KafkaSettings kafka, Consumer<Admin> work) {
    Admin admin = connect(kafka);
    try {
      Topics.await(
          admin
              .describeCluster(new DescribeClusterOptions().timeoutMs(CONNECT_MILLIS))
              .clusterId());
      work.accept(admin);
    } catch (TimeoutException e) {
      throw new TaplineException(
          "no Kafka broker answers at %s. Check kafka.servers, the broker's advertised listeners, and kafka.properties if it needs TLS or SASL; `tapline broker` starts one for trials"
              .formatted(kafka.servers()),
          e);
    } catch (AuthenticationException e) {
      throw new TaplineException(
          "authentication at "
              + kafka.servers()
              + " failed; check kafka.properties: "
              + e.getMessage(),
          e);
    } catch (KafkaException e) {
      throw new TaplineException(
          KafkaFaults.explain(e, kafka)
              .orElse("Kafka at " + kafka.servers() + " refused: " + Causes.root(e)),
          e);
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private static Admin connect(KafkaSettings kafka) {
    try {
      return Clients.checkedAdmin(kafka);
    } catch (KafkaException e) {
      throw new SettingsException("kafka.properties: " + Causes.root(e));
    }
  }
}
