package io.tapline.align;

import io.tapline.state.StateReader;
import io.tapline.state.StateSection;
import io.tapline.state.StateWriter;

/**
 * A meeting's bytes: the format version (1 byte), the running time at its last input (8), and then
 * its own.
 */
record SavedMeeting(long lastActive, StateReader body) {
  private static final int VERSION = 3;

  static SavedMeeting of(byte[] state) {
    StateReader in = new StateReader(state);
    StateSection.requireKnown(in.readByte(), VERSION);
    return new SavedMeeting(in.readLong(), in);
  }

  static byte[] write(Meeting meeting, long lastActive, StateWriter out) {
    out.writeByte(VERSION);
    out.writeLong(lastActive);
    meeting.save(out);
    return out.take();
  }
}
