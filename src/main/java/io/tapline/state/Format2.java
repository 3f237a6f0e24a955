package io.tapline.state;

/**
 * Cuts a channel of format 1 or 2 into the first versions of today's sections. It spells out every
 * size and uses nothing of the live filters, so it never changes.
 *
 * <p>After the header, those formats have a flag for a model and then, with no lengths: the rule's
 * name, taps, eta, u and mse-window; the shape and 14 more bytes of the channel; in format 2,
 * whether the MSE window is whole; the detector; the MSE window; and the filter.
 */
public final class Format2 {
  private final StateReader in;
  private final StateWriter out = new StateWriter();

  private Format2(StateReader in) {
    this.in = in;
  }

  /** Takes the bytes after the header. */
  public static SavedSections read(int version, StateReader in) {
    Format2 old = new Format2(in);
    if (in.readBoolean()) {
      old.convert(version);
    }
    return new SavedSections(new StateReader(old.out.take()));
  }

  private void convert(int version) {
    int start = in.position();
    String rule = in.readWord();
    int taps = in.readInt();
    boolean hasEta = in.readDouble() > 0;
    in.readDouble();
    int window = in.readInt();
    int shape = in.readInt();
    in.seek(start);
    copy(StateSection.MODEL, 1 + rule.length() + 24);
    copy(StateSection.LEARNER, 18);
    boolean whole = version == 1 || in.readBoolean();
    copy(StateSection.DETECTOR, 248);
    convertWindow(window, whole);
    if (rule.equals("auto")) {
      copy(StateSection.JUMP_GUARD, 54);
      convertMix(shape < 0 ? Math.min(taps, 16) : taps, shape < 0 ? taps : shape, false, true);
      copy(StateSection.RIDGE_FIT, in.remaining());
    } else if (hasEta || rule.equals("nlms") || rule.equals("rls")) {
      copy(StateSection.FIXED_STEP, in.remaining());
    } else {
      convertMix(taps, shape < 0 ? taps : shape, rule.startsWith("two-step"), false);
    }
  }

  private void convertWindow(int window, boolean whole) {
    int start = in.position();
    int cursor = in.readInt();
    int used = in.readBoolean() ? window : cursor;
    in.seek(start);
    byte[] bytes = in.readBytes(13 + 8 * (whole ? used : Math.min(128, used - cursor / 128 * 128)));
    out.writeSection(
        StateSection.MSE.tag,
        1,
        section -> {
          section.writeBoolean(whole);
          section.writeBytes(bytes);
        });
  }

  private void convertMix(int taps, int inputs, boolean momentum, boolean auto) {
    int deviationFilters = auto && inputs == 0 ? 1 : 2;
    copy(StateSection.HISTORY, 2 + 8 * (4 * inputs + taps + 8));
    copy(StateSection.CHANGES, bankBytes(taps + 4 + inputs, 2, momentum));
    copy(
        StateSection.DEVIATIONS, bankBytes(inputs > 0 ? inputs : taps, deviationFilters, momentum));
    copy(StateSection.MIXER, 8 * (4 + deviationFilters + (auto ? 3 : 0)));
  }

  private static int bankBytes(int features, int filters, boolean momentum) {
    int momenta = momentum ? filters : 0;
    return 8 * ((2 + filters + momenta) * features + 3 + 5 * filters + 2 * momenta);
  }

  private void copy(StateSection section, int length) {
    out.writeSection(section.tag, 1, body -> body.writeBytes(in.readBytes(length)));
  }
}
