package io.tapline.job;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapline.config.Settings;
import io.tapline.kafka.Topics;
import io.tapline.local.LocalBroker;
import io.tapline.local.LocalJob;
import io.tapline.testing.Child;
import io.tapline.testing.Kafka;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RightsIT {
  @TempDir Path folder;

  @Test
  void aMissingRightOnTheAlarmsTopicIsNamedAtTheStart() throws IOException {
    Map<String, String> guarded =
        Map.of(
            "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "allow.everyone.if.no.acl.found", "true");
    try (LocalBroker broker = LocalBroker.start(0, folder, 1, guarded);
        Kafka kafka = new Kafka(broker.address())) {
      kafka.create("samples", 1);
      kafka.create("readable", 1);
      // A topic with any entry is closed to all that no entry allows.
      allow(kafka, "User:other", "tapline-alarms", AclOperation.ALL);
      allow(kafka, "User:ANONYMOUS", "readable", AclOperation.READ);

      assertThatThrownBy(() -> start(broker, "tapline-alarms"))
          .hasMessageContaining("may not create or see the topic tapline-alarms");
      assertThatThrownBy(() -> start(broker, "readable"))
          .hasMessageContaining("may not write to the topic readable");
    }
  }

  private void start(LocalBroker broker, String alarms) throws IOException {
    Settings settings =
        Settings.of(
            "kafka.servers=" + broker.address(),
            "kafka.alarms=" + alarms,
            "job.state-dir=" + folder.resolve("state"));
    LocalJob.start(settings, false).close();
  }

  private static void allow(Kafka kafka, String user, String name, AclOperation operation) {
    AclBinding entry =
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, name, PatternType.LITERAL),
            new AccessControlEntry(user, "*", operation, AclPermissionType.ALLOW));
    Topics.await(kafka.admin().createAcls(List.of(entry)).all());
    Child.until(
        "the entry",
        () -> kafka.admin().describeAcls(AclBindingFilter.ANY).values().get().contains(entry));
  }
}
