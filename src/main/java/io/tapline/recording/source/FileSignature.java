package io.tapline.recording.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;

/** The kinds of file that their first bytes give away. */
public enum FileSignature {
  WAV("(RIFF|RF64|BW64)....WAVE"),
  OTHER_AUDIO(
      "fLaC[\\x00\\x80]|OggS\\x00|ID3[\\x02-\\x04]|FORM....AIF[FC]|RIFX....WAVE|\\.snd\\x00"),
  AVRO("Obj\\x01"),
  ARCHIVE("PK\\x03\\x04|\\x1F\\x8B");

  /** The longest signature. */
  static final int BYTES = 12;

  private final Pattern pattern;

  FileSignature(String pattern) {
    this.pattern = Pattern.compile(pattern, Pattern.DOTALL);
  }

  public boolean starts(byte[] head) {
    return pattern
        .matcher(new String(head, 0, Math.min(head.length, BYTES), ISO_8859_1))
        .lookingAt();
  }
}
