package io.tapline.page;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tapline.channel.Alarm;
import java.io.IOException;

/** A channel or a group. One of each may have the same name. */
public record Owner(String name, boolean isGroup) {
  public static Owner of(Alarm alarm) {
    return new Owner(alarm.channel(), alarm.ofGroup());
  }

  public void writeFields(JsonGenerator json) throws IOException {
    json.writeStringField("name", name);
    json.writeBooleanField("isGroup", isGroup);
  }
}
